//! The contents of one container, as the stages build on them.

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::{Layout, Size, table};
use crate::base::{EntityRef, id};
use crate::draw::{Edge, End, NodeId, NodeKind, Optional, Port, WireKind};

/// Layer 0 is for entries, and layer 1 for the turns of back edges.
pub const FIRST_LAYER: u32 = 2;
/// A node with more ports than this has no labels on its edges. Those of a frame say more, and stay while they fit.
const MAX_LABELLED_PORTS: u32 = 12;
/// Between a label and the next port.
const PORT_GAP: i32 = 8;
/// The least room for an edge that leaves a node, and the most for one that arrives.
const MIN_OUTLET_PITCH: i32 = 24;
pub const INLET_PITCH: i32 = 16;
/// Beside the outer ports, both sides together.
const PORT_MARGINS: i32 = 20;
/// Ports move closer together to stay within this width, and beyond twice as many ports they are all in one place.
const MAX_PORT_SPREAD: i32 = 2000;

id!(pub CellId);
id!(pub StrandId);

/// What a layer holds: a node, a stub or a piece of a track.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// None for a piece of a track.
    pub node: PackedOption<NodeId>,
    pub layer: u32,
    /// How far it reaches to each side of `x`, labels included.
    pub left: i32,
    pub right: i32,
    /// Along the flow, without and with its labels.
    pub length: i32,
    pub full_length: i32,
    pub x: i32,
}

/// An edge between two cells, with where it meets each, from the cell's `x`.
#[derive(Clone, Copy)]
pub struct Strand {
    pub from: CellId,
    pub to: CellId,
    pub from_at: i32,
    /// `None` leaves the choice to routing.
    pub to_at: Option<i32>,
    pub edge: Edge,
}

pub struct Level {
    pub container: Option<NodeId>,
    pub cells: PrimaryMap<CellId, Cell>,
    pub strands: PrimaryMap<StrandId, Strand>,
    /// The layer of the container's lanes, which keep their order.
    pub fixed_layer: Option<u32>,
}

/// Where edges leave a node.
#[derive(Clone, Copy, Default)]
struct Outlets {
    count: u32,
    /// The largest.
    label: Size,
    pitch: i32,
    /// How many edges arrive in order on its other side.
    inlets: u32,
}

impl Outlets {
    fn spread(self) -> i32 {
        self.pitch * (self.count as i32 - 1)
    }

    /// From the middle of the node.
    fn offset(self, number: u32) -> i32 {
        self.pitch.saturating_mul(number as i32) - self.spread() / 2
    }
}

impl Level {
    pub fn new(layout: &mut Layout<'_>, container: Option<NodeId>, children: &[NodeId], edges: &[usize]) -> Self {
        for (index, &node) in children.iter().enumerate() {
            layout.cell_of[node] = CellId::new(index);
        }
        let mut outlets = table::<CellId, _>(children.len(), Outlets { count: 1, ..Outlets::default() });
        for edge in edges.iter().map(|&index| &layout.graph.edges[index]).filter(|edge| edge.kind != WireKind::Order) {
            let (own, label) = (&mut outlets[layout.cell_of[edge.from.node]], layout.label_size(edge.label));
            if let Port::Numbered(number) = edge.from.port {
                own.count = own.count.max(number + 1);
            }
            own.label = Size { across: own.label.across.max(label.across), along: own.label.along.max(label.along) };
            outlets[layout.cell_of[edge.to.node]].inlets += u32::from(matches!(edge.to.port, Port::Numbered(_)));
        }
        let mut cells = PrimaryMap::with_capacity(2 * children.len());
        for (&node, outlets) in children.iter().zip(outlets.values_mut()) {
            cells.push(measure(layout, node, outlets));
        }
        let strands = edges.iter().map(|&index| strand(layout, layout.graph.edges[index], &outlets)).collect();
        let has_lanes = children.first().is_some_and(|&first| layout.graph.kind(first) == NodeKind::Lane);
        Self { container, cells, strands, fixed_layer: has_lanes.then_some(FIRST_LAYER) }
    }

    pub fn cell_ids(&self) -> impl DoubleEndedIterator<Item = CellId> + Clone + use<> {
        (0..self.cells.len()).map(CellId::new)
    }

    pub fn strand_ids(&self) -> impl DoubleEndedIterator<Item = StrandId> + Clone + use<> {
        (0..self.strands.len()).map(StrandId::new)
    }

    pub fn layer(&self, cell: CellId) -> u32 {
        self.cells[cell].layer
    }

    /// The layers of a strand's source and target.
    pub fn layers_of(&self, strand: StrandId) -> [u32; 2] {
        [self.layer(self.strands[strand].from), self.layer(self.strands[strand].to)]
    }

    pub fn layer_count(&self) -> u32 {
        self.cells.values().map(|cell| cell.layer + 1).max().unwrap_or(0)
    }
}

/// Spaces a node's outlets, and widens it to hold them.
fn measure(layout: &mut Layout<'_>, id: NodeId, outlets: &mut Outlets) -> Cell {
    let has_room = (outlets.label.across + PORT_GAP).saturating_mul(outlets.count as i32) <= MAX_PORT_SPREAD;
    if outlets.count > MAX_LABELLED_PORTS && !(has_room && layout.graph.kind(id) == NodeKind::Frame) {
        outlets.label = Size::default();
    }
    let (count, label) = (outlets.count as i32, outlets.label);
    let wanted = MIN_OUTLET_PITCH.max(label.across + PORT_GAP);
    outlets.pitch = wanted.min(MAX_PORT_SPREAD / count).max(i32::from(count < 2 * MAX_PORT_SPREAD));
    let spread = outlets.spread();
    let reach = match layout.graph.kind(id) {
        NodeKind::Exit => layout.label_size(layout.graph.nodes[id].label).across,
        // A container's labels lie below its exits, which have made room for them.
        kind if kind.has_ports() => 0,
        _ => spread / 2 + label.across,
    };
    let rect = &mut layout.graph.nodes[id].rect;
    let inlets = (outlets.inlets.saturating_sub(1) as i32).saturating_mul(INLET_PITCH).min(MAX_PORT_SPREAD);
    if spread.max(inlets) > 0 {
        rect.width = rect.width.max(spread.max(inlets) + PORT_MARGINS);
    }
    let (left, length) = (rect.width / 2, rect.height);
    let right = (rect.width - left).max(reach);
    Cell { node: id.into(), left, right, length, full_length: length + label.along, ..Cell::default() }
}

fn strand(layout: &Layout<'_>, mut edge: Edge, outlets: &PrimaryMap<CellId, Outlets>) -> Strand {
    let (from, to) = (layout.cell_of[edge.from.node], layout.cell_of[edge.to.node]);
    let nodes = &layout.graph.nodes;
    let inner_port = |End { node, port }| match port {
        Port::Through(port) => Some(nodes[port].rect.x - nodes[node].rect.width / 2),
        _ => None,
    };
    let from_at = match edge.from.port {
        Port::Numbered(number) => outlets[from].offset(number),
        _ => inner_port(edge.from).unwrap_or(0),
    };
    let to_at = match edge.to.port {
        Port::Above(number) => Some(outlets[to].offset(number)),
        _ => inner_port(edge.to),
    };
    if outlets[from].label == Size::default() {
        edge.label = Optional::default();
    }
    Strand { from, to, from_at, to_at, edge }
}
