//! Where in the new state the changes are, so that they can be counted by group.

use super::{Change, Diff, OpIn};
use crate::base::{EntityRef, Sort};
use crate::ir::Op;

impl Diff {
    /// The changes in a function, in text order. An erased op goes by the last one before it that is still there.
    pub fn placed_changes<'a>(&self, function: Op<'a>) -> Vec<(Op<'a>, Change)> {
        let mut all = Vec::from_iter(self.erased_places(function).into_iter().flatten().map(|op| (op, Change::Erased)));
        all.extend(function.descendants().map(|op| (op, self.change(op.id))).filter(|it| it.1 != Change::Unchanged));
        all.order_by(|(op, _)| op.id);
        all
    }

    /// For each of [`Self::erased_from`], the op that now stands where it did.
    pub fn erased_places<'a>(&self, function: Op<'a>) -> Vec<Option<Op<'a>>> {
        let erased = self.erased_from(function.id);
        let stays = |op: &Op<'_>| !erased.is_empty() && op.scope() == function && !op.is_foldable();
        let origin = |op: Op<'a>| Some((self.origins.get(op.id.index()).copied()??.1, op));
        let mut survivors = Vec::from_iter(function.descendants().filter(stays).filter_map(origin));
        survivors.order_by(|&(old, _)| old);
        let place = |old: &OpIn| survivors.get(survivors.partition_point(|it| it.0 < old.id).saturating_sub(1));
        erased.iter().map(|(_, old)| Some(place(old)?.1)).collect()
    }
}
