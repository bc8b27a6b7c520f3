//! A 2D canvas as something to paint a scene on.

use js_sys::Array;
use mlirscope_core::draw::paint::{Pen, Stroke, Surface};
use mlirscope_core::draw::raster::Raster;
use mlirscope_core::draw::{Colour, Font};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

/// Remembers the styles that are set, since setting one means parsing a string.
pub struct Canvas {
    pub context: CanvasRenderingContext2d,
    fill: Option<Colour>,
    pen: Option<Pen>,
    font: Option<Font>,
}

pub fn new_element() -> HtmlCanvasElement {
    leptos::prelude::document().create_element("canvas").unwrap_throw().unchecked_into()
}

/// Has the browser load the fonts, which would otherwise hold up the first graph.
pub fn load_fonts() -> Option<()> {
    let mut canvas = Canvas::of(&new_element(), [1, 1])?;
    let characters: String = (' '..='~').chain("×≈‹›…−".chars()).collect();
    for font in [Font::Title, Font::Row, Font::RowName, Font::Port] {
        canvas.text(&characters, [0.0; 2], font, Colour(0));
    }
    Some(())
}

impl Canvas {
    /// Gives the element this size in device pixels.
    pub fn of(element: &HtmlCanvasElement, [width, height]: [u32; 2]) -> Option<Self> {
        if (element.width(), element.height()) != (width, height) {
            element.set_width(width);
            element.set_height(height);
        }
        let context: CanvasRenderingContext2d = element.get_context("2d").ok()??.unchecked_into();
        context.reset_transform().ok()?;
        Some(Self { context, fill: None, pen: None, font: None })
    }

    pub fn clear(&mut self, colour: Colour, [width, height]: [u32; 2]) {
        self.rect([0.0, 0.0, width as f32, height as f32], [0.0; 2], Some(colour), None);
    }

    pub fn put(&self, raster: &Raster, [x, y]: [f64; 2]) {
        if let Ok(image) = ImageData::new_with_u8_clamped_array(Clamped(raster.bytes()), raster.width as u32) {
            _ = self.context.put_image_data(&image, x, y);
        }
    }

    fn use_fill(&mut self, colour: Colour) {
        if self.fill.replace(colour) != Some(colour) {
            self.context.set_fill_style_str(&colour.to_string());
        }
    }

    fn finish(&mut self, fill: Option<Colour>, outline: Option<Pen>) {
        if let Some(colour) = fill {
            self.use_fill(colour);
            self.context.fill();
        }
        let Some(pen) = outline else { return };
        let old = self.pen.replace(pen);
        if old != Some(pen) {
            self.context.set_stroke_style_str(&pen.colour.to_string());
            self.context.set_line_width(pen.width.into());
        }
        if old.map(|old| old.is_dashed) != Some(pen.is_dashed) {
            _ = self
                .context
                .set_line_dash(&(if pen.is_dashed { Array::of2(&4.into(), &3.into()) } else { Array::new() }).into());
        }
        self.context.stroke();
    }
}

impl Surface for Canvas {
    fn rect(&mut self, rect: [f32; 4], [top, bottom]: [f32; 2], fill: Option<Colour>, outline: Option<Pen>) {
        let [x, y, width, height] = rect.map(f64::from);
        if let (0.0, Some(colour), None) = (top, fill, outline) {
            self.use_fill(colour);
            return self.context.fill_rect(x, y, width, height);
        }
        self.context.begin_path();
        _ = match top == bottom {
            true => self.context.round_rect_with_f64(x, y, width, height, top.into()),
            false => self.context.round_rect_with_f64_sequence(
                x,
                y,
                width,
                height,
                &Array::of4(&top.into(), &top.into(), &bottom.into(), &bottom.into()),
            ),
        };
        self.finish(fill, outline);
    }

    fn path(&mut self, strokes: &[Stroke], fill: Option<Colour>, outline: Option<Pen>) {
        self.context.begin_path();
        for &stroke in strokes {
            match stroke {
                Stroke::Move([x, y]) => self.context.move_to(x.into(), y.into()),
                Stroke::Line([x, y]) => self.context.line_to(x.into(), y.into()),
                Stroke::Curve(points) => {
                    let [[a, b], [c, d], [x, y]] = points.map(|point| point.map(f64::from));
                    self.context.bezier_curve_to(a, b, c, d, x, y);
                }
            }
        }
        self.finish(fill, outline);
    }

    fn text(&mut self, text: &str, [x, y]: [f32; 2], font: Font, colour: Colour) {
        if self.font.replace(font) != Some(font) {
            self.context.set_font(&format!(
                "{}{}px {}",
                if font.is_bold() { "bold " } else { "" },
                font.size(),
                Font::FAMILY
            ));
        }
        self.use_fill(colour);
        // A fallback font may be wider than the one that the layout measured.
        _ = self.context.fill_text_with_max_width(text, x.into(), y.into(), font.width(text).into());
    }
}
