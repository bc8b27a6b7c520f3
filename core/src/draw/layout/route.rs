//! Positions along the flow, and the wires. A wire runs straight through a layer and curves only in the gaps
//! between layers, so it never passes through a node.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashSet;

use super::level::{Cell, CellId, INLET_PITCH, Level, StrandId};
use super::order::Layers;
use super::tracks::Tracks;
use super::{LABEL_GAP, Layout, Size, table};
use crate::base::{Adjacency, Sort};
use crate::draw::{EdgeLabel, NodeKind, Point, Port, Rect, Tip, Wire, WireKind};

/// Inside a container.
const PADDING: i32 = 12;
/// Between layers; a pixel more for each `SLOPE` that an edge has to go sideways.
const MIN_LAYER_GAP: i32 = 18;
const MAX_LAYER_GAP: i32 = 64;
const SLOPE: i32 = 9;
/// The least room beside the edges that arrive at a node.
const INLET_MARGIN: i32 = 5;
/// Edges that are numbered end in a straight piece this long.
const NUMBERED_LEAD: i32 = 14;
/// More edges than this need the whole width of their node.
const MAX_OFF_CENTRE: usize = 3;

#[derive(Clone, Copy, Default)]
struct Band {
    top: i32,
    /// Where its nodes begin.
    start: i32,
    bottom: i32,
}

pub fn route(layout: &mut Layout<'_>, level: &Level, tracks: &Tracks, layers: &Layers) {
    let inlets = inlets(level, tracks);
    let mut leads = vec![0; level.layer_count() as usize];
    for (id, _) in inlets.iter().filter(|(_, inlet)| inlet.is_crossed) {
        leads[level.layers_of(id)[1] as usize] = NUMBERED_LEAD;
    }
    let (bands, shift) = place_nodes(layout, level, tracks, layers, &leads);
    // Nearly every label is on a first port, which therefore needs no hashing.
    let (mut has_first_label, mut has_label) = (table::<CellId, _>(level.cells.len(), false), FxHashSet::default());
    for (id, strand) in level.strands.iter().filter(|(_, strand)| strand.edge.kind != WireKind::Order) {
        let (from, to, edge) = (level.cells[strand.from], level.cells[strand.to], &strand.edge);
        let (source, target) = (layout.graph.nodes[edge.from.node], layout.graph.nodes[edge.to.node]);
        let start = Point { x: from.x + strand.from_at + shift, y: source.rect.bottom() };
        let end_x = inlets[id].x + shift;
        let is_back = to.layer <= from.layer;
        let first_point = layout.scene.points.len();
        let mut add = |x: i32, y: i32| extend(&mut layout.scene.points, first_point, Point { x, y });
        add(start.x, start.y);
        add(start.x, bands[from.layer as usize].bottom);
        let mut passage = tracks.passages[id].iter();
        while let Some(cell) = if is_back { passage.next_back() } else { passage.next() } {
            let Band { top, bottom, .. } = bands[level.layer(cell) as usize];
            for y in if is_back { [bottom, top] } else { [top, bottom] } {
                add(level.cells[cell].x + shift, y);
            }
        }
        add(end_x, bands[to.layer as usize].top);
        add(end_x, target.rect.y);

        let kind = if is_back && edge.kind == WireKind::Branch { WireKind::BackBranch } else { edge.kind };
        let tip = match edge.to.port {
            Port::Through(_) => Tip::None,
            _ if target.kind() == NodeKind::Exit => Tip::None,
            Port::Numbered(number) if inlets[id].is_crossed => Tip::Numbered(number),
            _ => Tip::Arrow,
        };
        layout.scene.wires.push(Wire::new(edge, kind, tip, first_point..layout.scene.points.len()));
        let Some(text) = edge.label.get() else { continue };
        let is_first_of_outlet = match edge.from.port {
            Port::Numbered(0) => !std::mem::replace(&mut has_first_label[strand.from], true),
            _ => has_label.insert(edge.from),
        };
        if is_first_of_outlet {
            let rect = label_rect(start, layout.label_size(edge.label), layout.is_horizontal);
            layout.scene.labels.push(EdgeLabel { rect, text, node: edge.from.node });
        }
    }
}

/// Sizes the container and puts the nodes in it. Returns the layers' extents, and what is added to each cell's `x`.
fn place_nodes(
    layout: &mut Layout<'_>,
    level: &Level,
    tracks: &Tracks,
    layers: &Layers,
    leads: &[i32],
) -> (Vec<Band>, i32) {
    let frame = level.container.map(|container| layout.graph.nodes[container]);
    let (padding, label) = frame.map_or((0, 0), |frame| (PADDING, frame.label_height()));
    let (before_x, before_y) = if layout.is_horizontal { (label, 0) } else { (0, label) };
    let (bands, end) = bands(level, tracks, layers, leads, before_y + padding);
    let left = level.cells.values().map(|cell| cell.x - cell.left).min().unwrap_or(0);
    let content_width = level.cells.values().map(|cell| cell.x + cell.right - left).max().unwrap_or(0);
    let least = frame.map_or(Rect::default(), |frame| frame.rect);
    let (width, height) = (least.width.max(before_x + content_width + 2 * padding), least.height.max(end + padding));
    let size = Rect { x: 0, y: 0, width, height };
    match level.container {
        Some(container) => layout.graph.nodes[container].rect = size,
        None => layout.scene.header.bounds = size,
    }
    let shift = before_x + (width - before_x - content_width) / 2 - left;
    for cell in level.cells.values() {
        let Some(node) = cell.node.map(|node| &mut layout.graph.nodes[node]) else { continue };
        node.rect.x = cell.x + shift - cell.left;
        node.rect.y = match node.kind() {
            NodeKind::Entry => 0,
            NodeKind::Exit => height,
            _ => bands[cell.layer as usize].start,
        };
    }
    (bands, shift)
}

