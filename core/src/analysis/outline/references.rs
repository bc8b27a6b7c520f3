//! The calls and other references among the ops of a module.

use rustc_hash::FxHashMap;

use crate::ir::{Op, OpId};

pub struct Reference {
    pub from: OpId,
    pub to: OpId,
    /// How many ops make it.
    pub count: usize,
}

/// In the order of their first mention.
pub fn of(module: Op<'_>) -> Vec<Reference> {
    let (mut all, mut places) = (Vec::new(), FxHashMap::<(OpId, OpId), usize>::default());
    for child in module.children() {
        for op in child.subtree().filter(|op| op.mentions_symbols()) {
            let targets = op.symbol_references().filter_map(|name| op.resolve_root(name));
            for target in targets.filter(|&target| target.parent() == Some(module) && target != child) {
                let place = *places.entry((child.id, target.id)).or_insert_with(|| {
                    all.push(Reference { from: child.id, to: target.id, count: 0 });
                    all.len() - 1
                });
                all[place].count += 1;
            }
        }
    }
    all
}
