//! Decides what goes into the function, in which order, and what it takes and returns.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ExtractError, Options};
use crate::adjacency::Adjacency;
use crate::dialects::Trait;
use crate::ir::{Op, Value, ValueId};
use crate::syntax::elements::value_text;
use crate::weights::holds_weights;

pub struct Plan<'a> {
    /// The ops of the function's body. Each brings its regions along.
    pub body: Vec<Op<'a>>,
    /// Selected functions and globals, which go beside the function.
    pub symbols: Vec<Op<'a>>,
    pub arguments: Vec<Value<'a>>,
    pub results: Vec<Value<'a>>,
}

/// The outer values that an op needs.
pub fn inputs(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    op.operands().chain(op.captures())
}

impl<'a> Plan<'a> {
    /// `selected` is in text order.
    pub fn new(selected: &[Op<'a>], options: &Options) -> Result<Self, ExtractError> {
        let (symbols, body): (Vec<_>, Vec<_>) =
            with_needed_producers(outermost(selected)).into_iter().partition(|&op| is_symbol(op));
        let is_weights = |op: Op<'_>| {
            let is_source = op.results().len() == 1 && op.operands().len() == 0 && op.subtree().len() == 1;
            is_source && holds_weights(value_text(op).unwrap_or(op.text()))
        };
        let body =
            in_dependency_order(body.into_iter().filter(|&op| !(options.without_weights && is_weights(op))).collect())?;

        let defined: FxHashSet<ValueId> = body.iter().flat_map(|op| op.results()).map(|value| value.id).collect();
        let uses: Vec<Value<'a>> = body.iter().flat_map(|&op| inputs(op)).collect();
        // As in `mlir-query`, arguments are ordered by their last use.
        let mut used = FxHashSet::default();
        let mut arguments: Vec<_> =
            uses.into_iter().rev().filter(|value| used.insert(value.id) && !defined.contains(&value.id)).collect();
        arguments.reverse();
        if let Some(untyped) = arguments.iter().find(|value| value.likely_type().is_none()) {
            let user = body.iter().find(|&&op| inputs(op).any(|input| input == *untyped)).unwrap_or(&body[0]);
            return Err(ExtractError::at(
                *user,
                format!("the text does not give the type of its input `{}`", untyped.name()),
            ));
        }
        let is_returned = |value: &Value<'_>| {
            let is_left_out = options.only_unused_results && used.contains(&value.id);
            !is_left_out && !value.name_span().is_empty()
        };
        let results = body.iter().flat_map(|op| op.results()).filter(is_returned).collect();
        Ok(Self { body, symbols, arguments, results })
    }
}

fn is_symbol(op: Op<'_>) -> bool {
    op.is_scope() || (op.symbol().is_some() && op.results().len() == 0 && op.parent().is_some_and(Op::holds_symbols))
}

/// The ops that can stand alone and together cover the selection.
fn outermost<'a>(selected: &[Op<'a>]) -> Vec<Op<'a>> {
    let mut ops = Vec::with_capacity(selected.len());
    for (index, &op) in selected.iter().enumerate() {
        // A slice of a function's body is wanted as a slice, even if the function matched too.
        if op.is_scope() && selected.get(index + 1).is_some_and(|&next| op.contains(next)) {
            continue;
        }
        if op.parent().is_none() {
            ops.extend(op.children().filter(|child| !child.is_terminator()));
        } else if !op.is_terminator() {
            let stands_alone = |op: &Op<'_>| {
                !op.is_terminator()
                    && (!op.has(Trait::NeedsParent)
                        || op.parent().is_none_or(|parent| parent.name() == "builtin.module"))
            };
            ops.extend(op.ancestors_and_self().find(stands_alone));
        }
    }
    ops.sort_by_key(|op| op.id);
    ops.dedup_by(|later, earlier| later == earlier || earlier.contains(*later));
    ops
}

/// Adds the ops without which a directive such as `acc.parallel` does not verify.
fn with_needed_producers(mut ops: Vec<Op<'_>>) -> Vec<Op<'_>> {
    let mut listed: FxHashSet<_> = ops.iter().map(|op| op.id).collect();
    let (count, mut next) = (ops.len(), 0);
    while let Some(&op) = ops.get(next) {
        for user in op.subtree().filter(|user| user.has(Trait::NeedsProducers)) {
            let needed =
                user.definitions().filter(|&source| source.dialect() == user.dialect() && !op.contains(source));
            ops.extend(needed.filter(|source| listed.insert(source.id)));
        }
        next += 1;
    }
    if ops.len() > count {
        ops.sort_by_key(|op| op.id);
        ops.dedup_by(|later, earlier| earlier.contains(*later));
    }
    ops
}

/// Text order, which keeps side effects in sequence, but with each op after the ones that it uses.
fn in_dependency_order(ops: Vec<Op<'_>>) -> Result<Vec<Op<'_>>, ExtractError> {
    let index_of: FxHashMap<_, u32> = ops.iter().map(|op| op.id).zip(0..).collect();
    let needs = ops
        .iter()
        .zip(0..)
        .flat_map(|(&op, index)| inputs(op).filter_map(Value::defining_op).map(move |source| (index, source.id)));
    let needs: Vec<(u32, u32)> = needs.filter_map(|(index, source)| Some((index, *index_of.get(&source)?))).collect();
    let graph = Adjacency::new(ops.len(), needs.iter().copied());
    let (mut seen, mut order) = (vec![false; ops.len()], Vec::with_capacity(ops.len()));
    for start in 0..ops.len() as u32 {
        graph.post_order(start, |node| !std::mem::replace(&mut seen[node as usize], true), &mut order);
    }
    let mut place = vec![0; ops.len()];
    order.iter().enumerate().for_each(|(at, &index)| place[index as usize] = at);
    match needs.iter().find(|&&(user, source)| place[source as usize] >= place[user as usize]) {
        Some(&(user, _)) => Err(ExtractError::at(
            ops[user as usize],
            "it is on a cycle, which a function cannot hold; leave one op of the cycle out",
        )),
        None => Ok(order.into_iter().map(|index| ops[index as usize]).collect()),
    }
}
