//! The core of mlirscope: no DOM, no files, no threads. `docs/architecture.md` describes the parts.

mod bytecode;
pub mod dialects;
pub mod input;
pub mod ir;
mod span;
pub mod syntax;

pub use span::Span;
