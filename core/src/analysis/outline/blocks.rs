//! The steps of a region with several blocks. Its loops are the scopes.

use std::mem::replace;

use super::scopes::{self, ScopeTree};
use super::signs::{Signs, signer};
use super::steps::{Input, Steps, Unit, index};
use crate::base::Adjacency;
use crate::ir::{Block, Op, Region};

struct Blocks<'a> {
    all: Vec<Block<'a>>,
    successors: Adjacency,
}

impl Blocks<'_> {
    /// Each block after those that lead to it, but for the branches that close a loop.
    fn reverse_post_order(&self) -> Vec<u32> {
        let (mut seen, mut order) = (vec![false; self.all.len()], Vec::new());
        for start in 0..self.all.len() as u32 {
            let first = order.len();
            self.successors.post_order(start, |block| !replace(&mut seen[block as usize], true), &mut order);
            order[first..].reverse();
        }
        order
    }

    fn steps(&self, order: &[u32]) -> Steps {
        let (body, mut sign) = (0..order.len() as u32, signer());
        let step_of = scopes::reorder(&Vec::from_iter(body.clone()), order);
        let branches = order.iter().zip(0..).flat_map(|(&block, source)| {
            let step_of = &step_of;
            let input = Input { source, ..Input::default() };
            self.successors.of(block).iter().map(move |&target| (step_of[target as usize], input))
        });
        let ops = |&block: &u32| self.all[block as usize].ops();
        let signs = order
            .iter()
            .map(|block| ops(block).filter(|op| !op.is_foldable()).map(&mut sign).fold(Signs::default(), Signs::then));
        let members = Adjacency::of_lists(order.iter().map(|block| ops(block).map(|op| op.id)));
        let inputs = Adjacency::new(order.len(), branches);
        let mut placed = self.all.iter().zip(&step_of).flat_map(|(block, &step)| block.ops().map(move |op| (op, step)));
        let (sizes, step_of) = index(order.len(), &mut placed);
        Steps { unit: Unit::Block, signs: signs.collect(), members, inputs, sizes, step_of, body, scopes: Vec::new() }
    }
}

/// The loops, and the innermost one of each step. Inner loops are found first, and then count as their first block.
fn loops(steps: &Steps) -> (ScopeTree, Vec<u32>) {
    let count = steps.count();
    let (mut headers, mut is_header) = (vec![None; count as usize], vec![false; count as usize]);
    let mut outermost = Vec::from_iter(0..count);
    let predecessors = |step: u32| steps.inputs.of(step).iter().map(|input| input.source);
    for header in (0..count).rev() {
        let mut todo = Vec::from_iter(predecessors(header).filter(|&source| source >= header));
        is_header[header as usize] = !todo.is_empty();
        while let Some(mut step) = todo.pop() {
            while outermost[step as usize] != step {
                outermost[step as usize] = outermost[outermost[step as usize] as usize];
                step = outermost[step as usize];
            }
            if step > header {
                outermost[step as usize] = header;
                headers[step as usize] = Some(header);
                todo.extend(predecessors(step));
            }
        }
    }
    let (mut tree, mut scopes) = (ScopeTree::default(), Vec::new());
    for (header, is_header) in headers.into_iter().zip(is_header) {
        let outer = header.map_or(0, |header| scopes[header as usize]);
        scopes.push(if is_header { tree.add(outer, None) } else { outer });
    }
    (tree, scopes)
}

/// Each block must have an op.
pub fn steps(region: Region<'_>) -> Steps {
    let all = Vec::from_iter(region.blocks());
    let place = |block: Block<'_>| all.binary_search_by_key(&block.id, |other| other.id).ok().map(|at| at as u32);
    // Taken last first, the targets of a branch come out in their order.
    let targets = |block: &Block<'_>| {
        Vec::from_iter(block.last_op().into_iter().flat_map(Op::successors).filter_map(place)).into_iter().rev()
    };
    let blocks = Blocks { successors: Adjacency::of_lists(all.iter().map(targets)), all };
    let order = blocks.reverse_post_order();
    let steps = blocks.steps(&order);
    let (tree, scopes) = loops(&steps);
    let (places, scopes) = scopes::gather(&steps, &tree, &scopes);
    Steps { scopes, ..if places.is_sorted() { steps } else { blocks.steps(&scopes::reorder(&order, &places)) } }
}
