//! The sorts of this crate, both stable. The standard ones are compiled anew for each caller, which adds up in the
//! page's download; these are compiled once for each type of key.

/// Layout sorts hundreds of thousands of lists, nearly all this short, and they are not worth a buffer.
const FEW: usize = 10;

/// Two numbers make one key with [`pair`].
#[inline(always)]
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> i64) {
    if items.len() > FEW {
        return items.sort_by_cached_key(key);
    }
    for mut at in 1..items.len() {
        while at > 0 && key(&items[at - 1]) > key(&items[at]) {
            items.swap(at - 1, at);
            at -= 1;
        }
    }
}

pub fn sort_by_text<T>(items: &mut [T], key: impl Fn(&T) -> String) {
    items.sort_by_cached_key(key);
}

/// A key that sorts by `first`, and then by `second`, of which 31 bits count.
#[inline(always)]
pub fn pair(first: impl Into<i64>, second: u32) -> i64 {
    (first.into() << 31) + i64::from(second & u32::MAX >> 1)
}
