//! Which part of the scene is on screen.

use mlirscope_core::draw::{Point, Rect};
use serde::{Deserialize, Serialize};

const MAX_SCALE: f64 = 4.0;
const MARGIN: f64 = 28.0;
/// At the top and the bottom of the screen, where the breadcrumbs and the zoom buttons are.
const OVERLAY_MARGIN: f64 = 44.0;
/// Zoomed far out, a graph keeps at least this share of the screen both ways, or a long one would be a line.
const MIN_SHARE: f64 = 0.3;
/// Below this scale the scene is drawn as pixels.
pub const RASTER_SCALE: f64 = 0.2;

/// A graph starts at no less than this, and so does what is opened in an overview.
pub const LEGIBLE_SCALE: f64 = 0.8;

/// Where a camera was.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spot([f64; 3]);

#[derive(Clone, Copy)]
pub struct Camera {
    /// The point of the scene at the top left of the screen.
    origin: [f64; 2],
    pub scale: f64,
    /// Of the screen, in CSS pixels.
    pub size: [f64; 2],
    bounds: Rect,
    /// The axis across the flow.
    across: usize,
}

fn extent(rect: Rect) -> [f64; 2] {
    [rect.width.max(1).into(), rect.height.max(1).into()]
}

fn coordinates(point: Point) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

impl Camera {
    pub fn new() -> Self {
        Self { origin: [0.0; 2], scale: 1.0, size: [1.0; 2], bounds: Rect::default(), across: 0 }
    }

    pub fn set_scene(&mut self, bounds: Rect, is_horizontal: bool) {
        self.bounds = bounds;
        self.across = is_horizontal.into();
    }

    pub fn spot(&self) -> Spot {
        Spot([self.origin[0], self.origin[1], self.scale])
    }

    pub fn return_to(&mut self, Spot([x, y, scale]): Spot) {
        (self.origin, self.scale) = ([x, y], scale);
        self.pan([0.0; 2]);
    }

    pub fn is_legible(&self) -> bool {
        self.scale >= 0.5
    }

    pub fn scales(&self) -> [f64; 2] {
        let least = |axis: usize| self.size[axis] * MIN_SHARE / extent(self.bounds)[axis];
        [0, 1].map(|axis| self.scale.max(least(axis).min(RASTER_SCALE)))
    }

    pub fn area(&self) -> Rect {
        let [width, height] = [0, 1].map(|axis| (self.size[axis] / self.scales()[axis]).ceil().min(1e9) as i32);
        Rect {
            x: self.origin[0].floor() as i32,
            y: self.origin[1].floor() as i32,
            width: width + 1,
            height: height + 1,
        }
    }

    /// How far the corner of [`Self::area`] lies outside the screen, in screen pixels.
    pub fn overhang(&self) -> [f64; 2] {
        self.origin.map(|coordinate| (coordinate - coordinate.floor()) * self.scale)
    }

    pub fn to_scene(self, screen: [f64; 2]) -> Point {
        let [x, y] = [0, 1].map(|axis| (self.origin[axis] + screen[axis] / self.scales()[axis]).round() as i32);
        Point { x, y }
    }

    pub fn to_screen(self, point: Point) -> [f64; 2] {
        [0, 1].map(|axis| (coordinates(point)[axis] - self.origin[axis]) * self.scales()[axis])
    }

    pub fn middle(&self) -> [f64; 2] {
        self.size.map(|size| size / 2.0)
    }

    /// Puts a point of the scene at a point of the screen.
    pub fn pin(&mut self, point: Point, screen: [f64; 2]) {
        self.origin = [0, 1].map(|axis| coordinates(point)[axis] - screen[axis] / self.scales()[axis]);
    }

    /// Some of the graph always stays on screen.
    pub fn pan(&mut self, by: [f64; 2]) {
        self.origin = [0, 1].map(|axis| {
            let scale = self.scales()[axis];
            let (least, most) =
                ((2.0 * MARGIN - self.size[axis]) / scale, extent(self.bounds)[axis] - 2.0 * MARGIN / scale);
            (self.origin[axis] + by[axis] / scale).min(most).max(least)
        });
    }

