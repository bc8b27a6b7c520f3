//! One state of a program: what is queried, extracted from and drawn.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::analysis::diff::{Change, Diff, Snapshot};
use crate::analysis::extract::{self, ExtractError, Extraction};
use crate::analysis::outline::{Group, GroupId, Outlines};
use crate::analysis::query::{Advice, Matches, Query};
use crate::draw::Highlights;
use crate::ir::{Ir, Op, OpSet};
use crate::views::{Focus, Picture, View, dataflow, find_op};

pub struct Stage {
    pub snapshot: Rc<Snapshot>,
    /// The changes that led to it, if they were asked for and there is an earlier state.
    pub diff: Option<Diff>,
    pub outlines: Outlines,
    /// While `diff` is that of an odd copy: the copy, and the diff that waits.
    comparison: Option<(GroupId, Option<Diff>)>,
}

/// The ops that a query matches.
pub struct Answer {
    pub roots: OpSet,
    /// The roots, and all that their slices reach.
    pub members: OpSet,
    pub advice: Option<Advice>,
}

impl Stage {
    pub(super) fn new(snapshot: Rc<Snapshot>, diff: Option<Diff>) -> Self {
        Self { snapshot, diff, outlines: Outlines::default(), comparison: None }
    }

    /// The same state, with how it differs from a whole file.
    pub fn compared_with(self, old: &Self) -> Self {
        Self { diff: Some(Diff::between(&old.snapshot, &self.snapshot)), ..self }
    }

    pub fn compared_copy(&self) -> Option<GroupId> {
        self.comparison.as_ref().map(|&(copy, _)| copy)
    }

    /// Makes the diff that between an odd copy and a usual one or, given none, what it was. Returns whether it changed.
    pub fn compare_copy(&mut self, wanted: Option<GroupId>) -> bool {
        let ir = &self.snapshot.ir;
        let copy = wanted.and_then(|id| self.outlines.find(ir, id)).filter(|copy| copy.is_odd);
        if copy.as_ref().map(|copy| copy.id(ir)) == self.compared_copy() {
            return false;
        }
        if let Some((_, waiting)) = self.comparison.take() {
            self.diff = waiting;
        }
        if let Some(copy) = copy
            && let Some(stack) = self.outlines.find(ir, GroupId { level: copy.level - 1, ..copy.id(ir) })
            && let Some(usual) = stack.usual_copy(ir)
        {
            let ops = |group: &Group| OpSet::of(ir, group.ops(ir).map(|op| op.id));
            let diff = Diff::between_excerpts(&self.snapshot, copy.first_op(ir).scope(), &ops(usual), &ops(&copy));
            self.comparison = Some((copy.id(ir), self.diff.replace(diff)));
        }
        true
    }

    pub fn ir(&self) -> &Ir {
        &self.snapshot.ir
    }

    pub fn run(&self, query: &Query) -> Matches {
        query.run_with(self.ir(), self.diff.as_ref())
    }

    pub fn answer(&self, query: &Query) -> Answer {
        let (matches, advice) = query.run_with_advice(self.ir(), self.diff.as_ref());
        Answer { roots: matches.roots(), members: matches.members(), advice }
    }

    pub fn extract(&self, answer: &Answer, options: &extract::Options) -> Result<Extraction, ExtractError> {
        extract::extract(self.ir(), &answer.members, &answer.roots, options)
    }

    pub fn picture(&self, function: Op<'_>, view: &View, answer: Option<&Answer>) -> Picture {
        let shown = self.focused_ops(function, view, answer);
        dataflow::picture(&self.outlines, function, view, shown.as_ref(), self.diff.as_ref())
    }

    /// None if nothing matches, so that the picture is not all dim.
    pub fn highlights(&self, picture: &Picture, answer: Option<&Answer>) -> Highlights {
        let answer = answer.filter(|answer| !answer.roots.is_empty());
        answer.map(|answer| picture.highlights(self.ir(), &answer.roots, &answer.members)).unwrap_or_default()
    }

    /// The functions and modules in which an op was inserted, modified or erased.
    pub fn changed_scopes(&self) -> OpSet {
        let Some(diff) = &self.diff else { return OpSet::empty(self.ir()) };
        let losers: FxHashSet<_> = diff.erased.iter().map(|old| (old.snapshot.index, old.op().scope().id)).collect();
        let shrunk = diff.scopes.iter().filter(|(_, old)| losers.contains(&(old.snapshot.index, old.id)));
        let altered = diff.ops(Change::Inserted).chain(diff.ops(Change::Modified));
        OpSet::of(self.ir(), altered.map(|id| self.ir().op(id).own_scope().id).chain(shrunk.map(|&(scope, _)| scope)))
    }

    /// `None` if the view shows all.
    fn focused_ops(&self, function: Op<'_>, view: &View, answer: Option<&Answer>) -> Option<OpSet> {
        let mut centres: Vec<_> = view.around.iter().filter_map(|key| find_op(self.ir(), key)).collect();
        let mut shown = OpSet::empty(self.ir());
        match view.focus {
            Focus::Everything => return None,
            Focus::Matches => shown.add_all(&answer?.members),
            Focus::Changes => {
                let diff = self.diff.as_ref()?;
                let neighbours = diff.erased.iter().flat_map(|old| old.op().definitions().chain(old.op().users()));
                let beside_erased: FxHashSet<_> = neighbours.map(|op| op.id).collect();
                let lost_neighbour = |&op: &_| diff.origin(op).is_some_and(|old| beside_erased.contains(&old.id));
                shown.extend(function.descendants().map(|op| op.id).filter(lost_neighbour));
                centres.extend(function.descendants().filter(|op| diff.change(op.id) != Change::Unchanged));
            }
            Focus::Neighbourhood => {}
        }
        for op in centres {
            let inputs = op.definitions().chain(op.captures().filter_map(|value| value.defining_op()));
            shown.extend(inputs.chain(op.users()).chain([op]).map(|near| near.id));
        }
        Some(shown)
    }
}
