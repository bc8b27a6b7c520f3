//! Puts each node in a layer below its inputs, and finds the longest chain.

use cranelift_entity::PrimaryMap;

use super::level::{CellId, FIRST_LAYER, Level, Strand};
use super::room::Room;
use super::table;
use crate::base::Adjacency;
use crate::draw::{Edge, Graph, NodeKind, Optional, WireKind};

pub struct Ranking {
    /// The cells of the longest chain, one for each layer that it spans. It is drawn straight.
    pub spine: Vec<CellId>,
    /// For each node's cell, the length of the longest chain through it.
    pub chain_lengths: PrimaryMap<CellId, u32>,
}

/// About what lies between two cells of a layer.
const CELL_GAP: i32 = 24;

pub fn assign_layers(level: &mut Level, graph: &Graph) -> Ranking {
    let count = level.cells.len();
    let order = topological_order(level);
    let forward = forward_pairs(level, &order);
    let kinds: PrimaryMap<CellId, _> = level.cells.values().map(|cell| graph.kind(cell.node.unwrap())).collect();
    let outputs = Adjacency::new(count, forward.iter().copied());
    let inputs = Adjacency::new(count, forward.iter().map(|&(from, to)| (to, from)));

    let mut layers = table::<CellId, _>(count, FIRST_LAYER);
    // A light node is a source, a step from one such as a broadcast, or a tree of them. It can go anywhere above
    // its users.
    let mut is_light = table::<CellId, _>(count, false);
    let mut room = Room::new(graph.max_breadth.filter(|_| level.fixed_layer.is_none()));
    let breadth = |cell: CellId| level.cells[cell].left + level.cells[cell].right + CELL_GAP;
    for &cell in &order {
        let mut follows_light = true;
        for &input in inputs.of(cell) {
            if kinds[input] != NodeKind::Entry {
                layers[cell] = layers[cell].max(layers[input] + 1);
            }
            let is_unshared = || inputs.of(cell).len() == 1 || outputs.of(input).iter().all(|&user| user == cell);
            follows_light = follows_light && is_light[input] && is_unshared();
        }
        is_light[cell] = follows_light;
        if !kinds[cell].is_port()
            && !kinds[cell].is_pill()
            && (kinds[cell] != NodeKind::Input || outputs.of(cell).is_empty())
        {
            layers[cell] = room.take(layers[cell], breadth(cell));
        }
    }
    let mut chain_lengths = layers.clone();
    let mut below = table::<CellId, u32>(count, 0);
    for &cell in order.iter().rev() {
        let users = outputs.of(cell).iter().copied().filter(|&user| kinds[user] != NodeKind::Exit);
        below[cell] = users.clone().map(|user| below[user] + 1).max().unwrap_or(0);
        chain_lengths[cell] += below[cell];
        // Moving down shortens the edges out by as much as it lengthens those from nodes that do not follow.
        let anchors = inputs.of(cell).iter().filter(|&&input| !is_light[input]).count();
        let is_in_block = level.container.is_some_and(|container| graph.kind(container) != NodeKind::OpenGroup);
        let stays_on_top = is_in_block && kinds[cell] == NodeKind::Input;
        if anchors < users.clone().count()
            && !stays_on_top
            && let Some(first_use) = users.map(|user| layers[user]).min()
        {
            let is_small = kinds[cell].is_pill() || kinds[cell] == NodeKind::Input;
            layers[cell] =
                if is_small { first_use - 1 } else { room.lower(layers[cell], first_use - 1, breadth(cell)) };
        }
    }
    let real = level.cell_ids().filter(|&cell| !kinds[cell].is_port());
    let last = real.clone().map(|cell| layers[cell]).max().unwrap_or(FIRST_LAYER);
    for (id, cell) in &mut level.cells {
        cell.layer = match kinds[id] {
            NodeKind::Entry => 0,
            NodeKind::Exit => last + 2,
            _ => layers[id],
        };
    }
    // Of equally long chains, one that starts at an input is more likely the main one.
    let start = real.min_by_key(|&cell| (std::cmp::Reverse(below[cell]), kinds[cell] != NodeKind::Input));
    let next = |&cell: &CellId| {
        outputs.of(cell).iter().copied().find(|&user| below[user] + 1 == below[cell] && !kinds[user].is_port())
    };
    Ranking { spine: std::iter::successors(start, next).collect(), chain_lengths }
}

/// Reverse post-order, in which only the edges that close a cycle run backward.
fn topological_order(level: &Level) -> Vec<CellId> {
    let count = level.cells.len();
    // Successors are walked last first, which puts a loop's body before its exit.
    let successors = Adjacency::new(count, level.strands.values().rev().map(|strand| (strand.from, strand.to)));
    let (mut seen, mut order) = (table(count, false), Vec::with_capacity(count));
    for start in level.cell_ids() {
        successors.post_order(start, |cell| !std::mem::replace(&mut seen[cell], true), &mut order);
    }
    order.reverse();
    order
}

/// The edges that run forward. It first adds an unseen one from the end of each loop to its exits, which keeps
/// loops compact.
fn forward_pairs(level: &mut Level, order: &[CellId]) -> Vec<(CellId, CellId)> {
    let mut place = table::<CellId, u32>(order.len(), 0);
    for (&cell, index) in order.iter().zip(0..) {
        place[cell] = index;
    }
    let runs_forward = |&(from, to): &(CellId, CellId)| place[from] < place[to];
    let mut pairs: Vec<_> = level.strands.values().map(|it| (it.from, it.to)).filter(runs_forward).collect();
    if pairs.len() == level.strands.len() {
        return pairs;
    }
    let mut loop_ends = table::<CellId, _>(order.len(), None);
    for strand in
        level.strands.values().filter(|it| it.edge.kind == WireKind::Branch && !runs_forward(&(it.from, it.to)))
    {
        loop_ends[strand.to] = Some(strand.from);
    }
    for id in level.strand_ids() {
        let strand = level.strands[id];
        if let Some(from) = loop_ends[strand.from].filter(|&end| runs_forward(&(end, strand.to))) {
            let edge = Edge { kind: WireKind::Order, label: Optional::default(), ..strand.edge };
            level.strands.push(Strand { from, from_at: 0, edge, ..strand });
            pairs.push((from, strand.to));
        }
    }
    pairs
}
