//! Tells which `%names` in an op's header declare arguments of its regions. All others are operands.

use rustc_hash::FxHashSet;

use crate::base::Sort;
use crate::dialects::Trait;
use crate::parse::op_names::Enclosing;
use crate::parse::op_tokens::OpTokens;
use crate::parse::reading::ReadOp;
use crate::parse::scopes::Scopes;
use crate::parse::statement::Statement;
use crate::parse::stream::Stream;
use crate::text::blocks::block_header;
use crate::text::tokens::after_trivia;
use crate::text::{Token, TokenKind, peek};

/// The parentheses of `@name(...)`, as the indices of their two tokens.
fn signature(tokens: OpTokens<'_>) -> Option<(usize, usize)> {
    let symbol = (0..).find(|&index| !matches!(tokens.kind(index), TokenKind::Word | TokenKind::String))?;
    let has_second = tokens.is(symbol + 1, ",") && tokens.kind(symbol + 2) == TokenKind::Symbol;
    let last = if has_second { symbol + 2 } else { symbol };
    let open = last + 1 + usize::from(tokens.kind(last + 1) == TokenKind::Angle);
    (tokens.kind(symbol) == TokenKind::Symbol && tokens.is(open, "(")).then(|| (open, tokens.after(open) - 1))
}

/// `%name : type`, but not `port: %name : type`.
fn is_parameter(tokens: OpTokens<'_>, index: usize) -> bool {
    (tokens.is(index + 1, ":") || tokens.kind(index + 1) == TokenKind::String) && !tokens.follows(index, ":")
}

/// The tokens that declare the arguments of the region that opens next, in the order of its block.
pub fn find_arguments(
    statement: &mut Statement,
    own: &Enclosing,
    stream: &Stream<'_>,
    scopes: &mut Scopes<'_>,
) -> Vec<usize> {
    let header = peek(after_trivia(&stream.rest()[1..]), block_header);
    let declares_its_own = header.is_some_and(|(header, _)| header.arguments.is_some());
    let mut found = in_header(statement, own, declares_its_own, stream.text(), scopes);
    if own.facts.has(Trait::PairedArguments) {
        found = found.iter().step_by(2).chain(found.iter().skip(1).step_by(2)).copied().collect();
    }
    // A signature may name a parameter again, as a result that reuses its storage or as a port's domain.
    if statement.result_count == 0 && found.len() > 1 {
        let tokens = statement.view(stream.text());
        let is_typed = |index: usize| tokens.is(index + 1, ":");
        let declared: FxHashSet<_> = found.iter().filter(|&&at| is_typed(at)).map(|&at| tokens.text(at)).collect();
        let is_repeat = |index: &mut usize| !is_typed(*index) && declared.contains(tokens.text(*index));
        for index in found.extract_if(.., is_repeat).collect::<Vec<_>>() {
            statement.tokens[index].kind = TokenKind::Argument;
        }
    }
    // `while(%a = %init) cond {...} do {...}` declares the arguments of both regions at once.
    if found.is_empty() && !declares_its_own && statement.region_count == 1 {
        let tokens = statement.view(stream.text());
        found.extend(statement.arguments.iter().map(|&(token, _)| token).filter(|&token| tokens.is(token + 1, "=")));
        found.order_by(Clone::clone);
    }
    found
}