/// Its text starts a gap away from the wire or the node, and keeps a pixel clear of the other.
fn label_rect(start: Point, size: Size, is_horizontal: bool) -> Rect {
    let (across, along) = if is_horizontal { (1, LABEL_GAP) } else { (LABEL_GAP, 1) };
    Rect { x: start.x + across, y: start.y + along, width: size.across - across, height: size.along - along }
}

/// Adds a point to the wire that starts at `first`, and drops the one before if it lies on the way.
fn extend(points: &mut Vec<Point>, first: usize, point: Point) {
    match &mut points[first..] {
        [.., last] if *last == point => {}
        [.., before, last] if before.x == point.x && last.x == point.x => *last = point,
        _ => points.push(point),
    }
}

/// The extent of each layer along the flow, and where the last ends. `leads` has the room above its nodes.
fn bands(level: &Level, tracks: &Tracks, layers: &Layers, leads: &[i32], start: i32) -> (Vec<Band>, i32) {
    let mut end = None;
    let band = |(cells, &lead): (&[CellId], &i32)| {
        let (mut length, mut sideways) = (None, 0);
        for &cell in cells {
            let Cell { x, full_length, .. } = level.cells[cell];
            length = length.max(Some(full_length));
            for segment in tracks.above.of(cell) {
                let from = level.cells[segment.upper].x + segment.upper_at;
                sideways = sideways.max((from - x - segment.lower_at).abs());
            }
        }
        // A layer of mere tracks and ports needs a gap only where they bend.
        let least = if length == Some(0) { sideways.min(MIN_LAYER_GAP) } else { MIN_LAYER_GAP };
        let top = end.map_or(start, |end| end + (least + sideways / SLOPE).min(MAX_LAYER_GAP));
        end = length.map(|length| top + lead + length).or(end);
        Band { top, start: top + lead, bottom: top + lead + length.unwrap_or(0) }
    };
    let bands = layers.iter().zip(leads).map(band).collect();
    (bands, end.unwrap_or(start))
}

struct Inlet {
    x: i32,
    /// Whether the edges of its node cross to arrive in their order.
    is_crossed: bool,
}

/// For each strand, where it arrives. Edges arrive side by side in the order of their ports, or else in that in which
/// they come. One that comes from straight above stays straight.
fn inlets(level: &Level, tracks: &Tracks) -> PrimaryMap<StrandId, Inlet> {
    let approach = |id: StrandId| {
        let (strand, mut passage, [top, bottom]) =
            (&level.strands[id], tracks.passages[id].iter(), level.layers_of(id));
        let last = if bottom <= top { passage.next() } else { passage.next_back() };
        last.map_or(level.cells[strand.from].x + strand.from_at, |cell| level.cells[cell].x)
    };
    let places = level.strands.values().map(|strand| level.cells[strand.to].x + strand.to_at.unwrap_or(0));
    let mut inlets: PrimaryMap<StrandId, _> = places.map(|x| Inlet { x, is_crossed: false }).collect();
    let is_free = |&id: &StrandId| level.strands[id].to_at.is_none() && level.strands[id].edge.kind != WireKind::Order;
    let free = level.strand_ids().filter(is_free).map(|id| (level.strands[id].to, id));
    let mut arriving = Adjacency::new(level.cells.len(), free);
    for (id, cell) in &level.cells {
        let strands = arriving.of_mut(id);
        if strands.len() < 2 {
            continue;
        }
        let place = |&strand: &StrandId| (level.strands[strand].edge.to.port, approach(strand));
        if !strands.is_sorted_by_key(place) {
            strands.order_by(place);
        }
        let is_crossed = !strands.is_sorted_by_key(|&strand| approach(strand));
        let straight = strands
            .iter()
            .position(|&strand| approach(strand) == cell.x && !is_crossed)
            .filter(|_| strands.len() <= MAX_OFF_CENTRE);
        // In half steps, so that an even number with none straight is symmetric.
        let middle = straight.map_or(strands.len() as i64 - 1, |place| 2 * place as i64);
        let widest = middle.max(2 * (strands.len() as i64 - 1) - middle);
        let room = i64::from((cell.left - INLET_MARGIN).max(0)).min(widest * i64::from(INLET_PITCH) / 2);
        for (&strand, place) in strands.iter().zip(0..) {
            inlets[strand] = Inlet { x: cell.x + ((2 * place - middle) * room / widest) as i32, is_crossed };
        }
    }
    inlets
}
