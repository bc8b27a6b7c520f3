//! Something for each of some ops that lie near each other. A `SecondaryMap` would start at the first op of the file,
//! and one for each of its functions would take quadratic time.

use super::Op;
use crate::base::EntityRef;

pub struct OpMap<T> {
    first: usize,
    values: Vec<Option<T>>,
}

impl OpMap<u32> {
    /// The index of each op in a list that is in text order.
    pub fn of_indices(ops: &[Op<'_>]) -> Self {
        let first = ops.first().map_or(0, |op| op.id.index());
        let mut map = Self { first, values: vec![None; ops.last().map_or(0, |op| op.id.index() + 1 - first)] };
        for (&op, index) in ops.iter().zip(0..) {
            map.set(op, index);
        }
        map
    }
}

impl<T: Copy> OpMap<T> {
    /// With room for an op and all that is nested in it.
    pub fn empty(top: Op<'_>) -> Self {
        Self { first: top.id.index(), values: vec![None; top.subtree().len()] }
    }

    pub fn get(&self, op: Op<'_>) -> Option<T> {
        *self.values.get(op.id.index().checked_sub(self.first)?)?
    }

    pub fn set(&mut self, op: Op<'_>, value: T) {
        self.values[op.id.index() - self.first] = Some(value);
    }

    /// For an op and all that is nested in it.
    pub fn set_subtree(&mut self, op: Op<'_>, value: T) {
        self.values[op.id.index() - self.first..][..op.subtree().len()].fill(Some(value));
    }
}
