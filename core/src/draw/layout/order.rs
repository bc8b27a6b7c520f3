//! Sorts the cells of each layer so that few edges cross, and inputs run left to right where they can.

use std::cmp::Reverse;

use cranelift_entity::PrimaryMap;

use super::level::{CellId, Level};
use super::table;
use super::tracks::{Segment, Tracks};
use crate::base::Adjacency;

/// Sweeps stop when this many cells have been moved in all, or after `MAX_SWEEPS`.
const SWEEP_BUDGET: usize = 300_000;
const MAX_SWEEPS: usize = 12;
/// Positions are scaled by this, so that ports can break ties within one.
const FINE: i64 = 1 << 16;

pub struct Layers {
    /// The cells of each layer, from left to right.
    cells: Adjacency<u32, CellId>,
    /// Each cell's place in its layer.
    pub positions: PrimaryMap<CellId, u32>,
}

impl Layers {
    /// From the top down.
    pub fn iter(&self) -> impl Iterator<Item = &[CellId]> {
        (0..self.cells.key_count() as u32).map(|layer| self.cells.of(layer))
    }
}

pub fn order_layers(level: &Level, tracks: &Tracks) -> Layers {
    let mut layers = first_order(level, tracks);
    let layer_count = layers.cells.key_count() as u32;
    let (mut fewest, mut best) = (crossings(&layers, tracks), layers.positions.clone());
    let mut keyed = Vec::new();
    for sweep in 0..(SWEEP_BUDGET / level.cells.len().max(1)).clamp(2, MAX_SWEEPS) {
        if fewest == 0 {
            break;
        }
        let is_downward = sweep % 2 == 0;
        for step in 0..layer_count {
            let layer = if is_downward { step } else { layer_count - 1 - step };
            if level.fixed_layer != Some(layer) {
                sort_layer(&mut layers, layer, tracks, is_downward, &mut keyed);
            }
        }
        let count = crossings(&layers, tracks);
        if count < fewest {
            fewest = count;
            best.clone_from(&layers.positions);
        }
    }
    layers.positions = best;
    for (id, cell) in &level.cells {
        layers.cells.of_mut(cell.layer)[layers.positions[id] as usize] = id;
    }
    layers
}

/// Depth first from the last cells up through their inputs, which draws any tree without a crossing.
fn first_order(level: &Level, tracks: &Tracks) -> Layers {
    let (count, layer_count) = (level.cells.len(), level.layer_count());
    let by_depth = level.cell_ids().map(|cell| (layer_count - 1 - level.layer(cell), cell));
    let (mut seen, mut visited, mut todo) = (table(count, false), Vec::with_capacity(count), Vec::new());
    let mut inputs = Vec::<&Segment>::new();
    for start in Adjacency::new(layer_count as usize, by_depth).into_values() {
        todo.push(start);
        while let Some(cell) = todo.pop() {
            if !std::mem::replace(&mut seen[cell], true) {
                visited.push(cell);
                inputs.extend(tracks.above.of(cell).iter().rev());
                inputs.sort_by_key(|segment| Reverse(segment.lower_at));
                todo.extend(inputs.drain(..).map(|segment| segment.upper));
            }
        }
    }
    let mut cells = Adjacency::new(layer_count as usize, visited.iter().map(|&cell| (level.layer(cell), cell)));
    if let Some(layer) = level.fixed_layer {
        cells.of_mut(layer).sort_unstable();
    }
    let mut positions = table(count, 0);
    for layer in 0..layer_count {
        for (&cell, position) in cells.of(layer).iter().zip(0..) {
            positions[cell] = position;
        }
    }
    Layers { cells, positions }
}

/// Sorts by the mean position of each cell's neighbours in the layer before. A cell with none there stays
/// beside the one that it was beside.
fn sort_layer(layers: &mut Layers, layer: u32, tracks: &Tracks, is_downward: bool, keyed: &mut Vec<(i64, CellId)>) {
    if layers.cells.of(layer).len() < 2 {
        return;
    }
    keyed.clear();
    let mut previous = None;
    for &cell in layers.cells.of(layer) {
        let segments = if is_downward { tracks.above.of(cell) } else { tracks.below.of(cell) };
        let mut sum = 0;
        for &Segment { upper, lower, upper_at, lower_at } in segments {
            let (other, at) = if is_downward { (upper, upper_at) } else { (lower, lower_at) };
            sum += i64::from(layers.positions[other]) * FINE + i64::from(at).clamp(-FINE / 3, FINE / 3);
        }
        if let Some(mean) = sum.checked_div(segments.len() as i64)
            && previous.replace(mean).is_none()
        {
            for (key, _) in keyed.iter_mut() {
                *key = mean;
            }
        }
        keyed.push((previous.unwrap_or(0), cell));
    }
    keyed.sort_by_key(|&(key, _)| key);
    for (position, &(_, cell)) in keyed.iter().enumerate() {
        layers.cells.of_mut(layer)[position] = cell;
        layers.positions[cell] = position as u32;
    }
}

/// Counts the inversions between each two layers with a Fenwick tree.
fn crossings(layers: &Layers, tracks: &Tracks) -> u64 {
    let (mut tree, mut total) = (Vec::new(), 0);
    // A cell's edges arrive in the order of its inputs, so they can cross each other too.
    for (upper, lower) in layers.iter().zip(layers.iter().skip(1)).filter(|(upper, _)| upper.len() > 1) {
        let size = upper.len() + 1;
        tree.clear();
        tree.resize(size, 0_u32);
        for &cell in lower {
            // Counted from the right, so that a prefix holds the edges that start further right.
            for segment in tracks.above.of(cell) {
                let mut index = size - 2 - layers.positions[segment.upper] as usize;
                while index > 0 {
                    total += u64::from(tree[index]);
                    index &= index - 1;
                }
                let mut index = size - 1 - layers.positions[segment.upper] as usize;
                while index < size {
                    tree[index] += 1;
                    index += 1 << index.trailing_zeros();
                }
            }
        }
    }
    total
}
