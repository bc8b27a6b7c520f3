//! What is to be laid out. Every edge joins two nodes of one container; one that would cross a container's border is
//! cut there at a port, so that each container can be laid out alone.

use cranelift_entity::PrimaryMap;

use super::{FlowId, Node, NodeId, NodeKind, Optional, TOGGLE_WIDTH, TextId, TextInterner, WireKind};
use crate::base::clip;

const PILL_HEIGHT: i32 = 15;
const PILL_PADDING: i32 = 12;
const MAX_PILL_CHARACTERS: usize = 24;
const MIN_NODE_WIDTH: i32 = 32;

/// The text of a node and its number of rows.
#[derive(Clone, Copy, Default)]
pub struct NodeLabel {
    pub text: Option<TextId>,
    pub rows: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Port {
    /// Counted from the left.
    Numbered(u32),
    /// Where an edge arrives that goes on from the numbered port straight below.
    Above(u32),
    /// An entry or an exit inside a container.
    Through(NodeId),
    /// Anywhere on the node.
    Free,
}

/// Where an edge meets a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct End {
    pub node: NodeId,
    pub port: Port,
}

impl End {
    pub fn free(node: NodeId) -> Self {
        Self { node, port: Port::Free }
    }

    pub fn numbered(node: NodeId, number: usize) -> Self {
        Self { node, port: Port::Numbered(number as u32) }
    }

    pub fn above(node: NodeId, number: usize) -> Self {
        Self { node, port: Port::Above(number as u32) }
    }

    pub fn through(container: NodeId, port: NodeId) -> Self {
        Self { node: container, port: Port::Through(port) }
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: End,
    pub to: End,
    pub flow: Optional<FlowId>,
    pub label: Optional<TextId>,
    pub kind: WireKind,
}

pub struct Graph {
    /// A container comes before what it holds.
    pub nodes: PrimaryMap<NodeId, Node>,
    pub(super) edges: Vec<Edge>,
    pub texts: TextInterner,
    /// Nodes that would make a layer broader than this go to a later one.
    pub max_breadth: Option<i32>,
}

impl Graph {
    pub fn with_capacity(nodes: usize) -> Self {
        let (texts, max_breadth) = Default::default();
        Self { nodes: PrimaryMap::with_capacity(nodes), edges: Vec::with_capacity(nodes), texts, max_breadth }
    }

    pub fn add_node(&mut self, parent: Option<NodeId>, kind: NodeKind, label: NodeLabel) -> NodeId {
        debug_assert!(parent.is_none_or(|parent| self.kind(parent).is_container()));
        let mut node = Node::new(parent, kind, label);
        if kind.is_pill() {
            node.rect.width = self.texts.line_width(label.text) + PILL_PADDING;
            node.rect.height = PILL_HEIGHT;
        } else if !kind.is_port() {
            node.rect.width = self.texts.node_width(label.text).max(MIN_NODE_WIDTH);
            node.rect.height = node.label_height();
        }
        self.nodes.push(node)
    }

    /// Gives a node the sign that opens and closes it.
    pub fn set_key(&mut self, node: NodeId, key: &str) {
        self.nodes[node].key = self.texts.add(key).into();
        self.nodes[node].rect.width += TOGGLE_WIDTH;
    }

    pub fn add_pill(&mut self, parent: Option<NodeId>, kind: NodeKind, text: &str) -> NodeId {
        let text = Some(self.texts.add_line(&clip(text, MAX_PILL_CHARACTERS)));
        self.add_node(parent, kind, NodeLabel { text, rows: 0 })
    }

    pub fn add_edge(&mut self, edge: Edge) {
        debug_assert_eq!(self.parent(edge.from.node), self.parent(edge.to.node), "an edge crosses no border");
        self.edges.push(edge);
    }

    pub fn kind(&self, node: NodeId) -> NodeKind {
        self.nodes[node].kind()
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node].parent.get()
    }

    /// A node and the containers around it.
    pub fn outwards(&self, node: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        std::iter::successors(node, |&node| self.parent(node))
    }
}
