//! The types that custom syntax shows when no pattern tells what they are of.

use crate::base::StringId;
use crate::ir::{Certainty, TypeClaim};
use crate::parse::op_tokens::OpTokens;
use crate::parse::reading::ReadOp;
use crate::text::TokenKind;

/// `: (T, U) -> V`, with a type for each operand.
struct Signature {
    inputs: Vec<StringId>,
    arrow: usize,
}

/// The last token outside all brackets that is one of `marks` and has types after it.
fn last_mark(tokens: OpTokens<'_>, marks: &[&str]) -> Option<usize> {
    let leads_type = |index: usize| {
        let is_short = tokens.kind(index) == TokenKind::Punctuation && tokens.short_type_end(index + 1).is_some();
        is_short || tokens.type_end(index + 1).is_some() || tokens.is(index + 1, "(")
    };
    tokens.top_level().filter(|&index| marks.iter().any(|mark| tokens.is(index, mark)) && leads_type(index)).last()
}

/// The types of `T, U` or `(T, U)`, and whether the list holds nothing else.
fn list_at(op: &mut ReadOp<'_>, tokens: OpTokens<'_>, start: usize) -> (Vec<StringId>, bool) {
    let is_bracketed = tokens.is(start, "(");
    let (mut types, mut at) = (Vec::new(), start + usize::from(is_bracketed));
    while let Some((ty, end)) = op.type_at(tokens, at) {
        types.push(ty);
        // Some dialects put a `{%size}` after a type.
        at = if tokens.is(end, "{") { tokens.after(end) } else { end };
        if !tokens.is(at, ",") {
            break;
        }
        at += 1;
    }
    (types, !is_bracketed || tokens.is(at, ")"))
}

fn signature(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) -> Option<Signature> {
    let open = last_mark(tokens, &[":"])? + 1;
    let arrow = Some(tokens.after(open)).filter(|&arrow| tokens.is(open, "(") && tokens.is(arrow, "->"))?;
    let (inputs, is_whole) = list_at(op, tokens, open);
    (is_whole && inputs.len() == op.reading.operands.len()).then_some(Signature { inputs, arrow })
}

/// A function type lists the operands in the order of the generic form, and nearly always the text does too.
pub fn read_operand_types(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) {
    let known = |op: &ReadOp<'_>, index: usize| op.input.mentions[op.reading.operands[index].mention].ty.exact();
    if (0..op.reading.operands.len()).all(|index| known(op, index).is_some()) {
        return;
    }
    let Some(Signature { inputs, .. }) = signature(op, tokens) else { return };
    if inputs.iter().enumerate().all(|(index, &ty)| known(op, index).is_none_or(|known| known == ty)) {
        for (operand, ty) in op.reading.operands.iter_mut().zip(inputs) {
            operand.ty = TypeClaim::new(Some(ty), Certainty::Implied);
        }
    }
}

/// A function type that fits the operands and results gives their types. Any other trailing type is a guess.
pub fn read_result_types(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) {
    let Some(mark) = last_mark(tokens, &[":", "->", "to", "into"]) else { return };
    let (count, (mut types, is_whole)) = (op.input.result_count, list_at(op, tokens, mark + 1));
    // With no list of operands, as in `address_of(@f) : () -> i32`, the result may be the function.
    let may_be_function = op.reading.operands.is_empty()
        && tokens.list[..mark].iter().any(|token| token.kind == TokenKind::Symbol)
        && !tokens.top_level().any(|index| tokens.is(index, "(") && tokens.is(index + 1, ")") && !tokens.follows(index, ":"));
    let fits = is_whole && types.len() == count && signature(op, tokens).is_some_and(|it| it.arrow == mark);
    let certainty = if fits && !may_be_function { Certainty::Implied } else { Certainty::Guessed };
    if let [only] = types[..] {
        types.resize(count, only);
    }
    let own = types.len().checked_sub(count).map_or(&[][..], |skipped| &types[skipped..]);
    op.reading.result_types.clear();
    op.reading.result_types.extend(own.iter().map(|&ty| TypeClaim::new(Some(ty), certainty)));
}
