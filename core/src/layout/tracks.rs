//! Makes every link run between neighbouring layers. The edges of one value share a track through the layers
//! that they cross. An edge that is too long, or that would crowd a layer, becomes a pair of stubs instead; a
//! track for each would take quadratic room in a training graph.

use super::{Layout, Level, Link, Slot, turned};
use crate::adjacency::Adjacency;
use crate::graph::End;
use crate::scene::{NONE, NodeKind, WireKind};
use crate::sort::{pair, sort_by_number};

const MAX_TRACK_LAYERS: u32 = 80;
/// A stub of a function's argument reads as well as an edge from it.
const MAX_INPUT_TRACK_LAYERS: u32 = 10;
const MAX_TRACKS_IN_LAYER: u8 = 14;
/// Of the users of a value with very many, only this many get an edge.
const MAX_FAN_OUT: usize = 40;

/// A piece of an edge between two neighbouring layers.
#[derive(Clone, Copy, Default)]
pub struct Segment {
    pub upper: u32,
    pub lower: u32,
    pub upper_at: i32,
    pub lower_at: i32,
}

/// The slots that a link passes through: `first..first + count`, from the top down.
#[derive(Clone, Copy, Default)]
pub struct Passage {
    pub first: u32,
    pub count: u32,
}

pub struct Tracks {
    /// By lower slot, in the order of its operands, and by upper slot.
    pub above: Adjacency<Segment>,
    pub below: Adjacency<Segment>,
    /// For each link.
    pub passages: Vec<Passage>,
}

#[inline(never)]
pub fn lay_tracks(layout: &mut Layout<'_, '_>, level: &mut Level, container: u32) -> Tracks {
    // A hint of order matters only where it holds two nodes together.
    let layer = |slots: &[Slot], slot: u32| slots[slot as usize].layer;
    level.links.retain(|link| {
        link.edge.kind != WireKind::Order || layer(&level.slots, link.from) + 1 == layer(&level.slots, link.to)
    });
    let by_source = cut_far_links(layout, level, container);

    let mut passages = vec![Passage::default(); level.links.len()];
    let mut segments = Vec::with_capacity(2 * level.links.len());
    let slots = &mut level.slots;
    let mut add_track = |slots: &mut Vec<Slot>, (mut upper, mut upper_at): (u32, i32), count: u32| {
        let first = slots.len() as u32;
        for lower in first..first + count {
            slots.push(Slot { node: NONE, layer: layer(slots, upper) + 1, ..Slot::default() });
            segments.push(Segment { upper, lower, upper_at, lower_at: 0 });
            (upper, upper_at) = (lower, 0);
        }
        first
    };
    let mut joins = Vec::with_capacity(level.links.len());
    for bundle in by_source.chunk_by(|&a, &b| is_same_outlet(&level.links[a as usize], &level.links[b as usize])) {
        let Link { from, from_at, .. } = level.links[bundle[0] as usize];
        let top = layer(slots, from);
        let crossed = |slots: &[Slot], id: u32| layer(slots, level.links[id as usize].to).checked_sub(top + 1);
        let longest = bundle.iter().filter_map(|&id| crossed(slots, id)).max().unwrap_or(0);
        let first = add_track(slots, (from, from_at), longest);
        for &id in bundle {
            passages[id as usize] = Passage { first, count: crossed(slots, id).unwrap_or(0) };
        }
    }
    for (link, passage) in level.links.iter().zip(&mut passages) {
        let (top, bottom, lower_at) = (layer(slots, link.to), layer(slots, link.from), link.to_at.unwrap_or(0));
        if top > bottom {
            let (upper, upper_at) =
                if passage.count == 0 { (link.from, link.from_at) } else { (passage.first + passage.count - 1, 0) };
            joins.push(Segment { upper, lower: link.to, upper_at, lower_at });
            continue;
        }
        // A back edge climbs a track beside the layers that it spans. A slot above and one below tie it to its ends.
        let turn = slots.len() as u32;
        slots.push(Slot { node: NONE, layer: top - 1, ..Slot::default() });
        *passage = Passage { first: add_track(slots, (turn, 0), bottom - top + 2), count: bottom - top + 1 };
        joins.push(Segment { upper: turn, lower: link.to, upper_at: 0, lower_at });
        joins.push(Segment {
            upper: link.from,
            lower: passage.first + passage.count,
            upper_at: link.from_at,
            lower_at: 0,
        });
    }
    segments.extend(joins);
    let above = Adjacency::new(slots.len(), segments.iter().map(|&segment| (segment.lower, segment)));
    let below = Adjacency::new(slots.len(), segments.iter().map(|&segment| (segment.upper, segment)));
    Tracks { above, below, passages }
}

#[inline(always)]
fn is_same_outlet(a: &Link, b: &Link) -> bool {
    (a.from, a.edge.from.port) == (b.from, b.edge.from.port)
}

