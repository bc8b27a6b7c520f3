//! How a query's result shows on the nodes of a picture.

use super::Picture;
use crate::diff::Change;
use crate::ir::{Ir, OpId, OpSet, ValueId};
use crate::scene::{Mark, NONE, NodeKind};

impl Picture {
    /// A [`Mark`] for each node.
    pub fn marks(&self, ir: &Ir, roots: &OpSet, members: &OpSet) -> Vec<u8> {
        let nodes = &self.scene.nodes;
        let mut marks = vec![Mark::Dimmed; nodes.len()];
        for op in members.iter().map(|id| ir.op(id)) {
            self.nodes_of(op).for_each(|node| marks[node as usize] = Mark::Holds);
        }
        let is_used = |value: u32| ir.value(ValueId(value)).users().any(|user| members.contains(user.id));
        let mut last_value = (NONE, false);
        for (id, node) in nodes.iter().enumerate().rev() {
            let is_own = (node.kind().is_op() || node.kind() == NodeKind::Output) && node.change() != Change::Erased;
            if is_own && members.contains(OpId(node.op)) {
                marks[id] = if roots.contains(OpId(node.op)) { Mark::Root } else { Mark::Member };
            } else if node.value != NONE {
                // The stubs of a value with very many users follow each other.
                if last_value.0 != node.value {
                    let is_made_by_match =
                        ir.value(ValueId(node.value)).defining_op().is_none_or(|op| members.contains(op.id));
                    last_value = (node.value, is_made_by_match && is_used(node.value));
                }
                marks[id] = if last_value.1 { Mark::Related } else { Mark::Dimmed };
            }
            if marks[id] >= Mark::Holds && node.parent != NONE {
                marks[node.parent as usize] = Mark::Holds;
            }
        }
        marks.into_iter().map(|mark| mark as u8).collect()
    }
}
