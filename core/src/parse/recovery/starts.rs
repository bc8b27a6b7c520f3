//! Whether an op starts at a place.

use winnow::combinator::{eof, opt};

use crate::parse::op_names::{Enclosing, OpNames};
use crate::parse::stream::Stream;
use crate::text::operations::{OpName, assignment, op_name, result};
use crate::text::tokens::{after_trivia, trivia};
use crate::text::types::Type;
use crate::text::{TokenKind, dialect_of, lex, peek};

/// How much of a line is looked at to tell IR from prose.
const MAX_JUDGED_BYTES: usize = 200;
const MAX_LINES_AHEAD: usize = 8;

/// `follows_ops` tells whether the region has an op already.
pub fn starts_op<'a>(stream: &Stream<'a>, names: &OpNames<'a>, parent: &Enclosing, follows_ops: bool) -> bool {
    let has_results = stream.next_byte() == Some(b'%');
    let name = if has_results { stream.assignment() } else { peek(stream.rest(), op_name).map(|(name, _)| name) };
    let is_known = |word: &'a str| match dialect_of(word) {
        Some(dialect) => {
            names.registry.is_known(word)
                || (follows_ops && names.has_seen_dialect(dialect))
                || has_op_below(stream.rest(), word, dialect)
        }
        None => names.meaning(word, parent).is_known,
    };
    match name {
        None => false,
        Some(_) if parent.is_root => (has_results && follows_ops) || is_convincing_op(stream.rest(), is_known),
        Some(OpName::Bare(word)) => {
            has_results || !parent.facts.is_described() || parent.bare_names.is_lent() || is_known(word)
        }
        Some(_) => true,
    }
}

/// Whether one of the next lines has another op of the dialect.
fn has_op_below(text: &str, word: &str, dialect: &str) -> bool {
    text[..text.floor_char_boundary(10 * MAX_JUDGED_BYTES)].lines().skip(1).take(MAX_LINES_AHEAD).any(|line| {
        let named = peek(line, assignment).or_else(|| peek(line, op_name).filter(|(_, rest)| rest.starts_with(' ')));
        matches!(named, Some((OpName::Dotted(other), _)) if other != word && dialect_of(other) == Some(dialect))
    })
}

/// Whether a line outside all ops, which is no op and comes after some, is broken IR rather than other text.
pub fn looks_like_damage(text: &str) -> bool {
    // The trace of a conversion closes its own braces with `} -> SUCCESS`.
    let is_closer =
        text.strip_prefix('}').is_some_and(|rest| !rest.starts_with(" -> ") || Type::parse_start(&rest[4..]).is_ok());
    is_closer || (text.starts_with('%') && !text.starts_with("% "))
}

/// Whether a line outside all ops, which is not taken for one, may be one all the same.
pub fn is_doubtful(text: &str, names: &OpNames<'_>, is_right_after_op: bool) -> bool {
    let line = first_line(text);
    let has_signs_of_ir = || {
        let mut tokens = lex(line).map(|(kind, ..)| kind);
        tokens.any(|kind| matches!(kind, TokenKind::Value | TokenKind::Bang))
            || line.rsplit_once(" : ").is_some_and(|(_, ty)| Type::parse(ty).is_ok())
    };
    match peek(line, op_name) {
        Some((OpName::Dotted(word), rest)) if rest.is_empty() || rest.starts_with([' ', '(', '[', '<']) => {
            let is_of_file =
                is_right_after_op && dialect_of(word).is_some_and(|dialect| names.has_seen_dialect(dialect));
            is_of_file || (!is_sentence(rest) && (is_right_after_op || has_signs_of_ir()))
        }
        Some((OpName::Bare(_), rest)) => rest.starts_with(" %") && !is_sentence(rest) && has_signs_of_ir(),
        _ => peek(line, assignment).is_some(),
    }
}

/// Whether the text could be the start of an op with no results, in a line of its own.
pub fn could_start_op(text: &str) -> bool {
    peek(text, op_name).is_some_and(|(_, rest)| !after_trivia(rest).starts_with('='))
}

/// Whether the text ends after `%x` or `%x =`, before the op's name.
pub fn is_cut_off_result(text: &str) -> bool {
    peek(text, (result, opt('='), trivia, eof)).is_some()
}

/// Whether a line outside all ops is IR rather than prose, a log message or another language.
fn is_convincing_op<'a>(text: &'a str, is_known: impl Fn(&'a str) -> bool) -> bool {
    let Some((name, rest)) = peek(text, assignment).or_else(|| peek(text, op_name)) else { return false };
    let has_results = text.starts_with('%');
    let line = first_line(rest);
    let next = line.trim_ascii_start();
    let starts_like_op = next.starts_with(['%', '@', '{']) || next.starts_with("[%") || line.starts_with("(%");
    let is_declaration = ["attributes", "public @", "private @", "nested @"].iter().any(|word| next.starts_with(word));
    match name {
        OpName::Quoted => has_results || next.starts_with(['%', ')']),
        OpName::Dotted(word) => {
            let is_apart = line.starts_with(' ');
            let names_something = is_apart && (line.contains(" @") || line.contains(" %"));
            let has_text_or_body = line.starts_with(" \"")
                || (is_apart && line.ends_with(['{', '}']))
                || (line.starts_with('(') && line.ends_with(") {"));
            let may_follow_name = line.is_empty() || is_apart || line.starts_with('(');
            has_results
                || starts_like_op
                || is_declaration
                || names_something
                || has_text_or_body
                || (may_follow_name && !is_sentence(line) && is_known(word))
        }
        OpName::Bare(word) => {
            let starts_with_literal = next.starts_with(|first: char| first.is_ascii_digit() || "\"-".contains(first));
            let is_definition = line.starts_with(" @") && line.ends_with('{');
            // No word of prose holds an underscore.
            let is_likely =
                word.contains('_') || starts_like_op || is_declaration || (has_results && starts_with_literal);
            is_definition || (is_likely && is_known(word))
        }
    }
}

fn first_line(text: &str) -> &str {
    text[..text.floor_char_boundary(MAX_JUDGED_BYTES)].split('\n').next().unwrap_or_default().trim_ascii_end()
}

/// Of the text after a line's first word.
fn is_sentence(rest: &str) -> bool {
    let is_plain = |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    rest.split(' ').take(4).filter(is_plain).count() == 3
}
