//! Pairs the functions and modules of two states, and gathers the changes in each pair.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Changes, out_of_order};
use super::fingerprint::{Fingerprint, mix};
use super::pairing::{Pairing, Side};
use super::tokens::Comparer;
use super::{Change, Diff, Move, OpIn, Snapshot};
use crate::base::{EntityRef, Sort};
use crate::ir::{Op, OpId};

/// An old function or module and the new one that it became. One that is erased or inserted has no partner.
pub type Pair<'a> = (Option<OpIn>, Option<Op<'a>>);

/// Compares some pairs and all that is nested in them. Of the other ops of `state` nothing is known.
/// `latest` gives the newest version of an old function, which may be in a later dump than its module.
pub fn compare<'a>(mut todo: Vec<Pair<'a>>, snapshot: &'a Snapshot, latest: &mut dyn FnMut(OpIn) -> OpIn) -> Diff {
    let count = snapshot.ir.op_count();
    let mut diff = Diff { changes: vec![Change::Unchanged; count], origins: vec![None; count], ..Diff::default() };
    let mut comparers: FxHashMap<(usize, OpId), Comparer> = FxHashMap::default();
    while let Some((old, new)) = todo.pop() {
        let old_side = old.as_ref().map(|old| Side::new(&old.snapshot, old.op()));
        let new_side = new.map(|new| Side::new(snapshot, new));
        match (&old, &old_side, &new_side) {
            (Some(old), Some((before, _)), Some((after, _))) => {
                let comparer = comparers.entry((old.snapshot.index, old.op().chunk().root)).or_default();
                diff.add_pair(old, &Pairing::new(before, after), comparer);
            }
            (Some(old), Some((before, _)), None) => diff.erase(old, before.ops.iter().copied().chain([before.scope])),
            (_, _, Some((after, _))) => diff.insert(after.ops.iter().copied().chain([after.scope])),
            _ => {}
        }
        let nested = old
            .iter()
            .zip(&old_side)
            .flat_map(|(old, (_, nested))| nested.iter().map(|op| OpIn { id: op.id, ..old.clone() }));
        let nested: Vec<_> = nested.map(&mut *latest).collect();
        let pairs = pair_up(nested.clone(), new_side.map(|(_, nested)| nested).unwrap_or_default(), snapshot);
        diff.mark_reordered(&nested, &pairs);
        todo.extend(pairs);
    }
    diff.blocks.order_by(|&(block, _)| block);
    diff.erased.order_by(OpIn::place);
    diff
}

/// A hash of all that a function or module holds, if it holds anything.
fn contents(snapshot: &Snapshot, op: Op<'_>, part: fn(&Fingerprint) -> u64) -> Option<u64> {
    op.descendants().map(|op| part(&snapshot.fingerprints()[op.id.index()])).reduce(mix)
}

