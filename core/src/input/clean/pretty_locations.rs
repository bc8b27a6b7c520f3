//! Locations as `--mlir-pretty-debuginfo` prints them, which MLIR itself cannot read back. They become `loc(...)`.
//!
//! ```text
//! location ::= frame (`at` frame)*
//! frame    ::= `[unknown]` | alias | file `:` line `:` column range? | string (`(` location `)`)?
//!            | (`<` attribute `>`)? `[` location,* `]`
//! ```

use super::{Edit, Lines};
use crate::base::Span;
use crate::text::brackets::opaque_length;
use crate::text::peek;
use crate::text::tokens::{name, string, value_name};

const MAX_DEPTH: usize = 64;
const MAX_FILE_BYTES: usize = 1000;

pub fn find(lines: Lines<'_>) -> Vec<Edit> {
    let rewriter = || Rewriter { text: lines.text, at: 0, edits: Vec::new() };
    // In this form every op has one, so the end of a top-level op tells whether it is in use.
    let is_pretty_end = |line: &str| {
        let mut probe = rewriter();
        probe.line(lines.span_of(line));
        let has_alias = line.trim_ascii_end().rsplit(' ').next().and_then(after_alias) == Some("");
        has_alias || probe.edits.iter().any(|edit| matches!(edit.new, "\"" | "unknown"))
    };
    let (mut rewriter, mut first) = (rewriter(), 0);
    for (last, _) in lines.iter().enumerate().filter(|(_, line)| line.starts_with('}') && is_pretty_end(line)) {
        let is_opener = |&index: &usize| {
            let line = lines.get(index);
            !line.starts_with([' ', '^', '}']) && line.trim_ascii_end().ends_with('{')
        };
        let opener = (first..last).rfind(is_opener).unwrap_or(first);
        for index in first..opener {
            rewriter.alias(lines.span_of(lines.get(index)));
        }
        for index in opener..=last {
            rewriter.line(lines.span_of(lines.get(index)));
        }
        first = last + 1;
    }
    if first > 0 {
        for index in first..lines.starts.len() {
            rewriter.alias(lines.span_of(lines.get(index)));
        }
    }
    rewriter.edits
}

/// The text after `#loc7`.
fn after_alias(text: &str) -> Option<&str> {
    let (alias, rest) = peek(text.strip_prefix('#')?, name)?;
    alias.strip_prefix("loc")?.bytes().all(|byte| byte.is_ascii_digit()).then_some(rest)
}

struct Rewriter<'a> {
    text: &'a str,
    at: usize,
    edits: Vec<Edit>,
}

