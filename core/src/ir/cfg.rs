//! The blocks of a region as a graph, and which branches decide whether a block runs.

use std::cmp::Reverse;
use std::mem::replace;

use super::{Block, Op, Region};
use crate::base::Dominators;
use crate::base::{Adjacency, Sort};

/// Blocks go by their place in the region.
pub struct Cfg<'a> {
    pub blocks: Vec<Block<'a>>,
    pub successors: Adjacency,
    /// A block's chain lists the blocks that every way out passes.
    pub post_dominators: Dominators,
    /// Following these from a block leads to all whose branches decide whether, or how often, it runs.
    pub controllers: Adjacency,
}

impl<'a> Cfg<'a> {
    pub fn new(region: Region<'a>) -> Self {
        let blocks = Vec::from_iter(region.blocks());
        let targets =
            |block: &Block<'a>| block.last_op().into_iter().flat_map(Op::successors).map(|to| place(&blocks, to));
        let successors = Adjacency::of_lists(blocks.iter().map(targets));
        let all = 0..blocks.len() as u32;
        // An endless loop counts as left at its last block.
        let exits = all.clone().filter(|&block| successors.of(block).is_empty()).chain(all.rev());
        let post_dominators = Dominators::new(&successors.reversed(), exits);
        let controllers = controllers(&successors, &post_dominators);
        Self { blocks, successors, post_dominators, controllers }
    }

    pub fn place(&self, block: Block<'_>) -> u32 {
        place(&self.blocks, block)
    }

    pub fn places(&self) -> std::ops::Range<u32> {
        0..self.blocks.len() as u32
    }

    /// For each block, the last in the text that can run before it.
    pub fn last_predecessors(&self) -> Vec<Option<u32>> {
        let (mut lasts, mut reached) = (vec![None; self.blocks.len()], Vec::new());
        for from in self.places().rev() {
            for &next in self.successors.of(from) {
                let enter = |to: u32| lasts[to as usize].is_none() && lasts[to as usize].replace(from).is_none();
                self.successors.post_order(next, enter, &mut reached);
            }
        }
        lasts
    }

    /// For each block on a cycle, a block that stands for all with which it shares one.
    pub fn cycles(&self) -> Vec<Option<u32>> {
        let (mut seen, mut finished) = (vec![false; self.blocks.len()], Vec::new());
        for block in self.places() {
            self.successors.post_order(block, |next| !replace(&mut seen[next as usize], true), &mut finished);
        }
        let (predecessors, mut cycles) = (self.successors.reversed(), vec![None; self.blocks.len()]);
        for first in finished.into_iter().rev() {
            let mut members = Vec::new();
            predecessors.post_order(first, |next| replace(&mut seen[next as usize], false), &mut members);
            if members.len() > 1 || self.successors.of(first).contains(&first) {
                for member in members {
                    cycles[member as usize] = Some(first);
                }
            }
        }
        cycles
    }
}

fn place(blocks: &[Block<'_>], block: Block<'_>) -> u32 {
    blocks.partition_point(|other| other.id < block.id) as u32
}

/// A branch decides about the blocks from each of its targets up to where its ways meet again. Listing them all would
/// be quadratic, so where an inner branch has a stretch already, that branch is made to depend on the outer one.
fn controllers(successors: &Adjacency, tree: &Dominators) -> Adjacency {
    let count = successors.key_count();
    let mut branches = Vec::from_iter(0..count as u32);
    branches.order_by(|&branch| Reverse(tree.depth(branch)));
    let (mut claimed, mut pairs) = (vec![None; count], Vec::new());
    for branch in branches {
        for mut at in successors.of(branch).iter().copied() {
            while tree.depth(at) >= tree.depth(branch) {
                let inner = claimed[at as usize].replace(branch).unwrap_or(at);
                pairs.push((inner, branch));
                at = tree.parent(inner);
            }
        }
    }
    Adjacency::new(count, pairs.iter().copied())
}
