//! The types that custom syntax shows when no pattern tells what they are of.

use crate::base::StringId;
use crate::dialects::Trait;
use crate::ir::{Certainty, TypeClaim};
use crate::parse::custom::TypeFunctions;
use crate::parse::op_tokens::OpTokens;
use crate::parse::reading::ReadOp;
use crate::text::TokenKind;
use crate::text::types::without_parameters;

/// Keeps the time linear for an op of very many operands.
const MAX_COMPARED: usize = 64;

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

/// The types of `T, U`, and the index after them.
fn bare_list_at(op: &mut ReadOp<'_>, tokens: OpTokens<'_>, mut at: usize) -> (Vec<StringId>, usize) {
    let mut types = Vec::new();
    while let Some((ty, end)) = op.type_at(tokens, at) {
        types.push(ty);
        // Some dialects put a `{%size}` after a type.
        at = if tokens.is(end, "{") { tokens.after(end) } else { end };
        if !tokens.is(at, ",") {
            break;
        }
        at += 1;
    }
    (types, at)
}

/// The types of `T, U` or `(T, U)`, and whether the brackets hold nothing else.
fn list_at(op: &mut ReadOp<'_>, tokens: OpTokens<'_>, start: usize) -> (Vec<StringId>, bool) {
    let is_bracketed = tokens.is(start, "(");
    let (types, end) = bare_list_at(op, tokens, start + usize::from(is_bracketed));
    (types, !is_bracketed || tokens.is(end, ")"))
}

fn signature(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) -> Option<Signature> {
    let open = last_mark(tokens, &[":"])? + 1;
    let arrow = Some(tokens.after(open)).filter(|&arrow| tokens.is(open, "(") && tokens.is(arrow, "->"))?;
    let (inputs, is_whole) = list_at(op, tokens, open);
    (is_whole && inputs.len() == op.reading.operands.len()).then_some(Signature { inputs, arrow })
}

/// Takes the types that the op gives its operands, unless what is known of those speaks against it.
pub fn read_operand_types(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) {
    let known = Vec::from_iter(op.reading.operands.iter().map(|it| op.input.mentions[it.mention].ty));
    if known.iter().all(|ty| ty.certainty >= Certainty::Shown) {
        return;
    }
    let mut lists = typed_lists(op, tokens);
    // With arguments declared, a function type may be theirs.
    if tokens.list.iter().all(|token| token.kind != TokenKind::Argument) {
        lists.extend(signature(op, tokens).map(|signature| (0, signature.inputs)));
        lists.extend(own_list(op, tokens, &known).map(|types| (0, types)));
    }
    guess_buffer(op, tokens);
    for (first, types) in lists {
        // A function type has the order of the generic form. A type that is in another place of it is a sign that
        // the text has not.
        let agrees = |(known, &ty): (&TypeClaim, &StringId)| match known.text {
            Some(other) if other != ty => {
                known.certainty < Certainty::Shown && !types.iter().take(MAX_COMPARED).any(|&it| it == other)
            }
            _ => true,
        };
        if known[first..].iter().zip(&types).all(agrees) {
            for (operand, &ty) in op.reading.operands[first..].iter_mut().zip(&types) {
                operand.ty = TypeClaim::new(Some(ty), Certainty::Shown);
            }
        }
    }
}

/// The types after the colon of an op with no results, if there is one for each operand and all but one are known.
fn own_list(op: &mut ReadOp<'_>, tokens: OpTokens<'_>, known: &[TypeClaim]) -> Option<Vec<StringId>> {
    let is_all_but_one = known.iter().filter(|ty| ty.exact().is_none()).count() == 1;
    if op.input.result_count > 0 || !is_all_but_one {
        return None;
    }
    let colon = last_mark(tokens, &[":"])?;
    let (types, end) = bare_list_at(op, tokens, colon + 1);
    (types.len() == known.len() && !tokens.is(colon + 1, "(") && tokens.kind(end) == TokenKind::End).then_some(types)
}

/// The one type after the colon, if it is a buffer's and the op's name says that it loads or stores.
fn accessed_buffer(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) -> Option<StringId> {
    if !op.facts.has(Trait::Load) && !op.facts.has(Trait::Store) {
        return None;
    }
    let colon = last_mark(tokens, &[":"])?;
    let (ty, end) = op.type_at(tokens, colon + 1)?;
    let name = without_parameters(op.input.resolve_alias(op.strings.resolve(ty)?));
    let is_buffer = name == "memref" || (name.starts_with('!') && op.registry.facts(name).has(Trait::Buffer));
    (is_buffer && tokens.kind(end) == TokenKind::End).then_some(ty)
}

/// `load %buffer : T` and `store %value to %buffer : T`
fn guess_buffer(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) {
    let index = if op.facts.has(Trait::Load) { 0 } else { 1 };
    if (index == 0 || tokens.is(1, "to"))
        && let Some(ty) = accessed_buffer(op, tokens)
        && let Some(operand) = op.reading.operands.get_mut(index)
    {
        operand.ty = TypeClaim::new(Some(ty), Certainty::Guessed);
    }
}

/// Each `%a, %b : T, U` that fills a bracket, or is all of an op that ends a block, with the index of its first operand.
fn typed_lists(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) -> Vec<(usize, Vec<StringId>)> {
    let (mut lists, mut operands, mut at) = (Vec::new(), 0, 0);
    while tokens.kind(at) != TokenKind::End {
        let is_listed =
            |&index: &usize| tokens.kind(index) == TokenKind::Value && (index == at || tokens.follows(index, ","));
        let count = (at..).step_by(2).take_while(is_listed).count();
        let is_enclosed =
            tokens.follows(at, "(") || (at == 0 && op.facts.has(Trait::Exit) && op.input.result_count == 0);
        if count > 0 && is_enclosed && tokens.is(at + 2 * count - 1, ":") {
            let (types, end) = bare_list_at(op, tokens, at + 2 * count);
            if types.len() == count && matches!(tokens.kind(end), TokenKind::Close | TokenKind::End) {
                lists.push((operands, types));
            }
        }
        operands += count;
        at += (2 * count).saturating_sub(1).max(1);
    }
    lists
}

/// A function type that fits the operands and results gives their types. Any other trailing type is a guess.
pub fn read_result_types(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) {
    let Some(mark) = last_mark(tokens, &[":", "->", "to", "into"]) else { return };
    let (count, (mut types, is_whole)) = (op.input.result_count, list_at(op, tokens, mark + 1));
    // With no list of operands, as in `address_of(@f) : () -> i32`, the result may be the function.
    let may_be_function = op.reading.operands.is_empty()
        && tokens.list[..mark].iter().any(|token| token.kind == TokenKind::Symbol)
        && !tokens
            .top_level()
            .any(|index| tokens.is(index, "(") && tokens.is(index + 1, ")") && !tokens.follows(index, ":"));
    let fits = is_whole && types.len() == count && signature(op, tokens).is_some_and(|it| it.arrow == mark);
    let certainty = if fits && !may_be_function { Certainty::Shown } else { Certainty::Guessed };
    if let [only] = types[..] {
        // What is loaded is no buffer but what that holds.
        let held = accessed_buffer(op, tokens).and_then(|ty| TypeFunctions::of(op).held_by(op.strings.resolve(ty)?));
        let only = held.map_or(only, |held| op.strings.get_or_intern(held));
        types.clear();
        types.resize(count, only);
    }
    let own = types.len().checked_sub(count).map_or(&[][..], |skipped| &types[skipped..]);
    op.reading.result_types.clear();
    op.reading.result_types.extend(own.iter().map(|&ty| TypeClaim::new(Some(ty), certainty)));
}
