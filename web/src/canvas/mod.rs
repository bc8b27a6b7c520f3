//! The graph on screen. It is plain state and an animation frame, outside the reactive system, as it changes
//! with every movement of the pointer. Like `draw` in the core, it knows nothing of the IR.

mod camera;
mod draw;
mod export;
mod minimap;
mod pointer;
mod surface;
mod update;
mod walk;

use camera::Camera;
pub use camera::Spot;
use leptos::prelude::*;
use mlirscope_core::draw::paint::Look;
use mlirscope_core::draw::raster::Raster;
use mlirscope_core::draw::{Finder, FlowId, Highlights, Node, NodeId, Rect, Scene, Theme};
pub use pointer::Gesture;
pub use update::{Continuity, Redraw};
use wasm_bindgen::JsValue;
use web_sys::{HtmlCanvasElement, ResizeObserver};

use crate::browser::{self, callback};

/// For a key or a button.
pub const ZOOM_STEP: f64 = 1.3;

/// All that a frame is drawn from.
struct Board {
    finder: Finder,
    camera: Camera,
    theme: Theme,
    highlights: Highlights,
    /// The nodes that stay visible from afar: matches or, without a query, changes.
    stressed: Vec<NodeId>,
    selected: Option<NodeId>,
    centre: Option<NodeId>,
    hovered: Option<FlowId>,
    followed: Option<FlowId>,
    is_overview: bool,
    is_module: bool,
    /// The node that is to stay in place in the next scene.
    held: Option<NodeId>,
    /// The graph and the minimap.
    elements: Option<[HtmlCanvasElement; 2]>,
    raster: Raster,
    minimap: Option<Raster>,
    due: Due,
}

/// What waits for the next frame. Moves do, since panels that open with them change the canvas's size.
#[derive(Default)]
struct Due {
    is_requested: bool,
    /// Where a new scene starts.
    start: Option<Rect>,
    goal: Option<NodeId>,
    /// A container that has just been opened.
    opened: Option<NodeId>,
    /// It overrules the others.
    spot: Option<Spot>,
    /// The name and the detail of each performance mark.
    marks: Vec<(&'static str, Vec<(&'static str, usize)>)>,
}

#[derive(Clone, Copy)]
pub struct Viewport(StoredValue<Board, LocalStorage>);

impl Viewport {
    pub fn new() -> Self {
        Self(StoredValue::new_local(Board {
            finder: Finder::new(Scene::default()),
            camera: Camera::new(),
            theme: Theme::LIGHT,
            highlights: Highlights::default(),
            stressed: Vec::new(),
            selected: None,
            centre: None,
            hovered: None,
            followed: None,
            is_overview: false,
            is_module: false,
            held: None,
            elements: None,
            raster: Raster::default(),
            minimap: None,
            due: Due::default(),
        }))
    }

    fn read<T>(self, read: impl FnOnce(&Board) -> T) -> T {
        self.0.with_value(read)
    }

    /// Changes the board, and draws it in the next frame.
    fn change<T>(self, change: impl FnOnce(&mut Board) -> T) -> T {
        let mut board = self.0.write_value();
        if !std::mem::replace(&mut board.due.is_requested, true) {
            request_animation_frame(move || self.0.update_value(Board::frame));
        }
        change(&mut board)
    }

    pub fn attach(self, graph: HtmlCanvasElement, minimap: HtmlCanvasElement) {
        // Resizing stretches the old image, so the new one is drawn at once.
        if let Ok(observer) = ResizeObserver::new(&callback(move |_: JsValue| _ = self.0.write_value().draw())) {
            observer.observe(&graph);
        }
        self.0.write_value().elements = Some([graph, minimap]);
        surface::load_fonts();
        let Ok(Some(dark)) = window().match_media("(prefers-color-scheme: dark)") else { return };
        self.set_theme(dark.matches());
        dark.clone().set_onchange(Some(&callback(move |_: JsValue| self.set_theme(dark.matches()))));
    }

    fn set_theme(self, is_dark: bool) {
        self.change(|board| {
            board.theme = if is_dark { Theme::DARK } else { Theme::LIGHT };
            board.minimap = None;
        });
    }

    pub fn update(self, update: Redraw) {
        self.change(|board| board.update(update));
    }

    pub fn zoom(self, factor: f64) {
        self.change(|board| board.zoom(factor, board.camera.middle()));
    }

    pub fn actual_size(self) {
        self.zoom(1.0 / self.read(|board| board.camera.scale));
    }

    pub fn fit(self) {
        self.change(|board| board.camera.fit());
    }

    pub fn reveal(self, node: NodeId) {
        self.change(|board| board.due.goal = Some(node));
    }

    pub fn spot(self) -> Spot {
        let mut board = self.0.write_value();
        board.move_camera();
        board.camera.spot()
    }

    pub fn return_to(self, spot: Option<Spot>) {
        self.change(|board| board.due.spot = spot);
    }

    /// Returns the step in the middle of the screen, and keeps it in place if the next scene says which it is.
    pub fn hold_central(self) -> Option<Node> {
        let mut board = self.0.write_value();
        board.held = board.central_step();
        board.node(board.held).copied()
    }

    /// Returns the key of a node that is about to be opened or closed, and keeps it in place when it is.
    pub fn hold(self, node: NodeId) -> String {
        let mut board = self.0.write_value();
        board.held = Some(node);
        board.scene().texts.get(board.scene().nodes[node].key.get()).into()
    }
}

impl Board {
    fn scene(&self) -> &Scene {
        &self.finder.scene
    }

    /// An id may be of an earlier scene.
    fn node(&self, id: Option<NodeId>) -> Option<&Node> {
        self.scene().nodes.get(id?)
    }

    fn zoom(&mut self, factor: f64, about: [f64; 2]) {
        self.camera.zoom(factor, about);
        if factor > 1.0 {
            self.keep_a_node_in_sight();
        }
    }

    /// A large graph is mostly empty, so a move that would show nothing goes on to the nearest node.
    fn keep_a_node_in_sight(&mut self) {
        let (area, middle) = (self.camera.area(), self.camera.middle());
        let inner = Rect {
            x: area.x + area.width / 8,
            y: area.y + area.height / 8,
            width: area.width / 4 * 3,
            height: area.height / 4 * 3,
        };
        if self.finder.nodes(inner, usize::MAX).next().is_none()
            && let Some(point) = self.finder.near(self.camera.to_scene(middle), self.camera.scales())
        {
            self.camera.pin(point, middle);
        }
    }

    fn look(&self) -> Look<'_> {
        let plain = Look::plain(&self.theme, &self.highlights);
        Look {
            selected: self.selected,
            centre: self.centre,
            lit: [self.hovered, self.followed],
            scale: self.camera.scale as f32,
            ..plain
        }
    }

    fn frame(&mut self) {
        self.due.is_requested = false;
        self.draw();
        for (name, detail) in self.due.marks.drain(..) {
            browser::mark(name, &detail);
        }
    }
}
