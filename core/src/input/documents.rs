//! Splits a text into the parts that share no names, and finds the diagnostics between them.

use std::borrow::Cow;

use super::chunks::join_split_ops;
use super::dump_extent::DumpExtent;
use super::{DumpHeader, llvm_ir};
use crate::base::Span;
use crate::text::operations::{OpName, is_clear_assignment, op_name};
use crate::text::peek;

/// A chunk between `// -----` lines, a dump of a pass log, a fenced block, or an op that a diagnostic quotes.
#[derive(Clone, Debug)]
pub struct Document {
    pub span: Span,
    pub dump: Option<DumpHeader>,
}

/// Returns the documents and the diagnostics.
pub fn split(text: &str, line_starts: &[u32]) -> (Vec<Document>, Vec<Span>) {
    let (start, dump, extent, documents, diagnostics) = Default::default();
    let mut splitter = Splitter { text, line_starts, start, dump, extent, documents, diagnostics };
    let (mut fences, mut markers) = (Vec::new(), Vec::new());
    let mut index = 0;
    while index < line_starts.len() {
        let whole_line = splitter.line(index);
        if splitter.extent.as_mut().is_some_and(|extent| extent.ends_before(whole_line)) {
            splitter.cut(splitter.line_start(index), splitter.line_start(index), None);
        }
        let line = whole_line.trim_ascii_start();
        match line.as_bytes().first() {
            Some(b'`' | b'~') if is_fence(line) => {
                fences.push(line_starts[index]);
                let dump = splitter.dump.clone().filter(|_| splitter.is_blank_before(index));
                splitter.cut_at_line(index, dump);
            }
            Some(b'/' | b'*') => match DumpHeader::parse(&with_plain_spaces(line), index as u32 + 1) {
                Some(_) if line.starts_with('*') && llvm_ir::starts_at(splitter.next_text(index)) => {
                    index = splitter.llvm_ir(index);
                }
                Some(header) => splitter.cut_at_line(index, Some(header)),
                None if is_chunk_marker(line) => {
                    markers.push(line_starts[index]);
                    splitter.cut_at_line(index, None);
                }
                None if line.starts_with("//") => {}
                None => index = splitter.diagnostic(index).unwrap_or(index),
            },
            Some(b'<') => index = splitter.web_code(index).or_else(|| splitter.diagnostic(index)).unwrap_or(index),
            Some(b';' | b'd') if llvm_ir::starts_at(whole_line) => index = splitter.llvm_ir(index),
            Some(b'%' | b'}' | b'"' | b'#') | None => {}
            Some(_) => index = splitter.diagnostic(index).unwrap_or(index),
        }
        index += 1;
    }
    splitter.cut(text.len(), text.len(), None);
    // With fences in pairs the text is Markdown, and what lies outside them is prose.
    if !fences.is_empty() && fences.len() % 2 == 0 {
        splitter.documents.retain(|document| fences.partition_point(|&at| at < document.span.start) % 2 == 1);
    }
    (join_split_ops(text, splitter.documents, &markers), splitter.diagnostics)
}

/// Python and C compilers underline code with `~~~^^`, which is none.
fn is_fence(line: &str) -> bool {
    line.starts_with("```") || (line.starts_with("~~~") && !line.trim_start_matches('~').contains(['^', '~']))
}

fn is_chunk_marker(line: &str) -> bool {
    with_plain_spaces(line).trim_ascii_end() == "// -----"
}

/// Text that is copied from a web page may have no-break spaces.
fn with_plain_spaces(line: &str) -> Cow<'_, str> {
    if line.contains('\u{a0}') { line.replace('\u{a0}', " ").into() } else { line.into() }
}

struct Splitter<'a> {
    text: &'a str,
    line_starts: &'a [u32],
    /// Where the open document starts, and its header.
    start: usize,
    dump: Option<DumpHeader>,
    extent: Option<DumpExtent<'a>>,
    documents: Vec<Document>,
    diagnostics: Vec<Span>,
}

impl<'a> Splitter<'a> {
    fn line_start(&self, index: usize) -> usize {
        self.line_starts.get(index).map_or(self.text.len(), |&start| start as usize)
    }

