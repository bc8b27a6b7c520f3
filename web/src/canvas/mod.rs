//! The graph on screen. It is plain state and an animation frame, outside the reactive system, as it changes
//! with every movement of the pointer.

mod camera;
mod draw;
mod export;
mod input;
mod surface;

use camera::Camera;
pub use export::{save_png, save_svg};
pub use input::{graph_view, press_key};
use leptos::prelude::*;
use mlirscope_core::diff::Change;
use mlirscope_core::scene::paint::Look;
use mlirscope_core::scene::raster::Raster;
use mlirscope_core::scene::{Finder, Mark, NONE, Node, Point, Rect, Scene, Theme};
use web_sys::HtmlCanvasElement;

use crate::browser;

/// What a new scene has in common with the last, which decides whether the view can stay where it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Continuity {
    None,
    /// In another dump, or after an edit.
    SameFunction,
    SameOps,
}

pub struct Redraw {
    pub scene: Option<Scene>,
    pub marks: Option<Vec<u8>>,
    pub selected: u32,
    pub revealed: u32,
    pub continuity: Continuity,
    pub op_nodes: usize,
    /// If a query has been run.
    pub matches: Option<usize>,
}

struct State {
    finder: Finder,
    camera: Camera,
    theme: Theme,
    marks: Vec<u8>,
    /// The nodes that stay visible from afar: matches or, without a query, changes.
    marked: Vec<u32>,
    selected: u32,
    lit_value: u32,
    /// The node that was last opened or closed, which stays in place.
    toggled: u32,
    /// The nodes among which the last arrow key chose.
    siblings: Vec<u32>,
    /// The graph and the minimap.
    elements: Option<[HtmlCanvasElement; 2]>,
    raster: Raster,
    minimap: Option<Raster>,
    is_frame_due: bool,
    /// Marks for the timeline of performance, to be set after the next frame.
    due_marks: Vec<(&'static str, &'static str, usize)>,
    /// The node to keep on screen when the inspector takes room from the canvas.
    keep_visible: u32,
    /// Where a new scene starts, and the node to move to. They wait for the next frame, since panels that open with
    /// them change the canvas's size.
    start: Option<Rect>,
    goal: u32,
}

#[derive(Clone, Copy)]
pub struct Viewport(StoredValue<State, LocalStorage>);

impl Viewport {
    pub fn new() -> Self {
        let (marks, marked, siblings, elements, raster, minimap, is_frame_due, due_marks) = Default::default();
        let (finder, camera, theme) = (Finder::new(Scene::default()), Camera::new(), Theme::LIGHT);
        let [selected, lit_value, toggled, keep_visible, goal] = [NONE; 5];
        let state = State {
            finder,
            camera,
            theme,
            marks,
            marked,
            selected,
            lit_value,
            toggled,
            siblings,
            elements,
            raster,
            minimap,
            is_frame_due,
            due_marks,
            keep_visible,
            start: None,
            goal,
        };
        Self(StoredValue::new_local(state))
    }

    /// Changes the state, and draws it in the next frame.
    fn change(self, change: impl FnOnce(&mut State)) {
        let mut state = self.0.write_value();
        change(&mut state);
        if !std::mem::replace(&mut state.is_frame_due, true) {
            request_animation_frame(move || self.0.update_value(State::frame));
        }
    }

    pub fn update(self, update: Redraw) {
        self.change(|state| state.update(update));
    }

    pub fn zoom(self, factor: f64) {
        self.change(|state| state.camera.zoom(factor, state.camera.middle()));
    }

    pub fn actual_size(self) {
        self.change(|state| state.camera.zoom(1.0 / state.camera.scale, state.camera.middle()));
    }

    pub fn fit(self) {
        self.change(|state| state.camera.fit());
    }
}

fn corner(node: &Node) -> Point {
    Point { x: node.rect.x, y: node.rect.y }
}

impl State {
    fn scene(&self) -> &Scene {
        &self.finder.scene
    }

    fn node(&self, id: u32) -> Option<&Node> {
        self.scene().nodes.get(id as usize)
    }

