//! The outline panel: the symbols of a file, and the groups of one function.

use super::{Entry, Target};
use crate::analysis::outline::{self, Group, Item};
use crate::base::clip;
use crate::ir::{Op, OpId, OpSet};
use crate::session::Stage;

/// Modules, functions and globals whose name or kind holds `filter`, with the modules around them, and the same of
/// the groups in one function.
pub fn entries(stage: &Stage, filter: &str, function: Option<OpId>) -> Vec<Entry> {
    let (ir, filter) = (stage.ir(), filter.to_ascii_lowercase());
    let function = function.and_then(|id| ir.try_op(id)).filter(|op| !op.holds_symbols() || op.is_implicit());
    let mut groups = function.map(|function| group_entries(stage, function, &filter)).unwrap_or_default();
    let is_listed = |op: &Op<'_>| {
        if op.is_implicit() {
            op.parent().is_none() && ir.chunks().len() > 1
        } else {
            op.is_scope() || op.symbol().is_some()
        }
    };
    let fits = |op: &Op<'_>| {
        op.name().contains(&filter) || op.symbol().is_some_and(|name| name.to_ascii_lowercase().contains(&filter))
    };
    let mut listed = OpSet::empty(ir);
    for op in ir.ops().filter(is_listed).filter(fits).chain(function.filter(|_| !groups.is_empty())) {
        op.ancestors_and_self().filter(is_listed).all(|op| listed.insert(op.id));
    }
    let entry = |op: Op<'_>| {
        let chunk = || format!("chunk {}", ir.chunks().partition_point(|chunk| chunk.root <= op.id));
        let unnamed = || if op.parent().is_none() && ir.chunks().len() > 1 { chunk() } else { String::new() };
        let label = op.symbol().map_or_else(unnamed, |name| format!("@{}", clip(&name, 100)));
        let target = if op.is_scope() { Target::Function(op.id) } else { Target::Op(op.id) };
        let (label, detail) = if label.is_empty() { (op.name().into(), "") } else { (label, op.name()) };
        Entry {
            count: op.descendants().len(),
            ..Entry::new(label, detail).to(target).at_depth(op.ancestors().filter(is_listed).count())
        }
    };
    let mut entries = Vec::from_iter(listed.iter().map(|id| entry(ir.op(id))));
    let own = entries.iter().position(|entry| entry.target == function.map(|op| Target::Function(op.id)));
    let (after, depth) = own.map_or((0, 0), |index| (index + 1, entries[index].depth.saturating_add(1)));
    for group in &mut groups {
        group.depth = group.depth.saturating_add(depth);
    }
    entries.splice(after..after, groups);
    entries
}

/// Under a stack come its odd copies, and then what is in a usual one.
fn group_entries(stage: &Stage, function: Op<'_>, filter: &str) -> Vec<Entry> {
    let (ir, mut entries) = (stage.ir(), Vec::new());
    let of_group = |group: &Group, label: String, detail: &str| Entry {
        count: group.op_count(),
        ..Entry::new(label, detail).to(Target::Group(group.id(ir)))
    };
    // Any copy may be the one that is looked for.
    outline::walk(&stage.outlines, function, !filter.is_empty(), &mut |item, depth| {
        match item {
            Item::Op(op) => {
                let entry = Entry::new(op.name(), "").to(Target::Op(op.id)).at_depth(depth);
                entries.push(Entry { count: op.written_op_count(), ..entry });
            }
            Item::Group(group) => {
                entries.push(of_group(group, group.title(ir), "").at_depth(depth));
                let odd =
                    group.usual_copy(ir).into_iter().flat_map(|_| group.groups(ir).zip(0..)).filter(|it| it.0.is_odd);
                let odd =
                    odd.map(|(copy, index)| of_group(copy, copy.copy_name(ir, index), "differs").at_depth(depth + 1));
                entries.extend(odd.filter(|_| filter.is_empty()));
            }
        }
        true
    });
    // From the end, so that each entry that fits keeps those above it.
    let mut wanted_above = 0;
    entries.reverse();
    entries.retain(|entry| {
        let is_kept = entry.depth < wanted_above || entry.label.to_ascii_lowercase().contains(filter);
        wanted_above = if is_kept { entry.depth } else { wanted_above };
        is_kept
    });
    entries.reverse();
    entries
}
