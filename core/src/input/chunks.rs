//! A `// -----` inside an op splits nothing: the file was not meant to be split there.

use super::Document;
use crate::text::lex;

const MAX_HANDWRITTEN_BYTES: usize = 1 << 16;

/// How many more braces a text opens than it closes.
pub fn open_braces(text: &str) -> isize {
    lex(text).map(|(.., token)| isize::from(token == "{") - isize::from(token == "}")).sum()
}

/// Joins each run of chunks whose braces pair up only together. `markers` are the offsets at which marker lines start.
pub fn join_split_ops(text: &str, documents: Vec<Document>, markers: &[u32]) -> Vec<Document> {
    let mut joined: Vec<Document> = Vec::new();
    // Where the run starts in `joined`, and the braces that are open in it.
    let mut run: Option<(usize, isize)> = None;
    for document in documents {
        let (chunk, span) = (&text[document.span], document.span);
        let has_marker = markers.binary_search(&span.end).is_ok();
        let open = match run {
            Some((_, open)) => open + open_braces(chunk),
            None if has_marker && may_end_in_op(chunk) => open_braces(chunk),
            None => 0,
        };
        joined.push(document);
        if let (Some((first, _)), 0) = (run, open) {
            joined.truncate(first + 1);
            joined[first].span.end = span.end;
        }
        run = (open > 0 && has_marker).then(|| (run.map_or(joined.len() - 1, |(first, _)| first), open));
    }
    joined
}

/// In printed IR a top-level op ends at the left margin, which is quicker to see than to count braces.
fn may_end_in_op(chunk: &str) -> bool {
    let is_code = |line: &&str| !line.trim_ascii().is_empty() && !line.trim_ascii_start().starts_with("//");
    let last = chunk.lines().rfind(is_code).unwrap_or_default();
    chunk.len() <= MAX_HANDWRITTEN_BYTES || last.starts_with([' ', '\t']) || last.trim_ascii_end().ends_with('{')
}
