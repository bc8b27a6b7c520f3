//! How sure the types are that a pattern and the type rules give. A rule may have been written for another version of
//! the op, so it never overrules the text.

use super::SlotTypes;
use super::interpreter::Capture;
use crate::base::StringId;
use crate::dialects::Slot;
use crate::dialects::pattern::{Pattern, Subject};
use crate::ir::{Certainty, TypeClaim};
use crate::parse::reading::ReadOp;

/// Further types are as good as derived ones, which keeps the time linear.
const MAX_WRITTEN: usize = 32;

pub struct Trust<'a> {
    /// The types in the op's text.
    written: &'a [StringId],
    of_written: Certainty,
    of_derived: Certainty,
}

impl<'a> Trust<'a> {
    pub const OF_RULES_ALONE: Self =
        Self { written: &[], of_written: Certainty::Implied, of_derived: Certainty::Implied };

    /// `types` are those that the pattern has captured, before any rule adds to them.
    pub fn new(
        op: &ReadOp<'_>,
        pattern: &Pattern,
        captures: &[Capture],
        types: &SlotTypes,
        written: &'a mut Vec<StringId>,
    ) -> Self {
        written.clear();
        written.extend(op.facts.slots().flat_map(|slot| types[slot].iter().flatten()).take(MAX_WRITTEN));
        let count = |slot: Option<Slot>| slot.map_or(0, |slot| types[slot].len());
        let (operands, results) = (count(op.facts.all_operands), count(op.facts.all_results));
        let has_every_type = operands == op.reading.operands.len() && results == op.input.result_count;
        let of_written = match pattern.subject {
            Subject::Op => Certainty::Stated,
            Subject::Family if results == 0 || results == op.input.result_count => Certainty::Shown,
            Subject::UnseenOp if has_every_type => Certainty::Shown,
            _ => Certainty::Guessed,
        };
        // A type that the pattern has no spelling for is a sign of a fork.
        let is_foreign = |capture: &Capture| match *capture {
            Capture::TypeParameters(_, _, step) => pattern.steps[step].text().is_empty() && !op.facts.is_described(),
            _ => false,
        };
        let of_derived = if captures.iter().any(is_foreign) { Certainty::Guessed } else { Certainty::Implied };
        Self { written, of_written, of_derived: of_derived.min(of_written) }
    }

    pub fn claim(&self, ty: Option<StringId>) -> TypeClaim {
        let is_written = ty.is_some_and(|ty| self.written.contains(&ty));
        TypeClaim::new(ty, if is_written { self.of_written } else { self.of_derived })
    }
}
