//! Where the nodes of a graph go. Each container is laid out alone, innermost first, and is then one node of its
//! parent. The cost is near linear, and the same graph always gives the same picture.
//!
//! The stages, for one container: `rank` puts nodes in layers; `tracks` gives each longer edge a track or a pair
//! of stubs; `order` sorts each layer to avoid crossings; `place` sets positions across the flow; `route` sets
//! those along it and draws the wires. They work in flow coordinates: `x` across, `y` along.

mod order;
mod place;
mod rank;
mod route;
mod tracks;

use rustc_hash::FxHashMap;

use crate::adjacency::Adjacency;
use crate::graph::{Edge, Graph};
use crate::scene::{Header, LABEL_HEIGHT, Label, NONE, NodeKind, Point, Rect, Runs, Scene, WireKind};

/// Between two nodes of a layer, and beside a track.
const NODE_GAP: i32 = 18;
const TRACK_GAP: i32 = 11;
/// Between layers; more where edges have far to go sideways.
const MIN_LAYER_GAP: i32 = 18;
const MAX_LAYER_GAP: i32 = 64;
/// Inside a container.
const PADDING: i32 = 12;
/// Between an edge and its label.
const LABEL_GAP: i32 = 4;
/// A node with more results than this has no labels.
const MAX_LABELLED_PORTS: u32 = 12;

/// What a layer holds: a node, a stub or a piece of a track.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// `NONE` for a piece of a track.
    node: u32,
    layer: u32,
    /// How far it reaches to each side of `x`, labels included.
    left: i32,
    right: i32,
    /// Along the flow, without and with its labels.
    length: i32,
    full_length: i32,
    x: i32,
}

/// An edge between two slots, with where it meets each, from the slot's `x`.
#[derive(Clone, Copy)]
struct Link {
    from: u32,
    to: u32,
    from_at: i32,
    /// `None` leaves the choice to routing.
    to_at: Option<i32>,
    edge: Edge,
}

/// One container's contents, as the stages build on it.
struct Level {
    slots: Vec<Slot>,
    links: Vec<Link>,
    /// The layer of an op's regions, which keep their order.
    fixed_layer: Option<u32>,
}

struct Layout<'a, 'ir> {
    graph: &'a mut Graph<'ir>,
    scene: Scene,
    is_horizontal: bool,
    /// For each node, its slot in the level that is being laid out.
    slot_of: Vec<u32>,
    /// For each container, the node in it at which its longest chain starts.
    starts: FxHashMap<u32, u32>,
}

pub fn lay_out(graph: &mut Graph<'_>, is_horizontal: bool) -> Scene {
    let count = graph.nodes.len();
    let key = |parent: u32| if parent == NONE { count as u32 } else { parent };
    let children = Adjacency::new(count + 1, graph.nodes.iter().zip(0..).map(|(node, id)| (key(node.parent), id)));
    let edges = Adjacency::new(
        count + 1,
        graph.edges.iter().zip(0..).map(|(edge, id)| (key(graph.nodes[edge.from.node as usize].parent), id)),
    );
    let mut layout =
        Layout { graph, scene: Scene::default(), is_horizontal, slot_of: vec![0; count], starts: FxHashMap::default() };
    layout.graph.nodes.iter_mut().for_each(|node| node.rect = turned(node.rect, is_horizontal));
    for id in (0..count as u32).rev() {
        if layout.graph.nodes[id as usize].kind().is_container() {
            layout.container(id, children.of(id), edges.of(id));
        }
    }
    layout.container(NONE, children.of(count as u32), edges.of(count as u32));
    layout.graph.edges = Vec::new();
    layout.finish()
}

/// Between flow coordinates and those of the screen.
#[inline(always)]
fn turned(rect: Rect, is_horizontal: bool) -> Rect {
    if is_horizontal { Rect { x: rect.y, y: rect.x, width: rect.height, height: rect.width } } else { rect }
}

impl Layout<'_, '_> {
    fn container(&mut self, container: u32, children: &[u32], edges: &[u32]) {
        let mut level = self.level(children, edges);
        let ranking = rank::assign_layers(&mut level, &self.graph.nodes);
        let tracks = tracks::lay_tracks(self, &mut level, container);
        let layers = order::order_layers(&level, &tracks);
        place::place_slots(&mut level, &tracks, &layers, &ranking);
        route::route(self, &level, &tracks, &layers, container);
        let first = ranking.spine.first().map_or(container, |&slot| level.slots[slot as usize].node);
        let start = self.starts.get(&first).copied().unwrap_or(first);
        self.starts.insert(container, start);
        self.scene.header.start = start;
    }

    /// The room that a label takes beside an edge, in flow coordinates.
    #[inline(always)]
    fn label_size(&self, text: u32) -> (i32, i32) {
        let width = self.graph.texts.label_width(text) + LABEL_GAP;
        match () {
            () if text == NONE => (0, 0),
            () if self.is_horizontal => (LABEL_HEIGHT, width),
            () => (width, LABEL_HEIGHT),
        }
    }

