//! The prefix that a tool puts before each line that it passes on: `[rank0]: `, `# | `, `  12: `, `> `.
//!
//! No tool is known here. A prefix is whatever stands before an op at the start of a line and cannot be IR itself.
//! Other lines have the same one if they differ from it only in numbers and blanks.

use super::{Edit, Lines};
use crate::base::Span;
use crate::input::split_diagnostic;
use crate::text::operations::{OpName, is_clear_assignment, op_name};
use crate::text::peek;
use crate::text::types::Type;

const MAX_PREFIX_BYTES: usize = 200;
/// Between two lines with the prefix, so many without it may be the tool's own marks.
const MAX_MARKS: usize = 8;

pub fn find(lines: Lines<'_>) -> Vec<Edit> {
    let has_plain_ir = lines.has_plain_ir();
    let prefix_of = |index: usize| {
        let line = lines.get(index);
        // A log quotes single ops in its messages. Those count only if there is nothing better.
        let opens_region = line.trim_ascii_end().ends_with('{');
        let prefix = (opens_region || !has_plain_ir).then(|| before_op(line)).flatten()?;
        let mut below = (index + 1..lines.starts.len()).take(MAX_MARKS);
        let is_shared = below.any(|index| length_in(lines.get(index), prefix).is_some());
        // A logger marks only the first line of a message.
        let is_of_logger = !line.starts_with([' ', '\t']) && prefix.ends_with([':', ']', '-']);
        (!opens_region || is_shared || is_of_logger).then_some(prefix)
    };
    let Some(prefix) = (0..lines.starts.len()).find_map(prefix_of) else { return Vec::new() };
    let (mut edits, mut previous) = (Vec::new(), None);
    for (index, line) in lines.iter().enumerate() {
        let Some(length) = length_in(line, prefix) else { continue };
        let between = previous.replace(index).map_or(0..0, |previous| previous + 1..index);
        if between.len() <= MAX_MARKS {
            let marks = between.map(|index| lines.get(index)).filter(|line| is_mark(line));
            edits.extend(marks.map(|line| Edit::cut(lines.span_of(line))));
        }
        let start = lines.starts[index] as usize;
        edits.push(Edit::cut(Span::new(start, start + length + usize::from(line[length..].starts_with([' ', '\t'])))));
    }
    edits
}

/// The prefix, if the line has an op after one.
fn before_op(line: &str) -> Option<&str> {
    let line = line.trim_ascii_start();
    if matches!(line.as_bytes(), [b'%' | b'^' | b'!', ..] | [b'/', b'/', ..] | [b'#', b'a'..=b'z' | b'A'..=b'Z', ..]) {
        return None;
    }
    let is_ir = match peek(line, op_name) {
        Some((OpName::Dotted(_), rest)) => rest.starts_with([' ', '(', '<']) && !is_separator(rest),
        _ => Type::parse_start(line).is_ok() || line.starts_with([')', ':']) || line.starts_with("->"),
    };
    let head = &line[..line.floor_char_boundary(MAX_PREFIX_BYTES)];
    let end = head.bytes().position(|byte| b"%{}\"".contains(&byte)).map_or(head.len(), |at| at + 1);
    let is_in_name = |character: char| character.is_alphanumeric() || "_.$#!@'".contains(character);
    let mut starts = head[..end].char_indices().map(|(at, _)| at).filter(|&at| !line[..at].ends_with(is_in_name));
    let start = starts.find(|&at| starts_op(&line[at..])).filter(|&at| at > 0 && !is_ir)?;
    split_diagnostic(line).is_none().then(|| line[..start].trim_ascii_end())
}

/// What follows the dotted name of a logger.
fn is_separator(text: &str) -> bool {
    text.starts_with(" - ") || text.starts_with(" | ")
}

fn starts_op(text: &str) -> bool {
    match peek(text, op_name) {
        Some((OpName::Bare(word), _)) if word != "module" => false,
        Some((_, rest)) => {
            rest.starts_with([' ', '%', ')', '(']) && !is_separator(rest) && rest.trim_ascii_end().ends_with('{')
        }
        None => is_clear_assignment(text),
    }
}

/// The length of the line's own form of the prefix.
fn length_in(line: &str, prefix: &str) -> Option<usize> {
    let after_number = |text| str::trim_start_matches(text, |digit: char| digit.is_ascii_digit());
    let (mut rest, mut wanted) = (line, prefix);
    while let Some(next) = wanted.chars().next() {
        rest = rest.trim_ascii_start();
        if next.is_ascii_digit() {
            rest = Some(after_number(rest)).filter(|after| after.len() < rest.len())?;
            wanted = after_number(wanted).trim_ascii_start();
        } else {
            // grep tells matches from the lines around them by these two.
            rest = if ":-".contains(next) { rest.strip_prefix([':', '-'])? } else { rest.strip_prefix(next)? };
            wanted = wanted[next.len_utf8()..].trim_ascii_start();
        }
    }
    let splits_name =
        prefix.ends_with(|last: char| last.is_alphabetic() || last == '#') && rest.starts_with(char::is_alphanumeric);
    (!splits_name).then_some(line.len() - rest.len())
}

/// Whether a line with no prefix, among those that have one, can be neither IR nor a compiler's message.
fn is_mark(line: &str) -> bool {
    let after_word = peek(line, op_name).filter(|(name, _)| matches!(name, OpName::Bare(_))).map(|(_, rest)| rest);
    let is_label = after_word.is_some_and(|rest| rest.starts_with(':')) && split_diagnostic(line).is_none();
    is_label || line.trim_ascii().bytes().all(|byte| b".~^- ".contains(&byte))
}
