//! Edges that carry no value: branches between blocks, and references between the ops of a module.

use super::build::Builder;
use super::control::branch_labels;
use crate::analysis::outline::Kind;
use crate::base::thousands;
use crate::draw::{Edge, End, NodeId, NodeKind, NodeLabel, Optional, TextId, WireKind};
use crate::ir::{Block, Op, ValueId};

impl<'a> Builder<'a> {
    pub fn add_plain_edge(&mut self, from: End, to: End, kind: WireKind) {
        self.graph.add_edge(Edge { from, to, flow: Optional::default(), label: Optional::default(), kind });
    }

    /// Adds an edge only if both nodes are in one container.
    pub fn join_siblings(&mut self, from: NodeId, to: NodeId, kind: WireKind) {
        if self.graph.parent(from) == self.graph.parent(to) {
            self.add_plain_edge(End::free(from), End::free(to), kind);
        }
    }

    /// For each of two nodes, itself or what is around it in the innermost container that holds both.
    pub fn siblings(&self, mut nodes: [NodeId; 2]) -> [NodeId; 2] {
        loop {
            // A container comes before what it holds.
            let parents = nodes.map(|node| self.graph.parent(node));
            let deeper = usize::from(parents[0] < parents[1]);
            match parents[deeper] {
                Some(parent) if parents[0] != parents[1] => nodes[deeper] = parent,
                _ => return nodes,
            }
        }
    }

    /// The port of a container for all links to a node, and whether it is new.
    fn port(&mut self, container: NodeId, kind: NodeKind, to: NodeId) -> (NodeId, bool) {
        let next = self.graph.nodes.next_key();
        let port = *self.link_ports.entry((container, to)).or_insert(next);
        (
            if port == next { self.graph.add_node(Some(container), kind, NodeLabel::default()) } else { port },
            port == next,
        )
    }

    /// Leads an edge out of the groups around its start and into those around its end.
    fn link(&mut self, mut from: End, to: NodeId, label: Option<TextId>, kind: WireKind) {
        let ([source, target], mut label) = (self.siblings([from.node, to]), Optional::from(label));
        let mut end = End::free(to);
        while let Some(container) = self.graph.parent(end.node).filter(|_| end.node != target) {
            let (entry, is_new) = self.port(container, NodeKind::Entry, to);
            if is_new {
                self.add_plain_edge(End::numbered(entry, 0), end, kind);
            }
            end = End::through(container, entry);
        }
        while let Some(container) = self.graph.parent(from.node).filter(|_| from.node != source) {
            let (exit, is_new) = self.port(container, NodeKind::Exit, to);
            let (flow, label) = (Optional::default(), std::mem::take(&mut label));
            self.graph.add_edge(Edge { from, to: End::free(exit), flow, label, kind });
            if !is_new {
                return;
            }
            from = End::through(container, exit);
        }
        self.graph.add_edge(Edge { from, to: end, flow: Optional::default(), label, kind });
    }

    /// Its frame, or the closed group that hides it.
    fn node_of_block(&self, block: Block<'_>) -> Option<NodeId> {
        self.block_nodes.get(&block.id).copied().or_else(|| self.closed.get(block.ops().next()?))
    }

    pub fn connect_branches(&mut self, op: Op<'a>) {
        let Some(from) = op.successors().next().and(op.block()).and_then(|block| self.node_of_block(block)) else {
            return;
        };
        for (index, (block, label)) in op.successors().zip(branch_labels(op)).enumerate() {
            let Some(target) = self.node_of_block(block) else { continue };
            let label = self.graph.texts.add_line(&label);
            self.link(End::numbered(from, index), target, Some(label), WireKind::Branch);
        }
    }

    /// A box of several blocks has one edge to each box that it may branch to.
    pub fn connect_closed_branches(&mut self) {
        for (op, kind) in std::mem::take(&mut self.closed_branches) {
            let Some(from) = self.closed.get(op).filter(|_| kind != Kind::Block) else {
                self.connect_branches(op);
                continue;
            };
            for target in Vec::from_iter(op.successors().filter_map(|block| self.node_of_block(block))) {
                if from != target && self.joined.insert((End::free(from), target)) {
                    self.link(End::numbered(from, 0), target, None, WireKind::Branch);
                }
            }
        }
    }

    pub fn connect_references(&mut self) {
        let ir = self.function.ir;
        for reference in self.opening.outlines.references(self.function).iter() {
            let Some((from, to)) = self.node_of(ir.op(reference.from)).zip(self.node_of(ir.op(reference.to))) else {
                continue;
            };
            let is_plain = reference.count > 1 && [from, to].iter().all(|&node| self.graph.kind(node).is_step());
            let label = is_plain.then(|| self.graph.texts.add_line(&format!("{} ×", thousands(reference.count))));
            if from != to && self.joined.insert((End::free(from), to)) {
                // A port has one label, so each count needs its own. The edges with none share one.
                let outlet = self.outlet_by_need(from, label.is_none().then(ValueId::default));
                self.link(outlet, to, label.filter(|_| !self.is_shared_outlet(outlet)), WireKind::Data);
            }
        }
    }
}
