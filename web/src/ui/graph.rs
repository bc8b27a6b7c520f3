//! The canvas elements, and what clicks and keys on them mean.

use leptos::html::Canvas;
use leptos::prelude::*;
use mlirscope_core::draw::{Node, NodeId, NodeKind};
use mlirscope_core::session::page::{Action, Target};
use mlirscope_core::views::{Control, Subject};
use web_sys::{MouseEvent, PointerEvent, WheelEvent};

use crate::canvas::{Gesture, Viewport};
use crate::state::{App, Current, Screen, Steps};

/// For a wheel's delta in pixels, lines and pages.
const WHEEL_UNITS: [f64; 3] = [1.0, 20.0, 400.0];
/// A pinch on a touchpad comes as small steps with Ctrl, a wheel's notch as a large one.
const MAX_ZOOM_PERCENT: f64 = 18.0;

fn place(event: &MouseEvent) -> [f64; 2] {
    let bounds = event_target::<web_sys::Element>(event).get_bounding_client_rect();
    [event.client_x() as f64 - bounds.x(), event.client_y() as f64 - bounds.y()]
}

fn capture(event: &PointerEvent) {
    _ = event_target::<web_sys::Element>(event).set_pointer_capture(event.pointer_id());
}

#[component]
pub fn GraphCanvas() -> impl IntoView {
    let (viewport, steps) = (expect_context::<Viewport>(), expect_context::<Steps>());
    let (current, menu) = (expect_context::<Current>(), expect_context::<Screen>().menu);
    let (graph, minimap) = (NodeRef::<Canvas>::new(), NodeRef::<Canvas>::new());
    Effect::new(move |_| graph.get().zip(minimap.get()).map(|(graph, minimap)| viewport.attach(graph, minimap)));
    let gesture = StoredValue::new(Gesture::default());
    let (is_over_something, set_over_something) = signal(false);

    let on_down = move |event: PointerEvent| {
        menu.set(None);
        capture(&event);
        gesture.write_value().press((event.button() < 2).then(|| (event.pointer_id(), place(&event))));
    };
    let on_move = move |event: PointerEvent| {
        if !gesture.write_value().follow(viewport, event.pointer_id(), place(&event)) {
            set_over_something.set(viewport.hover(place(&event)));
        }
    };
    let on_up = move |event: PointerEvent| gesture.write_value().release(event.pointer_id());
    let on_click = move |event: MouseEvent| {
        if gesture.read_value().is_click() {
            click(viewport, steps, &event);
        }
    };
    let on_menu = move |event: MouseEvent| {
        if let Some(target) = viewport.hit(place(&event)).node.and_then(|(_, node)| target_of(&node))
            && let Some(op) = target.op()
        {
            event.prevent_default();
            steps.act(Action::Select(target));
            menu.set(Some((op, [event.client_x(), event.client_y()])));
        }
    };
    let on_minimap = move |event: PointerEvent| {
        if event.buttons() == 1 {
            capture(&event);
            viewport.go_to_minimap_point(place(&event));
        }
    };
    view! {
        <canvas
            node_ref=graph
            class="graph"
            class:pointing=is_over_something
            tabindex=move || if current.is_open() { "0" } else { "-1" }
            role="application"
            aria-label="Graph. Arrow keys move along edges, and Enter opens a group or a region, or follows a call."
            on:pointerdown=on_down
            on:pointermove=on_move
            on:pointerup=on_up
            on:pointercancel=on_up
            on:click=on_click
            on:contextmenu=on_menu
            on:wheel=move |event| turn_wheel(viewport, &event)
        />
        <canvas node_ref=minimap class="minimap" aria-hidden="true" hidden on:pointerdown=on_minimap on:pointermove=on_minimap />
    }
}

fn target_of(node: &Node) -> Option<Target> {
    Subject::of(node).map(Target::from)
}

/// What a stub leads to: a user of its value, or where that value is made.
fn far_target(stub: &Node, other_end: Option<Node>) -> Option<Target> {
    let other_end = other_end.filter(|node| node.kind() != NodeKind::Frame || stub.flow.get().is_none());
    match (target_of(stub), other_end.as_ref().map(target_of)) {
        (Some(Target::Value(value)), Some(Some(Target::Op(op)))) => Some(Target::Use(op, value)),
        (own, None) => own,
        (_, Some(target)) => target,
    }
}

fn turn_wheel(viewport: Viewport, event: &WheelEvent) {
    event.prevent_default();
    let unit = WHEEL_UNITS[event.delta_mode() as usize % WHEEL_UNITS.len()];
    let (dx, dy) = (event.delta_x() * unit, event.delta_y() * unit);
    if event.ctrl_key() || event.meta_key() {
        viewport.zoom_about((-dy.clamp(-MAX_ZOOM_PERCENT, MAX_ZOOM_PERCENT) / 100.0).exp(), place(event));
    } else {
        viewport.pan(if event.shift_key() && dx == 0.0 { [dy, 0.0] } else { [dx, dy] });
    }
}

fn click(viewport: Viewport, steps: Steps, event: &MouseEvent) {
    let hit = viewport.hit(place(event));
    let Some((id, node)) = hit.node else {
        return match hit.flow {
            Some(flow) => steps.act(Action::Select(Target::Value(flow.into()))),
            None => steps.clear_selection(),
        };
    };
    if let (Some(Target::Group(group)), Some(control)) = (target_of(&node), hit.button.and_then(Control::of_button)) {
        viewport.hold(id);
        return steps.press(group, control);
    }
    match (target_of(&node), event.detail()) {
        (Some(Target::Op(op) | Target::Use(op, _)), _) if event.shift_key() => steps.pick(op),
        (Some(target), 1) if !hit.is_on_toggle && !node.kind().is_pill() => steps.act(Action::Select(target)),
        (Some(_), 2) if !hit.is_on_toggle && !node.kind().is_pill() => activate(viewport, steps, id, &node),
        (_, 1) => activate(viewport, steps, id, &node),
        _ => {}
    }
}

/// Opens or closes a node, or goes where it leads.
fn activate(viewport: Viewport, steps: Steps, id: NodeId, node: &Node) {
    match (node.kind(), Subject::of(node), node.other_end.get()) {
        (NodeKind::Stub, _, Some(other_end)) => match far_target(node, viewport.node(other_end)) {
            Some(target) => steps.reveal(target),
            None => steps.move_to(other_end),
        },
        (NodeKind::Stub, Some(subject), None) => steps.reveal(subject.into()),
        (NodeKind::More, Some(Subject::Op(op)), _) => steps.act(Action::Grow(op)),
        (NodeKind::Step, Some(Subject::Op(op)), _) => steps.act(Action::Follow(op)),
        (_, Some(Subject::Group(group)), _) => {
            viewport.hold(id);
            steps.press(group, Control::Toggle);
        }
        _ if node.can_toggle() => {
            let key = viewport.hold(id);
            steps.edit_view(move |view| view.toggle(&key));
        }
        _ => {}
    }
}

/// Handles the arrow keys and Enter. Returns whether the key was one of them.
pub fn press_key(App { viewport, steps, .. }: App, key: &str) -> bool {
    if let Some((id, node)) = viewport.selection().filter(|_| key == "Enter") {
        activate(viewport, steps, id, &node);
        return true;
    }
    let Some(direction) = viewport.direction_of(key) else { return false };
    steps.step(move |bookmark| match bookmark.selection.is_empty() {
        true => viewport.first_node().as_ref().and_then(target_of).map_or(Action::Keep, Action::Select),
        false => Action::Walk(direction),
    });
    true
}
