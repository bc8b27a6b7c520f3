//! Finds the bulk data in a text, to shorten it for display or to leave it out of what is shared.

use std::borrow::Cow;
use std::ops::Range;

use crate::syntax::{TokenKind, lex, unquote};

/// What MLIR itself prints for elements that it leaves out.
pub const ELIDED: &str = "dense_resource<__elided__>";
/// A constant with no more numbers than this is a setting, such as a stride or an epsilon.
const MAX_SMALL_COUNT: usize = 8;
/// Lists of indices are the structure of a computation, up to this many bytes.
const MAX_INDEX_LIST_BYTES: usize = 2000;
/// A hex string of this length holds a splat of any type.
const MAX_SMALL_HEX_BYTES: usize = 44;
/// A longer string of only letters and digits is taken for base64.
const MAX_WORD_BYTES: usize = 1000;
/// How a string starts whose data is still in the bytecode.
const PLACEHOLDER: &str = "\"0x@";
const MAX_SHOWN_BYTES: usize = 120;

/// The ranges of `dense<...>`, `sparse<...>`, `dense_resource<...>` and `array<...>`, and of each list of floats,
/// string and comment outside them.
fn literals(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let is_whole = |kind| matches!(kind, TokenKind::String | TokenKind::Comment);
        let is_start = |&(kind, start, token): &(_, usize, &str)| {
            let after = || text[at + start + token.len()..].trim_ascii_start();
            let is_elements = matches!(token, "dense" | "sparse" | "dense_resource" | "array");
            is_whole(kind) || (is_elements && after().starts_with('<')) || (token == "[" && starts_with_float(after()))
        };
        let (kind, start, token) = lex(&text[at..]).find(is_start)?;
        let start = at + start;
        let closer = if token == "[" { b']' } else { b'>' };
        at = if is_whole(kind) { start + token.len() } else { end_of(closer, text, start) };
        Some(start..at)
    })
}

fn starts_with_float(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < digits.len() && rest.starts_with('.')
}

/// Just after the first `closer` that is in no string.
fn end_of(closer: u8, text: &str, mut at: usize) -> usize {
    while let Some(found) = memchr::memchr2(closer, b'"', &text.as_bytes()[at..]) {
        at += found;
        if text.as_bytes()[at] == closer {
            return at + 1;
        }
        at += lex(&text[at..]).next().map_or(1, |(.., string)| string.len());
    }
    text.len()
}

/// Whether a string is data rather than words: hex digits, base64, or bytes that are no text.
fn is_blob(string: &str) -> bool {
    let is_base64 =
        || string.trim_matches('"').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
    let is_binary = || {
        let is_odd = |c: &char| *c == char::REPLACEMENT_CHARACTER || (c.is_control() && !c.is_ascii_whitespace());
        unquote(string).chars().filter(is_odd).nth(MAX_SMALL_COUNT).is_some()
    };
    string.starts_with(PLACEHOLDER)
        || (string.starts_with("\"0x") && string.len() > MAX_SMALL_HEX_BYTES)
        || (string.len() > MAX_WORD_BYTES && is_base64())
        || (string.contains('\\') && is_binary())
}

/// Whether the type that follows a literal has the elements of a list of indices or of a mask.
fn holds_indices(after: &str) -> bool {
    let ty = after.trim_ascii_start().strip_prefix(':').unwrap_or_default().trim_ascii_start();
    let shape = ty.strip_prefix("tensor<").or_else(|| ty.strip_prefix("vector<")).unwrap_or_default();
    let element = shape.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'x');
    ["i64>", "si64>", "index>", "i1>"].iter().any(|name| element.starts_with(name))
}

/// Whether the literal at `range` holds a model's parameters.
fn is_weights(text: &str, range: &Range<usize>) -> bool {
    let literal = &text[range.clone()];
    let is_long_list = || literal.matches(',').nth(MAX_SMALL_COUNT - 1).is_some();
    let is_short = literal.len() <= MAX_INDEX_LIST_BYTES;
    match literal.split('<').next().unwrap_or_default().trim_ascii_end() {
        _ if literal.starts_with('"') => is_blob(literal),
        _ if literal.starts_with("//") => literal.contains("\"0x") || (literal.contains("dense<") && is_long_list()),
        _ if literal.starts_with('[') => is_long_list() && !literal[1..].contains('['),
        "dense_resource" => literal != ELIDED,
        "array" => literal.contains(':') && is_long_list() && (literal.contains('.') || !is_short),
        _ if literal.contains(PLACEHOLDER) => true,
        _ => {
            let is_large = is_long_list() || (literal.contains('"') && literal.len() > MAX_SMALL_HEX_BYTES);
            is_large && !(is_short && holds_indices(&text[range.end..]))
        }
    }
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
        if literal.starts_with("\"0x") && text[..range.start].trim_ascii_end().ends_with(':') {
            // The blob of a resource must at least state its alignment.
            return Some("\"0x01000000\"".into());
        }
        is_weights(text, range).then(|| stand_in(literal).into())
    })
}

/// What takes the place of a literal that holds weights.
fn stand_in(literal: &str) -> String {
    let line_breaks = "\n".repeat(memchr::memchr_iter(b'\n', literal.as_bytes()).count());
    match literal.as_bytes() {
        [b'/', ..] => "//".into(),
        [b'"', b'0', b'x', ..] => "\"0x\"".into(),
        // A string's type may state its length, so it keeps that.
        [b'"', ..] => format!("\"{}\"", "0".repeat(byte_count(literal))),
        [b'[', ..] => format!("[{line_breaks}]"),
        [b'a', ..] => format!("{}{line_breaks}>", literal.split(':').next().unwrap_or_default()),
        _ => format!("dense_resource<__elided__{line_breaks}>"),
    }
}

/// How many bytes a string stands for.
fn byte_count(string: &str) -> usize {
    let (mut bytes, mut count) = (string.bytes(), 0_usize);
    while let Some(byte) = bytes.next() {
        if byte == b'\\' && bytes.next().is_some_and(|escaped| escaped.is_ascii_hexdigit()) {
            bytes.next();
        }
        count += 1;
    }
    count.saturating_sub(2)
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
        let closer = &literal[literal.len() - usize::from(literal.ends_with(['>', ']']))..];
        (literal.len() > limit && !literal.starts_with("//")).then(|| format!("{head}…{quote}{closer}").into())
    })
}

/// At most `limit` characters of a text, with an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten() {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}
