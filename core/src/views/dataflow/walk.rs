//! Goes through a function in its order, and into each op and group that is open. It does not recurse, as a browser
//! gives a worker little stack.

use super::build::{Builder, is_used_in};
use super::bundles::MAX_NARROW;
use super::control::region_titles;
use super::groups::Placed;
use crate::analysis::outline::Kind;
use crate::dialects::{Category, Trait};
use crate::draw::{NodeId, NodeKind, WireKind};
use crate::ir::{Block, Op, OpId, Region};

pub enum Entry<'a> {
    Op(Op<'a>),
    Group(Placed),
}

type Entries<'a> = Box<dyn Iterator<Item = Entry<'a>> + 'a>;

/// What is still to be added to a container.
enum Part<'a> {
    /// With the title of its lane, if its op has several.
    Region(Region<'a>, Option<String>),
    Block {
        block: Block<'a>,
        has_frame: bool,
        entries: Entries<'a>,
    },
    Rest(Rest<'a>),
}

struct Rest<'a> {
    entries: Entries<'a>,
    /// The nodes that the block's terminator goes below, although it does not use them.
    loose_ends: Vec<NodeId>,
    last_effect: Option<(OpId, NodeId)>,
}

fn rest<'a>(entries: impl IntoIterator<Item = Entry<'a>> + 'a) -> Part<'a> {
    Part::Rest(Rest { entries: Box::new(entries.into_iter()), loose_ends: Vec::new(), last_effect: None })
}

fn regions(op: Op<'_>) -> Vec<Part<'_>> {
    let regions: Vec<_> = op.regions().filter(|region| region.blocks().next().is_some()).collect();
    let mut titles = if regions.len() > 1 { region_titles(op, &regions) } else { Vec::new() }.into_iter();
    regions.into_iter().map(|region| Part::Region(region, titles.next())).collect()
}

impl<'a> Builder<'a> {
    fn blocks(&self, region: Region<'a>) -> Vec<Part<'a>> {
        let whole = self.opening.is_overview.then(|| self.opening.outlines.of(region)).flatten();
        if let Some(whole) = whole.as_ref().filter(|whole| whole.holds_blocks()) {
            return vec![rest(self.entries(whole))];
        }
        let branches = |block: Block<'_>| block.last_op().is_some_and(|last| last.successors().next().is_some());
        let has_frame = region.blocks().nth(1).is_some() || region.blocks().any(branches);
        let entries = |block: Block<'a>| -> Entries<'a> {
            match &whole {
                Some(whole) => Box::new(self.entries(whole).into_iter()),
                None => Box::new(block.ops().map(Entry::Op)),
            }
        };
        region.blocks().map(|block| Part::Block { block, has_frame, entries: entries(block) }).collect()
    }

    pub fn add_contents(&mut self) {
        let last_first = |parts: Vec<Part<'a>>, container| parts.into_iter().rev().map(move |part| (part, container));
        let mut todo = Vec::from_iter(last_first(regions(self.function), None));
        while let Some((part, container)) = todo.pop() {
            match part {
                Part::Region(region, title) => {
                    let lane = title.map(|title| self.add_titled(container, NodeKind::Lane, &title));
                    todo.extend(last_first(self.blocks(region), lane.or(container)));
                }
                Part::Block { block, has_frame: true, .. }
                    if self.is_focused() && !block.ops().any(|op| self.is_shown(op)) => {}
                Part::Block { block, has_frame, entries } => {
                    let container = if has_frame { Some(self.block_frame(block, container)) } else { container };
                    self.add_arguments(block, container);
                    todo.push((Part::Rest(Rest { entries, loose_ends: Vec::new(), last_effect: None }), container));
                }
                Part::Rest(mut rest) => {
                    if let Some((inner, node)) = self.add_up_to_open_one(&mut rest, container) {
                        todo.push((Part::Rest(rest), container));
                        todo.extend(last_first(inner, Some(node)));
                    }
                }
            }
        }
    }

    /// Returns what is in it, and its node.
    fn add_up_to_open_one(
        &mut self,
        rest: &mut Rest<'a>,
        container: Option<NodeId>,
    ) -> Option<(Vec<Part<'a>>, NodeId)> {
        while let Some(entry) = rest.entries.next() {
            let opened = match entry {
                Entry::Op(op) => self.add_op(rest, op, container),
                Entry::Group(placed) => self.add_group(rest, &placed, container),
            };
            if opened.is_some() {
                return opened;
            }
        }
        None
    }

    fn add_op(
        &mut self,
        rest: &mut Rest<'a>,
        op: Op<'a>,
        container: Option<NodeId>,
    ) -> Option<(Vec<Part<'a>>, NodeId)> {
        let (is_top, is_framed, block) = (container.is_none(), self.is_frame(container), op.block()?);
        let is_plain_end = op.leaves_region() && op.subtree().len() == 1;
        let says_nothing =
            is_plain_end && op.operands().len() == 0 && !is_top && !is_framed && block.ops().nth(1).is_some();
        if op.is_implicit() || says_nothing || self.folding.hides(op) || !self.is_shown(op) {
            return None;
        }
        let most_outputs = if self.opening.is_overview { MAX_NARROW } else { usize::MAX };
        let has_outputs = is_top && is_plain_end && (1..=most_outputs).contains(&op.operands().len());
        let node = if has_outputs { self.outputs(op) } else { self.op(op, container) };
        if is_framed && op.is_terminator() {
            for end in rest.loose_ends.drain(..) {
                self.join_siblings(end, node, WireKind::Order);
            }
        } else if is_framed && op.results().len() > 0 && !op.results().any(|result| is_used_in(result, block)) {
            rest.loose_ends.push(node);
        }
        // An op with no results acts by side effects, so what may see them belongs below it.
        let sees_effects = || op.facts().category() == Category::Memory || op.subtree().len() > 1;
        if let Some((effect, earlier)) = rest.last_effect
            && (op.results().len() == 0 || (sees_effects() && op.definitions().all(|source| source.id < effect)))
        {
            self.join_siblings(earlier, node, WireKind::Order);
        }
        if op.results().len() == 0 && !block.parent().has(Trait::GraphRegion) && op.symbol().is_none() && !op.is_scope()
        {
            rest.last_effect = Some((op.id, node));
        }
        (self.graph.kind(node) == NodeKind::OpenStep).then(|| (regions(op), node))
    }

    fn add_group(
        &mut self,
        outer: &mut Rest<'a>,
        placed: &Placed,
        container: Option<NodeId>,
    ) -> Option<(Vec<Part<'a>>, NodeId)> {
        let (group, first) = (&placed.group, placed.group.first_op(self.function.ir));
        let node = self.group(placed, container);
        outer.loose_ends.push(node);
        if self.has_effects(placed)
            && let Some((_, earlier)) = outer.last_effect.replace((first.id, node))
        {
            self.join_siblings(earlier, node, WireKind::Order);
        }
        if !self.graph.kind(node).is_container() {
            return None;
        }
        if group.kind == Kind::Block {
            self.add_arguments(first.block()?, Some(node));
        }
        Some((vec![rest(self.entries(group))], node))
    }
}
