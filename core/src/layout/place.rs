//! Positions across the flow. Slots that an edge joins are lined up in columns, the longest chain first;
//! the other columns are packed against that one from both sides, and then eased towards their neighbours.
//! One straight spine keeps a deep network from drifting sideways.

use super::order::Layers;
use super::rank::Ranking;
use super::tracks::{Segment, Tracks};
use super::{Level, NODE_GAP, Slot, TRACK_GAP};
use crate::adjacency::Adjacency;
use crate::scene::NONE;
use crate::sort::{pair, sort_by_number};

const EASING_PASSES: usize = 4;
/// Ports that are off centre shift a column sideways; past this it steps back.
const MAX_DRIFT: i32 = 300;

/// Each slot's column, and its offset from the column's position.
struct Columns {
    of_slot: Vec<u32>,
    offsets: Vec<i32>,
    count: usize,
}

/// Where another column puts this one: at its own position plus `by`.
#[derive(Clone, Copy, Default)]
struct Tie {
    other: u32,
    by: i32,
}

/// Two columns, and how far right of the first the second lies.
type Distance = (u32, u32, i32);

/// For each column, the least distances to those beside it.
struct Spacing {
    left: Adjacency<Tie>,
    right: Adjacency<Tie>,
}

impl Columns {
    #[inline(always)]
    fn distance(&self, left: u32, right: u32, by: i32) -> Distance {
        let (left, right) = (left as usize, right as usize);
        (self.of_slot[left], self.of_slot[right], by + self.offsets[left] - self.offsets[right])
    }

    /// For the second column of each pair.
    fn ties(&self, distances: &[Distance]) -> Adjacency<Tie> {
        Adjacency::new(self.count, distances.iter().map(|&(other, own, by)| (own, Tie { other, by })))
    }
}

#[inline(never)]
pub fn place_slots(level: &mut Level, tracks: &Tracks, layers: &Layers, ranking: &Ranking) {
    let columns = line_up(level, tracks, layers, ranking);
    let spacing = spacing(level, layers, &columns);
    let order = left_to_right(&spacing);
    let spine = ranking.spine.first().map(|&slot| columns.of_slot[slot as usize]);
    let mut xs = pack(&spacing, &order, spine);
    let pulls = pulls(tracks, &columns, spine);
    let mut wishes = Vec::new();
    for pass in 0..EASING_PASSES {
        for index in 0..order.len() {
            let column = order[if pass % 2 == 0 { index } else { order.len() - 1 - index }];
            ease(column, &mut xs, &spacing, pulls.of(column), &mut wishes);
        }
    }
    for (index, slot) in level.slots.iter_mut().enumerate() {
        slot.x = xs[columns.of_slot[index] as usize] + columns.offsets[index];
    }
}

#[inline(never)]
fn spacing(level: &Level, layers: &Layers, columns: &Columns) -> Spacing {
    let mut distances = Vec::with_capacity(level.slots.len());
    for layer in 0..layers.slots.key_count() as u32 {
        for pair in layers.slots.of(layer).windows(2) {
            let by = separation(&level.slots[pair[0] as usize], &level.slots[pair[1] as usize]);
            distances.push(columns.distance(pair[0], pair[1], by));
        }
    }
    let left = columns.ties(&distances);
    distances.iter_mut().for_each(|(left, right, by)| (*left, *right, *by) = (*right, *left, -*by));
    Spacing { left, right: columns.ties(&distances) }
}

/// For each column but the spine, the distances at which its edges would be straight.
#[inline(never)]
fn pulls(tracks: &Tracks, columns: &Columns, spine: Option<u32>) -> Adjacency<Tie> {
    let mut distances = Vec::with_capacity(tracks.above.values().len());
    for segment in tracks.above.values() {
        let (upper, lower, by) = columns.distance(segment.upper, segment.lower, segment.upper_at - segment.lower_at);
        if upper != lower && Some(lower) != spine {
            distances.push((upper, lower, by));
        }
        if upper != lower && Some(upper) != spine {
            distances.push((lower, upper, -by));
        }
    }
    columns.ties(&distances)
}

/// Moves a column towards where its edges pull it, as far as its neighbours allow.
#[inline(never)]
fn ease(column: u32, xs: &mut [i32], spacing: &Spacing, pulls: &[Tie], wishes: &mut Vec<i32>) {
    let wish = |tie: &Tie| xs[tie.other as usize] + tie.by;
    let own = xs[column as usize];
    // Anywhere between the two middle wishes is as good; staying put keeps the picture tight.
    let mut x = match pulls {
        [] => return,
        [only] => wish(only),
        _ => {
            wishes.clear();
            wishes.extend(pulls.iter().map(wish));
            sort_by_number(wishes, |&x| x.into());
            own.max(wishes[(wishes.len() - 1) / 2]).min(wishes[wishes.len() / 2])
        }
    };
    if x < own {
        x = spacing.left.of(column).iter().fold(x, |x, tie| x.max(wish(tie)));
    } else if x > own {
        x = spacing.right.of(column).iter().fold(x, |x, tie| x.min(wish(tie)));
    }
    xs[column as usize] = x;
}

