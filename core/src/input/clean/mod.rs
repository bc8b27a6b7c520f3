//! Takes IR out of what other tools have wrapped it in, and remembers how, so that columns stay true. No step adds or
//! removes a line.

mod noise;
mod prefixes;
mod pretty_locations;
mod quoted;

use super::{OpenError, line_starts};
use crate::base::Span;

/// One tool's prefix can come after another's, and a log can hold the output of several.
const MAX_PREFIXES: usize = 8;

#[derive(Clone, Copy)]
struct Lines<'a> {
    text: &'a str,
    starts: &'a [u32],
}

impl<'a> Lines<'a> {
    /// Without its line break.
    fn get(self, index: usize) -> &'a str {
        let end = self.starts.get(index + 1).map_or(self.text.len(), |&next| next as usize - 1);
        &self.text[self.starts[index] as usize..end]
    }

    fn iter(self) -> impl Iterator<Item = &'a str> {
        (0..self.starts.len()).map(move |index| self.get(index))
    }

    /// Whether a line starts with a value, as most lines of IR do that nothing is wrapped around.
    fn has_plain_ir(self) -> bool {
        self.iter().any(|line| line.trim_ascii_start().starts_with('%'))
    }

    fn span_of(self, part: &str) -> Span {
        Span::of(part, self.text)
    }
}

/// `new` takes the place of `old`.
struct Edit {
    old: Span,
    new: &'static str,
}

impl Edit {
    fn cut(old: Span) -> Self {
        Self { old, new: "" }
    }
}

/// From offset `at` of an edited text on, adding `by` gives the offset before the edits. It wraps if it is negative.
struct Shift {
    at: u32,
    by: u32,
}

/// The shifts of each step that changed the text.
#[derive(Default)]
pub struct Edits(Vec<Vec<Shift>>);

impl Edits {
    /// How far an offset was from the start of its line, in the text as it was saved.
    pub fn saved_distance(&self, mut line_start: u32, mut offset: u32) -> u32 {
        for shifts in self.0.iter().rev() {
            let before =
                |offset: u32| shifts[..shifts.partition_point(|it| it.at < offset)].last().map_or(0, |it| it.by);
            offset = offset.wrapping_add(before(offset + 1));
            line_start = line_start.wrapping_add(before(line_start));
        }
        offset.saturating_sub(line_start)
    }
}

pub struct Cleaned {
    pub text: String,
    pub line_starts: Vec<u32>,
    pub edits: Edits,
}

impl Cleaned {
    pub fn new(mut text: String) -> Result<Self, OpenError> {
        // Where there are line feeds, a lone carriage return is a progress bar's and ends no line.
        if !text.contains('\n') && text.contains('\r') {
            text = text.replace('\r', "\n");
        }
        let mut cleaned = Self { line_starts: line_starts(&text)?, text, edits: Edits::default() };
        cleaned.apply(noise::find)?;
        cleaned.apply(quoted::find)?;
        for _ in 0..MAX_PREFIXES {
            if !cleaned.apply(prefixes::find)? {
                break;
            }
        }
        cleaned.apply(pretty_locations::find)?;
        Ok(cleaned)
    }

    /// `find` gives edits in text order. Returns whether there were any.
    fn apply(&mut self, find: fn(Lines<'_>) -> Vec<Edit>) -> Result<bool, OpenError> {
        let edits = find(Lines { text: &self.text, starts: &self.line_starts });
        if edits.is_empty() {
            return Ok(false);
        }
        let (mut text, mut shifts, mut from) = (String::with_capacity(self.text.len()), Vec::new(), 0);
        for Edit { old, new } in edits {
            text.extend([&self.text[from..old.start as usize], new]);
            from = old.end as usize;
            shifts.push(Shift { at: text.len() as u32, by: old.end.wrapping_sub(text.len() as u32) });
        }
        text += &self.text[from..];
        self.line_starts = line_starts(&text)?;
        self.text = text;
        self.edits.0.push(shifts);
        Ok(true)
    }
}
