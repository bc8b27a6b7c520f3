//! Decodes `loc(...)` into the frames of a call stack.

use super::brackets::{split_bracketed, split_commas, trim};
use super::lexer::{Kind, lex};
use super::{resolve_alias, unquote};
use crate::ir::Op;

/// Locations share parts through aliases, so a full expansion can be exponential.
const MAX_PARTS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// A name that the producer gave, such as `jit(f)/layer1/add`; may be empty.
    pub name: String,
    /// `file:line:column`; may be empty.
    pub place: String,
}

/// The frames of an op's location, innermost first. The parts of a fused location follow each other.
pub fn frames(op: Op<'_>) -> impl Iterator<Item = Frame> {
    let mut todo = vec![(String::new(), op.ir.text(op.location_span()))];
    let parts = std::iter::from_fn(move || {
        let (name, text) = todo.pop()?;
        let text = resolve_alias(op, trim(text));
        let (kind, _, head) = lex(text).next().unwrap_or((Kind::End, 0, ""));
        let rest = trim(&text[head.len()..]);
        let inner = split_bracketed(rest, '(').map(|(inside, _)| inside);
        match (kind, head, inner) {
            (_, "loc", Some(inside)) => todo.push((name, inside)),
            (_, "callsite", Some(inside)) => {
                let (callee, caller) = split_at_keyword(inside);
                todo.extend([(String::new(), caller), (name, callee)]);
            }
            (_, "fused", _) => {
                let list = split_bracketed(rest, '<').map_or(rest, |(_, after)| after);
                let parts: Vec<_> = split_commas(split_bracketed(list, '[').map_or("", |(inside, _)| inside)).collect();
                todo.extend(parts.into_iter().rev().map(|part| (String::new(), part)));
                return Some(Frame { name, place: String::new() });
            }
            (Kind::String, ..) if rest.starts_with(':') => {
                return Some(Frame { name, place: format!("{}{rest}", unquote(head)) });
            }
            (Kind::String, ..) => {
                todo.push((unquote(head).into_owned(), inner.unwrap_or_default()));
                return Some(Frame { name, place: String::new() });
            }
            _ => return Some(Frame { name, place: String::new() }),
        }
        Some(Frame::default())
    });
    parts.take(MAX_PARTS).filter(|frame| *frame != Frame::default())
}

/// Splits `callee at caller`.
fn split_at_keyword(text: &str) -> (&str, &str) {
    let mut depth = 0;
    for (kind, start, token) in lex(text) {
        match kind {
            Kind::Open => depth += 1,
            Kind::Close => depth -= 1,
            Kind::Word if depth == 0 && token == "at" => return (&text[..start], &text[start + token.len()..]),
            _ => {}
        }
    }
    (text, "")
}
