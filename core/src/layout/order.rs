//! Sorts the slots of each layer so that few edges cross, and operands run left to right where they can.

use super::Level;
use super::tracks::{Segment, Tracks};
use crate::adjacency::Adjacency;
use crate::sort::sort_by_number;

/// Sweeps stop when this many slots have been moved in all, or after `MAX_SWEEPS`.
const SWEEP_BUDGET: usize = 300_000;
const MAX_SWEEPS: usize = 12;
/// Positions are scaled by this, so that ports can break ties within one.
const FINE: i64 = 1 << 16;

pub struct Layers {
    /// The slots of each layer, from left to right.
    pub slots: Adjacency,
    /// Each slot's place in its layer.
    pub positions: Vec<u32>,
}

#[inline(never)]
pub fn order_layers(level: &Level, tracks: &Tracks) -> Layers {
    let mut layers = first_order(level, tracks);
    let layer_count = layers.slots.key_count() as u32;
    let mut best = (crossings(&layers, tracks), layers.positions.clone());
    let mut keyed = Vec::new();
    for sweep in 0..(SWEEP_BUDGET / level.slots.len().max(1)).clamp(2, MAX_SWEEPS) {
        if best.0 == 0 {
            break;
        }
        let is_downward = sweep % 2 == 0;
        for step in 0..layer_count {
            let layer = if is_downward { step } else { layer_count - 1 - step };
            if level.fixed_layer != Some(layer) {
                sort_layer(&mut layers, layer, tracks, is_downward, &mut keyed);
            }
        }
        if let fewer = crossings(&layers, tracks)
            && fewer < best.0
        {
            best = (fewer, layers.positions.clone());
        }
    }
    layers.positions = best.1;
    for (slot, data) in level.slots.iter().enumerate() {
        layers.slots.of_mut(data.layer)[layers.positions[slot] as usize] = slot as u32;
    }
    layers
}

/// Depth first from the last slots up through their operands, which draws any tree without a crossing.
#[inline(never)]
fn first_order(level: &Level, tracks: &Tracks) -> Layers {
    let count = level.slots.len();
    let layer = |slot: u32| level.slots[slot as usize].layer;
    let layer_count = level.slots.iter().map(|slot| slot.layer + 1).max().unwrap_or(0);
    let deepest_first =
        Adjacency::new(layer_count as usize, (0..count as u32).map(|slot| (layer_count - 1 - layer(slot), slot)));
    let (mut seen, mut visited, mut todo) = (vec![false; count], Vec::with_capacity(count), Vec::new());
    let mut inputs = Vec::new();
    for start in deepest_first.into_values() {
        todo.push(start);
        while let Some(slot) = todo.pop() {
            if !std::mem::replace(&mut seen[slot as usize], true) {
                visited.push(slot);
                inputs.clear();
                tracks.above.of(slot).iter().rev().for_each(|segment| inputs.push((segment.upper, segment.lower_at)));
                sort_by_number(&mut inputs, |&(_, at)| (-at).into());
                inputs.iter().for_each(|&(upper, _)| todo.push(upper));
            }
        }
    }
    let mut slots = Adjacency::new(layer_count as usize, visited.iter().map(|&slot| (layer(slot), slot)));
    level.fixed_layer.into_iter().for_each(|layer| sort_by_number(slots.of_mut(layer), |&slot| slot.into()));
    let mut positions = vec![0; count];
    (0..layer_count).for_each(|layer| {
        slots.of(layer).iter().zip(0..).for_each(|(&slot, position)| positions[slot as usize] = position)
    });
    Layers { slots, positions }
}

/// Sorts by the mean position of each slot's neighbours in the layer before. A slot with none there stays
/// beside the one that it was beside.
#[inline(never)]
fn sort_layer(layers: &mut Layers, layer: u32, tracks: &Tracks, is_downward: bool, keyed: &mut Vec<(i64, u32)>) {
    if layers.slots.of(layer).len() < 2 {
        return;
    }
    keyed.clear();
    let mut previous = None;
    for &slot in layers.slots.of(layer) {
        let segments = if is_downward { tracks.above.of(slot) } else { tracks.below.of(slot) };
        let mut sum = 0;
        for &Segment { upper, lower, upper_at, lower_at } in segments {
            let (other, at) = if is_downward { (upper, upper_at) } else { (lower, lower_at) };
            sum += i64::from(layers.positions[other as usize]) * FINE + i64::from(at).clamp(-FINE / 3, FINE / 3);
        }
        if let Some(mean) = sum.checked_div(segments.len() as i64)
            && previous.replace(mean).is_none()
        {
            keyed.iter_mut().for_each(|(key, _)| *key = mean);
        }
        keyed.push((previous.unwrap_or(0), slot));
    }
    sort_by_number(keyed, |&(key, _)| key);
    for (position, (place, &(_, slot))) in layers.slots.of_mut(layer).iter_mut().zip(keyed.iter()).enumerate() {
        (*place, layers.positions[slot as usize]) = (slot, position as u32);
    }
}

/// Counts the inversions between each two layers with a Fenwick tree.
fn crossings(layers: &Layers, tracks: &Tracks) -> u64 {
    let (mut tree, mut total) = (Vec::new(), 0);
    for layer in 1..layers.slots.key_count() as u32 {
        // Edges cross only where both layers have more than one slot.
        let size = layers.slots.of(layer - 1).len() + 1;
        if size <= 2 || layers.slots.of(layer).len() < 2 {
            continue;
        }
        tree.clear();
        tree.resize(size, 0_u32);
        for &slot in layers.slots.of(layer) {
            // Counted from the right, so that a prefix holds the edges that start further right.
            for segment in tracks.above.of(slot) {
                let mut index = size - 2 - layers.positions[segment.upper as usize] as usize;
                while index > 0 {
                    total += u64::from(tree[index]);
                    index &= index - 1;
                }
            }
            for segment in tracks.above.of(slot) {
                let mut index = size - 1 - layers.positions[segment.upper as usize] as usize;
                while index < size {
                    tree[index] += 1;
                    index += 1 << index.trailing_zeros();
                }
            }
        }
    }
    total
}
