//! Draws a part of a scene on any surface. The page's canvas and the SVG export both go through here.

mod nodes;
mod wires;

pub(super) use nodes::toggle_sign;
pub(super) use wires::distance_to_piece;

use super::*;
use crate::base::Sort;

/// How far the control points of a turn lie past its ends.
pub const TURN_REACH: i32 = 16;
const DIM_PERCENT: u32 = 72;
/// Below these scales, rows and labels, and then titles, are too small to read.
const MIN_SCALE_FOR_ROWS: f32 = 0.5;
const MIN_SCALE_FOR_TITLES: f32 = 0.36;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub width: f32,
    pub is_dashed: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Stroke {
    Move([f32; 2]),
    Line([f32; 2]),
    Curve([[f32; 2]; 3]),
}

/// Coordinates are those of the scene, less the corner of the area that is painted.
pub trait Surface {
    /// `rect` is x, y, width and height; `corners` are the radii at the top and at the bottom.
    fn rect(&mut self, rect: [f32; 4], corners: [f32; 2], fill: Option<Colour>, outline: Option<Pen>);
    fn path(&mut self, strokes: &[Stroke], fill: Option<Colour>, outline: Option<Pen>);
    /// `at` is the left end of the baseline.
    fn text(&mut self, text: &str, at: [f32; 2], font: Font, colour: Colour);
}

/// What is drawn over the plain graph.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub theme: &'a Theme,
    pub highlights: &'a Highlights,
    pub selected: Option<NodeId>,
    /// The node whose surroundings are shown.
    pub centre: Option<NodeId>,
    /// Their edges are lit.
    pub lit: [Option<FlowId>; 2],
    /// Screen pixels for each of the scene's.
    pub scale: f32,
}

impl<'a> Look<'a> {
    pub fn plain(theme: &'a Theme, highlights: &'a Highlights) -> Self {
        Self { theme, highlights, selected: None, centre: None, lit: [None; 2], scale: 1.0 }
    }

    pub(super) fn is(&self, node: NodeId, highlight: Highlight) -> bool {
        self.highlights.get(node) == Some(highlight)
    }

    fn is_lit(&self, flow: Optional<FlowId>) -> bool {
        flow.get().is_some() && self.lit.contains(&flow.get())
    }

    pub(super) fn shade(&self, colour: Colour, is_dimmed: bool) -> Colour {
        if is_dimmed { colour.towards(self.theme.background, DIM_PERCENT) } else { colour }
    }

    pub(super) fn header_colour(&self, node: &Node) -> Colour {
        match node.kind() {
            _ if node.badge() == Badge::Removed => self.theme.background,
            kind if kind.is_step() || kind == NodeKind::ClosedGroup || kind == NodeKind::OpenGroup => {
                self.theme.hue(node.hue())
            }
            NodeKind::Stub | NodeKind::More => self.theme.background,
            _ => self.theme.input,
        }
    }
}

struct Painter<'a> {
    scene: &'a Scene,
    look: Look<'a>,
    area: Rect,
    surface: &'a mut dyn Surface,
}

/// Draws at most about `limit` items of each kind.
pub fn paint(finder: &Finder, area: Rect, look: Look<'_>, limit: usize, surface: &mut dyn Surface) {
    let mut painter = Painter { scene: &finder.scene, look, area, surface };
    let reach = area.grown(12);
    let containers: Vec<_> = finder.containers(reach).collect();
    for &id in &containers {
        painter.container(id);
    }
    let nodes = Vec::from_iter(finder.nodes(reach, limit));
    for &id in &nodes {
        painter.sheets(id);
    }
    painter.wires(finder.wires(reach, limit));
    if look.scale >= MIN_SCALE_FOR_ROWS {
        for label in finder.labels(reach, limit) {
            painter.edge_label(label);
        }
    }
    for id in containers.into_iter().chain(nodes) {
        painter.node(id);
    }
}

fn pen(colour: Colour, width: f32) -> Pen {
    Pen { colour, width, is_dashed: false }
}

impl Painter<'_> {
    fn at(&self, x: i32, y: i32) -> [f32; 2] {
        [(x - self.area.x) as f32, (y - self.area.y) as f32]
    }

    /// Cut down to the area, since a container can be millions of pixels tall. Outlines fall on whole pixels.
    fn place(&self, rect: Rect) -> [f32; 4] {
        let limit = self.area.grown(64);
        let [left, top] = self.at(rect.x.max(limit.x), rect.y.max(limit.y));
        let [right, bottom] = self.at(rect.right().min(limit.right()), rect.bottom().min(limit.bottom()));
        [left + 0.5, top + 0.5, right - left, bottom - top]
    }
}
