//! The sorts of this crate, both stable. The standard ones are compiled anew for each caller, which adds up in the
//! page's download; these are compiled once for each type of key.

/// Two numbers make one key with [`pair`].
#[inline]
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> i64) {
    if items.len() > 1 && !items.is_sorted_by_key(&key) {
        items.sort_by_cached_key(key);
    }
}

pub fn sort_by_text<T>(items: &mut [T], key: impl Fn(&T) -> String) {
    items.sort_by_cached_key(key);
}

/// A key that sorts by `first`, and then by `second`.
#[inline(always)]
pub fn pair(first: impl Into<i64>, second: u32) -> i64 {
    (first.into() << 31) + i64::from(second.min(i32::MAX as u32))
}
