//! Positions along the flow, and the wires. A wire runs straight through a layer and curves only in the gaps
//! between layers, so it never passes through a node.

use super::order::Layers;
use super::tracks::Tracks;
use super::{LABEL_GAP, Layout, Level, Link, MAX_LAYER_GAP, MIN_LAYER_GAP, PADDING, Slot};
use crate::adjacency::Adjacency;
use crate::scene::{Label, NONE, NodeKind, Point, Rect, Wire, WireKind};
use crate::sort::sort_by_number;

/// The most room between two edges that arrive at a node.
const INLET_PITCH: i32 = 14;

#[derive(Clone, Copy, Default)]
struct Band {
    top: i32,
    bottom: i32,
}

#[inline(never)]
pub fn route(layout: &mut Layout<'_, '_>, level: &Level, tracks: &Tracks, layers: &Layers, container: u32) {
    let frame = layout.graph.nodes.get(container as usize).copied();
    let (padding, face) = frame.map_or((0, 0), |frame| (PADDING, frame.face_height()));
    let (before_x, before_y) = if layout.is_horizontal { (face, 0) } else { (0, face) };
    let (bands, end) = bands(level, tracks, layers, before_y + padding);
    let left = level.slots.iter().map(|slot| slot.x - slot.left).min().unwrap_or(0);
    let content_width = level.slots.iter().map(|slot| slot.x + slot.right - left).max().unwrap_or(0);
    let least = frame.map_or(Rect::default(), |frame| frame.rect);
    let size = Rect {
        x: 0,
        y: 0,
        width: least.width.max(before_x + content_width + 2 * padding),
        height: least.height.max(end + padding),
    };
    let shift = before_x + (size.width - before_x - content_width) / 2 - left;
    *layout.graph.nodes.get_mut(container as usize).map_or(&mut layout.scene.header.bounds, |frame| &mut frame.rect) =
        size;

    for slot in level.slots.iter().filter(|slot| slot.node != NONE) {
        let node = &mut layout.graph.nodes[slot.node as usize];
        node.rect.x = slot.x + shift - slot.left;
        node.rect.y = match node.kind() {
            NodeKind::Entry => 0,
            NodeKind::Exit => size.height,
            _ => bands[slot.layer as usize].top,
        };
    }
    let inlets = inlets(level, tracks);
    let mut labelled = rustc_hash::FxHashSet::default();
    let mut is_labelled = vec![false; level.slots.len()];
    for (id, link) in level.links.iter().enumerate().filter(|(_, link)| link.edge.kind != WireKind::Order) {
        let (from, to) = (level.slots[link.from as usize], level.slots[link.to as usize]);
        let (source, target) = (layout.graph.nodes[from.node as usize], layout.graph.nodes[to.node as usize]);
        let (start_x, end_x) = (from.x + link.from_at + shift, inlets[id] + shift);
        let is_back = to.layer <= from.layer;
        let passage = tracks.passages[id];
        let first_point = layout.scene.points.len();
        let mut add = |x: i32, y: i32| extend(&mut layout.scene.points, first_point, Point { x, y });
        add(start_x, source.rect.bottom());
        add(start_x, bands[from.layer as usize].bottom);
        for step in 0..passage.count {
            let slot = level.slots[(passage.first + if is_back { passage.count - 1 - step } else { step }) as usize];
            let Band { top, bottom } = bands[slot.layer as usize];
            let ends = if is_back { [bottom, top] } else { [top, bottom] };
            ends.into_iter().for_each(|y| add(slot.x + shift, y));
        }
        add(end_x, bands[to.layer as usize].top);
        add(end_x, target.rect.y);

        let kind = if is_back && link.edge.kind == WireKind::Branch { WireKind::BackBranch } else { link.edge.kind };
        layout.scene.wires.push(Wire {
            first_point: first_point as u32,
            from: from.node,
            to: to.node,
            value: link.edge.value,
            point_count: (layout.scene.points.len() - first_point) as u16,
            kind: kind as u8,
            has_arrow: u8::from(link.to_at.is_none() && target.kind() != NodeKind::Exit),
        });
        let is_first = match link.edge.from.port {
            _ if link.edge.label == NONE => false,
            0 => !std::mem::replace(&mut is_labelled[link.from as usize], true),
            port => labelled.insert((link.from, port)),
        };
        if is_first {
            let (width, height) = layout.label_size(link.edge.label);
            let rect = match layout.is_horizontal {
                true => Rect {
                    x: start_x + 1,
                    y: source.rect.bottom() + LABEL_GAP,
                    width: width - 1,
                    height: height - LABEL_GAP,
                },
                false => Rect {
                    x: start_x + LABEL_GAP,
                    y: source.rect.bottom() + 1,
                    width: width - LABEL_GAP,
                    height: height - 1,
                },
            };
            layout.scene.labels.push(Label { rect, text: link.edge.label, node: from.node });
        }
    }
}

