//! Compares two parts of one function, such as two layers. All values from outside a part count as the same.

use std::rc::Rc;

use super::pairing::{Pairing, Side};
use super::{Change, Diff, OpIn, Snapshot};
use crate::base::EntityRef;
use crate::ir::{Op, OpSet};

/// A constant with a longer value is a weight, which layers are meant to differ in.
const MAX_COMPARED_BYTES: usize = 100;

/// Without weights, and with the other constants that the ops use, which several layers may share.
fn excerpt<'a>(snapshot: &'a Snapshot, ops: &OpSet) -> Vec<Op<'a>> {
    let is_weight =
        |op: Op<'_>| op.value_text().is_some_and(|it| it.len() > MAX_COMPARED_BYTES || it.contains("resource"));
    let mut todo = Vec::from_iter(ops.iter().map(|id| snapshot.ir.op(id)).filter(|op| !op.is_foldable()));
    let mut all = OpSet::of(&snapshot.ir, todo.iter().map(|op| op.id));
    while let Some(op) = todo.pop() {
        todo.extend(op.definitions().filter(|&it| it.is_foldable() && !is_weight(it) && all.insert(it.id)));
    }
    all.iter().map(|id| snapshot.ir.op(id)).collect()
}

impl Diff {
    pub fn between_excerpts(snapshot: &Rc<Snapshot>, function: Op<'_>, old: &OpSet, new: &OpSet) -> Self {
        let count = snapshot.ir.op_count();
        let mut diff = Self { changes: vec![Change::Unchanged; count], origins: vec![None; count], ..Self::default() };
        let [before, after] = [old, new].map(|ops| Side::of_excerpt(snapshot, function, excerpt(snapshot, ops)));
        let whole = OpIn { snapshot: Rc::clone(snapshot), id: function.id };
        diff.add_pair(&whole, &Pairing::new(&before, &after), &mut Default::default());
        diff.blocks.retain(|&(block, _)| new.contains(snapshot.ir.block(block).parent().id));
        diff.changes[function.id.index()] = Change::Unchanged;
        diff
    }
}
