//! Makes every strand run between neighbouring layers. The edges of one outlet share a track through the layers
//! that they cross. An edge that is too long, or that would crowd a layer, becomes a pair of stubs instead; a
//! track for each would take quadratic room in a training graph.

use std::ops::Range;

use cranelift_entity::PrimaryMap;

use super::level::{Cell, CellId, FIRST_LAYER, Level, Strand, StrandId};
use super::{Layout, table, turned};
use crate::base::{Adjacency, EntityRef, IdRange, Sort};
use crate::draw::{Edge, End, NodeId, NodeKind, Optional, WireKind};

const MAX_TRACK_LAYERS: u32 = 80;
/// A stub of an input of the whole graph reads as well as an edge from it.
const MAX_INPUT_TRACK_LAYERS: u32 = 10;
const MAX_TRACKS_IN_LAYER: u8 = 14;
/// An edge that spans no more layers than this gets a track even in a crowd.
const SHORT_SPAN: u32 = 3;
/// Of the edges of an outlet with very many, only this many are drawn.
const MAX_FAN_OUT: usize = 40;

/// A piece of an edge between two neighbouring layers.
#[derive(Clone, Copy, Default)]
pub struct Segment {
    pub upper: CellId,
    pub lower: CellId,
    pub upper_at: i32,
    pub lower_at: i32,
}

pub struct Tracks {
    /// By lower cell, in the order of its inputs, and by upper cell.
    pub above: Adjacency<CellId, Segment>,
    pub below: Adjacency<CellId, Segment>,
    /// The cells that each strand passes through, from the top down.
    pub passages: PrimaryMap<StrandId, IdRange<CellId>>,
}

/// A cell, and a place across it.
type Anchor = (CellId, i32);

fn segment((upper, upper_at): Anchor, (lower, lower_at): Anchor) -> Segment {
    Segment { upper, lower, upper_at, lower_at }
}

fn first_cells(first: CellId, count: u32) -> IdRange<CellId> {
    IdRange { start: first, end: CellId::new(first.index() + count as usize) }
}

pub fn lay_tracks(layout: &mut Layout<'_>, level: &mut Level) -> Tracks {
    // A hint of order matters only where it holds two nodes together.
    let mut strands = Vec::from(std::mem::take(&mut level.strands));
    strands.retain(|it| it.edge.kind != WireKind::Order || level.layer(it.from) + 1 == level.layer(it.to));
    level.strands = strands.into();
    let by_outlet = cut_far_strands(layout, level);

    let Level { cells, strands, .. } = level;
    let mut passages = table(strands.len(), IdRange::default());
    let mut segments = Vec::with_capacity(2 * strands.len());
    // Returns the first of `count` new cells below `upper`.
    let mut add_track = |cells: &mut PrimaryMap<CellId, Cell>, mut upper: Anchor, count: u32| {
        let first = cells.next_key();
        for _ in 0..count {
            let lower = (cells.push(Cell { layer: cells[upper.0].layer + 1, ..Cell::default() }), 0);
            segments.push(segment(std::mem::replace(&mut upper, lower), lower));
        }
        first
    };
    for bundle in by_outlet.chunk_by(|&a, &b| is_same_outlet(&strands[a], &strands[b])) {
        let (Strand { from, from_at, .. }, first) = (strands[bundle[0]], cells.next_key());
        let mut longest = 0;
        for &id in bundle {
            let crossed = cells[strands[id].to].layer.saturating_sub(cells[from].layer + 1);
            passages[id] = first_cells(first, crossed);
            longest = longest.max(crossed);
        }
        add_track(cells, (from, from_at), longest);
    }
    let mut joins = Vec::with_capacity(strands.len());
    for (id, strand) in strands.iter() {
        let (source, target) = ((strand.from, strand.from_at), (strand.to, strand.to_at.unwrap_or(0)));
        let (top, bottom) = (cells[strand.to].layer, cells[strand.from].layer);
        if top > bottom {
            joins.push(segment(passages[id].iter().next_back().map_or(source, |last| (last, 0)), target));
            continue;
        }
        // A back edge climbs a track beside the layers that it spans. A cell above and one below tie it to its ends.
        let turn = (cells.push(Cell { layer: top - 1, ..Cell::default() }), 0);
        passages[id] = first_cells(add_track(cells, turn, bottom - top + 2), bottom - top + 1);
        joins.extend([segment(turn, target), segment(source, (passages[id].end, 0))]);
    }
    segments.extend(joins);
    let above = Adjacency::new(cells.len(), segments.iter().map(|&segment| (segment.lower, segment)));
    let below = Adjacency::new(cells.len(), segments.iter().map(|&segment| (segment.upper, segment)));
    Tracks { above, below, passages }
}

fn is_same_outlet(a: &Strand, b: &Strand) -> bool {
    a.from == b.from && a.edge.from.port == b.edge.from.port
}

/// The strands by outlet, and then by the layer of their target.
fn by_outlet(level: &Level) -> Vec<StrandId> {
    let mut grouped = Adjacency::new(level.cells.len(), level.strand_ids().map(|id| (level.strands[id].from, id)));
    for cell in level.cell_ids() {
        grouped.of_mut(cell).sort_by_key(|&id| (level.strands[id].edge.from.port, level.layer(level.strands[id].to)));
    }
    grouped.into_values()
}