    #[inline(never)]
    fn level(&mut self, children: &[u32], edges: &[u32]) -> Level {
        children.iter().zip(0..).for_each(|(&node, slot)| self.slot_of[node as usize] = slot);
        // For each slot: how many ports edges leave it by, and the largest label among them.
        let mut outlets = vec![(0, (0, 0)); children.len()];
        for edge in edges.iter().map(|&id| &self.graph.edges[id as usize]).filter(|edge| edge.kind != WireKind::Order) {
            let (ports, size) = &mut outlets[self.slot_of[edge.from.node as usize] as usize];
            let label = self.label_size(edge.label);
            (*ports, *size) =
                ((*ports).max(edge.from.port.wrapping_add(1)), (size.0.max(label.0), size.1.max(label.1)));
        }
        let mut slots = Vec::with_capacity(2 * children.len());
        let mut pitches = Vec::with_capacity(children.len());
        for (&id, &(ports, label)) in children.iter().zip(&outlets) {
            let exit_label = self.label_size(self.graph.nodes[id as usize].face);
            let node = &mut self.graph.nodes[id as usize];
            let is_container = node.kind().has_ports();
            let ports = if is_container { 1 } else { ports.max(1) };
            let label = if ports > MAX_LABELLED_PORTS { (0, 0) } else { label };
            let pitch = (label.0 + 8).min(2000 / ports as i32).max(i32::from(ports < 4000));
            let spread = pitch * (ports as i32 - 1);
            node.rect.width = node.rect.width.max(if spread > 0 { spread + 20 } else { 0 });
            let half = node.rect.width / 2;
            // A container's labels lie below its exits, which have made room for them.
            let reach = if node.kind() == NodeKind::Exit {
                exit_label.0
            } else if is_container {
                0
            } else {
                spread / 2 + label.0
            };
            let (length, full_length) = (node.rect.height, node.rect.height + label.1);
            slots.push(Slot {
                node: id,
                left: half,
                right: (node.rect.width - half).max(reach),
                length,
                full_length,
                ..Slot::default()
            });
            pitches.push((pitch, spread, label != (0, 0)));
        }
        let link = |&id: &u32| {
            let mut edge = self.graph.edges[id as usize];
            let (from, to) = (self.slot_of[edge.from.node as usize], self.slot_of[edge.to.node as usize]);
            let port_at = |node: u32, port: u32| {
                let node = &self.graph.nodes[node as usize];
                let port = self.graph.nodes.get(port as usize).filter(|_| node.kind().has_ports())?;
                Some(port.rect.x - node.rect.width / 2)
            };
            let (pitch, spread, has_labels) = pitches[from as usize];
            let own_port =
                if edge.from.port == NONE { 0 } else { pitch.saturating_mul(edge.from.port as i32) - spread / 2 };
            edge.label = if has_labels { edge.label } else { NONE };
            Link {
                from,
                to,
                from_at: port_at(edge.from.node, edge.from.port).unwrap_or(own_port),
                to_at: port_at(edge.to.node, edge.to.port),
                edge,
            }
        };
        let has_regions =
            children.first().is_some_and(|&first| self.graph.nodes[first as usize].kind() == NodeKind::Region);
        Level { links: edges.iter().map(link).collect(), slots, fixed_layer: has_regions.then_some(rank::FIRST_LAYER) }
    }

    /// Makes all positions absolute and turns them to the screen.
    #[inline(never)]
    fn finish(self) -> Scene {
        let Self { graph, mut scene, is_horizontal, .. } = self;
        scene.nodes = std::mem::take(&mut graph.nodes);
        let origin = |nodes: &[crate::scene::Node], parent: u32| {
            nodes.get(parent as usize).map_or(Rect::default(), |parent| parent.rect)
        };
        for id in 0..scene.nodes.len() {
            let (origin, rect) =
                (origin(&scene.nodes, scene.nodes[id].parent), turned(scene.nodes[id].rect, is_horizontal));
            scene.nodes[id].rect = Rect { x: rect.x + origin.x, y: rect.y + origin.y, ..rect };
        }
        let origin_for = |node: u32| origin(&scene.nodes, scene.nodes[node as usize].parent);
        for wire in &scene.wires {
            let origin = origin_for(wire.from);
            for point in &mut scene.points[wire.first_point as usize..][..wire.point_count as usize] {
                let rect = turned(Rect::at(*point), is_horizontal);
                *point = Point { x: rect.x + origin.x, y: rect.y + origin.y };
            }
        }
        for Label { rect, node, .. } in &mut scene.labels {
            let (origin, turned) = (origin_for(*node), turned(*rect, is_horizontal));
            *rect = Rect { x: turned.x + origin.x, y: turned.y + origin.y, ..turned };
        }
        scene.header = Header {
            bounds: turned(scene.header.bounds, is_horizontal),
            is_horizontal: is_horizontal.into(),
            ..scene.header
        };
        scene.texts = graph.texts.finish();
        let is_leaf = |kind: NodeKind| !kind.is_container() && !kind.is_port();
        scene.node_runs = Runs::new(scene.nodes.len(), is_horizontal, |id| {
            is_leaf(scene.nodes[id].kind()).then_some(scene.nodes[id].rect)
        });
        scene.wire_runs = Runs::new(scene.wires.len(), is_horizontal, |id| Some(scene.wire_bounds(&scene.wires[id])));
        scene.label_runs = Runs::new(scene.labels.len(), is_horizontal, |id| Some(scene.labels[id].rect));
        scene
    }
}
