//! Positions across the flow. Slots that an edge joins are lined up in columns, the longest chain first;
//! the other columns are packed against that one from both sides, and then eased towards their neighbours.
//! One straight spine keeps a deep network from drifting sideways.

use super::order::Layers;
use super::rank::Ranking;
use super::tracks::Tracks;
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

/// The least distance between two columns, or the one at which an edge between them is straight.
#[derive(Clone, Copy)]
struct Distance {
    left: u32,
    right: u32,
    by: i32,
}

struct Relation {
    pairs: Vec<Distance>,
    by_left: Adjacency,
    by_right: Adjacency,
}

impl Relation {
    fn new(column_count: usize, pairs: Vec<Distance>) -> Self {
        let by = |end: fn(&Distance) -> u32| {
            Adjacency::new(column_count, pairs.iter().zip(0..).map(|(pair, id)| (end(pair), id)))
        };
        Self { by_left: by(|pair| pair.left), by_right: by(|pair| pair.right), pairs }
    }

    /// Where the placed columns on its left put `column`.
    fn by_those_left<'a>(&'a self, column: u32, xs: &'a [Option<i32>]) -> impl Iterator<Item = i32> {
        self.by_right
            .of(column)
            .iter()
            .map(|&id| self.pairs[id as usize])
            .filter_map(|pair| Some(xs[pair.left as usize]? + pair.by))
    }

    fn by_those_right<'a>(&'a self, column: u32, xs: &'a [Option<i32>]) -> impl Iterator<Item = i32> {
        self.by_left
            .of(column)
            .iter()
            .map(|&id| self.pairs[id as usize])
            .filter_map(|pair| Some(xs[pair.right as usize]? - pair.by))
    }
}

#[inline(never)]
pub fn place_slots(level: &mut Level, tracks: &Tracks, layers: &Layers, ranking: &Ranking) {
    let columns = line_up(level, tracks, layers, ranking);
    let distance = |left: u32, right: u32, by: i32| Distance {
        left: columns.of_slot[left as usize],
        right: columns.of_slot[right as usize],
        by: by + columns.offsets[left as usize] - columns.offsets[right as usize],
    };
    let neighbours = (0..layers.slots.key_count() as u32).flat_map(|layer| layers.slots.of(layer).windows(2));
    let spacing = neighbours.map(|pair| {
        distance(pair[0], pair[1], separation(&level.slots[pair[0] as usize], &level.slots[pair[1] as usize]))
    });
    let spacing = Relation::new(columns.count, spacing.collect());
    let pulls = tracks
        .segments
        .iter()
        .map(|segment| distance(segment.upper, segment.lower, segment.upper_at - segment.lower_at));
    let pulls = Relation::new(columns.count, pulls.filter(|pull| pull.left != pull.right).collect());

    let order = left_to_right(&spacing, columns.count);
    let spine = ranking.spine.first().map(|&slot| columns.of_slot[slot as usize]);
    let mut xs = pack(&spacing, &order, spine);
    let mut wishes = Vec::new();
    for pass in 0..EASING_PASSES {
        for index in 0..order.len() {
            let column = order[if pass % 2 == 0 { index } else { order.len() - 1 - index }];
            wishes.clear();
            wishes.extend(
                pulls
                    .by_those_left(column, &xs)
                    .chain(pulls.by_those_right(column, &xs))
                    .filter(|_| Some(column) != spine),
            );
            sort_by_number(&mut wishes, |&x| x.into());
            // Anywhere between the two middle wishes is as good; staying put keeps the picture tight.
            let (Some(&low), Some(&high)) =
                (wishes.get(wishes.len().wrapping_sub(1) / 2), wishes.get(wishes.len() / 2))
            else {
                continue;
            };
            let (least, most) = (spacing.by_those_left(column, &xs).max(), spacing.by_those_right(column, &xs).min());
            xs[column as usize] = xs[column as usize]
                .map(|x| x.clamp(low, high).max(least.unwrap_or(i32::MIN)).min(most.unwrap_or(i32::MAX)));
        }
    }
    for (index, slot) in level.slots.iter_mut().enumerate() {
        slot.x = xs[columns.of_slot[index] as usize].unwrap_or(0) + columns.offsets[index];
    }
}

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
    let importance = |id: u32| {
        let segment = &tracks.segments[id as usize];
        let (upper, lower) = (segment.upper as usize, segment.lower as usize);
        let chain = |slot: usize| ranking.chain_lengths.get(slot).copied().unwrap_or(0);
        let is_spine = is_on_spine[upper] && is_on_spine[lower];
        let is_track = level.slots[upper].node == NONE && level.slots[lower].node == NONE;
        pair(2 * u8::from(is_spine) + u8::from(is_track), chain(upper).min(chain(lower)))
    };
    let (mut candidates, mut chosen) = (Vec::new(), Vec::<(u32, u32)>::new());
    for layer in 0..layers.slots.key_count() as u32 {
        candidates.clear();
        candidates.extend(
            layers.slots.of(layer).iter().flat_map(|&slot| tracks.above.of(slot)).map(|&id| (importance(id), id)),
        );
        sort_by_number(&mut candidates, |&(importance, _)| -importance);
        chosen.clear();
        for segment in candidates.iter().map(|&(_, id)| &tracks.segments[id as usize]) {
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

fn left_to_right(spacing: &Relation, count: usize) -> Vec<u32> {
    let mut waiting: Vec<usize> = (0..count as u32).map(|column| spacing.by_right.of(column).len()).collect();
    let mut order: Vec<u32> = (0..count as u32).filter(|&column| waiting[column as usize] == 0).collect();
    let mut next = 0;
    while let Some(&column) = order.get(next) {
        for right in spacing.by_left.of(column).iter().map(|&id| spacing.pairs[id as usize].right) {
            waiting[right as usize] -= 1;
            order.extend((waiting[right as usize] == 0).then_some(right));
        }
        next += 1;
    }
    order
}

/// Packs what lies right of the spine leftward, and the rest rightward.
#[inline(never)]
fn pack(spacing: &Relation, order: &[u32], spine: Option<u32>) -> Vec<Option<i32>> {
    let mut xs = vec![None; order.len()];
    spine.into_iter().for_each(|spine| xs[spine as usize] = Some(0));
    for &column in order {
        xs[column as usize] = xs[column as usize].or_else(|| spacing.by_those_left(column, &xs).max());
    }
    for &column in order.iter().rev() {
        xs[column as usize] = xs[column as usize].or_else(|| spacing.by_those_right(column, &xs).min());
    }
    // What is left has nothing placed on its right.
    for &column in order {
        xs[column as usize] = xs[column as usize].or_else(|| spacing.by_those_left(column, &xs).max()).or(Some(0));
    }
    xs
}