/// For the layers that a strand needs beyond the next shorter one of its outlet.
struct Wish {
    span: u32,
    place_in_bundle: usize,
    strand: StrandId,
    shorter: Option<StrandId>,
    layers: Range<u32>,
}

/// Which strands get no track.
fn find_far_strands(layout: &Layout<'_>, level: &Level, sorted: &[StrandId]) -> PrimaryMap<StrandId, bool> {
    let (mut is_far, mut wishes) = (table(level.strands.len(), false), Vec::new());
    for bundle in sorted.chunk_by(|&a, &b| is_same_outlet(&level.strands[a], &level.strands[b])) {
        let mut reached = level.layers_of(bundle[0])[0] + 1;
        for (place_in_bundle, &strand) in bundle.iter().enumerate() {
            let ([top, bottom], edge) = (level.layers_of(strand), &level.strands[strand].edge);
            let is_from_input = level.container.is_none() && layout.graph.kind(edge.from.node) == NodeKind::Input;
            let (span, is_data) = (top.abs_diff(bottom), matches!(edge.kind, WireKind::Data | WireKind::Bundle));
            is_far[strand] = span > if is_from_input { MAX_INPUT_TRACK_LAYERS } else { MAX_TRACK_LAYERS }
                || (is_data && place_in_bundle >= MAX_FAN_OUT && bottom > FIRST_LAYER);
            if is_far[strand] || !is_data {
                continue;
            }
            if bottom > top + 1 {
                let shorter = (reached > top + 1).then(|| bundle[place_in_bundle - 1]);
                wishes.push(Wish { span, place_in_bundle, strand, shorter, layers: reached..bottom });
                reached = bottom;
            } else if bottom <= top {
                wishes.push(Wish { span, place_in_bundle, strand, shorter: None, layers: bottom..top + 1 });
            }
        }
    }
    wishes.order_by(|wish| (wish.span, wish.place_in_bundle, wish.strand));
    let mut loads = vec![0_u8; level.layer_count() as usize];
    for Wish { span, strand, shorter, layers, .. } in wishes {
        let loads = &mut loads[layers.start as usize..layers.end as usize];
        let is_crowded = span > SHORT_SPAN && loads.iter().any(|&load| load >= MAX_TRACKS_IN_LAYER);
        is_far[strand] = is_crowded || shorter.is_some_and(|shorter| is_far[shorter]);
        if !is_far[strand] {
            for load in loads {
                *load = load.saturating_add(1);
            }
        }
    }
    is_far
}

/// Replaces the strands that get no track by stubs, and returns all strands by outlet.
fn cut_far_strands(layout: &mut Layout<'_>, level: &mut Level) -> Vec<StrandId> {
    let sorted = by_outlet(level);
    let is_far = find_far_strands(layout, level, &sorted);
    if !is_far.values().any(|&is_far| is_far) {
        return sorted;
    }
    let mut last_cut: Option<Strand> = None;
    let mut has_edge = table::<CellId, _>(level.cells.len(), false);
    for (id, strand) in &level.strands {
        has_edge[strand.from] |= !is_far[id];
    }
    for id in sorted.into_iter().filter(|&id| is_far[id]) {
        let (strand, [top, bottom]) = (level.strands[id], level.layers_of(id));
        let (source, target) = (strand.edge.from.node, strand.edge.to.node);
        let (near_target, target_stub) = add_stub(layout, level, &strand.edge, source, bottom - 1);
        let edge = Edge { from: End::numbered(target_stub, 0), label: Optional::default(), ..strand.edge };
        level.strands[id] = Strand { from: near_target, from_at: 0, edge, ..strand };
        layout.graph.nodes[target_stub].other_end = source.into();
        // The stubs at the users of an input read as copies of it. It needs one of its own only not to look unused.
        let needs_stub = layout.graph.kind(source) != NodeKind::Input || !has_edge[strand.from];
        if needs_stub && last_cut.replace(strand).is_none_or(|last| !is_same_outlet(&last, &strand)) {
            let (near_source, source_stub) = add_stub(layout, level, &strand.edge, target, top + 1);
            let edge = Edge { to: End::free(source_stub), ..strand.edge };
            level.strands.push(Strand { to: near_source, to_at: None, edge, ..strand });
            layout.graph.nodes[source_stub].other_end = target.into();
        }
    }
    by_outlet(level)
}

/// It is named after what its edge carries, or else after the node at the far end.
fn add_stub(layout: &mut Layout<'_>, level: &mut Level, edge: &Edge, far_end: NodeId, layer: u32) -> (CellId, NodeId) {
    let graph = &mut layout.graph;
    let title =
        || graph.texts.get(graph.nodes[far_end].label.get()).lines().next().unwrap_or_default().to_owned().into();
    let name = edge.flow.get().map_or_else(title, layout.name_of);
    let id = graph.add_pill(level.container, NodeKind::Stub, &name);
    let node = &mut graph.nodes[id];
    node.flow = edge.flow;
    node.rect = turned(node.rect, layout.is_horizontal);
    let (left, length) = (node.rect.width / 2, node.rect.height);
    let cell = Cell { node: id.into(), layer, left, right: node.rect.width - left, length, full_length: length, x: 0 };
    (level.cells.push(cell), id)
}
