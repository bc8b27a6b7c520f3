//! What people type into the page's bar: a query, an error line or a place, or plain words.

use super::arguments::{Argument, Call};
use super::blame::Blame;
use super::{Command, Kind, Query, QueryError, parser, registry, shapes};
use crate::input::split_diagnostic;

/// Parses a query with or without the leading `m`, an error line or a place, or plain words to search for.
pub fn parse_search(text: &str) -> Result<Query, QueryError> {
    let with = |kind| Ok(Query { kind, text: text.into(), extract: None });
    if let Some(blame) = Blame::parse(text) {
        return with(Kind::Blame(blame));
    }
    if let Some(start) = call_start(text) {
        return parser::query(text, start);
    }
    let all_of = |matcher_for: fn(&str) -> &str| {
        let words = text.split_whitespace().map(|word| call(matcher_for(word), vec![Argument::Text(word.into())]));
        call("allOf", words.map(Argument::Call).collect())
    };
    let loose = text.split_whitespace().any(is_shape).then(|| all_of(|_| "hasText"));
    with(Kind::Words { exact: all_of(|word| if is_shape(word) { "hasShape" } else { "hasText" }), loose })
}

fn is_shape(word: &str) -> bool {
    shapes::split(word).is_some()
}

fn call_start(text: &str) -> Option<usize> {
    let start = Command::matcher_start(text).filter(|&start| start < text.len()).unwrap_or(0);
    let rest = text[start..].trim_start();
    let (name, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len()));
    // `jit(train_step)` is a location's name, while `hasOpNam(` is a misspelt matcher.
    let is_matcher_like =
        name.contains(|c: char| c.is_ascii_uppercase()) || after.contains(['"', '\'']) || after.contains("()");
    let is_call = after.trim_start().starts_with('(') && (registry::find(name).is_some() || is_matcher_like);
    (start > 0 || is_call).then_some(start)
}

fn call(name: &str, arguments: Vec<Argument>) -> Call {
    Call { matcher: registry::find(name).expect("it is registered"), arguments }
}

/// What pasted text asks for in the open file; `None` if it may be IR of its own.
pub fn pasted_search(text: &str) -> Option<&str> {
    let lines = text.trim().lines();
    let (first, mut following) = (lines.clone().next()?, lines.clone().skip(1));
    if split_diagnostic(first).is_some() {
        // An error quotes lines of IR, each with a caret under it. A compiler's output may follow.
        let is_module = |line: &str| line.starts_with("module") || line.starts_with("\"builtin.module");
        let has_module = lines.zip(following).any(|(line, next)| is_module(line) && next.trim() != "^");
        return (!has_module && !text.contains("IR Dump")).then_some(first);
    }
    let is_ir = || ["=", "{", "->"].iter().any(|sign| first.contains(sign)) && parser::strict_query(first, 0).is_err();
    (following.next().is_none() && !is_ir()).then_some(first)
}
