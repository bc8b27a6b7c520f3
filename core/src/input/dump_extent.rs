//! Where a dump ends. Nothing marks that, and with `2>&1` the compiler's output or a traceback follows it.
//!
//! ```text
//! #map = ...          aliases
//! module {            one op
//! }
//! #loc = ...          aliases of locations, with no blank line before them
//!
//! {-# ... #-}         resources
//! ```

use super::chunks::open_braces;
use crate::dialects::MODULE;

#[derive(Default)]
pub struct DumpExtent<'a> {
    part: Part,
    /// The first line of the op.
    head: &'a str,
    /// Counted only in lines that are indented no further than `head`, which in printed IR are few.
    open_braces: isize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    BeforeOp,
    InOp,
    Locations,
    BeforeResources,
    Resources,
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}

impl<'a> DumpExtent<'a> {
    /// Takes each line after the header in turn.
    pub fn ends_before(&mut self, line: &'a str) -> bool {
        let text = line.trim();
        let is_alias = text.starts_with(['#', '!']);
        self.part = match self.part {
            Part::Resources if text.ends_with("#-}") => Part::BeforeResources,
            Part::Resources => Part::Resources,
            // A declaration has no brace to close.
            Part::InOp if text.is_empty() && self.open_braces == 0 => Part::BeforeResources,
            Part::Locations if text.is_empty() => Part::BeforeResources,
            part if text.is_empty() || text.starts_with("//") => part,
            Part::InOp if indent(line) > indent(self.head) => Part::InOp,
            Part::InOp => self.count_braces(text),
            part @ (Part::BeforeOp | Part::Locations) if is_alias => part,
            _ if text.starts_with("{-#") && text.ends_with("#-}") => self.part,
            _ if text.starts_with("{-#") => Part::Resources,
            Part::BeforeOp if !may_start_op(text) => Part::BeforeOp,
            part if part == Part::BeforeOp || self.is_further_op(text) => {
                self.head = line;
                self.open_braces = 0;
                self.count_braces(text)
            }
            _ => return true,
        };
        false
    }

    fn count_braces(&mut self, text: &str) -> Part {
        self.open_braces += open_braces(text);
        if self.open_braces <= 0 && text.starts_with('}') { Part::Locations } else { Part::InOp }
    }

    /// A log that was put together by hand may have several ops in a dump. A compiler's output is a module, or else
    /// the dumped op once more.
    fn is_further_op(&self, text: &str) -> bool {
        let name = text.split([' ', '(']).next().unwrap_or_default().trim_matches('"');
        let is_symbol = name.contains('.') && !name.contains(':') && (text.contains(" @") || text.starts_with('"'));
        (text.starts_with('%') || is_symbol) && name != MODULE && text != self.head.trim()
    }
}

/// A message may come between a header and its op.
fn may_start_op(text: &str) -> bool {
    text.contains(['{', '@', '%', '"'])
}