    fn look(&self) -> Look<'_> {
        Look {
            theme: &self.theme,
            marks: &self.marks,
            selected: self.selected,
            lit_value: self.lit_value,
            scale: self.camera.scale as f32,
        }
    }

    fn frame(&mut self) {
        self.is_frame_due = false;
        self.draw();
        self.due_marks.drain(..).for_each(|(name, key, number)| browser::mark(name, key, number));
    }

    fn update(&mut self, update: Redraw) {
        self.move_camera();
        if let Some(scene) = update.scene {
            self.replace_scene(scene, update.selected, update.continuity);
            self.due_marks.push(("mlirscope:graph-drawn", "nodes", update.op_nodes));
        }
        if let Some(marks) = update.marks {
            let is_marked = |(id, node): &(usize, &Node)| {
                marks.get(*id).map_or(node.change() != Change::Unchanged, |&mark| {
                    mark >= if node.kind().is_container() { Mark::Member } else { Mark::Holds } as u8
                })
            };
            self.marked = self.scene().nodes.iter().enumerate().filter(is_marked).map(|(id, _)| id as u32).collect();
            (self.marks, self.minimap) = (marks, None);
        }
        // In another dump with nothing selected, the changes are what there is to see.
        let seeks_change = update.continuity != Continuity::SameOps && update.selected == NONE && self.marks.is_empty();
        let middle = self.camera.to_scene(self.camera.middle());
        let distance =
            |&id: &u32| self.node(id).map(|node| node.rect.x.abs_diff(middle.x) + node.rect.y.abs_diff(middle.y));
        let change = || {
            if self.start.is_some() {
                self.marked.first().copied()
            } else {
                self.marked.iter().copied().min_by_key(distance)
            }
        };
        self.goal = if update.revealed == NONE && seeks_change { change().unwrap_or(NONE) } else { update.revealed };
        self.keep_visible = if self.selected == NONE { update.selected } else { NONE };
        self.selected = update.selected;
        self.due_marks.extend(update.matches.map(|count| ("mlirscope:query-drawn", "matches", count)));
    }

    fn replace_scene(&mut self, scene: Scene, selected: u32, continuity: Continuity) {
        let anchor = self.anchor(&scene, selected, continuity);
        self.camera.set_scene(scene.header.bounds, scene.is_horizontal());
        let start = scene.nodes.get(scene.header.start as usize).map(Node::face_rect).unwrap_or_default();
        self.finder = Finder::new(scene);
        match anchor {
            Some((point, screen)) => self.camera.pin(point, screen),
            None if continuity == Continuity::SameFunction
                && self.finder.nodes(self.camera.area().grown(-150), 100).next().is_some() => {}
            None => self.start = Some(start),
        }
        (self.toggled, self.lit_value, self.siblings) = (NONE, NONE, Vec::new());
    }

    /// A point of the new scene, and where its counterpart in the old one is on screen.
    fn anchor(&self, new: &Scene, selected: u32, continuity: Continuity) -> Option<(Point, [f64; 2])> {
        let old = self.scene();
        let toggled = self.node(self.toggled).filter(|_| continuity == Continuity::SameOps).and_then(|before| {
            let is_same =
                |node: &&Node| node.kind().can_toggle() && new.texts.get(node.link) == old.texts.get(before.link);
            Some((before, new.nodes.iter().find(is_same)?))
        });
        let is_on_screen = |node: &&Node| continuity != Continuity::None && node.rect.touches(self.camera.area());
        let selection = || self.node(self.selected).filter(is_on_screen).zip(new.nodes.get(selected as usize));
        let central = || {
            let middle = self.camera.to_scene(self.camera.middle());
            let on_screen = self
                .finder
                .nodes(self.camera.area(), 2000)
                .map(|id| &old.nodes[id as usize])
                .filter(|node| node.kind().is_op());
            let before =
                on_screen.min_by_key(|node| node.rect.x.abs_diff(middle.x) + node.rect.y.abs_diff(middle.y))?;
            let is_same = |node: &&Node| {
                continuity == Continuity::SameOps
                    && node.kind().is_op()
                    && (node.op, node.change()) == (before.op, before.change())
            };
            Some((before, new.nodes.iter().find(is_same)?))
        };
        let (before, after) = toggled.or_else(selection).or_else(central)?;
        Some((corner(after), self.camera.to_screen(corner(before))))
    }
}
