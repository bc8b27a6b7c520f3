//! The steps of one block.
//!
//! Compilers hoist constants, and what is computed from weights alone, to the top. Each such op is made part of the
//! step that uses it, so a layer is contiguous wherever they stand.

use super::scopes::{self, Scope, ScopeTree};
use super::signs::{join, signer};
use super::steps::{Input, OUTSIDE, Steps, Unit, index};
use crate::base::{Adjacency, Sort};
use crate::ir::{Block, Op, OpMap, Value};

/// A longer chain is a computation of its own.
const MAX_LIGHT_CHAIN: u8 = 4;
/// A constant with no more uses than this goes with the first, and one with more is in no group.
const MAX_OWNED_USES: usize = 3;
/// In a module with more ops than this, those of one name are a group if there are more than a few.
pub const MAX_LOOSE_SYMBOLS: usize = 64;
const FEW_SYMBOLS: usize = 8;

/// The ops of a block, which go by their index here.
struct Ops<'a> {
    all: Vec<Op<'a>>,
    inputs: Adjacency<u32, Input>,
    is_foldable: Vec<bool>,
    /// For each op, the main op of its step.
    mains: Vec<u32>,
}

/// The values from outside an op that it uses, in its regions too.
fn uses(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    let mut captures = Vec::new();
    if op.subtree().len() > 1 && !op.is_scope() {
        captures.extend(op.descendants().flat_map(Op::operands).filter(|value| !value.is_defined_in(op)));
    }
    op.operands().chain(captures)
}

