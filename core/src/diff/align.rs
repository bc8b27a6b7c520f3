//! Aligns two lists of ops as sequences: first on fingerprints that include an op's neighbours, then, in what is
//! left between the aligned runs, on ever weaker ones. Passes mostly keep the order of ops, so this tells
//! the repeated layers of a network apart.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::fingerprint::mix;
use super::pairing::Side;

const LEVELS: usize = 7;
/// Up to this level, aligned ops have the same fingerprint.
pub const LAST_EXACT_LEVEL: usize = 4;

/// For each new op: the old op that it is aligned with, and at which level.
pub type Alignment = Vec<Option<(u32, usize)>>;

fn keys(side: &Side<'_>) -> Vec<[u64; LEVELS]> {
    let spread = |own: &[u64]| {
        let (mut above, mut below) = (vec![0; own.len()], vec![0_u64; own.len()]);
        for (index, op) in side.ops.iter().enumerate() {
            for (position, value) in op.operands().enumerate() {
                let source = value.defining_op().and_then(|source| side.index_of(source));
                above[index] = mix(above[index], (source.map(|source| own[source as usize]), value.index()));
                if let Some(source) = source {
                    below[source as usize] = below[source as usize].wrapping_add(mix(own[index], position));
                }
            }
        }
        (above, below)
    };
    let own: Vec<u64> = side.ops.iter().map(|&op| side.fingerprint(op)).collect();
    let (above, below) = spread(&own);
    let near: Vec<u64> = (0..own.len()).map(|index| mix(own[index], (above[index], below[index]))).collect();
    let (far_above, far_below) = spread(&near);
    let key = |(index, op): (usize, &crate::ir::Op<'_>)| {
        let (own, name) = (own[index], mix(0, op.name()));
        let wide = mix(near[index], (far_above[index], far_below[index]));
        [wide, near[index], mix(own, below[index]), mix(own, above[index]), own, mix(name, below[index]), name]
    };
    side.ops.iter().enumerate().map(key).collect()
}

pub fn align(old: &Side<'_>, new: &Side<'_>) -> Alignment {
    let (old_keys, new_keys) = (keys(old), keys(new));
    let mut alignment = vec![None; new_keys.len()];
    let mut gaps: Vec<(Range<usize>, Range<usize>, usize)> = vec![(0..old_keys.len(), 0..new_keys.len(), 0)];
    let (mut input, mut diff) = (InternedInput::<u64>::default(), Diff::default());
    while let Some((before, after, level)) = gaps.pop() {
        if before.is_empty() || after.is_empty() || level == LEVELS {
            continue;
        }
        // Clearing a table that has grown large would cost its size for each small gap.
        if input.before.len() + input.after.len() > 256 {
            input = InternedInput::default();
        }
        input.clear();
        input.update_before(old_keys[before.clone()].iter().map(|keys| keys[level]));
        input.update_after(new_keys[after.clone()].iter().map(|keys| keys[level]));
        diff.compute_with(Algorithm::Myers, &input.before, &input.after, input.interner.num_tokens());
        let shifted = |range: Range<u32>, by: usize| by + range.start as usize..by + range.end as usize;
        let hunks = diff.hunks().map(|hunk| (shifted(hunk.before, before.start), shifted(hunk.after, after.start)));
        let (mut old_at, mut new_at) = (before.start, after.start);
        for (removed, added) in hunks.chain([(before.end..before.end, after.end..after.end)]) {
            (new_at..added.start).zip(old_at..).for_each(|(new, old)| alignment[new] = Some((old as u32, level)));
            (old_at, new_at) = (removed.end, added.end);
            gaps.push((removed, added, level + 1));
        }
    }
    alignment
}
