//! A laid-out graph as flat arrays of plain numbers: all that a renderer needs.

mod buffers;
mod index;
mod sight;

use std::ops::Range;

pub use buffers::Buffer;
use bytemuck::{Pod, Zeroable};
use cranelift_entity::PrimaryMap;
pub use index::Finder;
use index::Runs;

use super::{Edge, FlowId, Node, NodeId, Optional, Point, Rect, TextId, Texts, byte_enum, paint};

pub const LABEL_HEIGHT: i32 = 16;

byte_enum!(WireKind {
    Data,
    /// Many values.
    Bundle,
    Branch,
    /// A branch to an earlier frame.
    BackBranch,
    /// To or from a node that was removed.
    Removed,
    /// Keeps one node below another. It is not drawn.
    Order,
});

/// An edge within one container. Between two points it is straight if they are in line, turns back if they are
/// side by side, and otherwise curves from the direction of flow back into it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Wire {
    first_point: u32,
    pub from: NodeId,
    pub to: NodeId,
    pub flow: Optional<FlowId>,
    point_count: u16,
    kind: u8,
    /// 0 for none, 1 for an arrow, and from there on the number beside it.
    tip: u8,
}

/// How a wire ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tip {
    /// The edge goes on, through a port.
    None,
    Arrow,
    /// An arrow with the number of its port.
    Numbered(u32),
}

impl Wire {
    pub(super) fn new(edge: &Edge, kind: WireKind, tip: Tip, points: Range<usize>) -> Self {
        Self {
            first_point: points.start as u32,
            from: edge.from.node,
            to: edge.to.node,
            flow: edge.flow,
            point_count: points.len() as u16,
            kind: kind as u8,
            tip: match tip {
                Tip::None => 0,
                Tip::Numbered(number @ ..100) => number as u8 + 2,
                Tip::Arrow | Tip::Numbered(_) => 1,
            },
        }
    }

    pub(super) fn point_range(&self) -> Range<usize> {
        self.first_point as usize..self.first_point as usize + usize::from(self.point_count)
    }

    pub fn tip(&self) -> Tip {
        match self.tip {
            0 => Tip::None,
            1 => Tip::Arrow,
            number => Tip::Numbered(u32::from(number) - 2),
        }
    }

    pub fn kind(&self) -> WireKind {
        WireKind::from_byte(self.kind)
    }
}

/// The type or the condition beside an edge.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct EdgeLabel {
    pub rect: Rect,
    pub text: TextId,
    /// The node that the edge leaves.
    pub node: NodeId,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub bounds: Rect,
    /// The node at which the computation starts.
    pub start: Optional<NodeId>,
    pub(super) is_horizontal: u32,
}

#[derive(Default)]
pub struct Scene {
    pub header: Header,
    /// A container comes before what it holds.
    pub nodes: PrimaryMap<NodeId, Node>,
    pub wires: Vec<Wire>,
    pub points: Vec<Point>,
    pub labels: Vec<EdgeLabel>,
    pub texts: Texts,
    node_runs: Runs,
    wire_runs: Runs,
    label_runs: Runs,
}

impl Scene {
    pub fn is_horizontal(&self) -> bool {
        self.header.is_horizontal != 0
    }

    pub fn points(&self, wire: &Wire) -> &[Point] {
        &self.points[wire.point_range()]
    }

    pub fn wire_bounds(&self, wire: &Wire) -> Rect {
        let points = self.points(wire);
        let (mut low, mut high) = (points[0], points[0]);
        for point in points {
            low = Point { x: low.x.min(point.x), y: low.y.min(point.y) };
            high = Point { x: high.x.max(point.x), y: high.y.max(point.y) };
        }
        // A turn reaches a little past its points.
        Rect { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y }.grown(paint::TURN_REACH)
    }

    pub fn title(&self, node: &Node) -> &str {
        self.texts.get(node.label.get()).split('\n').next().unwrap_or_default()
    }
}
