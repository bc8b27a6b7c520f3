//! Shows the ops that a pass erased, beside the ops that they were joined to.

use rustc_hash::FxHashMap;

use super::End;
use super::build::Builder;
use crate::diff::Change;
use crate::ir::{Op, OpId};
use crate::scene::{NONE, NodeKind, WireKind};

impl Builder<'_> {
    #[inline(never)]
    pub fn add_ghosts(&mut self) {
        let Some(diff) = self.diff else { return };
        let erased = diff.erased_from(self.function.id);
        if erased.is_empty() {
            return;
        }
        // The node for each op of the earlier state.
        let survivors = self.function.descendants().filter(|op| op.scope() == self.function);
        let mut nodes: FxHashMap<OpId, u32> =
            survivors.filter_map(|op| Some((diff.origin(op.id)?.id, self.op_nodes.get(op)?))).collect();
        let first_ghost = self.graph.nodes.len() as u32;
        let mut ghosts = Vec::new();
        let mut outer: Option<Op<'_>> = None;
        for (index, old) in erased {
            let op = old.op();
            let holder = op.parent().and_then(|parent| nodes.get(&parent.id).copied());
            if outer.is_some_and(|outer| outer.contains(op))
                || holder.is_some_and(|holder| !self.kind(holder).is_container())
            {
                continue;
            }
            outer = Some(op);
            let beside = op
                .definitions()
                .chain(op.users())
                .filter(|other| other.block() == op.block())
                .find_map(|other| nodes.get(&other.id));
            let container = beside.map_or(holder.unwrap_or(NONE), |&beside| self.graph.nodes[beside as usize].parent);
            let face = self.faces.start(op.short_name()).finish(&mut self.graph.texts);
            let node = self.graph.add_node(container, NodeKind::Op, face);
            (self.graph.nodes[node as usize].op, self.graph.nodes[node as usize].change) =
                (index, Change::Erased as u8);
            nodes.insert(op.id, node);
            ghosts.push((op, node));
        }
        for (op, node) in ghosts {
            let node_of = |other: Op<'_>| nodes.get(&other.id).copied().filter(|&other| other != node);
            for source in
                op.definitions().chain(op.captures().filter_map(|value| value.defining_op())).filter_map(node_of)
            {
                self.join_siblings(End::free(source), End::free(node), WireKind::Ghost);
            }
            for user in op.users().filter_map(node_of).filter(|&user| user < first_ghost) {
                self.join_siblings(End::free(node), End::free(user), WireKind::Ghost);
            }
        }
    }
}
