//! The canvas elements, and what the pointer and the arrow keys do on them.

use leptos::html::Canvas;
use leptos::prelude::*;
use mlirscope_core::diff::Change;
use mlirscope_core::ir::{OpId, ValueId};
use mlirscope_core::scene::{HEADER_HEIGHT, NONE, Node, NodeKind, TEXT_INSET, TOGGLE_WIDTH, Theme};
use mlirscope_core::session::{Action, Target};
use wasm_bindgen::JsValue;
use web_sys::{MouseEvent, PointerEvent, ResizeObserver, WheelEvent};

use super::{State, Viewport};
use crate::app::App;
use crate::browser::callback;

/// A press that moves less than this is a click.
const DRAG_THRESHOLD: f64 = 4.0;
const WIRE_REACH: f64 = 5.0;

/// The pointers that are down, each with its place, and how far they have moved.
#[derive(Default)]
struct Gesture {
    pointers: Vec<(i32, [f64; 2])>,
    travel: f64,
}

fn place(event: &MouseEvent) -> [f64; 2] {
    let bounds = event_target::<web_sys::Element>(event).get_bounding_client_rect();
    [event.client_x() as f64 - bounds.x(), event.client_y() as f64 - bounds.y()]
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn capture(event: &PointerEvent) {
    _ = event_target::<web_sys::Element>(event).set_pointer_capture(event.pointer_id());
}

pub fn graph_view(app: App) -> AnyView {
    let viewport = app.viewport;
    let (graph, minimap) = (NodeRef::<Canvas>::new(), NodeRef::<Canvas>::new());
    Effect::new(move |_| graph.get().zip(minimap.get()).map(|(graph, minimap)| viewport.attach([graph, minimap])));
    let gesture = StoredValue::new(Gesture::default());
    let is_over_something = RwSignal::new(false);

    let on_down = move |event: PointerEvent| {
        app.menu.set(None);
        capture(&event);
        let mut gesture = gesture.write_value();
        gesture.travel = if gesture.pointers.is_empty() { 0.0 } else { DRAG_THRESHOLD };
        gesture.pointers.extend((event.button() < 2).then(|| (event.pointer_id(), place(&event))));
    };
    let on_move = move |event: PointerEvent| {
        if !gesture.write_value().follow(viewport, event.pointer_id(), place(&event)) {
            is_over_something.set(viewport.hover(place(&event)));
        }
    };
    let on_up = move |event: PointerEvent| gesture.write_value().pointers.retain(|(id, _)| *id != event.pointer_id());
    let on_click = move |event: MouseEvent| {
        if gesture.read_value().travel < DRAG_THRESHOLD {
            click(app, &event);
        }
    };
    let on_menu = move |event: MouseEvent| {
        let Some(target @ Target::Op(_)) =
            viewport.0.with_value(|state| target_of(state.node(state.node_under(place(&event))?)?))
        else {
            return;
        };
        event.prevent_default();
        app.act(Action::Select(target));
        app.menu.set(Some((event.client_x(), event.client_y())));
    };
    let on_wheel = move |event: WheelEvent| {
        event.prevent_default();
        let unit = [1.0, 20.0, 400.0][event.delta_mode() as usize % 3];
        let (dx, dy) = (event.delta_x() * unit, event.delta_y() * unit);
        viewport.change(|state| match () {
            // A pinch on a touchpad comes as small steps with Ctrl, a wheel's notch as a large one.
            () if event.ctrl_key() || event.meta_key() => {
                state.camera.zoom((-dy.clamp(-18.0, 18.0) / 100.0).exp(), place(&event))
            }
            () if event.shift_key() && dx == 0.0 => state.camera.pan([dy, 0.0]),
            () => state.camera.pan([dx, dy]),
        });
    };
    let on_minimap = move |event: PointerEvent| {
        if event.buttons() == 1 {
            capture(&event);
            viewport.change(|state| state.camera.pin(state.minimap_point(place(&event)), state.camera.middle()));
        }
    };
    view! {
        <canvas
            node_ref=graph
            class="graph"
            class:pointing=is_over_something
            tabindex=move || if app.is_open() { "0" } else { "-1" }
            role="application"
            aria-label="Graph. Arrow keys move along edges, and Enter opens a region or follows a call."
            on:pointerdown=on_down
            on:pointermove=on_move
            on:pointerup=on_up
            on:pointercancel=on_up
            on:click=on_click
            on:contextmenu=on_menu
            on:wheel=on_wheel
        />
        <canvas node_ref=minimap class="minimap" aria-hidden="true" hidden on:pointerdown=on_minimap on:pointermove=on_minimap />
    }
    .into_any()
}

impl Gesture {
    /// Pans with one pointer and pinches with two. Returns whether this pointer is down.
    fn follow(&mut self, viewport: Viewport, id: i32, to: [f64; 2]) -> bool {
        let Some(index) = self.pointers.iter().position(|(other, _)| *other == id) else { return false };
        let from = std::mem::replace(&mut self.pointers[index].1, to);
        self.travel += distance(from, to);
        let count = self.pointers.len() as f64;
        let other = self.pointers.iter().find(|(other, _)| *other != id).map(|&(_, place)| place);
        viewport.change(|state| {
            state.camera.pan([0, 1].map(|axis| (from[axis] - to[axis]) / count));
            if let Some(other) = other {
                state.camera.zoom(
                    distance(to, other).max(1.0) / distance(from, other).max(1.0),
                    [0, 1].map(|axis| (to[axis] + other[axis]) / 2.0),
                );
            }
        });
        true
    }
}

impl Viewport {
    fn attach(self, elements: [web_sys::HtmlCanvasElement; 2]) {
        // Resizing stretches the old image, so the new one is drawn at once.
        if let Ok(observer) =
            ResizeObserver::new(&callback(move |_: JsValue| self.0.update_value(|state| _ = state.draw())))
        {
            observer.observe(&elements[0]);
        }
        self.0.write_value().elements = Some(elements);
        super::surface::load_fonts();
        let Ok(Some(dark)) = window().match_media("(prefers-color-scheme: dark)") else { return };
        let follow = move |is_dark: bool| {
            self.change(|state| (state.theme, state.minimap) = (if is_dark { Theme::DARK } else { Theme::LIGHT }, None))
        };
        follow(dark.matches());
        dark.clone().set_onchange(Some(&callback(move |_: JsValue| follow(dark.matches()))));
    }

    /// Lights the edges of the value under the pointer. Returns whether there is anything to click.
    fn hover(self, at: [f64; 2]) -> bool {
        let (node, value, lit) =
            self.0.with_value(|state| (state.node_under(at), state.value_under(at), state.lit_value));
        if value != lit {
            self.change(|state| state.lit_value = value);
        }
        node.is_some() || value != NONE
    }
}

impl State {
    fn node_under(&self, at: [f64; 2]) -> Option<u32> {
        self.finder.node_at(self.camera.to_scene(at))
    }

    fn value_under(&self, at: [f64; 2]) -> u32 {
        let on_wire = || {
            let wire = self.finder.wire_at(self.camera.to_scene(at), (WIRE_REACH / self.camera.scale) as i32)?;
            Some(self.scene().wires[wire as usize].value)
        };
        let is_near = self.camera.scale >= super::camera::RASTER_SCALE;
        self.node_under(at)
            .and_then(|id| self.node(id))
            .map(|node| node.value)
            .or_else(|| is_near.then(on_wire)?)
            .unwrap_or(NONE)
    }
}

fn target_of(node: &Node) -> Option<Target> {
    match node.kind() {
        NodeKind::Op if node.change() == Change::Erased => Some(Target::Ghost(node.op)),
        _ if node.value != NONE => Some(Target::Value(ValueId(node.value))),
        _ => (node.op != NONE).then_some(Target::Op(OpId(node.op))),
    }
}

fn click(app: App, event: &MouseEvent) {
    let at = place(event);
    let (hit, value, point) = app.viewport.0.with_value(|state| {
        (
            state.node_under(at).and_then(|id| Some((id, *state.node(id)?))),
            state.value_under(at),
            state.camera.to_scene(at),
        )
    });
    let Some((id, node)) = hit else {
        return if value == NONE {
            app.clear_selection()
        } else {
            app.act(Action::Select(Target::Value(ValueId(value))))
        };
    };
    let is_on_toggle = node.kind().can_toggle()
        && point.x < node.rect.x + TEXT_INSET + TOGGLE_WIDTH
        && point.y < node.rect.y + HEADER_HEIGHT;
    match (target_of(&node), event.detail()) {
        (Some(target @ Target::Op(_)), _) if event.shift_key() => app.pick(target),
        (Some(target), 1) if !is_on_toggle && !matches!(node.kind(), NodeKind::Stub | NodeKind::More) => {
            app.act(Action::Select(target))
        }
        (Some(_), 2) if !is_on_toggle => activate(app, id, &node),
        (_, 1) => activate(app, id, &node),
        _ => {}
    }
}

/// Opens or closes a node, or goes where it leads.
fn activate(app: App, id: u32, node: &Node) {
    match node.kind() {
        NodeKind::Stub => app.viewport.change(|state| {
            if let Some(rect) = state.node(node.link).map(Node::face_rect) {
                state.camera.reveal(rect);
            }
        }),
        NodeKind::More => app.act(Action::Grow(OpId(node.op))),
        kind if kind.can_toggle() => {
            let key = app.viewport.0.with_value(|state| state.scene().texts.get(node.link).to_owned());
            app.viewport.0.write_value().toggled = id;
            app.edit_view(move |view| view.toggle(&key));
        }
        NodeKind::Op if node.change() != Change::Erased => app.act(Action::Follow(OpId(node.op))),
        _ => {}
    }
}

/// Handles the arrow keys and Enter. Returns whether the key was one of them.
pub fn press_key(app: App, key: &str) -> bool {
    let mut state = app.viewport.0.write_value();
    let keys = if state.scene().is_horizontal() {
        ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]
    } else {
        ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"]
    };
    let selected = state.selected;
    let next = match (state.node(selected).copied(), keys.iter().position(|other| *other == key)) {
        (Some(node), None) if key == "Enter" => {
            drop(state);
            activate(app, selected, &node);
            return true;
        }
        (_, None) => return false,
        (None, _) => {
            let is_selectable = |id: &u32| target_of(&state.scene().nodes[*id as usize]).is_some();
            let on_screen = state.finder.nodes(state.camera.area(), 5000).find(is_selectable);
            let start = Some(state.scene().header.start)
                .filter(|&id| state.node(id).is_some_and(|node| node.rect.touches(state.camera.area())));
            start.filter(is_selectable).or(on_screen)
        }
        (Some(node), Some(direction @ (0 | 1))) => {
            state.siblings = state.scene().neighbours(selected, direction == 1);
            let offset = |id: &&u32| {
                let (from, to) = (node.rect.centre(), state.scene().nodes[**id as usize].rect.centre());
                from.x.abs_diff(to.x) + from.y.abs_diff(to.y)
            };
            state.siblings.iter().min_by_key(offset).copied()
        }
        (_, Some(direction)) => {
            let index = state.siblings.iter().position(|&id| id == selected);
            index
                .and_then(|index| state.siblings.get(if direction == 3 { index + 1 } else { index.checked_sub(1)? }))
                .copied()
        }
    };
    let node = next.and_then(|id| state.node(id)).copied();
    drop(state);
    if let Some((id, node)) = next.zip(node) {
        app.viewport.change(|state| {
            state.selected = id;
            state.camera.reveal(node.face_rect());
        });
        target_of(&node).into_iter().for_each(|target| app.act(Action::Select(target)));
    }
    true
}
