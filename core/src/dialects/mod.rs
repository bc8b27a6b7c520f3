//! Facts about ops, as data. `docs/dialects.md` describes the rule language.

mod category;
mod facts;
mod lines;
mod macros;
mod own;
pub(crate) mod pattern;
mod registry;
mod rule_set;
mod traits;
mod type_rules;
mod vocabulary;

pub use category::Category;
pub use facts::{Arity, Declared, Facts, Slot};
pub use own::{RuleError, RuleFile};
pub use registry::Registry;
pub use traits::Trait;
pub(crate) use type_rules::{Combination, Derivation, TypeRule};
pub(crate) use vocabulary::{Words, words_of};

/// The op that holds a document. It is part of MLIR's grammar, which lets a text leave it out.
pub const MODULE: &str = "builtin.module";