/// Looks at the tokens since the last region.
fn in_header(
    statement: &Statement,
    own: &Enclosing,
    declares_its_own: bool,
    text: &str,
    scopes: &mut Scopes<'_>,
) -> Vec<usize> {
    let (tokens, parent, patterns) = (statement.view(text), &statement.parent, &own.facts.patterns);
    let is_definition = statement.result_count == 0
        && (own.facts.has(Trait::Function) || parent.is_root || parent.facts.has(Trait::SymbolTable));
    let signature = (is_definition && statement.region_count == 0).then(|| signature(tokens)).flatten();
    let may_declare = patterns.is_empty() || patterns.iter().any(|pattern| pattern.binds_arguments());

    let (mut found, mut last_open) = (Vec::new(), None);
    for index in statement.after_region..tokens.list.len() {
        if tokens.is(index, "(") {
            last_open = Some(index);
        }
        if tokens.kind(index) != TokenKind::Value || tokens.text(index).contains('#') {
            continue;
        }
        let group = last_open.filter(|&open| index < tokens.after(open));
        // Only an isolated region can use a name again.
        let is_taken = || {
            own.facts.is_described() && !own.facts.has(Trait::Isolated) && scopes.lookup(tokens.text(index)).is_some()
        };
        let is_assigned =
            tokens.is(index + 1, "=") && !is_taken() && !tokens.is(index + 2, "=") && !tokens.is(index + 2, ">");
        let is_typed = tokens.is(index + 1, ":");
        let in_signature =
            signature.is_some_and(|(open, close)| open < index && index < close) && is_parameter(tokens, index);
        let is_renamed = is_typed && tokens.follows(index, "as");
        let reuses_name = is_typed
            && own.facts.has(Trait::Isolated)
            && group.is_some_and(|open| tokens.follows(open, "=") || statement.region_count > 0);
        if is_assigned || in_signature || is_renamed || reuses_name {
            found.push(index);
        } else if !declares_its_own && scopes.lookup(tokens.text(index)).is_none() {
            let is_range = group.is_some_and(|open| matches!(tokens.text(tokens.after(open)), "=" | "in"));
            let is_source = tokens.follows(index, "=") && group.is_none_or(|open| open + 1 != index);
            let could_be = may_declare && !is_source && !is_plain_operand(tokens, index, group);
            if is_range || (could_be && scopes.assume_argument(tokens.list[index].span)) {
                found.push(index);
            }
        }
    }
    found
}

/// Whether a name that is not in scope stands where only an operand does, as in a pasted fragment.
fn is_plain_operand(tokens: OpTokens<'_>, index: usize, group: Option<usize>) -> bool {
    tokens.follows(index, "to")
        || tokens.follows(index, "step")
        || tokens.is(index + 1, "as")
        || (group.is_none() && tokens.kind(index + 1) == TokenKind::End && index == 0)
}

/// Marks the parameters of a function that has no body: they are neither operands nor arguments.
pub fn mark_declared_parameters(op: &ReadOp<'_>, list: &mut [Token]) {
    if op.input.result_count > 0 || op.facts.has(Trait::Call) {
        return;
    }
    let tokens = OpTokens { text: op.input.source, list };
    let Some((open, close)) = signature(tokens) else { return };
    let values = (open..list.len()).filter(|&index| tokens.kind(index) == TokenKind::Value);
    let is_undefined = |index: usize| op.input.mentions[op.input.mention_at(list[index].span)].value.is_none();
    let is_declared = |&index: &usize| index < close && is_parameter(tokens, index) && is_undefined(index);
    let names: FxHashSet<_> = values.clone().filter(is_declared).map(|index| tokens.text(index)).collect();
    let is_parameter = |&index: &usize| op.facts.has(Trait::Function) || names.contains(tokens.text(index));
    for index in values.filter(is_parameter).collect::<Vec<_>>() {
        list[index].kind = TokenKind::Argument;
    }
}

/// Marks the arguments of a body that is not printed: `(%x, %y) in (%w = %two, %h = %two)`.
pub fn mark_elided_arguments(op: &ReadOp<'_>, list: &mut [Token]) {
    if op.input.mentions.iter().all(|mention| mention.value.is_some()) {
        return;
    }
    let tokens = OpTokens { text: op.input.source, list };
    let mut declared = Vec::new();
    for open in tokens.top_level().filter(|&index| tokens.is(index, "(")) {
        let is_range = matches!(tokens.text(tokens.after(open)), "=" | "in") && tokens.is(tokens.after(open) + 1, "(");
        declared.extend((open..tokens.after(open)).filter(|&index| {
            tokens.kind(index) == TokenKind::Value
                && (is_range || (tokens.is(index + 1, "=") && tokens.kind(index + 2) == TokenKind::Value))
                && op.input.mentions[op.input.mention_at(list[index].span)].value.is_none()
        }));
    }
    for index in declared {
        list[index].kind = TokenKind::Argument;
    }
}

/// Gives each `%name: type` its type.
pub fn type_arguments(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) {
    for index in (0..tokens.list.len()).filter(|&index| tokens.kind(index) == TokenKind::Argument) {
        // In `%a -> %b, %c -> %d : x, y` the types belong to the whole list.
        let is_one_of_many = tokens.follows(index, "->")
            || (index > 1 && tokens.follows(index, ",") && tokens.kind(index - 2) == TokenKind::Argument);
        if tokens.is(index + 1, ":") && !is_one_of_many {
            let ty = op.type_at(tokens, index + 2).map(|(ty, _)| ty);
            op.reading.argument_types.push((index, ty));
        }
    }
}
