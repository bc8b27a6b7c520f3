//! Reads an op in generic form.

use super::reading::ReadOp;
use crate::dialects::{Arity, Declared};
use crate::ir::{Certainty, TypeClaim};
use crate::text::attributes::Attribute;
use crate::text::generic::GenericOp;
use crate::text::stream::tokens;
use crate::text::{Expected, Token};

pub fn read(op: &mut ReadOp<'_>, list: &[Token], parts: &mut GenericOp) -> Result<(), Expected> {
    let parsed = parts.parse(&mut tokens(list, op.input.source));
    for &name in &parts.operands {
        op.add_operand(name, None);
    }
    for &dictionary in &parts.dictionaries {
        op.add_dictionary(dictionary);
    }
    if let Some(declared) = op.facts.operands() {
        name_operands(op, declared, true);
    }
    parsed.and_then(|()| add_types(op, parts)).or_else(|expected| parts.has_type_alias.then_some(()).ok_or(expected))
}

fn add_types(op: &mut ReadOp<'_>, parts: &GenericOp) -> Result<(), Expected> {
    if parts.operand_types.len() != parts.operands.len() {
        return Err(Expected::new("a type for each operand"));
    } else if op.input.result_count > 0 && op.input.result_count != parts.result_types.len() {
        return Err(Expected::new("a type for each result"));
    }
    for (index, &ty) in parts.operand_types.iter().enumerate() {
        if op.input.mentions[op.reading.operands[index].mention].ty.certainty < Certainty::Stated {
            op.reading.operands[index].ty = TypeClaim::stated(Some(op.intern(ty)));
        }
    }
    for &ty in &parts.result_types {
        let ty = op.intern(ty);
        op.reading.result_types.push(TypeClaim::stated(Some(ty)));
    }
    Ok(())
}

/// Shares the operands out among the declared ones. If several can vary, `operandSegmentSizes` tells how; only a
/// generic form may do without it, and then has lists of one length.
pub fn name_operands(op: &mut ReadOp<'_>, declared: &[Declared], is_generic: bool) {
    let count = op.reading.operands.len();
    let varying = declared.iter().filter(|operand| operand.arity != Arity::One).count();
    let spare = count.saturating_sub(declared.len() - varying) / varying.max(1);
    let stated = (varying > 1).then(|| stated_sizes(op).or_else(|| (!is_generic).then(Vec::new))).flatten();
    let size = |(index, operand): (usize, &Declared)| match &stated {
        Some(sizes) => sizes.get(index).copied(),
        None => Some(if operand.arity == Arity::One { 1 } else { spare }),
    };
    let sizes = declared.iter().enumerate().map(size);
    let fits = sizes.clone().try_fold(0_usize, |total, size| total.checked_add(size?)) == Some(count);
    let mut slots = declared.iter().zip(sizes.flatten()).flat_map(|(it, size)| std::iter::repeat_n(it.slot, size));
    for operand in &mut op.reading.operands {
        operand.slot = slots.next().filter(|_| fits);
    }
}

fn stated_sizes(op: &ReadOp<'_>) -> Option<Vec<usize>> {
    let text = op.attribute("operandSegmentSizes").or_else(|| op.attribute("operand_segment_sizes"))?;
    let items = Attribute::parse(text).map(Attribute::into_items).unwrap_or_default();
    Some(items.into_iter().map_while(|size| size.parse().ok()).collect())
}
