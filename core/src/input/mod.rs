//! Bytes to text to documents: a file as people really save it, made ready for the parser.

mod bytecode;
mod chunks;
mod clean;
mod documents;
mod dump_extent;
mod dump_header;
mod error;
mod llvm_ir;

use std::borrow::Cow;
use std::io::Read;

pub(crate) use bytecode::OPAQUE;
use bytecode::Weights;
use clean::{Cleaned, Edits};
pub use documents::{Document, split_diagnostic};
pub use dump_header::DumpHeader;
pub use error::OpenError;

use crate::base::Span;
use crate::dialects::Registry;

/// The longest text that opens. Offsets are 32 bits wide, and a browser allows no larger allocation.
pub const MAX_TEXT_BYTES: usize = 2_000_000_000;
/// How deeply regions may nest. Drawing and comparing recurse once for each level.
pub const MAX_NESTING: usize = 512;

/// A place in the file as it was saved. Both count from 1, the column in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The text of one file, less what other tools have wrapped it in, and the documents in it.
pub struct Source {
    name: String,
    text: String,
    line_starts: Vec<u32>,
    edits: Edits,
    documents: Vec<Document>,
    diagnostics: Vec<Span>,
    weights: Weights,
}

impl Source {
    /// Bytecode does not name the properties of its ops, so `registry` must.
    pub fn new(name: impl Into<String>, mut bytes: Vec<u8>, registry: &Registry) -> Result<Self, OpenError> {
        if bytes.starts_with(b"\x1f\x8b") {
            bytes = gunzip(&bytes)?;
        }
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(OpenError::TooLarge);
        }
        if let Some(range) = bytecode::locate(&bytes) {
            let (text, weights) = bytecode::read(bytes, range, registry)?;
            let (line_starts, whole) = (line_starts(&text)?, Document { span: Span::new(0, text.len()), dump: None });
            let (name, documents) = (name.into(), vec![whole]);
            return Ok(Self {
                name,
                text,
                line_starts,
                edits: Edits::default(),
                documents,
                diagnostics: vec![],
                weights,
            });
        }
        let Cleaned { text, line_starts, edits } = Cleaned::new(decode(bytes))?;
        let (documents, diagnostics) = documents::split(&text, &line_starts);
        Ok(Self { name: name.into(), text, line_starts, edits, documents, diagnostics, weights: Weights::default() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a part of the text starts; `None` for any other string.
    pub fn offset_of(&self, part: &str) -> Option<u32> {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        (offset <= self.text.len()).then_some(offset as u32)
    }

    /// The raw elements behind a placeholder, `"0x@..."`, which the text of bytecode has in the place of large data.
    pub fn blob(&self, placeholder: &str) -> Option<&[u8]> {
        self.weights.get(placeholder)
    }

    /// `text` with each placeholder replaced by the hex string that it stands for, or by literals for booleans.
    pub fn with_weights<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.weights.fill_in(text)
    }

    /// The stretches of text that are read independently: chunks, dumps, fenced blocks.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// The compiler diagnostics in the text, in order. The parser steps over them.
    pub(crate) fn diagnostics(&self) -> &[Span] {
        &self.diagnostics
    }

    /// Where each line starts in the text.
    pub fn line_starts(&self) -> &[u32] {
        &self.line_starts
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line_at(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// A line without its line break; empty past the end.
    pub fn line_span(&self, line: u32) -> Span {
        let start_of = |line: u32| self.line_starts.get(line as usize).map_or(self.text.len(), |&start| start as usize);
        let start = start_of(line.saturating_sub(1));
        Span::new(start, start + self.text[start..start_of(line)].trim_end_matches(['\n', '\r']).len())
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_at(offset);
        Position { line, column: self.edits.saved_distance(self.line_starts[line as usize - 1], offset) + 1 }
    }

    /// The error for a text in which the parser found no op.
    pub(crate) fn not_mlir(&self) -> OpenError {
        const KINDS: [(&str, &str); 6] = [
            ("\ndefine ", "it looks like LLVM IR, which `mlir-translate --import-llvm` converts"),
            ("; ModuleID", "it looks like LLVM IR, which `mlir-translate --import-llvm` converts"),
            ("HloModule ", "it looks like XLA HLO text, which `xla-translate --hlo-text-to-mlir` converts"),
            ("<html", "it is a web page"),
            ("7zXZ\0", "it is compressed with xz, so unpack it first"),
            ("\0", "it is a binary file"),
        ];
        let head = &self.text[..self.text.floor_char_boundary(1 << 16)];
        OpenError::NotMlir { hint: KINDS.iter().find(|(sign, _)| head.contains(sign)).map(|&(_, hint)| hint) }
    }
}

fn line_starts(text: &str) -> Result<Vec<u32>, OpenError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(OpenError::TooLarge);
    }
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
    Ok([0].into_iter().chain(breaks).collect())
}

fn gunzip(packed: &[u8]) -> Result<Vec<u8>, OpenError> {
    let mut bytes = Vec::new();
    let mut decoder = flate2::read::MultiGzDecoder::new(packed).take(MAX_TEXT_BYTES as u64 + 1);
    decoder.read_to_end(&mut bytes).map_err(|error| OpenError::BadGzip(error.to_string()))?;
    Ok(bytes)
}

fn decode(mut bytes: Vec<u8>) -> String {
    match encoding_rs::UTF_8.decode(&bytes).0 {
        Cow::Owned(text) => text,
        // Keep the buffer: a copy would double the memory that a large file needs.
        Cow::Borrowed(text) => {
            bytes.drain(..bytes.len() - text.len());
            String::from_utf8(bytes).expect("the decoder borrowed it as UTF-8")
        }
    }
}
