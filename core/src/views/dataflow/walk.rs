//! Goes through a function in text order, and into each op that is open. It does not recurse, as a browser gives a
//! worker little stack.

use super::build::{Builder, is_used_in};
use super::control::region_titles;
use crate::dialects::{Category, Trait};
use crate::draw::{NodeId, NodeKind, WireKind};
use crate::ir::{Block, Op, Region};

/// What is still to be added to a container.
enum Part<'a> {
    /// With the title of its lane, if its op has several.
    Region(Region<'a>, Option<String>),
    Block {
        block: Block<'a>,
        has_frame: bool,
    },
    Ops(RestOfBlock<'a>),
}

struct RestOfBlock<'a> {
    block: Block<'a>,
    ops: Box<dyn Iterator<Item = Op<'a>> + 'a>,
    /// The nodes that the block's terminator goes below, although it does not use them.
    loose_ends: Vec<NodeId>,
    last_effect: Option<(Op<'a>, NodeId)>,
}

fn regions(op: Op<'_>) -> Vec<Part<'_>> {
    let regions: Vec<_> = op.regions().filter(|region| region.blocks().next().is_some()).collect();
    let mut titles = if regions.len() > 1 { region_titles(op, &regions) } else { Vec::new() }.into_iter();
    regions.into_iter().map(|region| Part::Region(region, titles.next())).collect()
}

fn blocks(region: Region<'_>) -> Vec<Part<'_>> {
    let branches = |block: Block<'_>| block.last_op().is_some_and(|last| last.successors().next().is_some());
    let has_frame = region.blocks().nth(1).is_some() || region.blocks().any(branches);
    region.blocks().map(|block| Part::Block { block, has_frame }).collect()
}

impl<'a> Builder<'a> {
    pub fn add_contents(&mut self) {
        let last_first = |parts: Vec<Part<'a>>, container| parts.into_iter().rev().map(move |part| (part, container));
        let mut todo = Vec::from_iter(last_first(regions(self.function), None));
        while let Some((part, container)) = todo.pop() {
            match part {
                Part::Region(region, title) => {
                    let lane = title.map(|title| self.add_titled(container, NodeKind::Lane, &title));
                    todo.extend(last_first(blocks(region), lane.or(container)));
                }
                Part::Block { block, has_frame: true }
                    if !block.ops().any(|op| self.is_shown(op)) && self.is_focused() => {}
                Part::Block { block, has_frame } => {
                    let container = if has_frame { Some(self.block_frame(block, container)) } else { container };
                    self.add_arguments(block, container);
                    let ops = Box::new(block.ops().filter(|op| !op.is_implicit()));
                    todo.push((
                        Part::Ops(RestOfBlock { block, ops, loose_ends: Vec::new(), last_effect: None }),
                        container,
                    ));
                }
                Part::Ops(mut rest) => {
                    if let Some((op, node)) = self.add_up_to_open_op(&mut rest, container) {
                        todo.push((Part::Ops(rest), container));
                        todo.extend(last_first(regions(op), Some(node)));
                    }
                }
            }
        }
    }

    fn add_up_to_open_op(&mut self, rest: &mut RestOfBlock<'a>, container: Option<NodeId>) -> Option<(Op<'a>, NodeId)> {
        let (is_top, is_framed) = (container.is_none(), self.is_frame(container));
        while let Some(op) = rest.ops.next() {
            let is_folded = op.results().len() == 1 && op.results().all(|result| self.folding.is_folded(result));
            let is_plain_end = op.leaves_region() && op.subtree().len() == 1;
            let says_nothing =
                is_plain_end && op.operands().len() == 0 && !is_top && !is_framed && rest.block.ops().nth(1).is_some();
            if is_folded || says_nothing || !self.is_shown(op) {
                continue;
            }
            let container = if is_top && self.groups.is_on() { self.group_container(op) } else { container };
            let node = match container {
                Some(closed) if self.graph.kind(closed) == NodeKind::ClosedGroup => self.hide(op, closed),
                _ if is_top && is_plain_end && op.operands().len() > 0 => self.outputs(op),
                _ => self.op(op, container),
            };
            if is_framed {
                self.keep_terminator_last(rest, op, node);
            }
            self.keep_effects_in_order(rest, op, node);
            if self.graph.kind(node) == NodeKind::OpenStep {
                return Some((op, node));
            }
        }
        None
    }

    fn keep_terminator_last(&mut self, rest: &mut RestOfBlock<'a>, op: Op<'a>, node: NodeId) {
        if op.is_terminator() {
            for end in rest.loose_ends.drain(..) {
                self.join_siblings(end, node, WireKind::Order);
            }
        } else if op.results().len() > 0 && !op.results().any(|result| is_used_in(result, rest.block)) {
            rest.loose_ends.push(node);
        }
    }

    /// An op with no results acts by side effects, so what may see them belongs below it.
    fn keep_effects_in_order(&mut self, rest: &mut RestOfBlock<'a>, op: Op<'a>, node: NodeId) {
        let has_results = op.results().len() > 0;
        let sees_effects = || op.facts().category() == Category::Memory || op.subtree().len() > 1;
        if let Some((effect, earlier)) = rest.last_effect.filter(|&(_, earlier)| earlier != node)
            && (!has_results || (sees_effects() && op.definitions().all(|source| source.id < effect.id)))
        {
            self.join_siblings(earlier, node, WireKind::Order);
        }
        if !has_results && !rest.block.parent().has(Trait::GraphRegion) && op.symbol().is_none() && !op.is_scope() {
            rest.last_effect = Some((op, node));
        }
    }
}
