//! The inspector's rows for a value: where it comes from and where it goes, also under other names.

use super::details::Lister;
use super::{Entry, Target};
use crate::base::clip;
use crate::ir::{Ir, Op, OpId, Route, Value};
use crate::views::{op_key, symbol_path};

pub fn type_of(value: Value<'_>) -> String {
    match value.likely_type().map(|ty| clip(ty, 400)) {
        Some(ty) if value.exact_type().is_some() => ty.into(),
        Some(ty) => format!("≈ {ty} (a guess)"),
        None => "type not stated".into(),
    }
}

pub fn line_of(value: Value<'_>) -> u32 {
    value.ir.source().line_at(value.name_span().start)
}

/// `result 1 of scf.for`, `argument 0 of ^bb1`
pub fn role_of(value: Value<'_>) -> String {
    match (value.defining_op(), value.defining_block()) {
        (Some(op), _) => format!("result {} of {}", value.index(), op.name()),
        (_, Some(block)) if block.is_entry() && block.parent().regions().nth(1).is_some() => {
            format!("argument {} of region {} of {}", value.index(), block.region().index(), block.parent().name())
        }
        (_, Some(block)) if block.is_entry() => {
            format!("argument {} of {}", value.index(), symbol_path(block.parent()))
        }
        (_, Some(block)) => format!("argument {} of {}", value.index(), block.label()),
        _ => "not defined in the text".into(),
    }
}

pub fn link_to(op: Op<'_>, arrow: &str) -> Entry {
    Entry::new(format!("{arrow} {}", op.name()), format!("line {}", op.position().line)).to(Target::Op(op.id))
}

/// A link to an op, as the user of one of its operands.
fn link_to_use(op: Op<'_>, value: Value<'_>, arrow: &str) -> Entry {
    link_to(op, arrow).to(Target::Use(op.id, value.id))
}

/// Adds the name that a value has there, and the function if that is another than the one of `here`.
fn remarked(mut entry: Entry, words: &str, value: Value<'_>, there: Op<'_>, here: Value<'_>) -> Entry {
    if there.own_scope() != here.context().own_scope() {
        entry.detail += &format!(" in {}", clip(&symbol_path(there.own_scope()), 60));
    }
    entry.detail += &format!(", {words} {}", value.name());
    entry
}

fn link_to_argument(argument: Value<'_>, arrow: &str) -> Entry {
    let detail = format!("line {}, {}", line_of(argument), role_of(argument));
    Entry::new(format!("{arrow} {}", argument.name()), detail).to(Target::Value(argument.id))
}

impl Lister<'_> {
    /// Says by which call a link leaves the function, and gives it the callers that it arrives with.
    fn by_route(self, mut entry: Entry, route: &Route, ir: &Ir) -> Entry {
        let Some(&first) = route.left.first().or(route.entered.first()) else { return entry };
        entry.detail += &format!(", by the call on line {}", ir.op(first).position().line);
        let keys = |calls: &[OpId]| Vec::from_iter(calls.iter().map(|&call| op_key(ir.op(call))));
        let mut left = keys(&route.left);
        left.reverse();
        entry.callers =
            Some([self.callers.strip_suffix(&left[..]).unwrap_or_default(), &keys(&route.entered)].concat());
        entry
    }

    /// The values that it may be.
    pub fn sources(self, value: Value<'_>) -> Vec<Entry> {
        self.list(value.true_sources().into_iter(), |(source, route)| {
            let link = match source.defining_op() {
                Some(op) => remarked(link_to(op, "⇠"), "as", source, op, value),
                None => link_to_argument(source, "⇠"),
            };
            let mut entry = self.by_route(link, &route, value.ir);
            // The search has stopped short.
            entry.detail += if source.givers(None).is_empty() { "" } else { "; follow it further from there" };
            [entry]
        })
    }

    /// The ops that hand something over to it.
    pub fn givers(self, value: Value<'_>) -> Vec<Entry> {
        let mut givers = value.givers(None);
        givers.dedup();
        let mut entries = self
            .list(givers.into_iter(), |it| [remarked(link_to_use(it.op, it.from, "←"), "with", it.from, it.op, value)]);
        let owner = value.defining_block().filter(|block| block.is_entry()).map(|block| block.parent());
        if let Some(op) = owner.filter(|op| !op.facts().is_described() && !op.is_scope()) {
            entries.push(Entry::new("", format!("No rule says what else {} may give it.", op.name())));
        }
        entries
    }

    pub fn users(self, value: Value<'_>) -> Vec<Entry> {
        self.list(value.users(), |user| [link_to_use(user, value, "→")])
    }

    /// The ops that use it under other names.
    pub fn further_users(self, value: Value<'_>) -> Vec<Entry> {
        self.list(value.true_uses().into_iter(), |(user, name, route)| {
            [self.by_route(remarked(link_to_use(user, name, "⇢"), "as", name, user, value), &route, value.ir)]
        })
    }

    /// The values that an op makes of an operand.
    pub fn takers(self, op: Op<'_>, operand: Value<'_>) -> Vec<Entry> {
        let link = |to: Value<'_>| match to.defining_op() {
            Some(op) => Entry::new(format!("→ {}", to.name()), format!("line {}, {}", op.position().line, role_of(to)))
                .to(Target::Value(to.id)),
            None => link_to_argument(to, "→"),
        };
        self.list(op.handovers_of(operand, None).into_iter(), |handover| [link(handover.to)])
    }
}
