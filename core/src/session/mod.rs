//! Open files and their answers, for every shell alike.
//!
//! A [`Program`] is what is open. A [`Stage`] is one state of it, to query, extract from and draw. The command uses
//! those directly; [`page`] adds what an interactive view remembers between requests.
//!
//! ```
//! use mlirscope_core::analysis::query;
//! use mlirscope_core::parse::Parser;
//! use mlirscope_core::session::{File, Program};
//!
//! let file = File { name: "a.mlir".into(), bytes: "%a = my.source\nmy.sink %a".into() };
//! let stage = Program::open(vec![vec![file]], Parser::default())?.whole()?;
//! assert_eq!(stage.answer(&query::parse("hasDialect(\"my\")")?).roots.len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod link;
pub mod page;
mod program;
mod stage;

pub use program::{File, FileError, Program};
pub use stage::{Answer, Stage};
