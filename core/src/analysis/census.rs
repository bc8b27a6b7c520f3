//! Which ops a file has, and how well each was understood.

use std::cmp::Reverse;

use crate::base::{EntityRef, Sort, counted};
use crate::ir::{Ir, Op};

/// The ops of one name.
#[derive(Clone, Copy)]
pub struct Tally<'a> {
    pub first: Op<'a>,
    pub count: usize,
    /// Their results whose type is a guess or not known at all.
    pub inexact_types: usize,
    /// Those that none of their patterns fits.
    pub misfits: usize,
    first_misfit: Option<Op<'a>>,
}

impl Tally<'_> {
    pub fn has_rule(&self) -> bool {
        self.first.ir.registry().has_rule_for(self.first.name())
    }

    /// What a rule could improve; empty if nothing.
    pub fn gaps(&self) -> String {
        let types = (self.inexact_types > 0).then(|| counted(self.inexact_types, "type", "types") + " not exact");
        let misfits = self.first_misfit.map(|op| {
            format!("{} no pattern (line {})", counted(self.misfits, "op fits", "ops fit"), op.position().line)
        });
        Vec::from_iter([(!self.has_rule()).then(|| "no rule".into()), misfits, types].into_iter().flatten()).join(", ")
    }
}

/// Of the written ones among `ops`, most frequent first.
pub fn census<'a>(ir: &'a Ir, ops: impl Iterator<Item = Op<'a>>) -> Vec<Tally<'a>> {
    let mut by_kind = vec![None; ir.op_names().len()];
    for op in ops.filter(|op| !op.is_implicit()) {
        let tally = by_kind[op.kind().index()].get_or_insert(Tally {
            first: op,
            count: 0,
            inexact_types: 0,
            misfits: 0,
            first_misfit: None,
        });
        tally.count += 1;
        tally.misfits += usize::from(op.is_misfit());
        tally.first_misfit = tally.first_misfit.or(op.is_misfit().then_some(op));
        tally.inexact_types += op.results().filter(|result| result.type_claim().exact().is_none()).count();
    }
    let mut tallies = Vec::from_iter(by_kind.into_iter().flatten());
    tallies.order_by(|tally| (Reverse(tally.count), tally.first.name()));
    tallies
}
