//! The edge of a panel, by which it is resized.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, PointerEvent};

const MIN_SIZE: f64 = 120.0;
const KEY_STEP: f64 = 24.0;

/// The panel of a splitter, with its size across the splitter and the way in which that grows on screen.
struct Measure {
    is_upright: bool,
    size: f64,
    sign: f64,
}

fn measure(splitter: &Element) -> Option<Measure> {
    let (own, panel) = (splitter.get_bounding_client_rect(), splitter.parent_element()?.get_bounding_client_rect());
    let is_upright = own.height() > own.width();
    let (size, offset) =
        if is_upright { (panel.width(), own.x() - panel.x()) } else { (panel.height(), own.y() - panel.y()) };
    Some(Measure { is_upright, size, sign: if offset > size / 2.0 { 1.0 } else { -1.0 } })
}

/// It goes first in its panel, and sets `--NAME-width` or `--NAME-height`, whichever lies across it.
#[component]
pub fn Splitter(name: &'static str, label: &'static str) -> impl IntoView {
    let (size, set_size) = signal(0);
    let resize = move |measure: &Measure, by: [f64; 2]| {
        let (axis, by) = if measure.is_upright { ("width", by[0]) } else { ("height", by[1]) };
        let size = (measure.size + measure.sign * by).max(MIN_SIZE) as u32;
        set_size.set(size);
        let root: HtmlElement = document().document_element()?.unchecked_into();
        root.style().set_property(&format!("--{name}-{axis}"), &format!("{size}px")).ok()
    };
    let place = |event: &PointerEvent| [event.client_x() as f64, event.client_y() as f64];
    let start = StoredValue::new(None);
    let on_down = move |event: PointerEvent| {
        let splitter = event_target::<Element>(&event);
        _ = splitter.set_pointer_capture(event.pointer_id());
        start.set_value(measure(&splitter).map(|measure| (measure, place(&event))));
    };
    let on_move = move |event: PointerEvent| {
        if let Some((measure, from)) = &*start.read_value() {
            resize(measure, [0, 1].map(|axis| place(&event)[axis] - from[axis]));
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let by = match &*event.key() {
            "ArrowLeft" | "ArrowUp" => -KEY_STEP,
            "ArrowRight" | "ArrowDown" => KEY_STEP,
            _ => return,
        };
        event.prevent_default();
        measure(&event_target(&event)).map(|measure| resize(&measure, [by; 2]));
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-valuenow=size
            on:focus=move |event| set_size.set(measure(&event_target(&event)).map_or(0, |it| it.size as u32))
            on:pointerdown=on_down
            on:pointermove=on_move
            on:lostpointercapture=move |_| start.set_value(None)
            on:keydown=on_key
        />
    }
}
