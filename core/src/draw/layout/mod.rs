//! Where the nodes of a graph go. Each container is laid out alone, innermost first, and is then one node of its
//! parent. The cost is near linear, and the same graph always gives the same picture.
//!
//! The stages, for one container: `level` measures its contents; `rank` puts nodes in layers; `tracks` gives each
//! longer edge a track or a pair of stubs; `order` sorts each layer to avoid crossings; `place` sets positions across
//! the flow; `route` sets those along it and draws the wires. They work in flow coordinates: `x` across, `y` along.

mod level;
mod order;
mod place;
mod rank;
mod room;
mod route;
mod tracks;

use std::borrow::Cow;

use cranelift_entity::PrimaryMap;
use level::{CellId, Level};
use rustc_hash::FxHashMap;

use super::scene::LABEL_HEIGHT;
use super::{FlowId, Graph, NodeId, Optional, Point, Rect, Scene, TextId};
use crate::base::{Adjacency, EntityRef};

/// Between an edge and its label.
const LABEL_GAP: i32 = 4;

struct Layout<'a> {
    graph: Graph,
    scene: Scene,
    is_horizontal: bool,
    name_of: &'a dyn Fn(FlowId) -> Cow<'a, str>,
    /// For each node, its cell in the level that is being laid out.
    cell_of: PrimaryMap<NodeId, CellId>,
    /// For each container, the node in it at which its longest chain starts.
    starts: FxHashMap<NodeId, NodeId>,
}

/// `name_of` gives the text for the stubs of an edge that is too long to draw.
pub fn lay_out<'a>(mut graph: Graph, is_horizontal: bool, name_of: &'a dyn Fn(FlowId) -> Cow<'a, str>) -> Scene {
    // What is in no container is listed under the id after the last.
    let (count, top) = (graph.nodes.len(), graph.nodes.next_key());
    let holder = |node| graph.parent(node).unwrap_or(top);
    let children = Adjacency::new(count + 1, (0..count).map(NodeId::new).map(|node| (holder(node), node)));
    let edges = Adjacency::new(count + 1, graph.edges.iter().enumerate().map(|(at, it)| (holder(it.from.node), at)));
    for node in graph.nodes.values_mut() {
        node.rect = turned(node.rect, is_horizontal);
    }
    let (scene, cell_of, starts) = (Scene::default(), table(count, CellId::default()), FxHashMap::default());
    let mut layout = Layout { graph, scene, is_horizontal, name_of, cell_of, starts };
    for id in layout.graph.nodes.keys().rev() {
        if layout.graph.kind(id).is_container() {
            let start = layout.container(Some(id), children.of(id), edges.of(id));
            layout.starts.insert(id, start.unwrap_or(id));
        }
    }
    layout.scene.header.start = layout.container(None, children.of(top), edges.of(top)).into();
    drop((children, edges));
    layout.finish()
}

/// The same value for each of `count` ids.
fn table<Id: EntityRef, T: Clone>(count: usize, value: T) -> PrimaryMap<Id, T> {
    vec![value; count].into()
}

/// Between flow coordinates and those of the screen.
fn turned(rect: Rect, is_horizontal: bool) -> Rect {
    if is_horizontal { Rect { x: rect.y, y: rect.x, width: rect.height, height: rect.width } } else { rect }
}

/// The room that something takes, in flow coordinates.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Size {
    across: i32,
    along: i32,
}

impl Layout<'_> {
    /// Returns the node at which its longest chain starts. `edges` are indices into those of the graph.
    fn container(&mut self, container: Option<NodeId>, children: &[NodeId], edges: &[usize]) -> Option<NodeId> {
        let mut level = Level::new(self, container, children, edges);
        let ranking = rank::assign_layers(&mut level, &self.graph);
        let tracks = tracks::lay_tracks(self, &mut level);
        let layers = order::order_layers(&level, &tracks);
        place::place_cells(&mut level, &tracks, &layers, &ranking);
        route::route(self, &level, &tracks, &layers);
        let first = level.cells[*ranking.spine.first()?].node.expand()?;
        Some(self.starts.get(&first).copied().unwrap_or(first))
    }

    /// The room that a label takes beside an edge.
    fn label_size(&self, text: Optional<TextId>) -> Size {
        let width = self.graph.texts.line_width(text.get()) + LABEL_GAP;
        match text.get() {
            None => Size::default(),
            Some(_) if self.is_horizontal => Size { across: LABEL_HEIGHT, along: width },
            Some(_) => Size { across: width, along: LABEL_HEIGHT },
        }
    }

    /// Makes all positions absolute and turns them to the screen.
    fn finish(self) -> Scene {
        let Self { graph: Graph { mut nodes, texts, edges, .. }, mut scene, is_horizontal, .. } = self;
        drop(edges);
        // `rect` is in the coordinates of the container of `node`, which has been placed.
        let placed = |nodes: &PrimaryMap<NodeId, super::Node>, node: NodeId, rect: Rect| {
            let origin = nodes[node].parent.get().map_or(Rect::default(), |parent| nodes[parent].rect);
            let rect = turned(rect, is_horizontal);
            Rect { x: rect.x + origin.x, y: rect.y + origin.y, ..rect }
        };
        for id in nodes.keys() {
            nodes[id].rect = placed(&nodes, id, nodes[id].rect);
        }
        for wire in &scene.wires {
            for point in &mut scene.points[wire.point_range()] {
                let Rect { x, y, .. } = placed(&nodes, wire.from, Rect::at(*point));
                *point = Point { x, y };
            }
        }
        for label in &mut scene.labels {
            label.rect = placed(&nodes, label.node, label.rect);
        }
        scene.header.bounds = turned(scene.header.bounds, is_horizontal);
        scene.header.is_horizontal = is_horizontal.into();
        scene.nodes = nodes;
        scene.texts = texts.finish();
        scene.build_index();
        scene
    }
}
