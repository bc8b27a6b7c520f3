//! Finds the bulk data in a text, to shorten it for display or to leave it out of what is shared.

use std::borrow::Cow;
use std::ops::Range;

use crate::syntax::{TokenKind, lex};

/// What MLIR itself prints for elements that it leaves out.
pub const ELIDED: &str = "dense_resource<__elided__>";
/// A constant with no more numbers than this is a setting, such as a stride or an epsilon.
const MAX_SMALL_COUNT: usize = 8;
/// Lists of indices are the structure of a computation, up to this many bytes.
const MAX_INDEX_LIST_BYTES: usize = 2000;
const MAX_SHOWN_BYTES: usize = 120;

/// The ranges of `dense<...>`, `sparse<...>`, `dense_resource<...>`, and of each string outside them.
fn literals(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let is_elements = |word: &str| matches!(word, "dense" | "sparse" | "dense_resource");
        let is_start = |&(kind, start, token): &(_, usize, &str)| {
            kind == TokenKind::String
                || (is_elements(token) && text[at + start + token.len()..].trim_ascii_start().starts_with('<'))
        };
        let (kind, start, token) = lex(&text[at..]).find(is_start)?;
        let start = at + start;
        let closed = || memchr::memchr(b'>', &text.as_bytes()[start..]).map_or(text.len(), |end| start + end + 1);
        at = if kind == TokenKind::String { start + token.len() } else { closed() };
        Some(start..at)
    })
}

/// Whether the literal at `range` holds a model's parameters.
fn is_weights(text: &str, range: &Range<usize>) -> bool {
    let literal = &text[range.clone()];
    if literal.starts_with("dense_resource") || literal.starts_with('"') {
        return literal.starts_with("dense_resource") && literal != ELIDED;
    }
    let is_large = literal.contains("\"0x@")
        || literal.matches(',').nth(MAX_SMALL_COUNT - 1).is_some()
        || (literal.contains('"') && literal.len() > 44);
    let ty = text[range.end..].split_inclusive('>').next().unwrap_or_default();
    let holds_indices = ["xi64>", "xsi64>", "xindex>", "xi1>"].iter().any(|end| ty.ends_with(end));
    is_large && !(holds_indices && literal.len() <= MAX_INDEX_LIST_BYTES)
}

pub fn holds_weights(text: &str) -> bool {
    literals(text).any(|range| is_weights(text, &range))
}

fn replace<'a>(text: &'a str, replacement: impl Fn(&Range<usize>) -> Option<Cow<'static, str>>) -> Cow<'a, str> {
    let mut out = String::new();
    let mut from = 0;
    for (new, range) in literals(text).filter_map(|range| Some((replacement(&range)?, range))) {
        out.push_str(&text[from..range.start]);
        out.push_str(&new);
        from = range.end;
    }
    if from == 0 { text.into() } else { (out + &text[from..]).into() }
}

/// The text with its weights and the blobs of its resources left out. Every op stays on its line.
pub fn elide(text: &str) -> Cow<'_, str> {
    replace(text, |range| {
        let literal = &text[range.clone()];
        let is_blob = literal.starts_with("\"0x") && text[..range.start].trim_ascii_end().ends_with(':');
        let line_breaks = || "\n".repeat(memchr::memchr_iter(b'\n', literal.as_bytes()).count());
        match () {
            () if is_blob => Some("\"0x01000000\"".into()),
            () if is_weights(text, range) => Some(format!("dense_resource<__elided__{}>", line_breaks()).into()),
            () => None,
        }
    })
}

/// The text with each long literal cut short, for reading.
pub fn abridge(text: &str) -> Cow<'_, str> {
    if text.len() <= 2 * MAX_SHOWN_BYTES {
        return text.into();
    }
    replace(text, |range| {
        let literal = &text[range.clone()];
        let limit = if literal.starts_with('"') && !literal.starts_with("\"0x") {
            10 * MAX_SHOWN_BYTES
        } else {
            MAX_SHOWN_BYTES
        };
        let head = &literal[..literal.floor_char_boundary(if literal.contains("\"0x") { 10 } else { limit / 2 })];
        let quote = if head.matches('"').count() % 2 == 1 { "\"" } else { "" };
        (literal.len() > limit)
            .then(|| format!("{head}…{quote}{}", if literal.ends_with('>') { ">" } else { "" }).into())
    })
}

/// At most `limit` characters of a text, with an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}
