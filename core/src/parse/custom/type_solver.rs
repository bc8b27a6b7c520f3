//! Applies an op's type rules to the slots that the text gave no type.

use rustc_hash::FxHashMap;

use super::derive::TypeFunctions;
use super::{MAX_DERIVED_BYTES, SlotTypes};
use crate::base::{Span, StringId};
use crate::dialects::{Combination, Derivation, Slot, TypeRule};
use crate::ir::AttributeValue;
use crate::parse::reading::{Operand, ReadOp};
use crate::text::attributes::type_of;

pub fn solve(op: &mut ReadOp<'_>, types: &mut SlotTypes, literal_types: &mut FxHashMap<Span, Option<StringId>>) {
    if !apply_rules(op, types) {
        // What the text does not state may follow from a literal or from the values that the op takes.
        add_literal_types(op, types, literal_types);
        add_operand_types(op, types);
        apply_rules(op, types);
    }
}

fn add_literal_types(op: &mut ReadOp<'_>, types: &mut SlotTypes, known: &mut FxHashMap<Span, Option<StringId>>) {
    let source = op.input.source;
    for attribute in &op.reading.attributes {
        let slot = op.strings.resolve(attribute.name).and_then(|name| op.facts.slot_named(name));
        let (Some(slot), AttributeValue::Written(value)) = (slot, attribute.value) else { continue };
        if types[slot].is_empty() {
            let text = op.input.resolve_alias(&source[value]);
            let mut find = || type_of(text).map(|ty| op.strings.get_or_intern(ty));
            let is_long = text.len() > MAX_DERIVED_BYTES;
            let ty = if is_long { *known.entry(Span::of(text, source)).or_insert_with(find) } else { find() };
            types[slot].extend(ty.map(Some));
        }
    }
}

fn add_operand_types(op: &ReadOp<'_>, types: &mut SlotTypes) {
    let exact_type = |operand: &Operand| op.input.mentions[operand.mention].ty.exact();
    for group in op.reading.operands.chunk_by(|a, b| a.slot == b.slot) {
        if let Some(slot) = group[0].slot
            && types[slot].is_empty()
            && group.iter().any(|operand| exact_type(operand).is_some())
        {
            types[slot].extend(group.iter().map(exact_type));
        }
    }
}

/// Returns whether every rule could be applied.
fn apply_rules(op: &mut ReadOp<'_>, types: &mut SlotTypes) -> bool {
    let mut open = None;
    loop {
        let still_open = op.facts.type_rules.iter().filter(|rule| !apply(rule, op, types)).count();
        if still_open == 0 || open.replace(still_open) == Some(still_open) {
            return still_open == 0;
        }
    }
}

/// Returns whether the types that the rule starts from are there.
fn apply(rule: &TypeRule, op: &mut ReadOp<'_>, types: &mut SlotTypes) -> bool {
    match *rule {
        TypeRule::Same(ref slots) => copy_among(slots, types),
        TypeRule::Fixed { slot, .. } | TypeRule::Derived { slot, .. } | TypeRule::Combined { slot, .. }
            if !types[slot].is_empty() =>
        {
            true
        }
        TypeRule::Fixed { slot, ref ty } => {
            types[slot].push(Some(op.strings.get_or_intern(ty)));
            true
        }
        TypeRule::Derived { slot, from, how: ref how @ (Derivation::Array(_) | Derivation::Joined) } => {
            of_whole_list(op, &types[from], from, how).map(|ty| types[slot].push(ty)).is_some()
        }
        TypeRule::Derived { slot, from, ref how } => {
            for index in 0..types[from].len() {
                let ty = types[from][index].and_then(|ty| TypeFunctions::of(op).derive(op.strings.resolve(ty)?, how));
                if ty.is_some() || *how != Derivation::Tensors {
                    types[slot].push(ty.map(|ty| op.strings.get_or_intern(ty)));
                }
            }
            !types[from].is_empty()
        }
        TypeRule::Combined { slot, from, with, how } => {
            combined(op, types, from, with, how).map(|ty| types[slot].push(ty)).is_some()
        }
    }
}

fn copy_among(slots: &[Slot], types: &mut SlotTypes) -> bool {
    let Some(&known) = slots.iter().find(|&&slot| !types[slot].is_empty()) else { return false };
    for &slot in slots {
        if let Ok([to, from]) = types.0.get_disjoint_mut([slot.index(), known.index()])
            && to.is_empty()
        {
            to.extend_from_slice(from);
        }
    }
    true
}

/// `None` if a type of the list is not known, and `Some(None)` if nothing follows from them.
fn of_whole_list(
    op: &mut ReadOp<'_>,
    list: &[Option<StringId>],
    slot: Slot,
    how: &Derivation,
) -> Option<Option<StringId>> {
    let parts = list.iter().map(|&ty| op.strings.resolve(ty?)).collect::<Option<Vec<_>>>()?;
    let (first, count) = (parts.first()?, op.reading.operands.iter().filter(|it| it.slot == Some(slot)).count());
    let whole = match how {
        Derivation::Array(name) => Some(super::derive::array(name, count, first)),
        _ => TypeFunctions::of(op).joined(&parts),
    };
    Some(whole.map(|ty| op.strings.get_or_intern(ty)))
}

/// `None` if a slot is not known, and `Some(None)` if nothing follows from them.
fn combined(
    op: &mut ReadOp<'_>,
    types: &SlotTypes,
    from: Slot,
    with: Slot,
    how: Combination,
) -> Option<Option<StringId>> {
    let type_of = |slot: Slot| op.strings.resolve((*types[slot].first()?)?);
    let second = op.attribute(op.facts.slot_name(with)).or_else(|| type_of(with))?;
    let combined = TypeFunctions::of(op).combine(type_of(from)?, second, how);
    Some(combined.map(|ty| op.strings.get_or_intern(ty)))
}
