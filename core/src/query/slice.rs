//! A slice is a search along some links from each root. Nothing here recurses.

use std::collections::VecDeque;
use std::rc::Rc;

use super::links::Links;
use super::matches::Matches;
use crate::adjacency::Adjacency;
use crate::ir::{OpId, OpSet};

const UNREACHED: u32 = u32::MAX;

pub struct Slice {
    links: Rc<Links>,
    is_mirrored: bool,
    depth: u32,
    with_root: bool,
    stop: OpSet,
    /// The ops that groups list, if not all.
    keep: Option<OpSet>,
}

/// The distances that a search found. Reusing it makes a search cost what it visits, not the size of the IR.
#[derive(Default)]
pub struct Search {
    distances: Vec<u32>,
    reached: Vec<u32>,
    queue: VecDeque<(u32, u32)>,
}

impl Slice {
    pub fn new(links: Rc<Links>) -> Self {
        Self { links, is_mirrored: false, depth: UNREACHED - 1, with_root: true, stop: OpSet::default(), keep: None }
    }

    pub fn mirrored(self) -> Self {
        Self { is_mirrored: true, ..self }
    }

    pub fn up_to(self, depth: u32) -> Self {
        Self { depth: depth.min(self.depth), ..self }
    }

    pub fn with_root(self, with_root: bool) -> Self {
        Self { with_root, ..self }
    }

    pub fn stopping_at(self, stop: OpSet) -> Self {
        Self { stop, ..self }
    }

    /// Stops at every op from which none of `targets` can be reached.
    pub fn leading_to(self, targets: &OpSet) -> Self {
        let search = self.distances_to(targets);
        let mut stop = targets.emptied();
        self.links.ops().filter(|op| search.distances[op.index()] == UNREACHED).for_each(|op| _ = stop.insert(op));
        self.stopping_at(stop)
    }

    pub fn from(self, roots: OpSet) -> Matches {
        Matches::of_slice(roots, self)
    }

    pub fn keep_only(&mut self, wanted: &OpSet) {
        self.keep.get_or_insert_with(|| wanted.clone()).keep_only(wanted);
    }

    fn edges(&self) -> &Adjacency {
        self.links.edges(self.is_mirrored)
    }

    fn start(&self, root: OpId) -> u32 {
        self.links.start(root, self.is_mirrored)
    }

    fn keeps(&self, op: OpId) -> bool {
        self.keep.as_ref().is_none_or(|keep| keep.contains(op))
    }

    /// Breadth first from nodes at given distances, until `visit` says to stop.
    fn search(
        &self,
        edges: &Adjacency,
        starts: impl Iterator<Item = (u32, u32)>,
        search: &mut Search,
        mut visit: impl FnMut(u32) -> bool,
    ) {
        search.distances.resize(search.distances.len().max(edges.key_count()), UNREACHED);
        search.reached.drain(..).for_each(|node| search.distances[node as usize] = UNREACHED);
        search.queue.clear();
        search.queue.extend(starts);
        while let Some((node, distance)) = search.queue.pop_front() {
            let is_barred = distance > self.depth || self.links.op(node).is_some_and(|op| self.stop.contains(op));
            if is_barred || search.distances[node as usize] != UNREACHED {
                continue;
            }
            search.distances[node as usize] = distance;
            search.reached.push(node);
            if !visit(node) {
                return;
            }
            for &next in edges.of(node) {
                match self.links.cost(node, next) {
                    0 => search.queue.push_front((next, distance)),
                    cost if distance < self.depth => search.queue.push_back((next, distance + cost)),
                    _ => {}
                }
            }
        }
    }

    fn distances_to(&self, targets: &OpSet) -> Search {
        let mut search = Search::default();
        let starts = targets.iter().map(|op| (self.links.start(op, !self.is_mirrored), 0));
        self.search(self.links.edges(!self.is_mirrored), starts, &mut search, |_| true);
        search
    }

    /// A root matches only if its slice holds another op and, under a filter, an op that passes.
    pub fn drop_barren_roots(&self, roots: &mut OpSet) {
        let to_kept = self.keep.as_ref().map(|keep| self.distances_to(keep));
        let mut search = Search::default();
        roots.retain(|root| {
            let is_self_kept = self.with_root && self.keeps(root);
            if to_kept.as_ref().is_some_and(|to_kept| to_kept.distances[self.start(root) as usize] == UNREACHED) {
                return false;
            }
            if to_kept.is_some() && (is_self_kept || !self.keeps(root)) {
                return true;
            }
            let mut found = false;
            self.search(self.edges(), [(self.start(root), 0)].into_iter(), &mut search, |node| {
                found = self.links.op(node).is_some_and(|op| op != root && self.keeps(op));
                !found
            });
            found
        });
    }

    pub fn add_members(&self, roots: &OpSet, members: &mut OpSet) {
        let mut search = Search::default();
        self.search(self.edges(), roots.iter().map(|root| (self.start(root), 0)), &mut search, |_| true);
        // A root that its own group leaves out may still be in another's, one step from an op that was reached.
        let mut listed = roots.emptied();
        for &node in &search.reached {
            let steps = self.edges().of(node).iter().filter(|&&next| self.links.cost(node, next) > 0);
            let steps = steps.filter(|_| !self.with_root && search.distances[node as usize] < self.depth);
            let reached_roots = steps.filter_map(|&next| self.links.op(next)).filter(|&op| roots.contains(op));
            let own = self.links.op(node).filter(|&op| self.with_root || !roots.contains(op));
            own.into_iter().chain(reached_roots).for_each(|op| _ = listed.insert(op));
        }
        if let Some(keep) = &self.keep {
            listed.keep_only(keep);
        }
        members.add_all(&listed);
    }

    /// Definitions come before their users.
    pub fn group(&self, root: OpId, search: &mut Search) -> Vec<OpId> {
        self.search(self.edges(), [(self.start(root), 0)].into_iter(), search, |_| true);
        let mut nodes = Vec::with_capacity(search.reached.len());
        let enter = |node: u32| std::mem::replace(&mut search.distances[node as usize], UNREACHED) != UNREACHED;
        self.edges().post_order(self.start(root), enter, &mut nodes);
        if self.links.run_forward != self.is_mirrored {
            nodes.reverse();
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let ops = nodes.into_iter().filter_map(|node| self.links.op(node));
        ops.filter(|&op| {
            (self.with_root || op != root) && self.keeps(op) && (!self.links.has_copies() || seen.insert(op))
        })
        .collect()
    }
}
