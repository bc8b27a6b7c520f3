//! Moves along the edges of a scene, past ports and stubs.

use super::{NONE, NodeKind, Scene, Wire};
use crate::sort::{pair, sort_by_number};

impl Scene {
    /// The nodes that use what a node gives, or that give what it uses, across the flow from first to last.
    pub fn neighbours(&self, node: u32, downstream: bool) -> Vec<u32> {
        let ends = |wire: &Wire| if downstream { (wire.from, wire.to) } else { (wire.to, wire.from) };
        let kind = |id: u32| self.nodes[id as usize].kind();
        let own: Vec<&Wire> = self.wires.iter().filter(|wire| ends(wire).0 == node).collect();
        let values: rustc_hash::FxHashSet<u32> =
            own.iter().map(|wire| wire.value).filter(|&value| value != NONE).collect();
        // A branch joins blocks, and stands for an edge from the last op of one to the first of the other.
        let block = self.nodes[node as usize].parent;
        let branches = own.is_empty() && block != NONE && kind(block) == NodeKind::Block;
        let is_wanted = |wire: &&Wire| {
            let is_branch = branches && wire.value == NONE && ends(wire).0 == block;
            (ends(wire).0 == node || values.contains(&wire.value) || is_branch) && (!downstream || wire.has_arrow != 0)
        };
        let inside = |id: u32| {
            let mut ops = (0..self.nodes.len() as u32)
                .filter(|&other| self.nodes[other as usize].parent == id && kind(other).is_op());
            if kind(id) != NodeKind::Block {
                Some(id)
            } else if downstream {
                ops.next()
            } else {
                ops.next_back()
            }
        };
        let is_stop = |&id: &u32| {
            id != node && !kind(id).is_port() && !matches!(kind(id), NodeKind::Stub | NodeKind::More | NodeKind::Region)
        };
        let mut found: Vec<u32> =
            self.wires.iter().filter(is_wanted).filter_map(|wire| inside(ends(wire).1)).filter(is_stop).collect();
        // An input whose edges are all stubs has no wire of its own.
        let stub_targets = own
            .iter()
            .map(|wire| &self.nodes[wire.from as usize])
            .filter(|from| !downstream && from.kind() == NodeKind::Stub);
        found.extend(stub_targets.map(|stub| stub.link).filter(|&link| link != NONE));
        sort_by_number(&mut found, |&id| {
            let rect = self.nodes[id as usize].rect;
            pair(if self.is_horizontal() { rect.y } else { rect.x }, id)
        });
        found.dedup();
        found
    }
}