/// Adds a point to the wire that starts at `first`, and drops the one before if it lies on the way.
#[inline(always)]
fn extend(points: &mut Vec<Point>, first: usize, point: Point) {
    match &mut points[first..] {
        [.., last] if *last == point => {}
        [.., before, last] if before.x == point.x && last.x == point.x => *last = point,
        _ => points.push(point),
    }
}

/// The extent of each layer along the flow, and where the last ends.
#[inline(never)]
fn bands(level: &Level, tracks: &Tracks, layers: &Layers, start: i32) -> (Vec<Band>, i32) {
    let mut end = None;
    let band = |layer: u32| {
        let (mut length, mut sideways) = (None, 0);
        for &slot in layers.slots.of(layer) {
            let Slot { x, full_length, .. } = level.slots[slot as usize];
            length = Some(full_length.max(length.unwrap_or(0)));
            for segment in tracks.above.of(slot) {
                let from = level.slots[segment.upper as usize].x + segment.upper_at;
                sideways = sideways.max((from - x - segment.lower_at).abs());
            }
        }
        // A layer of mere tracks and ports needs a gap only where they bend.
        let least = if length == Some(0) { sideways.min(MIN_LAYER_GAP) } else { MIN_LAYER_GAP };
        let top = end.map_or(start, |end| end + (least + sideways / 9).min(MAX_LAYER_GAP));
        end = length.map(|length| top + length).or(end);
        Band { top, bottom: top + length.unwrap_or(0) }
    };
    let bands = (0..layers.slots.key_count() as u32).map(band).collect();
    (bands, end.unwrap_or(start))
}

/// For each link, where it arrives. Edges arrive side by side in the order in which they come, and one that
/// comes from straight above stays straight.
#[inline(never)]
fn inlets(level: &Level, tracks: &Tracks) -> Vec<i32> {
    let approach = |id: u32| {
        let (link, passage) = (&level.links[id as usize], tracks.passages[id as usize]);
        let is_back = level.slots[link.to as usize].layer <= level.slots[link.from as usize].layer;
        match passage.count {
            0 => level.slots[link.from as usize].x + link.from_at,
            count => level.slots[(passage.first + if is_back { 0 } else { count - 1 }) as usize].x,
        }
    };
    let mut inlets: Vec<i32> =
        level.links.iter().map(|link| level.slots[link.to as usize].x + link.to_at.unwrap_or(0)).collect();
    let is_free = |(link, _): &(&Link, u32)| link.to_at.is_none() && link.edge.kind != WireKind::Order;
    let mut arriving =
        Adjacency::new(level.slots.len(), level.links.iter().zip(0..).filter(is_free).map(|(link, id)| (link.to, id)));
    for (slot, index) in level.slots.iter().zip(0..) {
        let ids = arriving.of_mut(index);
        if ids.len() < 2 {
            continue;
        }
        sort_by_number(ids, |&id| approach(id).into());
        let from_left = ids.partition_point(|&id| approach(id) < slot.x);
        let is_straight = ids.get(from_left).is_some_and(|&id| approach(id) == slot.x);
        // In half steps, so that an even number with none straight is symmetric.
        let middle = if is_straight { 2 * from_left as i64 } else { ids.len() as i64 - 1 };
        let widest = middle.max(2 * (ids.len() as i64 - 1) - middle);
        let room = i64::from((slot.left - 5).max(0)).min(widest * i64::from(INLET_PITCH) / 2);
        for (&id, place) in ids.iter().zip(0..) {
            inlets[id as usize] = slot.x + ((2 * place - middle) * room / widest) as i32;
        }
    }
    inlets
}
