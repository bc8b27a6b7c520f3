//! Takes in the worker's answer, and keeps the view where it is if that makes sense.

use mlirscope_core::draw::{Badge, Finder, FlowId, Highlight, Highlights, Node, NodeId, Point, Scene};

use super::Board;

/// A view of another dump stays put if it shows a node this far from its edges.
const INNER_MARGIN: i32 = 150;
const MAX_ANCHOR_CANDIDATES: usize = 2000;

/// What a new scene has in common with the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Continuity {
    None,
    /// In another dump, or after an edit.
    SameFunction,
    SameOps,
}

pub struct Redraw {
    pub scene: Option<Scene>,
    pub highlights: Option<Highlights>,
    pub selected: Option<NodeId>,
    pub revealed: Option<NodeId>,
    pub centre: Option<NodeId>,
    /// What the node that is held has become.
    pub anchor: Option<NodeId>,
    pub followed: Option<FlowId>,
    pub continuity: Continuity,
    pub op_nodes: usize,
    pub boxes: usize,
    pub is_overview: bool,
    pub is_module: bool,
    /// If a query has been run.
    pub matches: Option<usize>,
}

fn corner(node: &Node) -> Point {
    Point { x: node.rect.x, y: node.rect.y }
}

impl Board {
    pub(super) fn update(&mut self, mut update: Redraw) {
        self.move_camera();
        if let Some(scene) = update.scene.take() {
            self.replace_scene(scene, &update);
            self.due.marks.push(("mlirscope:graph-drawn", vec![("nodes", update.op_nodes), ("boxes", update.boxes)]));
            self.is_overview = update.is_overview;
            self.is_module = update.is_module;
        }
        if let Some(highlights) = update.highlights {
            let is_stressed = |&(id, node): &(NodeId, &Node)| {
                let least = if node.kind().is_container() { Highlight::Member } else { Highlight::Holds };
                highlights.get(id).map_or(node.badge() != Badge::None, |highlight| highlight >= least)
            };
            self.stressed = self.scene().nodes.iter().filter(is_stressed).map(|(id, _)| id).collect();
            self.highlights = highlights;
            self.minimap = None;
        }
        // In another dump with nothing selected, the changes are what there is to see.
        let seeks_change =
            update.continuity != Continuity::SameOps && update.selected.is_none() && self.highlights.is_empty();
        self.due.goal = update.revealed.or_else(|| self.nearest_stressed().filter(|_| seeks_change));
        (self.selected, self.centre, self.followed) = (update.selected, update.centre, update.followed);
        self.due.marks.extend(update.matches.map(|count| ("mlirscope:query-drawn", vec![("matches", count)])));
    }

    fn nearest_stressed(&self) -> Option<NodeId> {
        let middle = self.camera.to_scene(self.camera.middle());
        match self.due.start {
            Some(_) => self.stressed.first().copied(),
            None => self.stressed.iter().copied().min_by_key(|&id| corner(&self.scene().nodes[id]).steps_to(middle)),
        }
    }

    fn replace_scene(&mut self, scene: Scene, update: &Redraw) {
        let toggled = self.toggled_in(&scene).filter(|_| update.continuity == Continuity::SameOps);
        let anchor = self.anchor(&scene, toggled, update);
        // The buttons of a stack stay under the pointer.
        let is_open = |node: Option<&Node>| node.is_some_and(|node| node.kind().is_container());
        let stays_open = is_open(self.node(self.held)) && is_open(toggled.map(|id| &scene.nodes[id]));
        self.camera.set_scene(scene.header.bounds, scene.is_horizontal());
        self.finder = Finder::new(scene);
        let shows_something = || self.finder.nodes(self.camera.area().grown(-INNER_MARGIN), 100).next().is_some();
        match anchor {
            Some((point, screen)) => self.camera.pin(point, screen),
            None if update.continuity == Continuity::SameFunction && shows_something() => {}
            None => {
                self.due.start =
                    Some(self.node(self.scene().header.start.get()).map(Node::label_rect).unwrap_or_default());
            }
        }
        self.due.opened = toggled.filter(|_| !stays_open);
        (self.held, self.hovered, self.selected) = (None, None, None);
    }

    /// What a node that was held to be opened or closed has become.
    fn toggled_in(&self, new: &Scene) -> Option<NodeId> {
        let key = self.scene().texts.get(self.node(self.held)?.key.get());
        new.nodes.iter().find(|(_, node)| node.can_toggle() && new.texts.get(node.key.get()) == key).map(|(id, _)| id)
    }

    pub(super) fn central_step(&self) -> Option<NodeId> {
        let (nodes, middle) = (&self.scene().nodes, self.camera.to_scene(self.camera.middle()));
        let on_screen = self.finder.nodes(self.camera.area(), MAX_ANCHOR_CANDIDATES);
        on_screen.filter(|&id| nodes[id].kind().is_step()).min_by_key(|&id| corner(&nodes[id]).steps_to(middle))
    }

    /// A point of the new scene, and where its counterpart in the old one is on screen.
    fn anchor(&self, new: &Scene, toggled: Option<NodeId>, update: &Redraw) -> Option<(Point, [f64; 2])> {
        let on_screen = |(before, after): (Option<NodeId>, Option<NodeId>)| {
            self.node(before).filter(|node| node.rect.touches(self.camera.area())).zip(new.nodes.get(after?))
        };
        let central = || {
            let before = self.node(self.central_step()).filter(|_| update.continuity == Continuity::SameOps)?;
            let is_same = |node: &&Node| {
                node.kind().is_step() && (node.subject, node.badge()) == (before.subject, before.badge())
            };
            Some((before, new.nodes.values().find(is_same)?))
        };
        let pairs = [
            (self.held, toggled),
            (self.centre, update.centre),
            (self.selected, update.selected),
            (self.held, update.anchor),
        ];
        let (before, after) =
            pairs.into_iter().find_map(on_screen).or_else(central).filter(|_| update.continuity != Continuity::None)?;
        // The title of a wide node is drawn where the screen begins.
        let title = Point { x: before.text_rect(self.camera.area()).x, y: before.rect.y };
        let is_narrowed = after.rect.width < title.x - before.rect.x + before.text_rect(self.camera.area()).width;
        Some((corner(after), self.camera.to_screen(if is_narrowed { title } else { corner(before) })))
    }
}
