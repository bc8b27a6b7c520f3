//! Decides what goes into the function, in which order, and what it takes and returns.

use rustc_hash::FxHashSet;

use super::{ExtractError, Options};
use crate::adjacency::Adjacency;
use crate::dialects::Trait;
use crate::ir::{Op, OpMap, Value};
use crate::sort::sort_by_number;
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
        let in_text_order: Vec<_> =
            body.into_iter().filter(|&op| !(options.without_weights && is_weights(op))).collect();
        let places = OpMap::of_indices(&in_text_order);
        let body = in_dependency_order(&in_text_order, &places)?;

        let uses = || body.iter().flat_map(|&op| inputs(op));
        // As in `mlir-query`, arguments are ordered by their last use.
        let is_outer = |value: &Value<'_>| value.defining_op().and_then(|op| places.get(op)).is_none();
        let mut listed = FxHashSet::default();
        let mut arguments: Vec<_> = uses().filter(is_outer).collect();
        arguments.reverse();
        arguments.retain(|value| listed.insert(value.id));
        arguments.reverse();
        if let Some(untyped) = arguments.iter().find(|value| value.likely_type().is_none()) {
            let user = body.iter().find(|&&op| inputs(op).any(|input| input == *untyped)).unwrap_or(&body[0]);
            return Err(ExtractError::at(
                *user,
                format!("the text does not give the type of its input `{}`", untyped.name()),
            ));
        }
        let used: FxHashSet<_> = uses().take_while(|_| options.only_unused_results).map(|value| value.id).collect();
        let is_returned = |value: &Value<'_>| !used.contains(&value.id) && !value.name_span().is_empty();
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
    sort_by_number(&mut ops, |op| op.id.0.into());
    ops.dedup_by(|later, earlier| later == earlier || earlier.contains(*later));
    ops
}

/// Adds the ops without which a directive such as `acc.parallel` does not verify.
fn with_needed_producers(mut ops: Vec<Op<'_>>) -> Vec<Op<'_>> {
    let mut added = FxHashSet::default();
    let (count, mut next) = (ops.len(), 0);
    while let Some(&op) = ops.get(next) {
        for user in op.subtree().filter(|user| user.has(Trait::NeedsProducers)) {
            let needed =
                user.definitions().filter(|&source| source.dialect() == user.dialect() && !op.contains(source));
            ops.extend(needed.filter(|source| added.insert(source.id)));
        }
        next += 1;
    }
    if ops.len() > count {
        sort_by_number(&mut ops, |op| op.id.0.into());
        ops.dedup_by(|later, earlier| later == earlier || earlier.contains(*later));
    }
    ops
}

/// Text order, which keeps side effects in sequence, but with each op after the ones that it uses.
fn in_dependency_order<'a>(ops: &[Op<'a>], places: &OpMap) -> Result<Vec<Op<'a>>, ExtractError> {
    let needs = |&op: &Op<'a>| inputs(op).filter_map(|value| places.get(value.defining_op()?));
    let graph = Adjacency::of_lists(ops.iter().map(needs));
    let (mut seen, mut order) = (vec![false; ops.len()], Vec::with_capacity(ops.len()));
    for start in 0..ops.len() as u32 {
        graph.post_order(start, |node| !std::mem::replace(&mut seen[node as usize], true), &mut order);
    }
    let mut place = vec![0; ops.len()];
    order.iter().enumerate().for_each(|(at, &index)| place[index as usize] = at);
    let comes_too_early =
        |&user: &u32| graph.of(user).iter().any(|&source| place[source as usize] >= place[user as usize]);
    match (0..ops.len() as u32).find(comes_too_early) {
        Some(user) => Err(ExtractError::at(
            ops[user as usize],
            "it is on a cycle, which a function cannot hold; leave one op of the cycle out",
        )),
        None => Ok(order.into_iter().map(|index| ops[index as usize]).collect()),
    }
}