    fn line(&self, index: usize) -> &'a str {
        &self.text[self.line_start(index)..self.line_start(index + 1)]
    }

    /// The first line after this one that is not blank.
    fn next_text(&self, index: usize) -> &'a str {
        let mut later = (index + 1..self.line_starts.len()).map(|index| self.line(index));
        later.find(|line| !line.trim_ascii().is_empty()).unwrap_or_default()
    }

    fn is_blank_before(&self, index: usize) -> bool {
        self.text[self.start..self.line_start(index)].trim_ascii_start().is_empty()
    }

    /// Ends the open document at `end`, and opens the next at `next`.
    fn cut(&mut self, end: usize, next: usize, dump: Option<DumpHeader>) {
        self.extent = dump.as_ref().filter(|header| !header.is_of_file()).map(|_| DumpExtent::default());
        let document = Document { span: Span::new(self.start, end), dump: std::mem::replace(&mut self.dump, dump) };
        if !document.span.is_empty() || document.dump.is_some() {
            self.documents.push(document);
        }
        self.start = next;
    }

    fn cut_at_line(&mut self, index: usize, dump: Option<DumpHeader>) {
        self.cut(self.line_start(index), self.line_start(index + 1), dump);
    }

    /// Takes the diagnostic that starts at this line, if one does, and returns its last line.
    fn diagnostic(&mut self, index: usize) -> Option<usize> {
        const QUOTE: &str = "see current operation:";
        let line = self.line(index);
        let (_, message) = split_diagnostic(line)?;
        if let Some(op) = message.strip_prefix(QUOTE) {
            return Some(self.quoted_op(index, op));
        }
        let is_caret = |line: &str| line.contains('^') && line.chars().all(|c| c.is_whitespace() || "^~|".contains(c));
        let op = op_at_end_of(message);
        let end = if op.is_some() { self.last_line_of_op(index) } else { index };
        let last = if is_caret(self.line(end + 2)) { end + 2 } else { end };
        // A note that quotes the op again would make two of it.
        let first =
            op.filter(|_| !self.line(last + 1).contains(QUOTE)).map_or(index, |op| self.quoted_op(index, op) + 1);
        self.diagnostics.push(Span::new(self.line_start(first), self.line_start(last + 1)));
        Some(last)
    }

    /// Makes a document of the op that starts with `op`, the end of this line, or else in the next. Returns its last line.
    fn quoted_op(&mut self, index: usize, op: &str) -> usize {
        let last = self.last_line_of_op(index + usize::from(op.trim_ascii().is_empty()));
        let end = self.line_start(last + 1);
        self.cut(self.line_start(index), self.line_start(index + 1) - op.len(), None);
        self.cut(end, end, None);
        last
    }

    /// Takes the LLVM IR that starts at this line, and returns its last line.
    fn llvm_ir(&mut self, index: usize) -> usize {
        let lines = self.line_starts.len();
        let end = (index + 1..lines).find(|&later| !llvm_ir::goes_on_in(self.line(later))).unwrap_or(lines);
        self.diagnostics.push(Span::new(self.line_start(index), self.line_start(end)));
        end - 1
    }

    /// Takes the style sheet or script of a web page, if one starts in this line, and returns its last line. Their
    /// braces and dotted names would pass for ops.
    fn web_code(&mut self, index: usize) -> Option<usize> {
        let is_open =
            |tag: &&str| self.line(index).rfind(&format!("<{tag}")) > self.line(index).rfind(&format!("</{tag}"));
        let closer = format!("</{}", ["style", "script"].into_iter().find(is_open)?);
        let end = self.line_starts.len() - 1;
        let last = (index + 1..end).find(|&later| self.line(later).contains(&closer)).unwrap_or(end);
        self.diagnostics.push(Span::new(self.line_start(index), self.line_start(last + 1)));
        Some(last)
    }

    /// A quoted op is printed from the left margin, so that is where its regions close.
    fn last_line_of_op(&self, first: usize) -> usize {
        let goes_on = |index: usize| {
            let line = self.line(index);
            line.trim_ascii_end().ends_with('{') || (index > first && line.starts_with([' ', '^']))
        };
        (first..self.line_starts.len()).find(|&index| !goes_on(index)).unwrap_or(self.line_starts.len())
    }
}

/// `%0 = "a.b"() : () -> i1` in `failed to legalize: %0 = "a.b"() : () -> i1`.
fn op_at_end_of(message: &str) -> Option<&str> {
    let mut ends = message.match_indices(": ").take(8).map(|(at, _)| &message[at + 2..]);
    ends.find(|end| is_clear_assignment(end) || matches!(peek(end, op_name), Some((OpName::Quoted, _))))
}

/// The place and the message of `FILE:LINE:COLUMN: error: message` or `loc(...): note: message`.
pub fn split_diagnostic(line: &str) -> Option<(&str, &str)> {
    let head = &line[..line.floor_char_boundary(1000)];
    memchr::memchr_iter(b':', head.as_bytes()).find_map(|colon| {
        let place = ["error", "warning", "note", "remark"].iter().find_map(|kind| head[..colon].strip_suffix(kind))?;
        let is_place = |place: &str| {
            let is_one_word = !place.contains(['"', '%', '=', '{']) && !place.contains("//") && !place.starts_with(' ');
            is_one_word || place.starts_with("loc(")
        };
        let is_diagnostic = place.is_empty() || place.strip_suffix(": ").is_some_and(is_place);
        is_diagnostic.then(|| (place, line[colon + 1..].trim_start_matches(' ')))
    })
}
