//! The calls through which the user came to the function that is shown.

use super::{Entry, Target};
use crate::base::clip;
use crate::ir::{Ir, Op};
use crate::views::{find_op, op_key, symbol_path};

/// Whether an op refers to a function, or to what stands for it or lies in it, such as an executable's entry point.
fn leads_to(op: Op<'_>, function: Op<'_>) -> bool {
    let is_for = |target: Op<'_>| {
        target == function
            || (!target.is_scope() && (target.symbol() == function.symbol() || target.scope() == function))
    };
    op.symbol_references().filter_map(|name| op.resolve(name)).any(is_for)
}

/// Brings the keys of the calls up to date, on going from one function to another. `by` is the op that was selected or
/// followed.
pub fn update(keys: &mut Vec<String>, from: Op<'_>, to: Op<'_>, by: Option<Op<'_>>) {
    let mut calls: Vec<_> = keys.iter().filter_map(|key| find_op(to.ir, key)).collect();
    // A link in the inspector brings its own.
    if calls.last().is_some_and(|&last| leads_to(last, to)) {
        return;
    }
    if let Some(depth) = calls.iter().position(|call| call.scope() == to) {
        calls.truncate(depth);
    } else {
        // The function may also be called by one of the callers.
        let referrers = Vec::from_iter(by.filter(|&op| leads_to(op, to)).into_iter().chain(to.referrers()));
        let scopes = Vec::from_iter(calls.iter().map(|call| call.scope()).chain([from]));
        let call_in = |scope| referrers.iter().copied().find(|op| op.scope() == scope);
        let nearest = scopes.into_iter().enumerate().rev().find_map(|(depth, scope)| Some((depth, call_in(scope)?)));
        calls.truncate(nearest.map_or(0, |(depth, _)| depth));
        calls.extend(nearest.map(|(_, call)| call));
    }
    *keys = calls.into_iter().map(op_key).collect();
}

/// Each names a function, and leads to the call in it. Unless the last call leads to `function` there are none.
pub fn entries(keys: &mut Vec<String>, ir: &Ir, function: Op<'_>) -> Vec<Entry> {
    let calls = keys.iter().map(|key| find_op(ir, key)).collect::<Option<Vec<_>>>();
    let calls = calls.filter(|calls| calls.last().is_some_and(|&last| leads_to(last, function))).unwrap_or_default();
    keys.truncate(calls.len());
    let entry =
        |call: Op<'_>| Entry::new(clip(&symbol_path(call.scope()), 120), format!("line {}", call.position().line));
    calls.into_iter().map(|call| entry(call).to(Target::Op(call.id))).collect()
}