impl<'a> Ops<'a> {
    fn new(block: Block<'a>) -> Self {
        let all = Vec::from_iter(block.ops());
        let places = OpMap::of_indices(&all);
        let input = |value: Value<'_>| Input {
            source: value.defining_op().and_then(|op| places.get(op)).unwrap_or(OUTSIDE),
            value: value.id,
        };
        let inputs = Adjacency::of_lists(all.iter().map(|&op| uses(op).map(input)));
        let is_foldable = all.iter().map(|op| op.is_foldable()).collect();
        Self { mains: (0..all.len() as u32).collect(), all, inputs, is_foldable }
    }

    fn is_constant(&self, input: &Input) -> bool {
        self.is_foldable.get(input.source as usize) == Some(&true)
    }

    /// Whether each op is at the end of a short chain, none of whose values goes anywhere else.
    fn light_ops(&self) -> Vec<bool> {
        let mut lengths = vec![u8::MAX; self.all.len()];
        for (index, op) in self.all.iter().enumerate() {
            let mut inputs = self.inputs.of(index as u32).iter().filter(|input| !self.is_constant(input));
            lengths[index] = match (inputs.next(), inputs.next()) {
                (None, _) => 1,
                (Some(only), None) if op.ir.value(only.value).users().len() == 1 => {
                    lengths.get(only.source as usize).map_or(1, |length| length.saturating_add(1))
                }
                _ => u8::MAX,
            };
        }
        lengths.into_iter().map(|length| length <= MAX_LIGHT_CHAIN).collect()
    }

    /// If an op takes nothing but light values, the first of them that is computed from an argument.
    fn only_flow(&self, index: usize, is_light: &[bool]) -> Option<usize> {
        let taken = |index: usize| self.inputs.of(index as u32).iter().filter(|input| !self.is_constant(input));
        let is_light_input = |input: &Input| {
            let is_used_once = || self.all[index].ir.value(input.value).users().len() == 1;
            is_light.get(input.source as usize).map_or_else(is_used_once, |&is_light| is_light)
        };
        let starts_at_argument = |first: &&Input| {
            let source = |input: &&Input| (input.source != OUTSIDE).then(|| taken(input.source as usize).next())?;
            std::iter::successors(Some(*first), source)
                .take(MAX_LIGHT_CHAIN as usize + 1)
                .any(|it| it.source == OUTSIDE)
        };
        let flow = taken(index).all(is_light_input).then(|| taken(index).find(starts_at_argument))??;
        (flow.source != OUTSIDE).then_some(flow.source as usize)
    }

    /// Gives each light op to the step that uses it, if that is only one. Returns the constants that many use.
    fn sink(&mut self, terminator: Option<u32>) -> Vec<bool> {
        let (mut is_light, mut users) = (self.light_ops(), vec![None::<(u32, bool)>; self.all.len()]);
        let mut is_shared = vec![false; self.all.len()];
        for index in (0..self.all.len()).rev() {
            // The first step that uses it, and whether others do.
            match users[index] {
                Some((_, true)) if self.is_foldable[index] && self.all[index].users().nth(MAX_OWNED_USES).is_some() => {
                    is_shared[index] = true;
                }
                Some((user, _)) if self.is_foldable[index] => self.mains[index] = user,
                Some((user, false)) if is_light[index] && Some(user) != terminator => self.mains[index] = user,
                _ => {}
            }
            let main = self.mains[index];
            // The input of a network with no branches is such a chain too, but it is the start of the first layer.
            if let Some(flow) = self.only_flow(index, &is_light).filter(|_| main == index as u32) {
                is_light[flow] = false;
            }
            for input in self.inputs.of(index as u32).iter().filter(|input| (input.source as usize) < index) {
                let user = &mut users[input.source as usize];
                *user = Some(
                    user.map_or((main, false), |(first, has_others)| (main.min(first), has_others || first != main)),
                );
            }
        }
        is_shared
    }

    /// `order` lists the main ops.
    fn steps(&self, unit: Unit, order: &[u32], body: std::ops::Range<u32>) -> Steps {
        let mut steps = vec![0; self.all.len()];
        for (&main, step) in order.iter().zip(0..) {
            steps[main as usize] = step;
        }
        let step_of = |index: u32| self.mains.get(index as usize).map_or(OUTSIDE, |&main| steps[main as usize]);
        let indices = Adjacency::new(order.len(), (0..self.all.len() as u32).map(|index| (step_of(index), index)));
        let (all_steps, mut sign) = (0..order.len() as u32, signer());
        let inputs = Adjacency::of_lists(all_steps.clone().map(|step| {
            let all = indices.of(step).iter().flat_map(|&index| self.inputs.of(index));
            let taken = all.filter(|input| !self.is_constant(input));
            taken.map(|input| Input { source: step_of(input.source), ..*input }).filter(move |it| it.source != step)
        }));
        let signs = all_steps.clone().map(|step| {
            let mut signs = sign(self.all[order[step as usize] as usize]);
            let others = indices.of(step).iter().rev().skip(1).filter(|&&index| !self.is_foldable[index as usize]);
            let forms = others.map(|&index| sign(self.all[index as usize]).form);
            signs.form = join(signs.form, forms.fold(0, u32::wrapping_add));
            signs
        });
        let ids = |step| indices.of(step).iter().map(|&index| self.all[index as usize].id);
        let members = Adjacency::of_lists(all_steps.clone().map(ids));
        let (sizes, step_of) = index(order.len(), &mut self.all.iter().copied().zip((0..).map(step_of)));
        Steps { unit, signs: signs.collect(), members, inputs, sizes, step_of, body, scopes: Vec::new() }
    }

    /// The ops of a module have no order, so those of one name are brought together.
    fn symbols(&self, terminator: Option<u32>) -> Steps {
        let mut order = self.mains.clone();
        let body = 0..terminator.unwrap_or(order.len() as u32);
        let kind = |&index: &u32| self.all[index as usize].kind().as_u32();
        order[..body.end as usize].order_by(kind);
        let (mut steps, mut start) = (self.steps(Unit::Symbol, &order, body), 0);
        for alike in order.chunk_by(|a, b| kind(a) == kind(b)).filter(|_| order.len() > MAX_LOOSE_SYMBOLS) {
            let range = start..start + alike.len() as u32;
            start = range.end;
            steps.scopes.extend((alike.len() > FEW_SYMBOLS).then_some(Scope { steps: range, name: None }));
        }
        steps
    }
}

/// The block must have an op.
pub fn steps(block: Block<'_>) -> Steps {
    let mut ops = Ops::new(block);
    let count = ops.all.len() as u32;
    let terminator = ops.all.last().filter(|op| op.is_terminator()).map(|_| count - 1);
    if block.parent().holds_only_symbols() {
        return ops.symbols(terminator);
    }
    let is_shared = ops.sink(terminator);
    let mains = (0..count).filter(|&index| ops.mains[index as usize] == index);
    let (mut order, rest): (Vec<_>, Vec<_>) = mains.partition(|&index| is_shared[index as usize]);
    let body = order.len() as u32..(order.len() + rest.len()) as u32 - u32::from(terminator.is_some());
    order.extend(rest);
    let steps = ops.steps(Unit::Op, &order, body.clone());

    let (mut tree, mut scope_of) = (ScopeTree::default(), ScopeTree::reader());
    let named: Vec<_> = body.clone().map(|step| scope_of(&mut tree, ops.all[order[step as usize] as usize])).collect();
    if named.iter().all(Option::is_none) {
        return steps;
    }
    let (places, scopes) = scopes::gather(&steps, &tree, &tree.adopt(&named));
    let steps = if places.is_sorted() { steps } else { ops.steps(Unit::Op, &scopes::reorder(&order, &places), body) };
    Steps { scopes, ..steps }
}
