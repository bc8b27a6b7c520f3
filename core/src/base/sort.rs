//! A sort for code that is not hot. Those of the standard library add some 3 kB to the page for each type of item and
//! key, and this needs only one of them.

use std::cmp::Ordering;

pub trait Sort<T> {
    /// Stable, and asks for each key once.
    fn order_by<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key);
}

/// The pairs of places to swap, in turn, to sort so many items.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let (mut sources, mut swaps) = (Vec::from_iter(0..count), Vec::new());
    sources.sort_by(|&a, &b| compare(a, b));
    for first in 0..count {
        let mut place = first;
        while let source = std::mem::replace(&mut sources[place], place)
            && source != first
        {
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

impl<T> Sort<T> for [T] {
    fn order_by<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key) {
        if self.len() < 2 {
            return;
        }
        let keys = Vec::from_iter(self.iter().map(key));
        for (a, b) in swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
            self.swap(a, b);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_sorts_as_the_standard_library_does(mut items: Vec<(u8, u8)>) {
            let mut wanted = items.clone();
            wanted.sort_by_key(|item| item.0 % 8);
            items.order_by(|item| item.0 % 8);
            prop_assert_eq!(items, wanted);
        }
    }
}
