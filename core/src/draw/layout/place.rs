//! Positions across the flow. Cells that an edge joins are lined up in columns, the longest chain first;
//! the other columns are packed against that one from both sides, and then eased towards their neighbours.
//! One straight spine keeps a deep network from drifting sideways.

use std::cmp::Reverse;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::level::{Cell, CellId, Level};
use super::order::Layers;
use super::rank::Ranking;
use super::table;
use super::tracks::{Segment, Tracks};
use crate::base::{Adjacency, EntityRef, Sort, id};

/// Between two nodes of a layer, and beside a track.
const NODE_GAP: i32 = 18;
const TRACK_GAP: i32 = 11;
const EASING_PASSES: usize = 4;
/// Ports that are off centre shift a column sideways; past this it steps back.
const MAX_DRIFT: i32 = 300;

id!(ColumnId);

/// Each cell's column, and its offset from the column's position.
struct Columns {
    of_cell: PrimaryMap<CellId, PackedOption<ColumnId>>,
    offsets: PrimaryMap<CellId, i32>,
    count: usize,
}

/// Where another column puts this one: at its own position plus `by`.
#[derive(Clone, Copy, Default)]
struct Tie {
    other: ColumnId,
    by: i32,
}

type Ties = Adjacency<ColumnId, Tie>;

/// Two columns, and how far right of the first the second lies.
type Distance = (ColumnId, ColumnId, i32);

/// For each column, the least distances to those beside it.
struct Spacing {
    left: Ties,
    right: Ties,
}

impl Columns {
    fn of(&self, cell: CellId) -> ColumnId {
        self.of_cell[cell].expect("each cell has been lined up")
    }

    fn distance(&self, left: CellId, right: CellId, by: i32) -> Distance {
        (self.of(left), self.of(right), by + self.offsets[left] - self.offsets[right])
    }

    /// For the second column of each pair.
    fn ties(&self, distances: impl Iterator<Item = Distance> + Clone) -> Ties {
        Adjacency::new(self.count, distances.map(|(other, own, by)| (own, Tie { other, by })))
    }
}

pub fn place_cells(level: &mut Level, tracks: &Tracks, layers: &Layers, ranking: &Ranking) {
    let columns = line_up(level, tracks, layers, ranking);
    let spacing = spacing(level, layers, &columns);
    let order = left_to_right(&spacing);
    let spine = ranking.spine.first().map(|&cell| columns.of(cell));
    let mut xs = pack(&spacing, &order, spine);
    let pulls = pulls(tracks, &columns, spine);
    let mut wishes = Vec::new();
    for pass in 0..EASING_PASSES {
        for index in 0..order.len() {
            let column = order[if pass % 2 == 0 { index } else { order.len() - 1 - index }];
            xs[column] = eased(column, &xs, &spacing, pulls.of(column), &mut wishes);
        }
    }
    for (id, cell) in &mut level.cells {
        cell.x = xs[columns.of(id)] + columns.offsets[id];
    }
}

fn spacing(level: &Level, layers: &Layers, columns: &Columns) -> Spacing {
    let mut distances = Vec::with_capacity(level.cells.len());
    for pair in layers.iter().flat_map(|cells| cells.windows(2)) {
        distances.push(columns.distance(pair[0], pair[1], separation(&level.cells[pair[0]], &level.cells[pair[1]])));
    }
    let mirrored = distances.iter().map(|&(left, right, by)| (right, left, -by));
    Spacing { left: columns.ties(distances.iter().copied()), right: columns.ties(mirrored) }
}

/// For each column but the spine, the distances at which its edges would be straight.
fn pulls(tracks: &Tracks, columns: &Columns, spine: Option<ColumnId>) -> Ties {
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
    columns.ties(distances.iter().copied())
}

/// Where a column's edges pull it, as far as its neighbours allow.
fn eased(
    column: ColumnId,
    xs: &PrimaryMap<ColumnId, i32>,
    spacing: &Spacing,
    pulls: &[Tie],
    wishes: &mut Vec<i32>,
) -> i32 {
    let (wish, own) = (|tie: &Tie| xs[tie.other] + tie.by, xs[column]);
    let x = match pulls {
        [] => own,
        [only] => wish(only),
        _ => {
            wishes.clear();
            wishes.extend(pulls.iter().map(wish));
            wishes.sort_unstable();
            // Anywhere between the two middle wishes is as good; staying put keeps the picture tight.
            own.clamp(wishes[(wishes.len() - 1) / 2], wishes[wishes.len() / 2])
        }
    };
    match x.cmp(&own) {
        std::cmp::Ordering::Less => spacing.left.of(column).iter().map(wish).fold(x, i32::max),
        std::cmp::Ordering::Greater => spacing.right.of(column).iter().map(wish).fold(x, i32::min),
        std::cmp::Ordering::Equal => own,
    }
}

