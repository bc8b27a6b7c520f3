//! How a query's result shows on the nodes.

use super::{NodeId, byte_enum};
use crate::base::EntityRef;

byte_enum!(Highlight {
    Dimmed,
    /// An input or a port that a match uses.
    Related,
    /// It holds matches, as rows or inside it.
    Holds,
    Member,
    Root,
});

/// One for each node, or none if there is no query.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Highlights(Vec<u8>);

impl Highlights {
    pub fn all_dimmed(node_count: usize) -> Self {
        Self(vec![Highlight::Dimmed as u8; node_count])
    }

    pub fn undimmed(self) -> Self {
        Self(self.0.into_iter().map(|byte| byte.max(Highlight::Related as u8)).collect())
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, node: NodeId) -> Option<Highlight> {
        self.0.get(node.index()).map(|&byte| Highlight::from_byte(byte))
    }

    pub fn set(&mut self, node: NodeId, highlight: Highlight) {
        self.0[node.index()] = highlight as u8;
    }
}
