//! How values pass through regions and branches, where the text or the facts say so.

use super::{Block, Op, Value};
use crate::dialects::Trait;

impl<'a> Value<'a> {
    /// For an argument of an entry block: the operand of the block's op that gives its first value.
    pub fn initial_operand(self) -> Option<usize> {
        let block = self.defining_block().filter(|block| block.is_entry())?;
        let op = block.parent();
        let bindings = &self.ir.bindings;
        if let Ok(found) = bindings.binary_search_by_key(&self.id, |&(argument, _)| argument) {
            return Some(bindings[found].1 as usize);
        }
        let is_fed = op.has(Trait::Forwards) && (op.blocks().next() == Some(block) || op.has(Trait::SharedArguments));
        let from_end = block.arguments().len() - self.index();
        let is_counter = op.has(Trait::Counted) && self.index() == 0;
        op.operands().len().checked_sub(from_end).filter(|_| is_fed && !is_counter)
    }
}

impl<'a> Op<'a> {
    /// For a branch: each operand that it passes on, with the block argument that takes it.
    pub fn branch_operands(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let arguments = self.successors().flat_map(Block::arguments);
        let own_operands = self.operands().len().checked_sub(arguments.clone().count());
        self.operands().skip(own_operands.unwrap_or(usize::MAX)).zip(arguments)
    }

    /// Whether this terminator hands control back to its parent.
    pub fn leaves_region(self) -> bool {
        self.is_terminator() && self.successors().next().is_none()
    }

    /// The terminators that hand control back to this op.
    pub fn exits(self) -> impl Iterator<Item = Op<'a>> {
        self.blocks().filter_map(Block::last_op).filter(|last| last.leaves_region())
    }

    /// For a terminator: each operand that becomes a result of its parent, with that result.
    pub fn yielded_results(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let parent = self.parent().filter(|&parent| self.leaves_region() && self.gives_results_of(parent));
        parent.into_iter().flat_map(move |parent| self.operands().rev().zip(parent.results().rev()).rev())
    }

    fn gives_results_of(self, parent: Op<'a>) -> bool {
        let position = self.block().map(|block| block.region().index());
        let is_right_region = parent.facts().result_region().is_none_or(|index| Some(index) == position);
        let extra = usize::from(self.has(Trait::Conditional));
        is_right_region && self.operands().len() == parent.results().len() + extra
    }

    /// For a loop: each operand that is a result if the body never runs, with that result.
    pub fn unchanged_results(self) -> Vec<(Value<'a>, Value<'a>)> {
        let gives_both = |exit: &Op<'_>| exit.yielded_results().next().is_some();
        let Some(exit) = self.has(Trait::Loop).then(|| self.exits().find(gives_both)).flatten() else {
            return Vec::new();
        };
        let initial =
            |((_, argument), result): ((_, Value<'a>), _)| Some((self.operand(argument.initial_operand()?)?, result));
        exit.carried_values().zip(self.results().rev()).filter_map(initial).collect()
    }

    /// For a terminator in a loop, from the last on: each operand with a block argument that takes it on a later pass.
    pub fn carried_values(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let parent = self.parent().filter(|parent| self.leaves_region() && parent.has(Trait::Loop));
        let own_region = self.block().map(Block::region);
        let targets = parent.into_iter().flat_map(move |parent| {
            let (shared, alone) = (parent.has(Trait::SharedArguments), parent.regions().nth(1).is_none());
            let is_target =
                move |region| if shared { self.gives_results_of(parent) } else { alone || Some(region) != own_region };
            parent.regions().filter(move |&region| is_target(region)).filter_map(|region| region.blocks().next())
        });
        targets.flat_map(move |block| self.operands().rev().zip(block.arguments().rev()))
    }
}
