//! Which constants and plumbing are shown as rows in their users, rather than as nodes.

use crate::analysis::diff::{Change, Diff};
use crate::ir::{Op, OpSet, Value};
use crate::views::{Focus, View};

pub struct Folding<'a> {
    is_on: bool,
    function: Op<'a>,
    matches: Option<&'a OpSet>,
    diff: Option<&'a Diff>,
}

impl<'a> Folding<'a> {
    pub fn new(function: Op<'a>, view: &View, shown: Option<&'a OpSet>, diff: Option<&'a Diff>) -> Self {
        let matches = shown.filter(|_| view.focus == Focus::Matches);
        Self { is_on: !view.options.unfolded_constants, function, matches, diff }
    }

    /// What is the point of the view does not fold.
    fn folds(&self, op: Op<'_>) -> bool {
        let is_wanted = |op: Op<'_>| {
            self.matches.is_some_and(|matches| matches.contains(op.id) && self.function.contains(op))
                || self.diff.is_some_and(|diff| diff.change(op.id) != Change::Unchanged)
        };
        self.is_on && op.is_foldable_if(&|op| !is_wanted(op))
    }

    /// Of a value that is used.
    pub fn is_folded(&self, value: Value<'_>) -> bool {
        value.defining_op().is_some_and(|op| self.folds(op))
    }

    /// Whether an op has no node. One that nothing uses keeps its own.
    pub fn hides(&self, op: Op<'_>) -> bool {
        self.folds(op) && op.users().next().is_some()
    }
}