    fn fitting_scale(&self) -> f64 {
        let fit = |axis: usize| (self.size[axis] - 2.0 * MARGIN).max(1.0) / extent(self.bounds)[axis];
        fit(0).min(fit(1))
    }

    pub fn zoom(&mut self, factor: f64, about: [f64; 2]) {
        let fixed = [0, 1].map(|axis| self.origin[axis] + about[axis] / self.scales()[axis]);
        self.scale = (self.scale * factor).clamp((self.fitting_scale() * 0.8).min(0.5), MAX_SCALE);
        self.origin = [0, 1].map(|axis| fixed[axis] - about[axis] / self.scales()[axis]);
        self.pan([0.0; 2]);
    }

    pub fn shows_all(&self) -> bool {
        self.area().union(self.bounds) == self.area()
    }

    pub fn fit(&mut self) {
        self.scale = self.fitting_scale().min(1.0);
        self.pin(self.bounds.centre(), self.middle());
    }

    /// The whole graph if that takes no less than `least_scale`; else its start at full size.
    pub fn start_at(&mut self, start: Rect, least_scale: f64) {
        self.fit();
        if self.scale >= least_scale {
            return;
        }
        self.scale = 1.0;
        for axis in 0..2 {
            let (size, extent) = (self.size[axis], extent(self.bounds)[axis]);
            let wanted = if axis == self.across {
                coordinates(start.centre())[axis] - size / 2.0
            } else {
                0.0_f64.max([start.x, start.y][axis] as f64 - size / 3.0) - MARGIN
            };
            self.origin[axis] = if extent + 2.0 * MARGIN < size {
                (extent - size) / 2.0
            } else {
                wanted.min(extent + MARGIN - size).max(-MARGIN)
            }
            .round();
        }
    }

    /// The least move that brings `rect` on screen, or else its top left corner.
    fn move_needed(&self, rect: Rect) -> [f64; 2] {
        let near = self.to_screen(Point { x: rect.x, y: rect.y });
        let far = self.to_screen(Point { x: rect.right(), y: rect.bottom() });
        let margins = [MARGIN / 2.0, OVERLAY_MARGIN.min(self.size[1] / 4.0)];
        [0, 1]
            .map(|axis| (far[axis] + margins[axis] - self.size[axis]).max(0.0).min(near[axis] - margins[axis]).round())
    }

    pub fn include(&mut self, rect: Rect) {
        let (by, scales) = (self.move_needed(rect), self.scales());
        self.origin = [0, 1].map(|axis| self.origin[axis] + by[axis] / scales[axis]);
    }

    /// Zooms in on the top of something, if it is too small to read in full.
    pub fn approach(&mut self, rect: Rect) {
        self.zoom((LEGIBLE_SCALE / self.scale).max(1.0), self.to_screen(Point { x: rect.centre().x, y: rect.y }));
    }

    /// Makes sure that the `start` of something is well on screen, with some of what follows.
    pub fn show_start(&mut self, start: Rect, whole: Rect) {
        const AROUND: i32 = 120;
        let wanted = Rect {
            y: start.y,
            height: (start.height + 2 * AROUND).min(whole.bottom() - start.y),
            ..start.grown(AROUND)
        };
        if self.move_needed(wanted)[0] != 0.0 {
            self.origin[0] = f64::from(start.centre().x) - self.middle()[0] / self.scales()[0];
        }
        self.include(Rect { height: wanted.height, ..start });
    }

    /// Puts `rect` in the middle, unless it is legibly on screen already.
    pub fn reveal(&mut self, rect: Rect) {
        if self.move_needed(rect) != [0.0; 2] || !self.is_legible() {
            self.scale = if self.is_legible() { self.scale } else { 1.0 };
            self.pin(rect.centre(), self.middle().map(f64::round));
            self.include(rect);
        }
    }
}