/// By symbol and contents; then by contents under a new name, as when a pass renames a function and gives its name
/// to a wrapper; then by both but for their numbers, as when one of `@kernel_0` to `@kernel_9` has gone; then by
/// symbol; then by contents; then nameless ones by order.
pub fn pair_up<'a>(old: Vec<OpIn>, new: Vec<Op<'a>>, snapshot: &Snapshot) -> Vec<Pair<'a>> {
    type Key<'k> = &'k dyn Fn(&Snapshot, Op<'_>) -> Option<u64>;
    let old_names: FxHashSet<u64> = old.iter().filter_map(|old| Some(mix(0, old.op().symbol()?))).collect();
    let is_taken_name = |op: Op<'_>| op.symbol().is_none_or(|name| old_names.contains(&mix(0, name)));
    let exact = |snapshot: &Snapshot, op: Op<'_>| contents(snapshot, op, |print| print.key);
    let keys: [Key<'_>; 6] = [
        &|snapshot, op| Some(mix(exact(snapshot, op).unwrap_or_default(), op.symbol()?)),
        &|own, op| exact(own, op).filter(|_| !(std::ptr::eq(own, snapshot) && is_taken_name(op))),
        &|snapshot, op| {
            Some(mix(
                contents(snapshot, op, |print| print.unnumbered)?,
                snapshot.fingerprints()[op.id.index()].unnumbered,
            ))
        },
        &|_, op| op.symbol().map(|name| mix(0, name)),
        &exact,
        &|_, op| (op.symbol().is_none() || op.holds_symbols()).then(|| mix(0, op.name())),
    ];
    let mut old: Vec<_> = old.into_iter().map(Some).collect();
    let mut pairs: Vec<_> = new.into_iter().map(|new| (None, Some(new))).collect();
    for key in keys {
        let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
        let keyed = old
            .iter()
            .enumerate()
            .filter_map(|(index, old)| Some((key(&old.as_ref()?.snapshot, old.as_ref()?.op())?, index)));
        for (key, index) in keyed {
            waiting.entry(key).or_default().push_back(index);
        }
        for (partner, new) in
            pairs.iter_mut().filter(|(partner, _)| partner.is_none() && !waiting.is_empty()).collect::<Vec<_>>()
        {
            *partner = new.and_then(|new| old[waiting.get_mut(&key(snapshot, new)?)?.pop_front()?].take());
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
        for op in ops.filter(|op| !op.is_implicit()) {
            self.changes[op.id.index()] = Change::Inserted;
        }
    }

    fn mark_moved(&mut self, op: OpId, how: Move) {
        self.changes[op.index()] = Change::Modified;
        self.moves.insert(op, how);
    }

    /// Nameless functions, such as initialisers, run in the order in which they stand.
    fn mark_reordered(&mut self, old: &[OpIn], pairs: &[Pair<'_>]) {
        let is_step = |old: &OpIn| old.op().symbol().is_none() && !old.op().holds_symbols();
        let places: FxHashMap<_, _> = old.iter().filter(|old| is_step(old)).map(OpIn::place).zip(0..).collect();
        let steps = pairs.iter().filter_map(|(old, new)| Some((*places.get(&old.as_ref()?.place())?, (*new)?.id)));
        for (_, op) in out_of_order(&steps.collect::<Vec<(u32, _)>>()) {
            self.mark_moved(op, Move::PastOtherEffects);
        }
    }

    pub(super) fn add_pair(&mut self, old: &OpIn, pairing: &Pairing<'_>, comparer: &mut Comparer) {
        if self.earlier.last().is_none_or(|last| !Rc::ptr_eq(last, &old.snapshot)) {
            self.earlier.push(Rc::clone(&old.snapshot));
        }
        let (snapshot, mut changes) = (self.earlier.len() as u32 - 1, Changes::new(pairing, comparer));
        for &is in &pairing.new.ops {
            let Some(was) = pairing.old_op(is) else {
                self.changes[is.id.index()] = Change::Inserted;
                continue;
            };
            self.origins[is.id.index()] = Some((snapshot, was.id));
            self.scopes.extend(is.is_scope().then(|| (is.id, OpIn { id: was.id, ..old.clone() })));
            if let Some(how) = changes.moved(was, is) {
                self.mark_moved(is.id, how);
            }
            if !pairing.is_wired_alike(was, is) || changes.differ(was, is) {
                self.changes[is.id.index()] = Change::Modified;
            }
        }
        self.erase(old, pairing.erased());

        let (was, is) = (pairing.old.scope, pairing.new.scope);
        self.scopes.push((is.id, old.clone()));
        // Whether the top module is written makes no difference, unless it has attributes.
        let is_bare = |op: Op<'_>| op.parent().is_none() && op.written_attributes().next().is_none();
        if was.name() != is.name() {
            self.erase(old, [was].into_iter());
            self.insert([is].into_iter());
        } else {
            self.origins[is.id.index()] = Some((snapshot, was.id));
            if !(is_bare(was) && is_bare(is)) && changes.differ(was, is) {
                self.changes[is.id.index()] = Change::Modified;
            }
        }
        self.blocks.append(&mut changes.blocks);
    }
}
