//! Tells which paired ops differ.

use rustc_hash::FxHashSet;

use super::fingerprint::of_arguments;
use super::pairing::Pairing;
use super::tokens::Comparer;
use super::{Change, Move};
use crate::base::Sort;
use crate::dialects::Trait;
use crate::ir::{Block, BlockId, Op, OpId};

pub struct Changes<'a, 'p> {
    pairing: &'p Pairing<'a>,
    comparer: &'p mut Comparer,
    /// The blocks of the new side that are inserted or take other arguments, in order.
    pub blocks: Vec<(BlockId, Change)>,
    out_of_order: FxHashSet<OpId>,
}

impl<'a, 'p> Changes<'a, 'p> {
    pub fn new(pairing: &'p Pairing<'a>, comparer: &'p mut Comparer) -> Self {
        let (mut old_types, mut new_types) = (of_arguments(pairing.old.snapshot), of_arguments(pairing.new.snapshot));
        let (mut blocks, mut out_of_order) = (Vec::new(), FxHashSet::default());
        for block in pairing.new.blocks() {
            let Some(old) = pairing.old_block(block) else {
                blocks.push((block.id, Change::Inserted));
                continue;
            };
            blocks.extend((old_types(old) != new_types(block)).then_some((block.id, Change::Modified)));
            out_of_order.extend(reordered(pairing, old, block));
        }
        blocks.order_by(|&(block, _)| block);
        Self { pairing, comparer, blocks, out_of_order }
    }

    /// How an op moved that is paired with `old`, if it did.
    pub fn moved(&self, old: Op<'_>, new: Op<'_>) -> Option<Move> {
        let was = |block: Block<'_>| self.pairing.old_block(block);
        match () {
            () if new.block().and_then(was) != old.block() => Some(Move::ToOtherBlock),
            () if self.out_of_order.contains(&new.id) => Some(Move::PastOtherEffects),
            () if !old.successors().map(Some).eq(new.successors().map(was)) => Some(Move::OfTargets),
            () => None,
        }
    }

    /// Whether two paired ops differ in their own text or in what their regions take.
    pub fn differ(&mut self, old: Op<'_>, new: Op<'_>) -> bool {
        let (was, is) = (self.pairing.old.fingerprint(old), self.pairing.new.fingerprint(new));
        // Only an alias on one side can stand for an attribute without its name on the other.
        let are_printed_alike = old.chunk().aliases.is_empty() == new.chunk().aliases.is_empty();
        let has_other_text = match was.mnemonics == is.mnemonics {
            _ if was.key != is.key => true,
            false if are_printed_alike => true,
            true if !is.has_distinct => false,
            _ => !self.comparer.are_same(old, new),
        };
        let argument_counts = |op: Op<'_>| {
            let counts = op.regions().map(|region| region.blocks().next().map_or(0, |entry| entry.arguments().len()));
            counts.collect::<Vec<_>>()
        };
        let is_modified = |block: Block<'_>| {
            self.blocks
                .binary_search_by_key(&block.id, |&(id, _)| id)
                .is_ok_and(|found| self.blocks[found].1 == Change::Modified)
        };
        has_other_text || new.blocks().any(is_modified) || argument_counts(old) != argument_counts(new)
    }
}

/// The fewest ops of a block that must have moved for those with effects to be in their new order.
fn reordered(pairing: &Pairing<'_>, old: Block<'_>, new: Block<'_>) -> Vec<OpId> {
    let pairs =
        || new.ops().filter_map(|op| Some((pairing.old_op(op).filter(|was| was.block() == Some(old))?.id, op.id)));
    let has_no_order = new.parent().has(Trait::GraphRegion) && !new.parent().is_module();
    if has_no_order || pairs().is_sorted() {
        return Vec::new();
    }
    let (was_ordered, is_ordered) = (pairing.old.snapshot.ordered_ops(), pairing.new.snapshot.ordered_ops());
    let pairs: Vec<_> = pairs().filter(|&(was, is)| was_ordered.contains(was) || is_ordered.contains(is)).collect();
    out_of_order(&pairs).map(|(_, is)| is).collect()
}

/// The items that are not in one longest rising subsequence.
pub fn out_of_order<T: Copy + Ord>(items: &[T]) -> impl Iterator<Item = T> {
    // For each length, the item that ends the lowest such subsequence; for each item, the one before it there.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        let length = ends.partition_point(|&end| items[end] < *item);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..(length + 1).min(ends.len()), [index]);
    }
    let rising: FxHashSet<_> = std::iter::successors(ends.last().copied(), |&index| before[index]).collect();
    items.iter().enumerate().filter(move |(index, _)| !rising.contains(index)).map(|(_, &item)| item)
}
