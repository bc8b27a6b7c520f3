//! What lies under the pointer, and moving the view by hand.

use mlirscope_core::draw::{FlowId, HEADER_HEIGHT, Node, NodeId, TEXT_INSET, TOGGLE_WIDTH};

use super::camera::RASTER_SCALE;
use super::{Board, Viewport};

/// A press that moves less than this is a click.
const DRAG_THRESHOLD: f64 = 4.0;
const WIRE_REACH: f64 = 5.0;

/// The pointers that are down, each with its place, and how far they have moved.
#[derive(Default)]
pub struct Gesture {
    pointers: Vec<(i32, [f64; 2])>,
    travel: f64,
}

pub struct Hit {
    pub node: Option<(NodeId, Node)>,
    /// That of the node, or else of a wire.
    pub flow: Option<FlowId>,
    /// Whether it is the sign that opens or closes the node.
    pub is_on_toggle: bool,
    pub button: Option<u8>,
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

impl Gesture {
    /// `pointer` is `None` for a button that does not drag.
    pub fn press(&mut self, pointer: Option<(i32, [f64; 2])>) {
        self.travel = if self.pointers.is_empty() { 0.0 } else { DRAG_THRESHOLD };
        self.pointers.extend(pointer);
    }

    pub fn release(&mut self, id: i32) {
        self.pointers.retain(|&(other, _)| other != id);
    }

    pub fn is_click(&self) -> bool {
        self.travel < DRAG_THRESHOLD
    }

    /// Pans with one pointer and pinches with two. Returns whether this pointer is down.
    pub fn follow(&mut self, viewport: Viewport, id: i32, to: [f64; 2]) -> bool {
        let Some(index) = self.pointers.iter().position(|(other, _)| *other == id) else { return false };
        let from = std::mem::replace(&mut self.pointers[index].1, to);
        self.travel += distance(from, to);
        viewport.pan([0, 1].map(|axis| (from[axis] - to[axis]) / self.pointers.len() as f64));
        if let Some(&(_, other)) = self.pointers.iter().find(|(other, _)| *other != id) {
            let factor = distance(to, other).max(1.0) / distance(from, other).max(1.0);
            viewport.zoom_about(factor, [0, 1].map(|axis| (to[axis] + other[axis]) / 2.0));
        }
        true
    }
}

impl Viewport {
    pub fn hit(self, at: [f64; 2]) -> Hit {
        self.read(|board| board.hit(at))
    }

    /// Lights the edges of what is under the pointer. Returns whether there is anything to click.
    pub fn hover(self, at: [f64; 2]) -> bool {
        let hit = self.hit(at);
        if self.read(|board| board.hovered != hit.flow) {
            self.change(|board| board.hovered = hit.flow);
        }
        hit.node.is_some() || hit.flow.is_some()
    }

    pub fn pan(self, by: [f64; 2]) {
        self.change(|board| board.camera.pan(by));
    }

    pub fn zoom_about(self, factor: f64, at: [f64; 2]) {
        self.change(|board| board.zoom(factor, at));
    }

    pub fn go_to_minimap_point(self, at: [f64; 2]) {
        self.change(|board| {
            board.camera.pin(board.minimap_point(at), board.camera.middle());
            board.keep_a_node_in_sight();
        });
    }
}

impl Board {
    fn hit(&self, at: [f64; 2]) -> Hit {
        let point = self.camera.to_scene(at);
        let Some((id, node)) = self.finder.node_at(point).map(|id| (id, self.scene().nodes[id])) else {
            let reach = (self.camera.scale >= RASTER_SCALE).then(|| (WIRE_REACH / self.camera.scale) as i32);
            let flow = reach.and_then(|reach| self.finder.wire_at(point, reach)?.flow.get());
            return Hit { node: None, flow, is_on_toggle: false, button: None };
        };
        let sign = node.text_rect(self.camera.area()).x;
        let is_in_corner = point.x < sign + TEXT_INSET + TOGGLE_WIDTH && point.y < node.rect.y + HEADER_HEIGHT;
        let button = self.scene().button_at(&node, self.camera.area(), point).filter(|_| self.camera.is_legible());
        Hit { node: Some((id, node)), flow: node.flow.get(), is_on_toggle: node.can_toggle() && is_in_corner, button }
    }
}
