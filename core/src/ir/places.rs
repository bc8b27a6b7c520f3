//! Where ops stand in a list.

use super::{NONE, Op};

/// The index of each op in a list that is in text order.
pub struct Places {
    first: u32,
    /// By op id, from the first on.
    places: Vec<u32>,
}

impl Places {
    pub fn new(ops: &[Op<'_>]) -> Self {
        let first = ops.first().map_or(0, |op| op.id.0);
        let mut places = vec![NONE; ops.last().map_or(0, |op| op.id.0 + 1 - first) as usize];
        ops.iter().zip(0..).for_each(|(op, place)| places[(op.id.0 - first) as usize] = place);
        Self { first, places }
    }

    #[inline]
    pub fn of(&self, op: Op<'_>) -> Option<u32> {
        self.places.get(op.id.0.wrapping_sub(self.first) as usize).copied().filter(|&place| place != NONE)
    }
}
