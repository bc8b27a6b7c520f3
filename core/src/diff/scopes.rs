//! Pairs the functions and modules of two states, and gathers the changes in each pair.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::mix;
use super::pairing::{Pairing, Side};
use super::{Change, Diff, OpIn, State};
use crate::ir::Op;
use crate::sort::{pair, sort_by_number};

/// `latest` gives the newest version of an old function, which may be in a later dump than its module.
pub fn compare<'a>(old: Vec<OpIn>, state: &'a State, new: Vec<Op<'a>>, latest: &mut dyn FnMut(OpIn) -> OpIn) -> Diff {
    let count = state.ir.op_count();
    let mut diff = Diff { changes: vec![Change::Unchanged; count], origins: vec![None; count], ..Diff::default() };
    let mut todo = vec![(old, new)];
    while let Some((old, new)) = todo.pop() {
        for (old, new) in pair_up(old.into_iter().map(&mut *latest).collect(), new, state) {
            let old_side = old.as_ref().map(|old| Side::new(&old.state, old.op()));
            let new_side = new.map(|new| Side::new(state, new));
            match (&old, &old_side, &new_side) {
                (Some(old), Some((before, _)), Some((after, _))) => diff.add_pair(old, before, after),
                (Some(old), Some((before, _)), None) => {
                    diff.erase(old, before.ops.iter().copied().chain([before.scope]))
                }
                (_, _, Some((after, _))) => diff.insert(after.ops.iter().copied().chain([after.scope])),
                _ => {}
            }
            let nested = old
                .iter()
                .zip(&old_side)
                .flat_map(|(old, (_, nested))| nested.iter().map(|op| OpIn { id: op.id, ..old.clone() }));
            todo.push((nested.collect(), new_side.map(|(_, nested)| nested).unwrap_or_default()));
        }
    }
    sort_by_number(&mut diff.blocks, |(block, _)| block.0.into());
    sort_by_number(&mut diff.erased, |erased| pair(erased.state.index as u32, erased.id.0));
    diff
}

/// A hash of all that a function or module holds, if it holds anything.
fn contents(state: &State, op: Op<'_>) -> Option<u64> {
    op.descendants().map(|op| state.fingerprints()[op.id.index()]).reduce(mix)
}

/// By symbol and contents; then by contents under a new name, as when a pass renames a function and gives its name
/// to a wrapper; then by symbol; then by contents; then nameless ones by order.
fn pair_up<'a>(old: Vec<OpIn>, new: Vec<Op<'a>>, state: &State) -> Vec<(Option<OpIn>, Option<Op<'a>>)> {
    type Key<'k> = &'k dyn Fn(&State, Op<'_>) -> Option<u64>;
    let old_names: FxHashSet<u64> = old.iter().filter_map(|old| Some(mix(0, old.op().symbol()?))).collect();
    let is_taken_name = |op: Op<'_>| op.symbol().is_none_or(|name| old_names.contains(&mix(0, name)));
    let keys: [Key<'_>; 5] = [
        &|state, op| Some(mix(contents(state, op)?, op.symbol()?)),
        &|own, op| contents(own, op).filter(|_| !(std::ptr::eq(own, state) && is_taken_name(op))),
        &|_, op| op.symbol().map(|name| mix(0, name)),
        &contents,
        &|_, op| (op.symbol().is_none() || op.holds_symbols()).then(|| mix(0, op.name())),
    ];
    let mut old: Vec<_> = old.into_iter().map(Some).collect();
    let mut pairs: Vec<_> = new.into_iter().map(|new| (None, Some(new))).collect();
    for key in keys {
        let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
        let keyed = old
            .iter()
            .enumerate()
            .filter_map(|(index, old)| Some((key(&old.as_ref()?.state, old.as_ref()?.op())?, index)));
        keyed.for_each(|(key, index)| waiting.entry(key).or_default().push_back(index));
        for (partner, new) in
            pairs.iter_mut().filter(|(partner, _)| partner.is_none() && !waiting.is_empty()).collect::<Vec<_>>()
        {
            *partner = new.and_then(|new| old[waiting.get_mut(&key(state, new)?)?.pop_front()?].take());
        }
    }
    pairs.extend(old.into_iter().flatten().map(|old| (Some(old), None)));
    pairs
}

impl Diff {
    fn erase<'a>(&mut self, old: &OpIn, ops: impl Iterator<Item = Op<'a>>) {
        self.erased.extend(ops.filter(|op| !op.is_implicit()).map(|op| OpIn { id: op.id, ..old.clone() }));
    }

    fn insert<'a>(&mut self, ops: impl Iterator<Item = Op<'a>>) {
        ops.filter(|op| !op.is_implicit()).for_each(|op| self.changes[op.id.index()] = Change::Inserted);
    }

    fn add_pair(&mut self, old: &OpIn, before: &Side<'_>, after: &Side<'_>) {
        if self.earlier.last().is_none_or(|last| !Rc::ptr_eq(last, &old.state)) {
            self.earlier.push(Rc::clone(&old.state));
        }
        let state = self.earlier.len() as u32 - 1;
        let pairing = Pairing::new(before, after);
        for (index, op) in after.ops.iter().enumerate() {
            self.changes[op.id.index()] = pairing.change(index);
            self.origins[op.id.index()] = pairing.old_of[index].map(|old| (state, before.ops[old as usize].id));
        }
        self.erase(old, before.ops.iter().zip(&pairing.new_of).filter(|(_, new)| new.is_none()).map(|(&op, _)| op));
        self.blocks.extend(pairing.changed_blocks());
        self.scopes.push((after.scope.id, old.clone()));

        let (was, is) = (before.scope, after.scope);
        if was.name() != is.name() {
            self.erase(old, [was].into_iter());
            return self.insert([is].into_iter());
        }
        self.origins[is.id.index()] = Some((state, was.id));
        // Whether the top module is written makes no difference, unless it has attributes.
        let is_bare = |op: Op<'_>| op.parent().is_none() && op.written_attributes().next().is_none();
        let differs = before.fingerprint(was) != after.fingerprint(is) || pairing.has_modified_block(is);
        if differs && !(is_bare(was) && is_bare(is)) {
            self.changes[is.id.index()] = Change::Modified;
        }
    }
}
