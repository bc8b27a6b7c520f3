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

const COUNT_SHIFT: u32 = 3;
const HIGHLIGHT_BITS: u32 = (1 << COUNT_SHIFT) - 1;

/// For each node its highlight, and above that how many matches it hides. Empty if there is no query.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Highlights(Vec<u32>);

impl Highlights {
    pub fn all_dimmed(node_count: usize) -> Self {
        Self(vec![Highlight::Dimmed as u32; node_count])
    }

    pub fn undimmed(self) -> Self {
        Self(self.0.into_iter().map(|word| word.max(Highlight::Related as u32)).collect())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytemuck::pod_collect_to_vec(bytes))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        bytemuck::cast_slice(&self.0).to_vec()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, node: NodeId) -> Option<Highlight> {
        self.0.get(node.index()).map(|&word| Highlight::from_byte((word & HIGHLIGHT_BITS) as u8))
    }

    pub fn set(&mut self, node: NodeId, highlight: Highlight) {
        self.0[node.index()] = self.0[node.index()] & !HIGHLIGHT_BITS | highlight as u32;
    }

    pub fn count(&self, node: NodeId) -> u32 {
        self.0.get(node.index()).map_or(0, |word| word >> COUNT_SHIFT)
    }

    pub fn count_one(&mut self, node: NodeId) {
        self.0[node.index()] += 1 << COUNT_SHIFT;
    }
}
