//! A laid-out graph as flat arrays of plain numbers: all that a renderer needs, and nothing of the IR.

mod buffers;
mod index;
mod navigate;
pub mod paint;
pub mod raster;
mod svg;
mod text;
mod theme;

pub use buffers::Buffer;
use bytemuck::{Pod, Zeroable};
pub use index::{Finder, Runs};
pub use svg::to_svg;
pub(crate) use text::TextInterner;
pub use text::{Font, Texts};
pub use theme::{Colour, Theme};

use crate::dialects::Category;

/// Stands for a missing node, op, value or text.
pub const NONE: u32 = u32::MAX;

pub const HEADER_HEIGHT: i32 = 20;
pub const ROW_HEIGHT: i32 = 13;
pub const LABEL_HEIGHT: i32 = 16;
pub const TEXT_INSET: i32 = 7;
/// The part of a header that holds the sign for opening or closing.
pub const TOGGLE_WIDTH: i32 = 16;

/// Whole pixels: a large graph is taller than `f32` can count exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    #[inline(always)]
    pub fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    #[inline(always)]
    pub fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    pub fn centre(self) -> Point {
        Point { x: self.x + self.width / 2, y: self.y + self.height / 2 }
    }

    pub fn at(point: Point) -> Self {
        Self { x: point.x, y: point.y, width: 0, height: 0 }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { x: self.x - by, y: self.y - by, width: self.width + 2 * by, height: self.height + 2 * by }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self { x, y, width: self.right().max(other.right()) - x, height: self.bottom().max(other.bottom()) - y }
    }

    #[inline(always)]
    pub fn touches(self, other: Self) -> bool {
        self.x <= other.right() && other.x <= self.right() && self.y <= other.bottom() && other.y <= self.bottom()
    }
}

/// Declares an enum that is stored as a byte.
macro_rules! byte_enum {
    ($name:ident { $($(#[$doc:meta])* $variant:ident),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$doc])* $variant),* }

        impl $name {
            #[inline(always)]
            fn from_byte(byte: u8) -> Self {
                const ALL: &[$name] = &[$($name::$variant),*];
                ALL[byte as usize]
            }
        }
    };
}

byte_enum!(NodeKind {
    Op,
    /// An op whose regions are not shown.
    ClosedOp,
    /// Ops that share a scope name in their locations, not shown.
    ClosedGroup,
    Input,
    Output,
    /// One end of an edge that is too long to draw.
    Stub,
    /// Stands for the neighbours of its op that a focus leaves out.
    More,
    OpenOp,
    OpenGroup,
    Region,
    Block,
    /// Where an edge passes into a container. It has no size.
    Entry,
    Exit,
});

impl NodeKind {
    #[inline(always)]
    pub fn is_container(self) -> bool {
        matches!(self, Self::OpenOp | Self::OpenGroup | Self::Region | Self::Block)
    }

    /// Whether edges pass into it and out of it, rather than end at its border.
    pub fn has_ports(self) -> bool {
        self.is_container() && self != Self::Block
    }

    #[inline(always)]
    pub fn is_port(self) -> bool {
        matches!(self, Self::Entry | Self::Exit)
    }

    pub fn can_toggle(self) -> bool {
        matches!(self, Self::ClosedOp | Self::ClosedGroup | Self::OpenOp | Self::OpenGroup)
    }

    pub fn is_op(self) -> bool {
        matches!(self, Self::Op | Self::ClosedOp | Self::OpenOp)
    }
}

byte_enum!(WireKind {
    Data,
    Branch,
    /// A branch to an earlier block.
    BackBranch,
    /// To or from an erased op.
    Ghost,
    /// Keeps side effects in order. It is not drawn.
    Order,
});

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub rect: Rect,
    /// Its container.
    pub parent: u32,
    /// For an erased op, an index into the diff's list of them.
    pub op: u32,
    pub value: u32,
    /// A text: the title, then a line for each row, with a tab between its name and its value.
    pub face: u32,
    /// For a stub, the node at the other end. For what can be opened or closed, the text of its key.
    pub link: u32,
    pub(crate) kind: u8,
    pub(crate) category: u8,
    pub(crate) change: u8,
    pub rows: u8,
}

impl Node {
    #[inline(always)]
    pub fn kind(&self) -> NodeKind {
        NodeKind::from_byte(self.kind)
    }

    pub fn category(&self) -> Category {
        Category::ALL[self.category as usize].0
    }

    pub fn change(&self) -> crate::diff::Change {
        use crate::diff::Change::*;
        [Unchanged, Inserted, Modified, Erased][self.change as usize]
    }

    /// The height of the title and the rows; for a container, what lies above its contents.
    pub fn face_height(&self) -> i32 {
        HEADER_HEIGHT + if self.rows == 0 { 0 } else { i32::from(self.rows) * ROW_HEIGHT + 5 }
    }

    /// The part that is drawn over edges and that takes clicks.
    pub fn face_rect(&self) -> Rect {
        Rect { height: if self.kind().is_container() { self.face_height() } else { self.rect.height }, ..self.rect }
    }
}

/// An edge within one container. Between two points it is straight if they are in line, turns back if they are
/// side by side, and otherwise curves from the direction of flow back into it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Wire {
    pub first_point: u32,
    pub from: u32,
    pub to: u32,
    pub value: u32,
    pub point_count: u16,
    pub(crate) kind: u8,
    /// 0 where the edge goes on, through a port.
    pub has_arrow: u8,
}

impl Wire {
    pub fn kind(&self) -> WireKind {
        WireKind::from_byte(self.kind)
    }
}

/// The type or the condition beside an edge.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Label {
    pub rect: Rect,
    pub text: u32,
    /// The node that the edge leaves.
    pub node: u32,
}

/// How a query's result shows on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Dimmed,
    /// An input or a port that a match uses.
    Related,
    /// It holds matches: folded constants, or the ops in its regions.
    Holds,
    Member,
    Root,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub bounds: Rect,
    /// The node at which the computation starts.
    pub start: u32,
    pub is_horizontal: u32,
}

#[derive(Default)]
pub struct Scene {
    pub header: Header,
    /// A container comes before what it holds.
    pub nodes: Vec<Node>,
    pub wires: Vec<Wire>,
    pub points: Vec<Point>,
    pub labels: Vec<Label>,
    pub texts: Texts,
    pub node_runs: Runs,
    pub wire_runs: Runs,
    pub label_runs: Runs,
}

impl Scene {
    pub fn is_horizontal(&self) -> bool {
        self.header.is_horizontal != 0
    }

    #[inline(always)]
    pub fn points(&self, wire: &Wire) -> &[Point] {
        &self.points[wire.first_point as usize..][..wire.point_count as usize]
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
        self.texts.get(node.face).split('\n').next().unwrap_or_default()
    }
}
