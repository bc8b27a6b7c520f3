//! gzip finds repeats only within 32 kB, so functions that are alike should lie side by side.

use std::collections::{HashMap, HashSet, VecDeque};

use walrus::Module;
use wasmparser::{Parser, Payload};

/// Functions are alike by the runs of this many bytes that they share.
const RUN_BYTES: usize = 6;
/// A run that more functions have than this says nothing.
const MAX_HOLDERS: usize = 1000;
const WINDOW_BYTES: usize = 24_000;

/// Puts a number before each function's name, so that sorting by name gives the order.
pub fn name_in_order(module: &mut Module, file: &[u8]) {
    let ids: Vec<_> = module.funcs.iter_local().map(|(id, _)| id).collect();
    let body = |payload| if let Ok(Payload::CodeSectionEntry(body)) = payload { Some(body.as_bytes()) } else { None };
    let bodies: Vec<_> = Parser::new(0).parse_all(file).filter_map(body).collect();
    for (place, index) in greedy_order(&bodies).into_iter().enumerate() {
        let name = module.funcs.get_mut(ids[index]).name.get_or_insert_default();
        *name = format!("f{place:05} {name}");
    }
}

/// Each next body is the one that shares the most, for its size, with those just before it.
fn greedy_order(bodies: &[&[u8]]) -> Vec<usize> {
    let runs: Vec<HashSet<&[u8]>> = bodies.iter().map(|body| body.windows(RUN_BYTES).collect()).collect();
    // For each run: the bodies that hold it, and how many of those are in the window.
    let mut holders: HashMap<&[u8], (Vec<usize>, i64)> = HashMap::new();
    for (index, run) in runs.iter().enumerate().flat_map(|(index, runs)| runs.iter().map(move |run| (index, run))) {
        holders.entry(run).or_default().0.push(index);
    }
    holders.retain(|_, (all, _)| all.len() <= MAX_HOLDERS);
    let mut shift = |shared: &mut [i64], body: usize, by: i64| {
        for run in &runs[body] {
            let Some((all, in_window)) = holders.get_mut(run) else { continue };
            let change = (*in_window + by).signum() - in_window.signum();
            *in_window += by;
            if change != 0 {
                // A rare run counts for more.
                let weight = (1 << 20) / all.len().isqrt() as i64;
                all.iter().for_each(|&other| shared[other] += change * weight);
            }
        }
    };
    let (mut shared, mut left) = (vec![0; bodies.len()], Vec::from_iter(0..bodies.len()));
    let (mut order, mut window) = (Vec::new(), VecDeque::new());
    while let Some(best) = (0..left.len()).max_by_key(|&at| shared[left[at]] / (bodies[left[at]].len() as i64 + 200)) {
        let body = left.swap_remove(best);
        order.push(body);
        while window.iter().map(|&old: &usize| bodies[old].len()).sum::<usize>() > WINDOW_BYTES {
            window.pop_front().into_iter().for_each(|old| shift(&mut shared, old, -1));
        }
        window.push_back(body);
        shift(&mut shared, body, 1);
    }
    order
}
