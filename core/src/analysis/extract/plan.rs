//! Decides what goes into the function, in which order, and what it takes and returns.

use rustc_hash::FxHashSet;

use super::ExtractError;
use super::blocks::{self, Labels, Step};
use super::extent::Extent;
use super::functions::Functions;
use super::keep::{Context, Kept, Reason, Remains};
use crate::analysis::weights::holds_weights;
use crate::base::{Adjacency, Sort};
use crate::ir::{Op, OpMap, Value};

pub struct Plan<'a> {
    pub body: Vec<Step<'a>>,
    pub labels: Labels,
    pub kept: Kept<'a>,
    /// Picked functions and globals, which go beside the function.
    pub symbols: Vec<Op<'a>>,
    /// Functions that go there because they hold picked ops.
    pub whole: Vec<Op<'a>>,
    pub arguments: Vec<Value<'a>>,
    pub results: Vec<Value<'a>>,
    /// Constants whose values are arguments instead.
    pub weights: Vec<Op<'a>>,
    /// Picked ops whose results are not known at the end of the function, and are used by nothing in it.
    pub unreturned: Vec<Op<'a>>,
}

impl<'a> Plan<'a> {
    /// `picked` is in text order.
    pub fn new(picked: &[Op<'a>], context: &Context<'a>) -> Result<Self, ExtractError> {
        let Functions { lifted, symbols, whole } = Functions::new(picked, context);
        let (body, labels, arguments, results, weights, unreturned) = Default::default();
        let kept = Kept::new(context.ir);
        let mut plan = Self { body, labels, kept, symbols, whole, arguments, results, weights, unreturned };
        for (function, picked) in &lifted {
            match Extent::around(*function, picked) {
                Some(extent) => plan.add_extent(*function, &extent, picked, context)?,
                None if function.parent().is_some() => plan.whole.push(*function),
                None => {
                    return Err(ExtractError::at(
                        picked[0],
                        "it only makes sense in an op that the text does not have",
                    ));
                }
            }
        }
        plan.find_arguments()?;
        plan.find_results(&lifted, context);
        Ok(plan)
    }

    pub fn why_empty(&self) -> Option<&'static str> {
        let is_empty = self.ops().next().is_none() && self.symbols.is_empty() && self.whole.is_empty();
        is_empty.then_some(match (self.weights.len(), self.kept.dropped.len()) {
            (0, 0) => "it holds no op",
            (0, _) => "a terminator alone makes no function; pick the ops that feed it too",
            _ => "nothing is left once the weights are left out",
        })
    }

