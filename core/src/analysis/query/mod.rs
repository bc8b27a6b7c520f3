//! The `mlir-query` language: parse a query once, then run it on any IR.
//!
//! ```
//! use mlirscope_core::analysis::query;
//!
//! let ir = mlirscope_core::parse::from_text("%a = my.source\n%b = my.sink %a")?;
//! let matches = query::parse(r#"getAllDefinitions(hasOpName("my.sink"), 1)"#)?.run(&ir);
//! let group = matches.groups(&ir).next().unwrap();
//! assert_eq!(group.ops.iter().map(|&id| ir.op(id).name()).collect::<Vec<_>>(), ["my.source", "my.sink"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod arguments;
mod blame;
mod command;
mod complete;
mod matchers;
mod matches;
mod parser;
mod pattern;
mod picks;
mod predicates;
mod registry;
mod relation;
mod repair;
mod search;
mod shapes;
mod slice;
mod trace;

use std::ops::Range;
use std::{error, fmt};

pub use advice::Advice;
pub use command::Command;
pub use complete::{Completion, Suggestion, complete};
pub use matches::{Group, Matches};
pub use picks::{with_pick, with_places};
pub use registry::{Matcher, Section, matchers, reference_page};
pub use search::{parse_search, pasted_search};

use self::arguments::{Call, Context};
use crate::analysis::diff::Diff;
use crate::ir::Ir;

pub struct Query {
    kind: Kind,
    text: String,
    /// The name in `.extract("name")`.
    pub extract: Option<String>,
}

enum Kind {
    Call(Call),
    /// With a shape among them, `loose` takes it for a part of one, and counts if `exact` finds nothing.
    Words {
        exact: Call,
        loose: Option<Call>,
    },
    Blame(blame::Blame),
}

/// A mistake in a query.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct QueryError {
    /// Bytes of the query's text.
    pub range: Range<usize>,
    pub message: String,
    /// Of the matcher concerned.
    pub signature: Option<String>,
    /// The query that may have been meant.
    pub instead: Option<String>,
}

impl fmt::Display for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.instead {
            Some(instead) => write!(f, "{}. Did you mean {instead}?", self.message.trim_end_matches('.')),
            None => f.write_str(&self.message),
        }
    }
}

impl error::Error for QueryError {}

/// Parses a matcher call, without the leading `m`.
pub fn parse(text: &str) -> Result<Query, QueryError> {
    parser::query(text, 0)
}

impl Query {
    pub fn run(&self, ir: &Ir) -> Matches {
        self.run_with(ir, None)
    }

    /// `diff` says what the last pass did to `ir`.
    pub fn run_with(&self, ir: &Ir, diff: Option<&Diff>) -> Matches {
        match &self.kind {
            Kind::Call(call) => call.run(&Context::new(ir, diff)),
            _ => self.run_with_advice(ir, diff).0,
        }
    }

    /// Advice says why nothing matches, or how the matches differ from what was asked for.
    pub fn run_with_advice(&self, ir: &Ir, diff: Option<&Diff>) -> (Matches, Option<Advice>) {
        let context = &Context::new(ir, diff);
        let matches = match &self.kind {
            Kind::Call(call) | Kind::Words { exact: call, .. } => call.run(context),
            Kind::Blame(blame) => {
                let (ops, advice) = blame.find(ir);
                return (ops.into(), advice);
            }
        };
        match &self.kind {
            _ if !matches.roots().is_empty() => (matches, None),
            Kind::Words { loose: Some(loose), .. } => {
                let matches = loose.run(context);
                let message = "None has just that shape. This shows the ops that have it within a larger one.".into();
                let advice = (!matches.roots().is_empty()).then_some(Advice { message, instead: None });
                (matches, advice)
            }
            Kind::Words { .. } => {
                let advice = |query| Advice { message: "No op has these words.".into(), instead: Some(query) };
                (matches, repair::repair(&self.text).or_else(|| advice::on_word(self.text.trim(), ir)).map(advice))
            }
            _ => (matches, advice::on_names(&self.text, ir)),
        }
    }

    /// Whether it is an error line or a place, and so points at an op.
    pub fn is_place(&self) -> bool {
        matches!(self.kind, Kind::Blame(_))
    }

    /// Whether the query asks what a pass did.
    pub fn needs_diff(&self) -> bool {
        matches!(&self.kind, Kind::Call(call) if call.uses(Section::Passes))
    }
}