#[inline(always)]
fn separation(left: &Slot, right: &Slot) -> i32 {
    left.right + right.left + if left.length == 0 || right.length == 0 { TRACK_GAP } else { NODE_GAP }
}

/// Between each two layers, straightens as many segments as do not cross, the most important first.
#[inline(never)]
fn line_up(level: &Level, tracks: &Tracks, layers: &Layers, ranking: &Ranking) -> Columns {
    let count = level.slots.len();
    let mut columns = Columns { of_slot: vec![NONE; count], offsets: vec![0; count], count: 0 };
    let mut is_on_spine = vec![false; count];
    ranking.spine.iter().for_each(|&slot| is_on_spine[slot as usize] = true);
    let importance = |segment: &Segment| {
        let (upper, lower) = (segment.upper as usize, segment.lower as usize);
        let chain = |slot: usize| ranking.chain_lengths.get(slot).copied().unwrap_or(0);
        let is_spine = is_on_spine[upper] && is_on_spine[lower];
        let is_track = level.slots[upper].node == NONE && level.slots[lower].node == NONE;
        pair(2 * u8::from(is_spine) + u8::from(is_track), chain(upper).min(chain(lower)))
    };
    let (mut candidates, mut chosen) = (Vec::new(), Vec::<(u32, u32)>::new());
    for layer in 0..layers.slots.key_count() as u32 {
        candidates.clear();
        for &slot in layers.slots.of(layer) {
            tracks.above.of(slot).iter().for_each(|segment| candidates.push((importance(segment), segment)));
        }
        sort_by_number(&mut candidates, |&(importance, _)| -importance);
        chosen.clear();
        for &(_, segment) in &candidates {
            let (upper, lower) = (segment.upper as usize, segment.lower as usize);
            let ends = (layers.positions[upper], layers.positions[lower]);
            let at = chosen.partition_point(|other| other.0 < ends.0);
            let fits_left = chosen[..at].last().is_none_or(|other| other.1 < ends.1);
            if fits_left && chosen.get(at).is_none_or(|other| other.0 > ends.0 && other.1 > ends.1) {
                chosen.insert(at, ends);
                columns.of_slot[lower] = columns.of_slot[upper];
                let offset = columns.offsets[upper] + segment.upper_at - segment.lower_at;
                columns.offsets[lower] =
                    if offset.abs() > MAX_DRIFT && segment.lower_at == 0 && level.slots[lower].length > 0 {
                        0
                    } else {
                        offset
                    };
            }
        }
        for &slot in layers.slots.of(layer) {
            if columns.of_slot[slot as usize] == NONE {
                columns.of_slot[slot as usize] = columns.count as u32;
                columns.count += 1;
            }
        }
    }
    columns
}

#[inline(never)]
fn left_to_right(spacing: &Spacing) -> Vec<u32> {
    let columns = 0..spacing.left.key_count() as u32;
    let mut waiting: Vec<u32> = columns.clone().map(|column| spacing.left.of(column).len() as u32).collect();
    let mut order: Vec<u32> = columns.filter(|&column| waiting[column as usize] == 0).collect();
    let mut next = 0;
    while let Some(&column) = order.get(next) {
        for &Tie { other, .. } in spacing.right.of(column) {
            waiting[other as usize] -= 1;
            if waiting[other as usize] == 0 {
                order.push(other);
            }
        }
        next += 1;
    }
    order
}

/// Packs what lies right of the spine leftward, and the rest rightward.
#[inline(never)]
fn pack(spacing: &Spacing, order: &[u32], spine: Option<u32>) -> Vec<i32> {
    let mut xs = vec![None; order.len()];
    spine.into_iter().for_each(|spine| xs[spine as usize] = Some(0));
    // Against the placed columns on one side; `sign` is 1 for the left.
    let mut place = |column: u32, ties: &Adjacency<Tie>, sign: i32, otherwise: Option<i32>| {
        if xs[column as usize].is_none() {
            let wishes = ties.of(column).iter().filter_map(|tie| Some(sign * (xs[tie.other as usize]? + tie.by)));
            xs[column as usize] = wishes.reduce(i32::max).map(|x| sign * x).or(otherwise);
        }
    };
    order.iter().for_each(|&column| place(column, &spacing.left, 1, None));
    order.iter().rev().for_each(|&column| place(column, &spacing.right, -1, None));
    // What is left has nothing placed on its right.
    order.iter().for_each(|&column| place(column, &spacing.left, 1, Some(0)));
    xs.into_iter().map(Option::unwrap_or_default).collect()
}
