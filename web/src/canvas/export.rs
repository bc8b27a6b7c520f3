//! Saves all that is laid out as a picture.

use leptos::prelude::*;
use mlirscope_core::scene::paint::{Look, paint};
use mlirscope_core::scene::to_svg;
use wasm_bindgen::prelude::*;

use super::surface::{Canvas, new_element};
use crate::app::App;
use crate::browser;

const MAX_NODES: usize = 60_000;
/// What every browser allows a canvas.
const MAX_SIDE: f64 = 32_000.0;
const MAX_PIXELS: f64 = 100e6;
const MIN_LEGIBLE_SCALE: f64 = 0.5;
const NARROW_IT: &str = "Run a query and choose “Only matches” to export a part of it";

pub fn save_svg(app: App) {
    let state = app.viewport.0.read_value();
    if state.scene().nodes.len() > MAX_NODES {
        return app
            .message
            .set(Some(format!("This graph is too large to export here. {NARROW_IT}, or use `mlirscope render`.")));
    }
    let svg = to_svg(&state.finder, Look::plain(&state.theme, &state.marks));
    browser::save(&app.file_name(".svg"), "image/svg+xml", svg.as_bytes());
}

pub fn save_png(app: App) {
    let state = app.viewport.0.read_value();
    let area = state.scene().header.bounds.grown(20);
    let [width, height] = [area.width, area.height].map(f64::from);
    let scale = (MAX_SIDE / width.max(height)).min((MAX_PIXELS / width / height).sqrt()).min(2.0);
    let (element, size) = (new_element(), [width, height].map(|length| (length * scale) as u32));
    let Some(mut canvas) = (scale >= MIN_LEGIBLE_SCALE).then(|| Canvas::of(&element, size)).flatten() else {
        return app
            .message
            .set(Some(format!("This graph is too large for a legible PNG. {NARROW_IT}, or export SVG.")));
    };
    canvas.clear(state.theme.background, size);
    _ = canvas.context.scale(scale, scale);
    paint(&state.finder, area, Look::plain(&state.theme, &state.marks), usize::MAX, &mut canvas);
    let name = app.file_name(".png");
    _ = element
        .to_blob(Closure::once_into_js(move |blob: web_sys::Blob| browser::save_blob(&name, &blob)).unchecked_ref());
}
