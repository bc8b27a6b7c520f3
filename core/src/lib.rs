//! The core of mlirscope: no DOM, no files, no threads. `docs/architecture.md` describes the parts.

mod adjacency;
mod bytecode;
pub mod dialects;
pub mod diff;
pub mod extract;
pub mod input;
pub mod ir;
pub mod query;
mod span;
pub mod syntax;
pub mod weights;

pub use span::Span;
