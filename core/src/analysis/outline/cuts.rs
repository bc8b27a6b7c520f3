//! How many values cross the places between steps.

use std::cmp::Reverse;
use std::ops::Range;

use super::steps::Steps;

/// A place is better the less it is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Narrowness {
    pub width: u32,
    /// How often the step before it is used. The output of a layer goes to many ops of the next.
    pub uses: Reverse<u32>,
}

/// For the place before each of `count` steps from `origin`, which wrap around. Only what `users` take from within
/// `reach` counts: a mask that all layers share, or a value that is kept for the backward pass, crosses everywhere.
pub fn narrowness(steps: &Steps, users: Range<u32>, reach: u32, origin: u32, count: usize) -> Vec<Narrowness> {
    let (mut places, mut distances) = (vec![Narrowness::default(); count], vec![0; count]);
    for user in users {
        for source in steps.sources(user, user.saturating_sub(reach)) {
            let after = (i64::from(source) + 1 - i64::from(origin)).rem_euclid(count as i64) as usize;
            distances[after] = distances[after].max((user - source) as usize);
            places[after].uses.0 += 1;
        }
    }
    let mut changes = vec![0_i32; 2 * count];
    for (first, distance) in distances.into_iter().enumerate() {
        changes[first] += 1;
        changes[first + distance.min(count)] -= 1;
    }
    let mut width = 0;
    for (index, change) in changes.into_iter().enumerate() {
        width += change;
        places[index % count].width += width as u32;
    }
    places
}
