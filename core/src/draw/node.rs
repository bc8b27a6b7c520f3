//! A box of the picture.

use bytemuck::{Pod, Zeroable};

use super::{NodeLabel, Optional, Rect, TextId, byte_enum};
use crate::base::id;

pub const HEADER_HEIGHT: i32 = 20;
pub const ROW_HEIGHT: i32 = 13;
pub const TEXT_INSET: i32 = 7;
/// The part of a header that holds the sign for opening or closing.
pub const TOGGLE_WIDTH: i32 = 16;
const BELOW_ROWS: i32 = 5;

id!(pub NodeId);
id!(
    /// What a node stands for. The view gives it its meaning.
    pub SubjectId
);
id!(
    /// What an edge carries. Edges and nodes with the same one light up together.
    pub FlowId
);

byte_enum!(NodeKind {
    Step,
    /// A step whose inside is not shown.
    ClosedStep,
    /// Steps that belong together, not shown.
    ClosedGroup,
    Input,
    Output,
    /// One end of an edge that is too long to draw.
    Stub,
    /// Stands for neighbours that are left out.
    More,
    OpenStep,
    OpenGroup,
    /// One of the parts of an open step, which lie side by side in their order.
    Lane,
    /// A container whose edges end at its border.
    Frame,
    /// Where an edge passes into a container. It has no size.
    Entry,
    Exit,
});

impl NodeKind {
    pub fn is_container(self) -> bool {
        matches!(self, Self::OpenStep | Self::OpenGroup | Self::Lane | Self::Frame)
    }

    /// Whether edges pass into it and out of it, rather than end at its border.
    pub fn has_ports(self) -> bool {
        self.is_container() && self != Self::Frame
    }

    pub fn is_port(self) -> bool {
        matches!(self, Self::Entry | Self::Exit)
    }

    pub fn is_pill(self) -> bool {
        matches!(self, Self::Stub | Self::More)
    }

    pub fn is_step(self) -> bool {
        matches!(self, Self::Step | Self::ClosedStep | Self::OpenStep)
    }
}

byte_enum!(
    /// The colour of a header. The theme has the shade.
    Hue { Graphite, Blue, Red, Green, Teal, Brown, Purple, Grey, Amber, Slate, Cyan }
);

byte_enum!(
    /// How a node differs from an earlier picture.
    Badge { None, Added, Changed, Removed }
);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub rect: Rect,
    /// Its container.
    pub parent: Optional<NodeId>,
    pub subject: Optional<SubjectId>,
    pub flow: Optional<FlowId>,
    /// The title, then a line for each row, with a tab between its name and its value.
    pub label: Optional<TextId>,
    /// For a stub, the node at the other end of its edge.
    pub other_end: Optional<NodeId>,
    /// For what can be opened or closed, its name in the view.
    pub key: Optional<TextId>,
    /// Tells apart nodes that stand for different things with one subject.
    pub level: u16,
    /// It is drawn as the top of a pile.
    pub sheets_behind: u16,
    kind: u8,
    hue: u8,
    badge: u8,
    pub rows: u8,
}

impl Node {
    pub(super) fn new(parent: Option<NodeId>, kind: NodeKind, label: NodeLabel) -> Self {
        Self {
            rect: Rect::default(),
            parent: parent.into(),
            subject: Optional::default(),
            flow: Optional::default(),
            label: label.text.into(),
            other_end: Optional::default(),
            key: Optional::default(),
            level: 0,
            sheets_behind: 0,
            kind: kind as u8,
            hue: Hue::Graphite as u8,
            badge: Badge::None as u8,
            rows: label.rows,
        }
    }

    pub fn kind(&self) -> NodeKind {
        NodeKind::from_byte(self.kind)
    }

    pub fn can_toggle(&self) -> bool {
        self.key.get().is_some()
    }

    pub fn hue(&self) -> Hue {
        Hue::from_byte(self.hue)
    }

    pub fn set_hue(&mut self, hue: Hue) {
        self.hue = hue as u8;
    }

    pub fn badge(&self) -> Badge {
        Badge::from_byte(self.badge)
    }

    pub fn set_badge(&mut self, badge: Badge) {
        self.badge = badge as u8;
    }

    /// The height of the title and the rows; for a container, what lies above its contents.
    pub fn label_height(&self) -> i32 {
        HEADER_HEIGHT + if self.rows == 0 { 0 } else { i32::from(self.rows) * ROW_HEIGHT + BELOW_ROWS }
    }

    /// The part that is drawn over edges and that takes clicks.
    pub fn label_rect(&self) -> Rect {
        Rect { height: if self.kind().is_container() { self.label_height() } else { self.rect.height }, ..self.rect }
    }
}
