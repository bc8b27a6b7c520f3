//! What is known about each matcher. Errors, completion, `help` and the reference page all come from here.

use std::fmt::Write;

use super::arguments::Args;
use super::matchers::MATCHERS;
use super::matches::Matches;

pub struct Matcher {
    pub name: &'static str,
    pub section: Section,
    pub(super) parameters: &'static [(&'static str, Kind)],
    pub help: &'static str,
    pub(super) code: fn(Args<'_>) -> Matches,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Predicates,
    Constants,
    Relations,
    Slices,
    Combinators,
    Passes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Matcher,
    /// One or more.
    Matchers,
    Text(Vocabulary),
    Regex,
    Count,
    Flag,
}

/// The names in a file from which a string is completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vocabulary {
    Ops,
    Attributes,
    Dialects,
    Functions,
    Free,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Matcher => "Matcher",
            Self::Matchers => "Matcher, ...",
            Self::Text(_) => "String",
            Self::Regex => "Regex",
            Self::Count => "Integer",
            Self::Flag => "Bool",
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Matcher | Self::Matchers => "a matcher",
            Self::Text(_) => "a string in quotes",
            Self::Regex => "a regular expression in quotes",
            Self::Count => "an integer",
            Self::Flag => "`true` or `false`",
        }
    }
}

impl Matcher {
    pub fn signature(&self) -> String {
        let parameters: Vec<_> =
            self.parameters.iter().map(|(name, kind)| format!("{name}: {}", kind.name())).collect();
        format!("{}({})", self.name, parameters.join(", "))
    }

    pub(super) fn parameter(&self, index: usize) -> Option<(&'static str, Kind)> {
        let repeated = self.parameters.last().filter(|(_, kind)| *kind == Kind::Matchers);
        self.parameters.get(index).or(repeated).copied()
    }
}

/// All matchers, section by section.
pub fn matchers() -> &'static [Matcher] {
    MATCHERS
}

pub fn find(name: &str) -> Option<&'static Matcher> {
    MATCHERS.iter().find(|matcher| matcher.name == name)
}

/// How many of the pairs of letters in the longer word both have.
pub fn percent_shared(a: &str, b: &str) -> usize {
    let is_shared = |pair: &&[u8]| b.as_bytes().windows(2).any(|other| other.eq_ignore_ascii_case(pair));
    100 * a.as_bytes().windows(2).filter(is_shared).count() / (a.len().max(b.len()).max(2) - 1)
}

/// The matcher whose name is most like `name`, if it shares most of its pairs of letters.
pub fn most_similar(name: &str) -> Option<&'static Matcher> {
    let likeness = |matcher: &&Matcher| percent_shared(name, matcher.name);
    MATCHERS.iter().max_by_key(likeness).filter(|matcher| likeness(matcher) >= 50)
}

/// `docs/matchers.md`; a test keeps the file in step.
pub fn reference_page() -> String {
    let mut page = "# Matchers\n\nWritten from the matcher registry by `make docs`. [Queries](queries.md) explains the language.\n".to_owned();
    for section in MATCHERS.chunk_by(|a, b| a.section == b.section) {
        _ = write!(page, "\n## {:?}\n\n| Matcher | Matches |\n|---|---|\n", section[0].section);
        for matcher in section {
            _ = writeln!(page, "| `{}` | {} |", matcher.signature(), matcher.help);
        }
    }
    page
}
