//! IR as one string with `\n` escapes, as Python's `repr` and JSON give it. All of it stays in its line.

use super::{Edit, Lines};
use crate::base::Span;
use crate::text::operations::{OpName, is_clear_assignment, op_name};
use crate::text::peek;

pub fn find(lines: Lines<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    if !lines.has_plain_ir() {
        // In a line of IR or of a web page, such a string is only data.
        let is_code = |line: &str| match peek(line, op_name) {
            Some((OpName::Dotted(_), rest)) => rest.starts_with(' '),
            Some((name, _)) => name == OpName::Quoted || name == OpName::Bare("module"),
            None => line.starts_with(['<', '#', '!', '/', '}']),
        };
        for line in lines.iter() {
            if !edits.is_empty() && line.trim_ascii().bytes().all(|byte| b"}], ".contains(&byte)) {
                // The end of the JSON around it.
                edits.push(Edit::cut(lines.span_of(line)));
            }
            if !line.contains("\\n") || is_code(line.trim_ascii_start()) {
                continue;
            }
            let (mut done, start) = (lines.span_of(line).start, edits.len());
            for string in strings(line).filter(|string| holds_ir(string)) {
                edits.push(Edit { old: Span { start: done, end: lines.span_of(string).start }, new: " " });
                unescape(string, lines, &mut edits);
                done = lines.span_of(string).end;
            }
            edits.extend((edits.len() > start).then(|| Edit::cut(Span { start: done, end: lines.span_of(line).end })));
        }
    }
    edits
}

/// What is between the quotes of each string. The last may lack its closing one.
fn strings(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        // An apostrophe is inside a word, but so is the quote in `b'...'`.
        let opens = |&(at, _): &(usize, &str)| !line[..at].trim_end_matches('b').ends_with(char::is_alphanumeric);
        let (open, quote) = line.match_indices(['\'', '"']).find(opens)?;
        let (inside, mut is_escaped) = (&line[open + 1..], false);
        let is_end = |byte: u8| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            is_escaped = byte == b'\\' && !was_escaped;
            byte == quote.as_bytes()[0] && !was_escaped
        };
        let length = inside.bytes().position(is_end).unwrap_or(inside.len());
        line = inside.get(length + 1..).unwrap_or_default();
        Some(&inside[..length])
    })
}

fn holds_ir(string: &str) -> bool {
    string.split("\\n").skip(1).map(str::trim_ascii_start).any(|line| {
        let is_generic = line.starts_with('%') && line.contains("= \\\"");
        is_generic || is_clear_assignment(line)
    }) || (string.starts_with("module ") && string.contains("{\\n"))
}

fn unescape(string: &str, lines: Lines<'_>, edits: &mut Vec<Edit>) {
    let (bytes, start) = (string.as_bytes(), lines.span_of(string).start as usize);
    let (mut at, mut is_in_string) = (0, false);
    while at < bytes.len() {
        let (length, new) = match bytes[at..] {
            [b'\\', b'n' | b'r' | b't', ..] => (2, Some(" ")),
            [b'\\', b'\\', b'"', ..] if is_in_string && lines.text[..start].ends_with('\'') => (3, Some("\\\"")),
            [b'\\', b'\\', b'\\', b'"', ..] => (4, Some("\\\"")),
            [b'\\', b'\\', ..] => (2, Some("\\")),
            // Go's JSON escapes what would be HTML.
            [b'\\', b'u', b'0', b'0', b'3', last @ (b'c' | b'e'), ..] => {
                (6, Some(if last == b'c' { "<" } else { ">" }))
            }
            [b'\\', b'\'', ..] => (2, Some("'")),
            [b'\\', b'"', ..] | [b'"', ..] => {
                is_in_string = !is_in_string;
                if bytes[at] == b'"' { (1, None) } else { (2, Some("\"")) }
            }
            // With no line break to end it, a comment would take all that follows.
            [b'/', b'/', ..] if !is_in_string => (string[at..].find("\\n").unwrap_or(bytes.len() - at), Some("")),
            _ => (1, None),
        };
        edits.extend(new.map(|new| Edit { old: Span::new(start + at, start + at + length), new }));
        at += length;
    }
}