/// Link ids by outlet and then by the layer of their target.
fn by_outlet(level: &Level) -> Vec<u32> {
    let mut grouped = Adjacency::new(level.slots.len(), level.links.iter().zip(0..).map(|(link, id)| (link.from, id)));
    let key = |&id: &u32| {
        pair(level.links[id as usize].edge.from.port, level.slots[level.links[id as usize].to as usize].layer)
    };
    (0..level.slots.len() as u32).for_each(|slot| sort_by_number(grouped.of_mut(slot), key));
    grouped.into_values()
}

/// Replaces the links that get no track by stubs, and returns all links by outlet.
#[inline(never)]
fn cut_far_links(layout: &mut Layout<'_, '_>, level: &mut Level, container: u32) -> Vec<u32> {
    let sorted = by_outlet(level);
    let ends = |level: &Level, id: u32| {
        [level.links[id as usize].from, level.links[id as usize].to].map(|slot| level.slots[slot as usize].layer)
    };
    let mut is_far = vec![false; level.links.len()];
    // Each wish is for the layers that a link needs beyond the next shorter link of its value. Short ones come first.
    let mut wishes = Vec::new();
    for bundle in sorted.chunk_by(|&a, &b| is_same_outlet(&level.links[a as usize], &level.links[b as usize])) {
        let mut reached = ends(level, bundle[0])[0] + 1;
        for (index, &id) in bundle.iter().enumerate() {
            let [top, bottom] = ends(level, id);
            let is_data = level.links[id as usize].edge.kind == WireKind::Data;
            let is_from_input = layout.graph.nodes[level.links[id as usize].edge.from.node as usize].kind()
                == NodeKind::Input
                && container == NONE;
            is_far[id as usize] = top.abs_diff(bottom)
                > if is_from_input { MAX_INPUT_TRACK_LAYERS } else { MAX_TRACK_LAYERS }
                || (is_data && index >= MAX_FAN_OUT && bottom > 2);
            if !is_far[id as usize] && bottom > top + 1 && is_data {
                let previous = if reached > top + 1 { bundle[index - 1] } else { NONE };
                wishes.push((bottom - top, index, id, previous, reached..bottom));
                reached = bottom;
            } else if !is_far[id as usize] && bottom <= top && is_data {
                wishes.push((top - bottom, index, id, NONE, bottom..top + 1));
            }
        }
    }
    sort_by_number(&mut wishes, |&(span, index, id, ..)| pair(span << 24 | index as u32, id));
    let mut loads = vec![0_u8; level.slots.iter().map(|slot| slot.layer as usize + 1).max().unwrap_or(0)];
    for (span, _, id, previous, layers) in wishes {
        let loads = &mut loads[layers.start as usize..layers.end as usize];
        let is_crowded = span > 3 && loads.iter().any(|&load| load >= MAX_TRACKS_IN_LAYER);
        is_far[id as usize] = is_crowded || is_far.get(previous as usize) == Some(&true);
        loads.iter_mut().filter(|_| !is_far[id as usize]).for_each(|load| *load = load.saturating_add(1));
    }
    if !is_far.contains(&true) {
        return sorted;
    }
    let mut last_cut: Option<Link> = None;
    for id in sorted.into_iter().filter(|&id| is_far[id as usize]) {
        let link = level.links[id as usize];
        let [top, bottom] = ends(level, id);
        let (near_target, target_stub) = add_stub(layout, level, container, &link, bottom - 1, true);
        let edge = crate::graph::Edge { from: End { node: target_stub, port: 0 }, label: NONE, ..link.edge };
        level.links[id as usize] = Link { from: near_target, from_at: 0, edge, ..link };
        layout.graph.nodes[target_stub as usize].link = link.edge.from.node;
        // An input needs no stub of its own: those at its users read as copies of it.
        let is_input = layout.graph.nodes[link.edge.from.node as usize].kind() == NodeKind::Input;
        if !is_input && last_cut.replace(link).is_none_or(|last| !is_same_outlet(&last, &link)) {
            let (near_source, source_stub) = add_stub(layout, level, container, &link, top + 1, false);
            level.links.push(Link {
                to: near_source,
                to_at: None,
                edge: crate::graph::Edge { to: End::free(source_stub), ..link.edge },
                ..link
            });
            layout.graph.nodes[source_stub as usize].link = target_stub;
        }
    }
    by_outlet(level)
}

/// Returns its slot and its node.
fn add_stub(
    layout: &mut Layout<'_, '_>,
    level: &mut Level,
    container: u32,
    link: &Link,
    layer: u32,
    is_at_target: bool,
) -> (u32, u32) {
    let node = layout.graph.add_stub(container, &link.edge, is_at_target);
    let rect = &mut layout.graph.nodes[node as usize].rect;
    *rect = turned(*rect, layout.is_horizontal);
    let (left, length) = (rect.width / 2, rect.height);
    level.slots.push(Slot { node, layer, left, right: rect.width - left, length, full_length: length, x: 0 });
    (level.slots.len() as u32 - 1, node)
}