impl<'a> Rewriter<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Puts `new` in the place of `old`, if that comes next.
    fn swap(&mut self, old: &str, new: &'static str) -> bool {
        let is_there = self.rest().starts_with(old);
        if is_there {
            self.edits.extend((old != new).then(|| Edit { old: Span::new(self.at, self.at + old.len()), new }));
            self.at += old.len();
        }
        is_there
    }

    fn skip(&mut self, rest: &str) {
        self.at = self.text.len() - rest.len();
    }

    fn alias(&mut self, line: Span) {
        if let Some(value) = after_alias(&self.text[line.start as usize..]).and_then(|rest| rest.strip_prefix(" = ")) {
            self.skip(value);
            self.trailing_location(false);
        }
    }

    /// A location ends the line, or the declaration of an argument. A call stack goes on in the next lines.
    fn line(&mut self, line: Span) {
        self.at = self.at.max(line.start as usize);
        let (mut is_in_argument, mut may_step_over) = (false, true);
        while self.at < line.end as usize {
            let (rest, byte) = (&self.text[self.at..line.end as usize], self.text.as_bytes()[self.at]);
            let length = match byte {
                b'"' => Some(peek(rest, string).map_or(rest.len(), |(string, _)| string.len())),
                b'<' | b'{' if may_step_over && !rest.trim_ascii_end().eq("{") => {
                    opaque_length(rest).inspect_err(|stuck| may_step_over = stuck.depth < MAX_DEPTH).ok()
                }
                b'%' => {
                    is_in_argument = peek(rest, value_name).is_some_and(|(_, after)| after.starts_with(": "));
                    None
                }
                b'/' if rest.starts_with("// ") => return,
                _ => None,
            };
            self.at = self.text.ceil_char_boundary(self.at + length.unwrap_or(1));
            let follows_text = byte == b' ' && !self.text[..self.at - 1].ends_with([' ', '\n', ':', '=', ',']);
            if follows_text && self.trailing_location(is_in_argument) {
                is_in_argument = false;
            }
        }
    }

    fn trailing_location(&mut self, is_in_argument: bool) -> bool {
        let (at, count) = (self.at, self.edits.len());
        let is_whole = self.swap("", "loc(") && self.location(0) && self.swap("", ")");
        let rest = self.rest().trim_start_matches([' ', '\t']);
        let is_last =
            rest.is_empty() || rest.starts_with(['\n', '\r']) || (is_in_argument && rest.starts_with([',', ')']));
        if !(is_whole && is_last) {
            // Trying again at each frame of a long stack would take quadratic time.
            self.at = if self.at - at > MAX_FILE_BYTES { self.at } else { at };
            self.edits.truncate(count);
        }
        is_whole && is_last
    }

    fn location(&mut self, depth: usize) -> bool {
        let mut calls = 0;
        loop {
            let opener = self.edits.len();
            self.edits.push(Edit::cut(Span::empty_at(self.at as u32)));
            if depth == MAX_DEPTH || !self.frame(depth) {
                return false;
            }
            let Some(caller) = self.rest().trim_ascii_start().strip_prefix("at ") else { break };
            self.edits[opener].new = "callsite(";
            self.skip(caller);
            calls += 1;
        }
        (0..calls).all(|_| self.swap("", ")"))
    }

    fn frame(&mut self, depth: usize) -> bool {
        let rest = self.rest();
        if let Some((_, after)) = peek(rest, string) {
            self.skip(after);
            return !self.swap("(", "(") || (self.location(depth + 1) && self.swap(")", ")"));
        } else if let Some(after) = after_alias(rest) {
            self.skip(after);
            return true;
        }
        self.swap("[unknown]", "unknown") || self.place() || self.fused(depth)
    }

    fn place(&mut self) -> bool {
        let rest = self.rest();
        let length = rest.bytes().take(MAX_FILE_BYTES).position(|byte| b" \n\r,()[]\"".contains(&byte));
        let word = &rest[..length.unwrap_or(rest.floor_char_boundary(MAX_FILE_BYTES))];
        let is_in_numbers = |character: char| character.is_ascii_digit() || character == ':';
        let numbers = word.trim_end_matches(is_in_numbers).len();
        let Some(file) = word[numbers..].find(':').map(|colon| numbers + colon) else { return false };
        if file == 0 || word.ends_with(':') {
            return false;
        }
        self.swap("", "\"");
        self.at += file;
        self.swap("", "\"");
        let after = &rest[word.len()..];
        let range = after.strip_prefix(" to ").filter(|end| end.starts_with(is_in_numbers));
        self.skip(range.map_or(after, |end| end.trim_start_matches(is_in_numbers)));
        true
    }

    fn fused(&mut self, depth: usize) -> bool {
        self.swap("", "fused");
        let line = &self.rest()[..self.rest().floor_char_boundary(MAX_FILE_BYTES)];
        self.at += if line.starts_with('<') { opaque_length(line).unwrap_or(0) } else { 0 };
        let mut goes_on = self.swap("[", "[");
        while goes_on && self.location(depth + 1) {
            if self.swap("]", "]") {
                return true;
            }
            goes_on = self.swap(", ", ", ");
        }
        false
    }
}
