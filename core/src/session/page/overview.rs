//! Lists that describe a whole file: its functions, example queries and census.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::{Entry, FileInfo, Functions, Target};
use crate::analysis::census::{self, Tally};
use crate::base::{Sort, clip};
use crate::dialects::{Category, Trait};
use crate::ir::{Ir, Op, OpSet};
use crate::session::Stage;
use crate::views::symbol_path;

/// Any others are listed when the user turns to the picker.
const FIRST_FUNCTIONS: usize = 400;

pub fn function_entry(op: Op<'_>) -> Entry {
    let count = if op.holds_symbols() { op.written_op_count() } else { op.own_op_count() };
    Entry { count, ..Entry::new(clip(&symbol_path(op), 120), op.name()).to(Target::Function(op.id)) }
}

/// The `limit` that have changed or else are largest.
pub fn functions(stage: &Stage, limit: usize) -> Functions {
    let (ir, changed) = (stage.ir(), stage.changed_scopes());
    let mut all: Vec<_> = ir
        .functions()
        .chain(ir.modules())
        .map(|op| (Reverse((changed.contains(op.id), op.own_op_count())), op.id))
        .collect();
    all.order_by(Clone::clone);
    let listed = OpSet::of(ir, all.iter().take(limit).map(|&(_, id)| id));
    let mut in_order = Vec::from_iter(listed.iter().map(|id| ir.op(id)));
    in_order.order_by(|op| op.holds_symbols());
    Functions {
        listed: in_order.iter().map(|&op| (function_entry(op), changed.contains(op.id))).collect(),
        total: all.len(),
    }
}

pub fn file_info(stage: &Stage, name: String, lines: RangeInclusive<u32>, dumps: usize) -> FileInfo {
    let ir = stage.ir();
    FileInfo {
        name,
        ops: ir.ops().filter(|op| !op.is_implicit()).count(),
        first_line: *lines.start(),
        last_line: *lines.end(),
        dumps,
        is_pair: false,
        functions: functions(stage, FIRST_FUNCTIONS),
        problem_count: ir.problems().len(),
        examples: examples(ir, dumps > 0),
    }
}

/// An op's name is spelled as between quotes already, escapes included, so it cannot end the string.
pub fn named_query(name: &str) -> String {
    format!("hasOpName(\"{name}\")")
}

pub fn counts<'a>(ir: &'a Ir, ops: impl Iterator<Item = Op<'a>>) -> Vec<(Op<'a>, usize)> {
    census::census(ir, ops).into_iter().map(|tally| (tally.first, tally.count)).collect()
}

fn examples(ir: &Ir, is_log: bool) -> Vec<Entry> {
    let counts = counts(ir, ir.ops());
    let candidates = || counts.iter().map(|&(op, _)| op).filter(|op| op.operands().len() > 0 && op.results().len() > 0);
    let main = candidates().find(|op| op.facts().category() == Category::Layer).or(candidates().next());
    let mut examples = Vec::new();
    if let Some((name, op)) = main.map(|op| (op.name(), named_query(op.name()))) {
        examples.push((format!("Every {name}"), op.clone()));
        examples.push(("What feeds them, three steps back".into(), format!("getAllDefinitions({op}, 3)")));
        examples
            .push(("What they feed, also through loops, calls and memory".into(), format!("traceForward({op}, 3)")));
        if counts.iter().any(|(op, _)| op.has(Trait::Constant)) {
            examples.push((
                "The constants that feed them".into(),
                format!("filter(getAllDefinitions({op}, 3), isConstantOp())"),
            ));
        }
    }
    examples.push(("Results that nothing uses".into(), "isUnused()".into()));
    examples.extend(
        is_log.then(|| ("What this pass inserted or modified".into(), "anyOf(isInserted(), isModified())".into())),
    );
    examples.into_iter().map(|(help, query)| Entry { query: query.clone(), ..Entry::new(query, help) }).collect()
}

/// Op counts by dialect, and within each by name; or else only of the ops that a rule could improve.
pub fn census(ir: &Ir, function: Option<Op<'_>>, only_gaps: bool) -> Vec<Entry> {
    let tallies = census::census(ir, ir.ops().filter(|&op| function.is_none_or(|function| function.contains(op))));
    let within = |query: String| match function
        .map(|function| function.position())
        .filter(|_| function.is_some_and(|function| !function.is_implicit()))
    {
        Some(at) => format!("allOf({query}, hasAncestor(isOpAt({}, {})))", at.line, at.column),
        None => query,
    };
    let entry = |tally: &Tally<'_>, label: &str| Entry {
        count: tally.count,
        query: within(named_query(tally.first.name())),
        ..Entry::new(label, tally.gaps())
    };
    if only_gaps {
        return tallies
            .iter()
            .map(|tally| entry(tally, tally.first.name()))
            .filter(|it| !it.detail.is_empty())
            .collect();
    }
    let mut dialects: FxHashMap<&str, Vec<Tally<'_>>> = FxHashMap::default();
    for tally in tallies {
        dialects.entry(tally.first.dialect()).or_default().push(tally);
    }
    let total = |ops: &[Tally<'_>]| ops.iter().map(|tally| tally.count).sum::<usize>();
    let mut dialects: Vec<_> = dialects.into_iter().collect();
    dialects.order_by(|(name, ops)| (Reverse(total(ops)), *name));
    let mut entries = Vec::new();
    for (dialect, ops) in dialects {
        let label = if dialect.is_empty() { "(no dialect)" } else { dialect };
        entries.push(Entry {
            count: total(&ops),
            query: within(format!("hasDialect(\"{dialect}\")")),
            ..Entry::new(label, "")
        });
        entries.extend(ops.iter().map(|tally| entry(tally, tally.first.short_name()).at_depth(1)));
    }
    entries
}
