//! In words, how an extraction differs from what was picked. Ops that it leaves out go by their lines alone.

use super::keep::Reason;
use super::plan::Plan;
use crate::base::Sort;
use crate::ir::{Op, Order, Walk};
use crate::text::quote_symbol;

const MAX_LISTED: usize = 6;

/// `a, b and 3 more`
fn list<'a>(mut ops: Vec<Op<'a>>, spell: impl Fn(Op<'a>) -> String) -> Option<String> {
    ops.order_by(|op| op.id);
    ops.dedup();
    let listed = ops.iter().take(MAX_LISTED).map(|&op| spell(op)).reduce(|all, next| format!("{all}, {next}"))?;
    Some(if ops.len() > MAX_LISTED { format!("{listed} and {} more", ops.len() - MAX_LISTED) } else { listed })
}

fn line(op: Op<'_>) -> String {
    format!("line {}", op.position().line)
}

fn name_and_line(op: Op<'_>) -> String {
    format!("{} ({})", op.symbol().map_or(op.name().into(), |name| quote_symbol(&name)), line(op))
}

/// `symbols` are all that go beside the function.
pub fn notes<'a>(plan: &Plan<'a>, symbols: &[Op<'a>]) -> Vec<String> {
    let kept = &plan.kept;
    let added = |wanted: Reason| {
        let ops = kept.added.iter().filter(|&&(op, reason)| reason == wanted && kept.all.contains(op.id));
        list(ops.map(|&(op, _)| op).collect(), name_and_line)
    };
    let chosen: rustc_hash::FxHashSet<_> = plan.symbols.iter().chain(&plan.whole).map(|op| op.id).collect();
    let referred = symbols.iter().filter(|op| !chosen.contains(&op.id)).copied().collect();
    let mut pruned = Vec::new();
    for top in plan.ops() {
        top.walk_in(Order::Pre, |op| {
            pruned.extend((!kept.all.contains(op.id)).then_some(op));
            if kept.all.contains(op.id) { Walk::Advance } else { Walk::Skip }
        });
    }
    let notes = [
        ("Left out, although they may write memory that the slice reads", list(kept.missing_writers.clone(), line)),
        ("Added to keep the control flow", added(Reason::Control)),
        ("Added, as they feed ops in a loop or a branch", added(Reason::Feeds)),
        ("Added, as they cannot be arguments", added(Reason::Required)),
        ("Added, as the graph shows them in the picked ops", added(Reason::Folded)),
        ("Added, as the slice refers to them", list(referred, name_and_line)),
        ("Copied whole, with the picked ops in them", list(plan.whole.clone(), name_and_line)),
        ("Left out of regions, as no picked op needs them", list(pruned, line)),
        ("Left out, as the new function has its own terminator", list(kept.dropped.clone(), line)),
        ("Left out, as they hold weights", list(plan.weights.clone(), line)),
        ("Not returned, as they are in a loop or a branch", list(plan.unreturned.clone(), line)),
    ];
    notes.into_iter().filter_map(|(what, ops)| Some(format!("{what}: {}.", ops?))).collect()
}
