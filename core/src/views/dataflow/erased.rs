//! Shows the ops that a pass erased, beside the ops that they were joined to.

use rustc_hash::FxHashMap;

use super::build::Builder;
use crate::draw::{NodeId, NodeKind, WireKind};
use crate::ir::{Op, OpId};
use crate::views::Subject;

impl Builder<'_> {
    pub fn add_erased_ops(&mut self) {
        let Some(diff) = self.diff else { return };
        let erased = diff.erased_from(self.function.id);
        if erased.is_empty() {
            return;
        }
        // The node for each op of the earlier state.
        let survivors = self.function.descendants().filter(|op| op.scope() == self.function);
        let mut nodes: FxHashMap<OpId, NodeId> =
            survivors.filter_map(|op| Some((diff.origin(op.id)?.id, self.node_of(op)?))).collect();
        let first_erased = self.graph.nodes.next_key();
        let mut added = Vec::<(Op<'_>, NodeId)>::new();
        let mut places = self.opening.is_overview.then(|| diff.erased_places(self.function)).into_iter().flatten();
        for (index, old) in erased {
            let (op, place) = (old.op(), places.next().flatten());
            let holder = op.parent().and_then(|parent| nodes.get(&parent.id).copied());
            // A closed group counts what it has lost.
            if place.is_some_and(|place| self.closed.get(place).is_some())
                || added.last().is_some_and(|(outer, _)| outer.contains(op))
                || holder.is_some_and(|holder| !self.graph.kind(holder).is_container())
            {
                continue;
            }
            let neighbours = op.definitions().chain(op.users());
            let beside = neighbours.filter(|other| other.block() == op.block()).find_map(|other| nodes.get(&other.id));
            let in_place = place.filter(|_| holder.is_none()).and_then(|place| self.op_nodes.get(place));
            let container = in_place.or(beside.copied()).map_or(holder, |beside| self.graph.parent(beside));
            let node = self.add_titled(container, NodeKind::Step, op.short_name());
            self.set_subject(node, Subject::Erased(index));
            nodes.insert(op.id, node);
            added.push((op, node));
        }
        for (op, node) in added {
            let node_of = |other: Op<'_>| nodes.get(&other.id).copied().filter(|&other| other != node);
            let sources = op.definitions().chain(op.captures().filter_map(|value| value.defining_op()));
            for source in sources.filter_map(node_of) {
                self.join_siblings(source, node, WireKind::Removed);
            }
            for user in op.users().filter_map(node_of).filter(|&user| user < first_erased) {
                self.join_siblings(node, user, WireKind::Removed);
            }
        }
    }
}
