//! A region as a list in which to look for structure.

use std::ops::Range;

use super::scopes::Scope;
use super::signs::Signs;
use crate::base::Adjacency;
use crate::ir::{Op, OpId, ValueId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// An op, with the constants and the like that only it uses.
    Op,
    Block,
    /// A function, a global or another op of a module.
    Symbol,
}

/// What a step takes from outside itself. For a block, it is a branch to it.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// The step that gives it; [`OUTSIDE`] if it comes from no step of the list.
    pub source: u32,
    pub value: ValueId,
}

/// It lies after every step, so a test for an earlier one leaves it out.
pub const OUTSIDE: u32 = u32::MAX;

pub struct Steps {
    pub unit: Unit,
    /// The ops of each step, without those nested in them. Its main op comes last.
    pub members: Adjacency<u32, OpId>,
    pub inputs: Adjacency<u32, Input>,
    pub signs: Vec<Signs>,
    /// For each step and one more, how many written ops come before it.
    pub sizes: Vec<u32>,
    pub step_of: StepMap,
    /// The steps that can be in groups. Constants with many users come before them, and a terminator after.
    pub body: Range<u32>,
    /// By start, outer ones first.
    pub scopes: Vec<Scope>,
}

impl Steps {
    pub fn count(&self) -> u32 {
        self.signs.len() as u32
    }

    pub fn main_op(&self, step: u32) -> OpId {
        self.members.of(step).last().copied().unwrap_or_default()
    }

    pub fn size(&self, range: &Range<u32>) -> usize {
        (self.sizes[range.end as usize] - self.sizes[range.start as usize]) as usize
    }

    /// The earlier steps that give a step something, from `first` on.
    pub fn sources(&self, step: u32, first: u32) -> impl Iterator<Item = u32> {
        self.inputs.of(step).iter().map(|input| input.source).filter(move |source| (first..step).contains(source))
    }

    /// The scope that has just these steps.
    pub fn scope_at(&self, range: &Range<u32>) -> Option<&Scope> {
        let later = &self.scopes[self.scopes.partition_point(|scope| scope.steps.start < range.start)..];
        later.iter().take_while(|scope| scope.steps.start == range.start).find(|scope| scope.steps == *range)
    }

    /// The outermost scopes that have some of these steps and no others.
    pub fn scopes_in(&self, range: &Range<u32>) -> Vec<&Scope> {
        let (mut found, mut next) = (Vec::new(), range.start);
        loop {
            let later = &self.scopes[self.scopes.partition_point(|scope| scope.steps.start < next)..];
            let mut near = later.iter().take_while(|scope| scope.steps.start < range.end);
            let Some(scope) = near.find(|scope| scope.steps.end <= range.end && scope.steps != *range) else {
                return found;
            };
            found.push(scope);
            next = scope.steps.end;
        }
    }
}

/// Finds the step that an op is in, at any depth. A table of all nested ops would grow with the square of that depth.
pub struct StepMap {
    /// The members of all steps in text order, each with its step.
    members: Vec<(OpId, u32)>,
}

impl StepMap {
    pub fn get(&self, op: Op<'_>) -> Option<u32> {
        let &(member, step) = self.members[..self.members.partition_point(|&(member, _)| member <= op.id)].last()?;
        (member == op.id || op.ir.op(member).contains(op)).then_some(step)
    }
}

/// Gives [`Steps::sizes`] and [`Steps::step_of`], from all members in text order with their steps.
pub fn index<'a>(count: usize, all: &mut dyn Iterator<Item = (Op<'a>, u32)>) -> (Vec<u32>, StepMap) {
    let (mut sizes, mut members) = (vec![0; count + 1], Vec::with_capacity(all.size_hint().0));
    for (op, step) in all {
        let nested = if op.subtree().len() > 1 { op.written_op_count() } else { 0 };
        sizes[step as usize + 1] += (nested + usize::from(!op.is_implicit())) as u32;
        members.push((op.id, step));
    }
    for step in 0..count {
        sizes[step + 1] += sizes[step];
    }
    (sizes, StepMap { members })
}
