//! Saves all that is laid out as a picture.

use leptos::prelude::*;
use mlirscope_core::draw::paint::{Look, paint};
use mlirscope_core::draw::raster::Raster;
use mlirscope_core::draw::{Rect, to_svg};
use wasm_bindgen::prelude::*;

use super::Viewport;
use super::surface::{Canvas, new_element};
use crate::browser;

const MAX_NODES: usize = 60_000;
/// What every browser allows a canvas. Safari sets the limit on pixels.
const MAX_SIDE: f64 = 16_384.0;
const MAX_PIXELS: f64 = 16_777_216.0;
const MIN_LEGIBLE_SCALE: f64 = 0.5;
const MAX_SCALE: f64 = 2.0;
const MARGIN: i32 = 20;
const NARROW_IT: &str = "Run a query and choose “Only matches” to export a part of it";

impl Viewport {
    pub fn save_svg(self, name: &str) -> Result<(), String> {
        let board = self.0.read_value();
        if board.scene().nodes.len() > MAX_NODES {
            return Err(format!("This graph is too large to export here. {NARROW_IT}, or use `mlirscope render`."));
        }
        let svg = to_svg(&board.finder, Look::plain(&board.theme, &board.highlights));
        browser::save(name, "image/svg+xml", svg.as_bytes());
        Ok(())
    }

    /// A graph that is too long for one strip is cut into several, side by side. An error says that the picture is
    /// saved too small to read.
    pub fn save_png(self, name: String) -> Result<(), String> {
        let board = self.0.read_value();
        let sheet = Sheet::new(board.scene().header.bounds.grown(MARGIN));
        let element = new_element();
        let new_canvas = || Canvas::of(&element, sheet.size()).ok_or("The browser has no memory for the picture.");
        new_canvas()?.clear(board.theme.background, sheet.size());
        let look = Look { scale: sheet.scale as f32, ..Look::plain(&board.theme, &board.highlights) };
        for (area, [x, y]) in sheet.strips() {
            let (mut canvas, [width, height]) = (new_canvas()?, sheet.strip_size());
            if board.scene().nodes.len() > MAX_NODES {
                let mut raster = Raster::default();
                raster.draw(&board.finder, area, [width as usize, height as usize], look, &board.stressed);
                canvas.put(&raster, [x, y]);
                continue;
            }
            canvas.context.save();
            canvas.context.begin_path();
            canvas.context.rect(x, y, width, height);
            canvas.context.clip();
            _ = canvas.context.set_transform(sheet.scale, 0.0, 0.0, sheet.scale, x, y);
            paint(&board.finder, area, look, usize::MAX, &mut canvas);
            canvas.context.restore();
        }
        let save = Closure::once_into_js(move |blob: web_sys::Blob| browser::save_blob(&name, &blob));
        _ = element.to_blob(save.unchecked_ref());
        if sheet.scale >= MIN_LEGIBLE_SCALE {
            return Ok(());
        }
        let percent = (sheet.scale * 100.0).ceil() as u32;
        Err(format!("The PNG is at {percent}% of full size, too small for all its text. {NARROW_IT}, or export SVG."))
    }
}

/// How an area is laid on a canvas.
struct Sheet {
    area: Rect,
    scale: f64,
    /// How many pieces its longer side is cut into.
    count: i32,
    is_tall: bool,
}

impl Sheet {
    fn new(area: Rect) -> Self {
        let (long, short) = (f64::from(area.width.max(area.height)), f64::from(area.width.min(area.height)));
        // Rounding up to whole strips and pixels takes some room.
        let scale = (0.98 * MAX_PIXELS / long / short).sqrt().min(MAX_SCALE).min(MAX_SIDE / short);
        let count = (long * scale / (MAX_SIDE - 1.0)).ceil().max(1.0) as i32;
        Self { area, scale, count, is_tall: area.height > area.width }
    }

    /// In the scene.
    fn first_strip(&self) -> Rect {
        let cut = |length: i32, is_cut: bool| if is_cut { (length + self.count - 1) / self.count } else { length };
        Rect { width: cut(self.area.width, !self.is_tall), height: cut(self.area.height, self.is_tall), ..self.area }
    }

    fn strip_size(&self) -> [f64; 2] {
        [self.first_strip().width, self.first_strip().height]
            .map(|length| (f64::from(length) * self.scale).floor().max(1.0))
    }

    fn size(&self) -> [u32; 2] {
        let ([width, height], count) = (self.strip_size().map(|length| length as u32), self.count as u32);
        if self.is_tall { [width * count, height] } else { [width, height * count] }
    }

    /// Each with its corner on the canvas.
    fn strips(&self) -> impl Iterator<Item = (Rect, [f64; 2])> {
        let (first, [width, height]) = (self.first_strip(), self.strip_size());
        (0..self.count).map(move |index| match self.is_tall {
            true => (Rect { y: first.y + index * first.height, ..first }, [f64::from(index) * width, 0.0]),
            false => (Rect { x: first.x + index * first.width, ..first }, [0.0, f64::from(index) * height]),
        })
    }
}
