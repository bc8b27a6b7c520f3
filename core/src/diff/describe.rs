//! In words, how a modified op differs from what it was.

use super::{Diff, OpIn, State};
use crate::ir::{Op, OpId, Value};
use crate::syntax::expand_aliases;
use crate::weights::{abridge, clip};

pub fn describe(diff: &Diff, old: &OpIn, state: &State, id: OpId) -> Vec<String> {
    let (before, after) = (old.op(), state.ir.op(id));
    let shown = |op, text: Option<&str>| text.map(|text| clip(&abridge(&expand_aliases(op, text)), 200).into_owned());
    let mut lines = Vec::new();
    let mut compare = |what: String, was: Option<String>, is: Option<String>| match (was, is) {
        (Some(was), Some(is)) if was != is => lines.push(format!("{what}: {was} → {is}")),
        (Some(was), None) if was.is_empty() => lines.push(format!("{what} removed")),
        (None, Some(is)) if is.is_empty() => lines.push(format!("{what} added")),
        (Some(was), None) => lines.push(format!("{what} removed: {was}")),
        (None, Some(is)) => lines.push(format!("{what} added: {is}")),
        _ => {}
    };
    let added = after.written_attributes().filter(|attribute| before.attribute(attribute.name).is_none());
    for name in before.written_attributes().chain(added).map(|attribute| attribute.name).take(100) {
        compare(name.into(), shown(before, before.attribute(name)), shown(after, after.attribute(name)));
    }
    for index in 0..before.results().len().max(after.results().len()).min(100) {
        let ty = |op: Op<'_>| {
            op.results()
                .nth(index)
                .map(|result| result.likely_type().map_or("?".into(), |ty| expand_aliases(op, ty).into_owned()))
        };
        compare(format!("result {index}"), ty(before), ty(after));
    }
    let is_same = |old: Op<'_>, new: Op<'_>| {
        (old.is_scope() && new.is_scope()) || diff.origin(new.id).is_some_and(|origin| origin.id == old.id)
    };
    let spell = |value: Value<'_>| format!("{} of {}", value.name(), value.owner().map_or("nothing", Op::name));
    for index in 0..before.operands().len().max(after.operands().len()).min(100) {
        let (was, is) = (before.operand(index), after.operand(index));
        let is_kept = was.zip(is).is_some_and(|(was, is)| {
            was.index() == is.index() && was.owner().zip(is.owner()).is_none_or(|(a, b)| is_same(a, b))
        });
        if !is_kept {
            compare(format!("operand {index}"), was.map(spell), is.map(|is| spell(is) + " (now)"));
        }
    }
    if let Some((was, is)) = before.parent().zip(after.parent()).filter(|&(was, is)| !is_same(was, is)) {
        lines.push(format!("moved from {} into {}", was.name(), is.name()));
    }
    lines
}
