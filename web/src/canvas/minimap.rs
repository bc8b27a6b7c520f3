//! The whole graph in a corner.

use mlirscope_core::draw::paint::{Look, Pen, Surface};
use mlirscope_core::draw::raster::Raster;
use mlirscope_core::draw::{Badge, Highlight, NodeId, Point, Rect};
use web_sys::HtmlCanvasElement;

use super::Board;
use super::camera::RASTER_SCALE;
use super::surface::Canvas;

/// Across the flow and along it, in CSS pixels.
const MINIMAP_SIZE: [f64; 2] = [84.0, 240.0];
/// From the edges of the canvas, as in the style sheet.
const INSET: f64 = 12.0;
/// On a smaller canvas it would hide more than it shows.
const MIN_CANVAS_SIZE: [f64; 2] = [420.0, 240.0];
const MAX_COVERED_NODES: usize = 200;

impl Board {
    pub(super) fn show_minimap(&mut self, element: &HtmlCanvasElement, area: Rect) -> Option<()> {
        let shows_all = area.union(self.scene().header.bounds) == area || self.scene().nodes.is_empty();
        let has_room = (0..2).all(|axis| self.camera.size[axis] >= MIN_CANVAS_SIZE[axis]);
        // It does not move from under the pointer.
        if shows_all || element.matches(":hover") != Ok(true) {
            let is_at_top = element.has_attribute("data-top");
            let corner = [is_at_top, !is_at_top].into_iter().find(|&at_top| !self.would_cover(at_top));
            element.set_hidden(shows_all || !has_room || corner.is_none());
            _ = element.toggle_attribute_with_force("data-top", corner == Some(true));
        }
        if !element.hidden() {
            self.draw_minimap(Canvas::of(element, self.minimap_size().map(|length| length as u32))?, area);
        }
        Some(())
    }

    /// Whether it would hide the selection, a match or a change that is large enough to read.
    fn would_cover(&self, is_at_top: bool) -> bool {
        let ([width, height], size) = (self.minimap_size(), self.camera.size);
        let corner = [size[0] - INSET - width, if is_at_top { INSET } else { size[1] - INSET - height }];
        let [from, to] = [corner, [corner[0] + width, corner[1] + height]].map(|at| Rect::at(self.camera.to_scene(at)));
        let covered = from.union(to);
        let matters = |id: NodeId| {
            self.highlights.get(id).map_or(self.scene().nodes[id].badge() != Badge::None, |it| it >= Highlight::Holds)
        };
        let mut marked = [self.selected, self.centre].into_iter().filter_map(|id| self.node(id));
        marked.any(|node| node.text_rect(self.camera.area()).touches(covered))
            || (self.camera.is_legible() && self.finder.nodes(covered, MAX_COVERED_NODES).any(matters))
    }

    fn minimap_size(&self) -> [f64; 2] {
        let [across, along] = MINIMAP_SIZE;
        let size = if self.scene().is_horizontal() { [along, across] } else { MINIMAP_SIZE };
        [0, 1].map(|axis| size[axis].min(self.camera.size[axis] / 2.0).max(1.0).floor())
    }

    fn minimap_area(&self) -> Rect {
        // A small graph is not stretched to fill it.
        let (bounds, [width, height]) =
            (self.scene().header.bounds, self.minimap_size().map(|length| (length / RASTER_SCALE) as i32));
        bounds.grown(10).union(Rect {
            x: bounds.centre().x - width / 2,
            y: bounds.centre().y - height / 2,
            width,
            height,
        })
    }

    pub(super) fn minimap_point(&self, at: [f64; 2]) -> Point {
        let (area, size) = (self.minimap_area(), self.minimap_size());
        let along = |axis: usize, length: i32| ((at[axis] / size[axis]).clamp(0.0, 1.0) * f64::from(length)) as i32;
        Point { x: area.x + along(0, area.width), y: area.y + along(1, area.height) }
    }

    fn draw_minimap(&mut self, mut canvas: Canvas, view: Rect) {
        let (area, size) = (self.minimap_area(), self.minimap_size());
        let pixels = size.map(|length| length as usize);
        let raster =
            self.minimap.take().filter(|raster| [raster.width, raster.height] == pixels).unwrap_or_else(|| {
                let mut raster = Raster::default();
                raster.draw(&self.finder, area, pixels, Look { selected: None, ..self.look() }, &self.stressed);
                raster
            });
        canvas.put(&raster, [0.0; 2]);
        self.minimap = Some(raster);
        let project = |x: i32, y: i32| {
            let share = [f64::from(x - area.x) / f64::from(area.width), f64::from(y - area.y) / f64::from(area.height)];
            [0, 1].map(|axis| (share[axis] * size[axis]).clamp(1.0, (size[axis] - 1.0).max(1.0)) as f32)
        };
        let ([left, top], [right, bottom]) = (project(view.x, view.y), project(view.right(), view.bottom()));
        let pen = Pen { colour: self.theme.selection, width: 1.5, is_dashed: false };
        canvas.rect([left, top, (right - left).max(2.0), (bottom - top).max(2.0)], [1.0; 2], None, Some(pen));
    }
}
