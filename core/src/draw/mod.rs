//! From a graph of boxes and edges to a picture. It knows nothing of the IR: a view says what each node stands for in
//! numbers that only the view understands.
//!
//! A view fills a [`Graph`], [`lay_out`] makes a [`Scene`] of it, and `paint` draws that on any surface.

mod buttons;
mod captions;
mod geometry;
mod graph;
mod highlights;
mod layout;
mod node;
mod optional;
pub mod paint;
pub mod raster;
mod scene;
mod svg;
mod texts;
mod theme;

pub use buttons::Cell;
pub use captions::{MAX_CAPTION_SCALE, paint_captions};
pub use geometry::{Point, Rect};
pub use graph::{Edge, End, Graph, NodeLabel, Port};
pub use highlights::{Highlight, Highlights};
pub use layout::lay_out;
pub use node::{Badge, FlowId, HEADER_HEIGHT, Hue, Node, NodeId, NodeKind, SubjectId, TEXT_INSET, TOGGLE_WIDTH};
pub use optional::Optional;
pub use scene::{Buffer, EdgeLabel, Finder, Scene, Tip, Wire, WireKind};
pub use svg::to_svg;
pub use texts::{Font, TextId, TextInterner, Texts};
pub use theme::{Colour, Theme};

/// Declares an enum that is stored as a byte, so that a scene is plain data.
macro_rules! byte_enum {
    ($(#[$outer:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident),* $(,)? }) => {
        $(#[$outer])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name { $($(#[$doc])* $variant),* }

        impl $name {
            fn from_byte(byte: u8) -> Self {
                const ALL: &[$name] = &[$($name::$variant),*];
                ALL[byte as usize]
            }
        }
    };
}

use byte_enum;
