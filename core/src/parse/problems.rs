//! The damage that has been found so far.

use crate::base::Span;
use crate::ir::Problem;

/// The problem with a line that is skipped.
pub const NOT_AN_OP: &str = "this is not an operation";
pub const MAY_BE_AN_OP: &str = "this line is skipped as a message, but it may be an operation";

/// More than anyone reads; without a limit, a file of garbage would need more memory for them than for itself.
const MAX_PROBLEMS: usize = 10_000;

#[derive(Default)]
pub struct Problems {
    list: Vec<Problem>,
    /// Also those past the limit.
    count: usize,
    /// The length of the last text that was reported as cut off.
    cut_off_at: Option<usize>,
}

impl Problems {
    pub fn add(&mut self, span: Span, message: impl Into<String>) {
        self.count += 1;
        if self.list.len() < MAX_PROBLEMS {
            self.list.push(Problem { span, message: message.into() });
        }
    }

    /// Of all that is open at the end of a document, only the innermost is reported.
    pub fn add_cut_off(&mut self, text: &str, inside: &str) {
        if self.cut_off_at.replace(text.len()) != Some(text.len()) {
            self.add(Span::empty_at(text.trim_ascii_end().len() as u32), format!("the text ends inside {inside}"));
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn into_list(self) -> Vec<Problem> {
        self.list
    }
}