    /// The ops directly in the function.
    pub fn ops(&self) -> impl Iterator<Item = Op<'a>> {
        self.body.iter().filter_map(|step| if let Step::Op(op) = *step { Some(op) } else { None })
    }

    /// The outer values that an op and what is kept in it need.
    pub fn inputs(&self, op: Op<'a>) -> impl Iterator<Item = Value<'a>> {
        let nested = op.post_order().filter(move |nested| *nested != op && self.kept.all.contains(nested.id));
        op.operands().chain(nested.flat_map(Op::operands).filter(move |value| !value.is_defined_in(op)))
    }

    /// The arguments of the function's later blocks.
    pub fn block_arguments(&self) -> impl Iterator<Item = Value<'a>> {
        self.body
            .iter()
            .flat_map(|step| if let Step::Label(_, arguments) = step { &arguments[..] } else { &[] })
            .copied()
    }

    fn uses(&self) -> impl Iterator<Item = Value<'a>> {
        self.body.iter().flat_map(|step| {
            let op = if let Step::Op(op) = *step { Some(op) } else { None };
            let passed = if let Step::Jump(_, values) = step { &values[..] } else { &[] };
            op.into_iter().flat_map(|op| self.inputs(op)).chain(passed.iter().copied())
        })
    }

    fn add_extent(
        &mut self,
        function: Op<'a>,
        extent: &Extent<'a>,
        picked: &[Op<'a>],
        context: &Context<'a>,
    ) -> Result<(), ExtractError> {
        let Remains { mut tops, mut hoisted } = self.kept.add(function, extent, picked, context);
        if context.options.without_weights {
            let is_weights = |op: &mut Op<'_>| {
                op.results().len() == 1 && op.operands().len() == 0 && op.subtree().len() == 1 && holds_weights(*op)
            };
            for op in tops.extract_if(.., is_weights).chain(hoisted.extract_if(.., is_weights)) {
                self.kept.all.remove(op.id);
                self.weights.push(op);
            }
        }
        if extent.graph.is_none() {
            hoisted.append(&mut tops);
        }
        hoisted.order_by(|op| op.id);
        let first = self.in_dependency_order(&hoisted)?;
        self.results.extend(first.iter().flat_map(|op| op.results()));
        self.body.extend(first.into_iter().map(Step::Op));
        if let Some(graph) = &extent.graph {
            let on_every_way: FxHashSet<_> = graph.cfg.post_dominators.chain(graph.cfg.place(extent.start)).collect();
            let is_known_at_end = |op: &&Op<'_>| {
                !op.is_terminator() && op.block().is_some_and(|block| on_every_way.contains(&graph.cfg.place(block)))
            };
            self.results.extend(tops.iter().filter(is_known_at_end).flat_map(|op| op.results()));
            self.body.extend(blocks::steps(extent, graph, &tops, &mut self.labels));
        }
        Ok(())
    }

    /// Text order, which keeps side effects in sequence, but with each op after the ones that it uses.
    fn in_dependency_order(&self, ops: &[Op<'a>]) -> Result<Vec<Op<'a>>, ExtractError> {
        let places = OpMap::of_indices(ops);
        let needs = |&op: &Op<'a>| self.inputs(op).filter_map(|value| places.get(value.defining_op()?));
        let graph = Adjacency::of_lists(ops.iter().map(needs));
        let (mut seen, mut order) = (vec![false; ops.len()], Vec::with_capacity(ops.len()));
        for start in 0..ops.len() as u32 {
            graph.post_order(start, |node| !std::mem::replace(&mut seen[node as usize], true), &mut order);
        }
        let mut place = vec![0; ops.len()];
        for (at, &index) in order.iter().enumerate() {
            place[index as usize] = at;
        }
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

    /// As in `mlir-query`, arguments are ordered by their last use.
    fn find_arguments(&mut self) -> Result<(), ExtractError> {
        let is_outer = |value: &Value<'_>| value.defining_op().is_none_or(|op| !self.kept.all.contains(op.id));
        let mut listed: FxHashSet<_> = self.block_arguments().map(|argument| argument.id).collect();
        let mut arguments: Vec<_> = self.uses().filter(is_outer).collect();
        arguments.reverse();
        arguments.retain(|value| listed.insert(value.id));
        arguments.reverse();
        if let Some(untyped) = arguments.iter().find(|value| value.likely_type().is_none()) {
            let user = untyped.users().find(|user| self.kept.all.contains(user.id)).unwrap_or(untyped.context());
            return Err(ExtractError::at(
                user,
                format!("the text does not give the type of its input `{}`", untyped.name()),
            ));
        }
        self.arguments = arguments;
        Ok(())
    }

    /// Narrows `results` from all that are known at the end to those that are wanted.
    fn find_results(&mut self, lifted: &[(Op<'a>, Vec<Op<'a>>)], context: &Context<'a>) {
        let is_used = |value: Value<'_>| value.users().any(|user| self.kept.all.contains(user.id));
        let known: FxHashSet<_> = self.results.iter().filter_map(|value| Some(value.defining_op()?.id)).collect();
        let is_lost = |op: &&Op<'_>| {
            let is_kept = self.kept.all.contains(op.id);
            op.results().len() > 0 && is_kept && !known.contains(&op.id) && !op.results().any(is_used)
        };
        self.unreturned = lifted.iter().flat_map(|(_, picked)| picked).filter(is_lost).copied().collect();

        let is_helper =
            |&&(op, reason): &&(Op<'_>, _)| reason == Reason::Feeds || (reason != Reason::Control && op.is_foldable());
        let helpers: FxHashSet<_> = self.kept.added.iter().filter(is_helper).map(|(op, _)| op.id).collect();
        let handed_on: FxHashSet<_> =
            self.kept.dropped.iter().flat_map(|op| op.operands()).map(|value| value.id).collect();
        self.results.retain(|&value| {
            let is_wanted = !(context.options.only_unused_results && is_used(value)) || handed_on.contains(&value.id);
            is_wanted
                && !value.name_span().is_empty()
                && value.defining_op().is_some_and(|op| !helpers.contains(&op.id))
        });
    }
}
