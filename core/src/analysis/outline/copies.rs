//! Compares the copies of a stack on their dataflow.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::signs::join;
use super::steps::Steps;

/// In a shorter copy, any difference makes it something else.
pub const MIN_ODD_STEPS: usize = 12;

/// A hash of what some steps compute, whatever their order, sizes and constants.
fn computation(steps: &Steps, copy: Range<u32>, hashes: &mut Vec<u32>) -> u32 {
    hashes.clear();
    for step in copy.clone() {
        let given =
            steps.inputs.of(step).iter().map(|input| hashes.get(input.source.wrapping_sub(copy.start) as usize));
        hashes.push(given.flatten().fold(steps.signs[step as usize].form, join));
    }
    hashes.iter().fold(0, |sum, &hash| sum.wrapping_add(hash))
}

/// How many steps of one copy have none in the other with the same name and distances to its sources.
fn distance(steps: &Steps, copies: [Range<u32>; 2]) -> usize {
    let mut surplus = FxHashMap::<u32, i32>::default();
    for (copy, side) in copies.into_iter().zip([1, -1]) {
        for step in copy.clone() {
            let wiring = steps.sources(step, copy.start).map(|source| step - source);
            *surplus.entry(wiring.fold(steps.signs[step as usize].name, join)).or_default() += side;
        }
    }
    surplus.values().map(|count| count.unsigned_abs() as usize).sum::<usize>() / 2
}

/// Of the copies between `cuts`, the longest row that is wired much like the most common one: its cuts, and for each
/// copy whether it is odd.
pub fn confirm(steps: &Steps, cuts: &[u32]) -> (Vec<u32>, Vec<bool>) {
    let (copy, mut buffer) = (|index: usize| cuts[index]..cuts[index + 1], Vec::new());
    let hashes = Vec::from_iter((0..cuts.len() - 1).map(|index| computation(steps, copy(index), &mut buffer)));
    let mut counts = FxHashMap::<u32, i32>::default();
    for &hash in &hashes {
        *counts.entry(hash).or_default() += 1;
    }
    let usual = (0..hashes.len()).rev().max_by_key(|&index| counts[&hashes[index]]).unwrap_or(0);
    let is_odd = |index: usize| hashes[index] != hashes[usual];
    let length = copy(usual).len();
    let is_unlike = |index: usize| length < MIN_ODD_STEPS || 3 * distance(steps, [copy(index), copy(usual)]) > length;
    let (mut best, mut start) = (0..0, 0);
    for index in 0..hashes.len() {
        if is_odd(index) && is_unlike(index) {
            start = index + 1;
        } else if index + 1 - start > best.len() {
            best = start..index + 1;
        }
    }
    // Where the most common one is not among them, nothing says which are odd.
    let best = if best.clone().all(is_odd) { 0..0 } else { best };
    (cuts[best.start..=best.end].to_vec(), best.map(is_odd).collect())
}
