//! One frame of the graph.

use leptos::prelude::window;
use mlirscope_core::draw::paint::paint;
use mlirscope_core::draw::{MAX_CAPTION_SCALE, NodeId, NodeKind, Rect, paint_captions};

use super::Board;
use super::camera::{LEGIBLE_SCALE, RASTER_SCALE};
use super::surface::Canvas;

/// A frame with more nodes than this is drawn as pixels, however near it is.
const MAX_PAINTED_NODES: usize = 2500;
/// These start whole even if that makes them smaller than other graphs may. An overview has captions.
const LEAST_OVERVIEW_SCALE: f64 = 0.4;
const LEAST_MODULE_SCALE: f64 = 0.55;

impl Board {
    /// Takes the canvas's size from the page, and makes the moves that have waited for it.
    pub(super) fn move_camera(&mut self) {
        let Some([graph, _]) = &self.elements else { return };
        let size = [graph.client_width(), graph.client_height()].map(|length| f64::from(length.max(1)));
        // A panel that opens must not push the selection out of sight.
        let in_sight = self.selected.filter(|_| size != self.camera.size).filter(|&id| self.is_in_sight(id));
        let stays_whole = size != self.camera.size && (self.is_overview || self.is_module) && self.camera.shows_all();
        self.camera.size = size;
        if stays_whole && !self.camera.shows_all() {
            self.camera.fit();
        }
        if let Some(start) = self.due.start.take() {
            let least_scale = match () {
                () if self.is_overview => LEAST_OVERVIEW_SCALE,
                () if self.is_module => LEAST_MODULE_SCALE,
                () => LEGIBLE_SCALE,
            };
            self.camera.start_at(start, least_scale);
        }
        let (goal, opened) = (self.due.goal.take(), self.due.opened.take());
        let is_group = self.node(goal).is_some_and(|node| node.kind() == NodeKind::ClosedGroup);
        // An overview starts far out, where only its captions are meant to be read.
        if let Some(node) = self.node(goal.filter(|_| !is_group).or(opened)).filter(|_| self.is_overview).copied()
            && (goal.is_some() || node.kind().is_container())
        {
            self.camera.approach(node.rect);
        }
        if let Some(spot) = self.due.spot.take() {
            self.camera.return_to(spot);
        } else if let Some(goal) = self.focal_rect(goal) {
            // A caption makes a group legible at any scale.
            if !is_group || self.camera.area().union(goal) != self.camera.area() {
                self.camera.reveal(goal);
            }
        } else if let Some((start, whole)) = self.focal_rect(opened).zip(self.node(opened).map(|node| node.rect)) {
            self.camera.show_start(start, whole);
        } else if let Some(kept) = self.focal_rect(in_sight) {
            self.camera.include(kept);
        }
    }

    fn focal_rect(&self, id: Option<NodeId>) -> Option<Rect> {
        self.node(id).and(id).map(|id| self.scene().focal_rect(id, self.camera.area().centre().x))
    }

    fn is_in_sight(&self, id: NodeId) -> bool {
        self.camera.is_legible()
            && self.node(Some(id)).is_some_and(|node| node.label_rect().touches(self.camera.area()))
    }

    pub(super) fn draw(&mut self) -> Option<()> {
        let [graph, minimap] = self.elements.clone()?;
        self.move_camera();
        let area = self.camera.area();
        let is_far = self.camera.scale < RASTER_SCALE
            || (!self.camera.is_legible() && self.finder.estimate_nodes(area) > MAX_PAINTED_NODES);
        // From afar there is no detail for a dense screen to show, and the browser can scale the image.
        let ratio = if is_far { 1.0 } else { window().device_pixel_ratio() };
        let size = self.camera.size.map(|length| (length * ratio).round().max(1.0) as u32);
        let mut canvas = Canvas::of(&graph, size)?;
        if is_far {
            let mut raster = std::mem::take(&mut self.raster);
            raster.draw(&self.finder, area, size.map(|length| length as usize), self.look(), &self.stressed);
            canvas.put(&raster, [0.0; 2]);
            self.raster = raster;
        } else {
            canvas.clear(self.theme.background, size);
            let (scale, [x, y]) =
                (self.camera.scale * ratio, self.camera.overhang().map(|overhang| -(overhang * ratio).round()));
            canvas.context.set_transform(scale, 0.0, 0.0, scale, x, y).ok()?;
            paint(&self.finder, area, self.look(), 2 * MAX_PAINTED_NODES, &mut canvas);
        }
        if self.look().scale < MAX_CAPTION_SCALE {
            canvas.context.set_transform(ratio, 0.0, 0.0, ratio, 0.0, 0.0).ok()?;
            paint_captions(&self.finder, area, self.camera.size, self.look(), &mut canvas);
        }
        self.show_minimap(&minimap, area)
    }
}
