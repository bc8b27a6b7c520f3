//! Small things that know nothing of MLIR.

mod adjacency;
mod dominators;
mod ids;
mod sort;
mod span;

use std::borrow::Cow;

pub(crate) use adjacency::{Adjacency, Key};
pub use cranelift_entity::EntityRef;
pub(crate) use dominators::Dominators;
pub(crate) use ids::{IdRange, id};
pub use sort::Sort;
pub use span::Span;

/// Stores each string once.
pub(crate) type Strings =
    string_interner::StringInterner<string_interner::backend::StringBackend, rustc_hash::FxBuildHasher>;
pub(crate) type StringId = string_interner::symbol::SymbolU32;

/// At most `limit` characters of a text, with an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten() {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}

/// `12,345`
pub fn thousands(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1000), number % 1000) }
}

/// `1 op`, `2 ops`
pub fn counted(number: usize, one: &str, many: &str) -> String {
    format!("{} {}", thousands(number), if number == 1 { one } else { many })
}
