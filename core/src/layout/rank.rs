//! Puts each node in a layer below its inputs, and finds the longest chain.

use super::{Level, Link};
use crate::adjacency::Adjacency;
use crate::graph::Edge;
use crate::scene::{NONE, Node, NodeKind, WireKind};

/// Layer 0 is for entries, and layer 1 for the turns of back edges.
pub const FIRST_LAYER: u32 = 2;

pub struct Ranking {
    /// The slots of the longest chain, one for each layer that it spans. It is drawn straight.
    pub spine: Vec<u32>,
    /// For each node's slot, the length of the longest chain through it.
    pub chain_lengths: Vec<u32>,
}

#[inline(never)]
pub fn assign_layers(level: &mut Level, nodes: &[Node]) -> Ranking {
    let count = level.slots.len();
    let order = topological_order(level);
    let forward = forward_pairs(level, &order);
    let kinds: Vec<_> = level.slots.iter().map(|slot| nodes[slot.node as usize].kind()).collect();
    let is_nested = level.slots.first().is_some_and(|slot| nodes[slot.node as usize].parent != NONE);
    let outputs = Adjacency::new(count, forward.iter().copied());
    let inputs = Adjacency::new(count, forward.iter().map(|&(from, to)| (to, from)));

    let mut layers = vec![FIRST_LAYER; count];
    // A light node is a source, a step from one such as a broadcast, or a tree of them. It can go anywhere above
    // its users.
    let mut is_light = vec![false; count];
    for &slot in &order {
        let (mut layer, mut follows_light) = (FIRST_LAYER, true);
        for &input in inputs.of(slot) {
            if kinds[input as usize] != NodeKind::Entry {
                layer = layer.max(layers[input as usize] + 1);
            }
            let is_unshared = || inputs.of(slot).len() == 1 || outputs.of(input).iter().all(|&user| user == slot);
            follows_light = follows_light && is_light[input as usize] && is_unshared();
        }
        (layers[slot as usize], is_light[slot as usize]) = (layer, follows_light);
    }
    let mut chain_lengths = layers.clone();
    let mut below = vec![0_u32; count];
    for &slot in order.iter().rev() {
        let (mut users, mut first_use) = (0, u32::MAX);
        for &user in outputs.of(slot).iter().filter(|&&user| kinds[user as usize] != NodeKind::Exit) {
            below[slot as usize] = below[slot as usize].max(below[user as usize] + 1);
            (users, first_use) = (users + 1, first_use.min(layers[user as usize]));
        }
        chain_lengths[slot as usize] += below[slot as usize];
        // Moving down shortens the edges out by as much as it lengthens those from nodes that do not follow.
        let anchors = inputs.of(slot).iter().filter(|&&input| !is_light[input as usize]).count();
        let stays_on_top = is_nested && kinds[slot as usize] == NodeKind::Input;
        if anchors < users && !stays_on_top {
            layers[slot as usize] = first_use - 1;
        }
    }
    let real = || (0..count as u32).filter(|&slot| !kinds[slot as usize].is_port());
    let last = real().map(|slot| layers[slot as usize]).max().unwrap_or(FIRST_LAYER);
    let spine = {
        let longest = real().map(|slot| below[slot as usize]).max();
        // Of equally long chains, one that starts at an input is more likely the main one.
        let start = real()
            .filter(|&slot| Some(below[slot as usize]) == longest)
            .min_by_key(|&slot| kinds[slot as usize] != NodeKind::Input);
        let next = |&slot: &u32| {
            let is_next =
                |user: u32| below[user as usize] + 1 == below[slot as usize] && !kinds[user as usize].is_port();
            outputs.of(slot).iter().copied().find(|&user| is_next(user))
        };
        std::iter::successors(start, next).collect()
    };
    for (index, slot) in level.slots.iter_mut().enumerate() {
        slot.layer = match kinds[index] {
            NodeKind::Entry => 0,
            NodeKind::Exit => last + 2,
            _ => layers[index],
        };
    }
    Ranking { spine, chain_lengths }
}

/// Reverse post-order, in which only the edges that close a cycle run backward.
#[inline(never)]
fn topological_order(level: &Level) -> Vec<u32> {
    let count = level.slots.len();
    // Successors are walked last first, which puts a loop's body before its exit.
    let successors = Adjacency::new(count, level.links.iter().rev().map(|link| (link.from, link.to)));
    let (mut seen, mut order) = (vec![false; count], Vec::with_capacity(count));
    for start in 0..count as u32 {
        successors.post_order(start, |slot| !std::mem::replace(&mut seen[slot as usize], true), &mut order);
    }
    order.reverse();
    order
}

/// The edges that run forward. It first adds an unseen one from the end of each loop to its exits, which keeps
/// loops compact.
fn forward_pairs(level: &mut Level, order: &[u32]) -> Vec<(u32, u32)> {
    let mut place = vec![0; order.len()];
    order.iter().enumerate().for_each(|(index, &slot)| place[slot as usize] = index);
    let runs_forward = |&(from, to): &(u32, u32)| place[from as usize] < place[to as usize];
    let mut pairs: Vec<_> = level.links.iter().map(|link| (link.from, link.to)).filter(runs_forward).collect();
    let mut loop_ends = vec![None; if pairs.len() < level.links.len() { order.len() } else { 0 }];
    for link in
        level.links.iter().filter(|link| link.edge.kind == WireKind::Branch && !runs_forward(&(link.from, link.to)))
    {
        loop_ends[link.to as usize] = Some(link.from);
    }
    let past_loop = |link: &Link| {
        let from = (*loop_ends.get(link.from as usize)?).filter(|&end| runs_forward(&(end, link.to)))?;
        Some(Link { from, from_at: 0, edge: Edge { kind: WireKind::Order, label: NONE, ..link.edge }, ..*link })
    };
    let exits: Vec<_> = level.links.iter().filter_map(past_loop).collect();
    pairs.extend(exits.iter().map(|link| (link.from, link.to)));
    level.links.extend(exits);
    pairs
}
