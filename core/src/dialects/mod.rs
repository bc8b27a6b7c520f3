//! Facts about ops, as data. `docs/dialects.md` describes the rule language.

mod category;
mod facts;
pub(crate) mod pattern;
mod table;

pub use category::Category;
pub use facts::{Arity, Declared, Facts, Trait};
pub(crate) use facts::{Combination, Derivation, TypeRule};
pub use table::{facts, is_known, is_listed};
