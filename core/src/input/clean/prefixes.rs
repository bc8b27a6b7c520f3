//! The prefix that a tool puts before each line that it passes on: `[rank0]: `, `# | `, `  12: `, `> `.
//!
//! No tool is known here. A prefix is whatever stands before an op at the start of a line and cannot be IR itself.
//! Other lines have the same one if they differ from it only in numbers and blanks.

use super::{Edit, Lines};
use crate::base::Span;
use crate::input::split_diagnostic;
use crate::text::operations::{OpName, assignment, op_name};
use crate::text::peek;
use crate::text::types::Type;

const MAX_PREFIX_BYTES: usize = 160;
/// Between two lines with the prefix, so many without it may be the tool's own marks.
const MAX_MARKS: usize = 8;

pub fn find(lines: Lines<'_>) -> Vec<Edit> {
    // A log quotes single ops in its messages. Those count only if there is nothing better.
    let mut has_plain_ir = None;
    let of_program = |line| {
        let prefix = before_op(line)?;
        // An indented line may be the rest of an op.
        let is_apart = !line.starts_with([' ', '\t']) || prefix.starts_with(|first: char| first.is_ascii_digit());
        let opens_program = is_apart && line.trim_ascii_end().ends_with('{');
        (opens_program || !*has_plain_ir.get_or_insert_with(|| lines.has_plain_ir())).then_some(prefix)
    };
    let Some(prefix) = lines.iter().find_map(of_program) else { return Vec::new() };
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
    let (mut depth, mut is_number) = (0_usize, true);
    for (at, byte) in line.bytes().take(MAX_PREFIX_BYTES).enumerate() {
        let may_end = match byte {
            b'%' | b'{' | b'}' | b'"' => return None,
            b'=' | b'@' if depth == 0 => return None,
            b'(' | b'[' | b'<' => {
                depth += 1;
                false
            }
            b')' | b']' => {
                depth = depth.checked_sub(1)?;
                true
            }
            b' ' | b'\t' => is_number,
            b'>' if depth > 0 => {
                depth -= 1;
                false
            }
            b'#' => at == 0,
            b'>' => !line[..at].ends_with('-'),
            _ => byte == b':' || byte == b'|',
        };
        is_number &= byte.is_ascii_digit();
        if may_end && depth == 0 && starts_op(line[at + 1..].trim_ascii_start()) {
            let is_op = matches!(peek(line, op_name), Some((OpName::Dotted(_), rest)) if rest.starts_with([' ', '(', '<']))
                || Type::parse_start(line).is_ok();
            let is_prefix = !is_op && split_diagnostic(line).is_none();
            return is_prefix.then(|| line[..=at].trim_ascii_end());
        }
    }
    None
}

fn starts_op(text: &str) -> bool {
    match peek(text, op_name) {
        Some((OpName::Bare(word), rest)) if word != "module" && !rest.starts_with(" @") => false,
        Some((_, rest)) => rest.starts_with([' ', '%', ')', '(']) && rest.trim_ascii_end().ends_with('{'),
        None => matches!(peek(text, assignment), Some((OpName::Quoted | OpName::Dotted(_), _))),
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
            rest = rest.strip_prefix(next)?;
            wanted = wanted[next.len_utf8()..].trim_ascii_start();
        }
    }
    // An alias starts with the `#` that is some tools' prefix.
    let is_alias = prefix == "#" && rest.starts_with(char::is_alphabetic);
    (!is_alias).then_some(line.len() - rest.len())
}

/// Whether a line with no prefix, among those that have one, can be neither IR nor a compiler's message.
fn is_mark(line: &str) -> bool {
    let after_word = peek(line, op_name).filter(|(name, _)| matches!(name, OpName::Bare(_))).map(|(_, rest)| rest);
    let is_label = after_word.is_some_and(|rest| rest.starts_with(':')) && split_diagnostic(line).is_none();
    is_label || line.trim_ascii().bytes().all(|byte| b".~^ ".contains(&byte))
}
