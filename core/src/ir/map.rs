//! A number for each of some ops that lie near each other.

use super::{NONE, Op};

pub struct OpMap {
    first: u32,
    /// By op id, from the first on.
    numbers: Vec<u32>,
}

impl OpMap {
    /// With room for an op and all that is nested in it.
    pub fn empty(top: Op<'_>) -> Self {
        Self { first: top.id.0, numbers: vec![NONE; top.subtree().len()] }
    }

    /// The index of each op in a list that is in text order.
    pub fn of_indices(ops: &[Op<'_>]) -> Self {
        let first = ops.first().map_or(0, |op| op.id.0);
        let mut numbers = vec![NONE; ops.last().map_or(0, |op| op.id.0 + 1 - first) as usize];
        ops.iter().zip(0..).for_each(|(op, index)| numbers[(op.id.0 - first) as usize] = index);
        Self { first, numbers }
    }

    #[inline(always)]
    pub fn get(&self, op: Op<'_>) -> Option<u32> {
        self.numbers.get(op.id.0.wrapping_sub(self.first) as usize).copied().filter(|&number| number != NONE)
    }

    /// For `count` ops, from this one on.
    pub fn set(&mut self, op: Op<'_>, count: usize, number: u32) {
        self.numbers[(op.id.0 - self.first) as usize..][..count].fill(number);
    }
}
