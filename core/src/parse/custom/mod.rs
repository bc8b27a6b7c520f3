//! Reads an op in custom syntax by the patterns among its facts.

mod derive;
mod interpreter;
mod region_arguments;
mod trust;
mod type_solver;
mod typing;

pub use derive::TypeFunctions;
use interpreter::{Capture, Interpreter};
pub use region_arguments::{find_arguments, mark_declared_parameters, mark_elided_arguments, type_arguments};
use rustc_hash::FxHashMap;
use trust::Trust;

use super::generic::name_operands;
use super::reading::ReadOp;
use crate::base::{Sort, Span, StringId};
use crate::dialects::pattern::Pattern;
use crate::dialects::{Arity, Declared, Slot};
use crate::ir::{AttributeValue, TypeClaim};
use crate::text::Token;

/// Nothing is worked out from a longer text, since many short ops could each have it read again through an alias.
const MAX_DERIVED_BYTES: usize = 4096;

#[derive(Default)]
pub struct Scratch {
    interpreter: Interpreter,
    slot_types: SlotTypes,
    written_types: Vec<StringId>,
    /// The types of long literals, which an alias lets many ops share.
    literal_types: FxHashMap<Span, Option<StringId>>,
}

/// The types that each slot of an op is known to have; `None` for one that is there but not known.
#[derive(Default)]
struct SlotTypes(Vec<Vec<Option<StringId>>>);

impl SlotTypes {
    fn reset(&mut self, count: usize) {
        self.0.resize_with(self.0.len().max(count), Vec::new);
        for types in &mut self.0[..count] {
            types.clear();
        }
    }
}

impl std::ops::Index<Slot> for SlotTypes {
    type Output = Vec<Option<StringId>>;

    fn index(&self, slot: Slot) -> &Self::Output {
        &self.0[slot.index()]
    }
}

impl std::ops::IndexMut<Slot> for SlotTypes {
    fn index_mut(&mut self, slot: Slot) -> &mut Self::Output {
        &mut self.0[slot.index()]
    }
}

/// Returns whether a pattern fits.
pub fn read(op: &mut ReadOp<'_>, tokens: &mut Vec<Token>, scratch: &mut Scratch) -> bool {
    let Scratch { interpreter, slot_types, written_types, literal_types } = scratch;
    let Some(pattern) = interpreter.find_fit(&op.facts.patterns, op.input.source, tokens) else { return false };
    let captures = interpreter.captures();
    slot_types.reset(op.facts.slots().len());
    for &capture in captures {
        take_capture(op, capture, pattern, captures, slot_types);
    }
    if let Some(declared) = op.facts.operands() {
        match op.reading.operands.first().is_some_and(|first| first.slot == op.facts.all_operands) {
            true => name_operands(op, declared, false),
            false => order_operands(op, declared),
        }
    }
    typing::share_out_operand_types(op, slot_types);
    let trust = Trust::new(op, pattern, captures, slot_types, written_types);
    type_solver::solve(op, slot_types, literal_types);
    typing::assign_result_types(op, slot_types, &trust);
    typing::assign_operand_types(op, slot_types, &trust);
    typing::assign_argument_types(op, slot_types, captures);
    true
}

/// Applies what the rules say of an op that has no pattern, and has been read by its structure.
pub fn complete(op: &mut ReadOp<'_>, scratch: &mut Scratch) {
    let is_plain = |declared: &&[Declared]| op.facts.has_text_order || declared.len() == 1;
    if let Some(declared) = op.facts.operands().filter(is_plain) {
        name_operands(op, declared, false);
    }
    if op.facts.type_rules.is_empty() || op.input.result_count == 0 {
        return;
    }
    let (types, shown) = (&mut scratch.slot_types, std::mem::take(&mut op.reading.result_types));
    types.reset(op.facts.slots().len());
    type_solver::solve(op, types, &mut scratch.literal_types);
    typing::assign_result_types(op, types, &Trust::OF_RULES_ALONE);
    op.reading.result_types.resize(op.input.result_count, TypeClaim::default());
    for (derived, shown) in op.reading.result_types.iter_mut().zip(shown) {
        if shown.certainty >= derived.certainty {
            *derived = shown;
        }
    }
}

fn take_capture(op: &mut ReadOp<'_>, capture: Capture, pattern: &Pattern, all: &[Capture], types: &mut SlotTypes) {
    let (facts, source) = (op.facts, op.input.source);
    match capture {
        Capture::Operand(slot, name) => op.add_operand(name, Some(slot)),
        Capture::Attribute(slot, value) => match (&**facts.slot_name(slot), value) {
            ("_", _) => {}
            ("_dictionary", Some(span)) => {
                let text = op.input.resolve_alias(&source[span]);
                if text.starts_with('{') && text.len() <= MAX_DERIVED_BYTES {
                    op.add_dictionary(Span::of(text, source));
                }
            }
            (name, _) => op.add_attribute(name, value.map_or(AttributeValue::Implied, AttributeValue::Written)),
        },
        Capture::Clause(name, value) => op.add_attribute(&source[name], AttributeValue::Written(value)),
        Capture::Item(slot, _) | Capture::DefaultItem(slot, _) if op.attribute(facts.slot_name(slot)).is_none() => {
            let list = op.strings.get_or_intern(gather_items(slot, pattern, all, source));
            op.add_attribute(facts.slot_name(slot), AttributeValue::Gathered(list));
        }
        Capture::Dictionary(span) => op.add_dictionary(span),
        Capture::Type(slot, span) => types[slot].push(Some(op.intern(span))),
        Capture::TypeParameters(slot, span, step) => {
            let prefix = Some(pattern.steps[step].text()).filter(|prefix| !prefix.is_empty());
            types[slot].push(prefix.map(|prefix| op.strings.get_or_intern([prefix, &source[span]].concat())));
        }
        Capture::Tied(slot, name) => types[slot].push(op.input.mentions[op.input.mention_at(name)].ty.exact()),
        Capture::Item(..) | Capture::DefaultItem(..) | Capture::Argument(..) | Capture::Opened(_) | Capture::Closed => {
        }
    }
}

/// The list of all items of a slot.
fn gather_items(slot: Slot, pattern: &Pattern, captures: &[Capture], source: &str) -> String {
    let items = captures.iter().filter_map(|capture| match *capture {
        Capture::Item(own, span) if own == slot => Some(&source[span]),
        Capture::DefaultItem(own, step) if own == slot => Some(pattern.steps[step].text()),
        _ => None,
    });
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn order_operands(op: &mut ReadOp<'_>, declared: &[Declared]) {
    let place = |slot: Option<Slot>| declared.iter().position(|operand| Some(operand.slot) == slot);
    let operands = &mut op.reading.operands;
    if operands.iter().all(|operand| place(operand.slot).is_some()) {
        if !operands.is_sorted_by_key(|operand| place(operand.slot)) {
            operands.order_by(|operand| place(operand.slot));
        }
        // A list may name a single operand once for each of its entries.
        let is_single = |slot| place(slot).is_some_and(|place| declared[place].arity != Arity::Many);
        operands.dedup_by(|a, b| a.slot == b.slot && is_single(a.slot) && op.input.are_same(a.mention, b.mention));
    }
}
