//! How a query's result shows on the nodes of a picture.

use super::{Picture, Subject};
use crate::draw::{Highlight, Highlights, NodeId, NodeKind};
use crate::ir::{Ir, OpSet, ValueId};

impl Picture {
    pub fn highlights(&self, ir: &Ir, roots: &OpSet, members: &OpSet) -> Highlights {
        let mut highlights = Highlights::all_dimmed(self.scene.nodes.len());
        for node in members.iter().flat_map(|id| self.nodes_of(ir.op(id))) {
            highlights.set(node, Highlight::Holds);
        }
        for op in roots.iter().map(|id| ir.op(id)) {
            let hides = |&node: &NodeId| Subject::of(&self.scene.nodes[node]) != Some(Subject::Op(op.id));
            let is_closed =
                |&node: &NodeId| matches!(self.scene.nodes[node].kind(), NodeKind::ClosedGroup | NodeKind::ClosedStep);
            if let Some(node) = self.own_node(op).filter(is_closed).filter(hides) {
                highlights.count_one(node);
            }
        }
        let is_related = |value: ValueId| {
            let value = ir.value(value);
            value.defining_op().is_none_or(|op| members.contains(op.id))
                && value.users().any(|user| members.contains(user.id))
        };
        // The stubs of a value with very many users follow each other.
        let mut last_value = None;
        for (id, node) in self.scene.nodes.iter().rev() {
            let shows_op = node.kind().is_step() || node.kind() == NodeKind::Output;
            match Subject::of(node) {
                Some(Subject::Op(op) | Subject::Use(op, _)) if shows_op && members.contains(op) => {
                    highlights.set(id, if roots.contains(op) { Highlight::Root } else { Highlight::Member });
                }
                Some(Subject::Value(value)) => {
                    last_value.take_if(|&mut (last, _)| last != value);
                    let (_, is_related) = *last_value.get_or_insert_with(|| (value, is_related(value)));
                    highlights.set(id, if is_related { Highlight::Related } else { Highlight::Dimmed });
                }
                _ => {}
            }
            if let Some(parent) = node.parent.get().filter(|_| highlights.get(id) >= Some(Highlight::Holds)) {
                highlights.set(parent, Highlight::Holds);
            }
        }
        highlights
    }
}
