//! Finds where a sequence repeats itself, in linear time.
//!
//! A layer has some stretch that occurs only once in it. The distance from that to its last occurrence is the period.

use std::ops::Range;

/// The lengths of the stretches that are looked up.
const WINDOWS: [usize; 4] = [1, 4, 16, 64];
const MAX_TABLE_BITS: u32 = 16;
/// Comparisons for each item. Real programs need a few.
const EFFORT: usize = 64;
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// Items that equal those one period on. It is at least one and a half periods long.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub items: Range<usize>,
    pub period: usize,
}

impl Run {
    pub fn new(items: Range<usize>, period: usize) -> Option<Self> {
        (2 * items.len() >= 3 * period).then_some(Self { items, period })
    }
}

/// Those of at least `least` items.
pub fn runs(items: &[u32], least: usize) -> Vec<Run> {
    let bits = (items.len().max(2).ilog2() + 2).min(MAX_TABLE_BITS);
    let mut last_seen = vec![[u32::MAX; WINDOWS.len()]; 1 << bits];
    let (mut hashes, weights) = ([0_u64; WINDOWS.len()], WINDOWS.map(|length| BASE.wrapping_pow(length as u32)));
    // For each period, where its last match ended.
    let mut reached = vec![0; items.len()];
    let (mut found, mut effort) = (Vec::new(), 0);
    for (at, &item) in items.iter().enumerate() {
        for (window, hash) in hashes.iter_mut().enumerate() {
            let gone = at.checked_sub(WINDOWS[window]).map_or(0, |index| u64::from(items[index]));
            *hash = hash.wrapping_add(item.into()).wrapping_sub(gone.wrapping_mul(weights[window])).wrapping_mul(BASE);
            let seen = std::mem::replace(&mut last_seen[(*hash >> (64 - bits)) as usize][window], at as u32) as usize;
            if seen >= at || items[seen] != item || reached[at - seen] > at || effort > EFFORT * (at + items.len()) {
                continue;
            }
            let period = at - seen;
            let is_repeated = |&index: &usize| items[index] == items[index - period];
            let start = (period..at).rev().take_while(is_repeated).last().unwrap_or(at);
            let end = at + (at..items.len()).take_while(is_repeated).count();
            reached[period] = end;
            effort += end - start;
            found.extend(Run::new(start - period..end, period).filter(|run| run.items.len() >= least));
        }
    }
    found
}