fn separation(left: &Cell, right: &Cell) -> i32 {
    left.right + right.left + if left.length == 0 || right.length == 0 { TRACK_GAP } else { NODE_GAP }
}

/// Between each two layers, straightens as many segments as do not cross, the most important first.
fn line_up(level: &Level, tracks: &Tracks, layers: &Layers, ranking: &Ranking) -> Columns {
    let count = level.cells.len();
    let mut columns = Columns { of_cell: table(count, None.into()), offsets: table(count, 0), count: 0 };
    let mut is_on_spine = table::<CellId, _>(count, false);
    for &cell in &ranking.spine {
        is_on_spine[cell] = true;
    }
    let importance = |&Segment { upper, lower, .. }: &Segment| {
        let chain = |cell| ranking.chain_lengths.get(cell).copied().unwrap_or(0);
        let is_track = level.cells[upper].node.is_none() && level.cells[lower].node.is_none();
        (is_on_spine[upper] && is_on_spine[lower], is_track, chain(upper).min(chain(lower)))
    };
    let (mut candidates, mut chosen) = (Vec::new(), Vec::<(u32, u32)>::new());
    for cells in layers.iter() {
        candidates.extend(cells.iter().flat_map(|&cell| tracks.above.of(cell)).map(|it| (importance(it), it)));
        candidates.order_by(|&(importance, _)| Reverse(importance));
        chosen.clear();
        for (_, &Segment { upper, lower, upper_at, lower_at }) in candidates.drain(..) {
            let ends = (layers.positions[upper], layers.positions[lower]);
            let at = chosen.partition_point(|other| other.0 < ends.0);
            let fits_left = chosen[..at].last().is_none_or(|other| other.1 < ends.1);
            if fits_left && chosen.get(at).is_none_or(|other| other.0 > ends.0 && other.1 > ends.1) {
                chosen.insert(at, ends);
                columns.of_cell[lower] = columns.of_cell[upper];
                let offset = columns.offsets[upper] + upper_at - lower_at;
                let steps_back = offset.abs() > MAX_DRIFT && lower_at == 0 && level.cells[lower].length > 0;
                columns.offsets[lower] = if steps_back { 0 } else { offset };
            }
        }
        for &cell in cells {
            if columns.of_cell[cell].is_none() {
                columns.of_cell[cell] = ColumnId::new(columns.count).into();
                columns.count += 1;
            }
        }
    }
    columns
}

fn left_to_right(spacing: &Spacing) -> Vec<ColumnId> {
    let columns = (0..spacing.left.key_count()).map(ColumnId::new);
    let mut waiting: PrimaryMap<ColumnId, _> = columns.clone().map(|it| spacing.left.of(it).len() as u32).collect();
    let mut order: Vec<_> = columns.filter(|&column| waiting[column] == 0).collect();
    let mut next = 0;
    while let Some(&column) = order.get(next) {
        for &Tie { other, .. } in spacing.right.of(column) {
            waiting[other] -= 1;
            if waiting[other] == 0 {
                order.push(other);
            }
        }
        next += 1;
    }
    debug_assert_eq!(order.len(), waiting.len(), "columns do not cross");
    order
}

/// Packs what lies right of the spine leftward, and the rest rightward.
fn pack(spacing: &Spacing, order: &[ColumnId], spine: Option<ColumnId>) -> PrimaryMap<ColumnId, i32> {
    let mut xs = table::<ColumnId, Option<i32>>(order.len(), None);
    if let Some(spine) = spine {
        xs[spine] = Some(0);
    }
    let wish = |xs: &PrimaryMap<ColumnId, Option<i32>>, tie: &Tie| Some(xs[tie.other]? + tie.by);
    let against_left = |xs: &_, column| spacing.left.of(column).iter().filter_map(|tie| wish(xs, tie)).max();
    for &column in order {
        xs[column] = xs[column].or_else(|| against_left(&xs, column));
    }
    for &column in order.iter().rev() {
        xs[column] = xs[column].or_else(|| spacing.right.of(column).iter().filter_map(|tie| wish(&xs, tie)).min());
    }
    // What is left has nothing placed on its right.
    for &column in order {
        xs[column] = xs[column].or_else(|| against_left(&xs, column)).or(Some(0));
    }
    xs.values().map(|x| x.unwrap_or(0)).collect()
}
