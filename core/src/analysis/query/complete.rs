//! Completion of a query at the cursor, for the REPL and the page.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::parser::{Lexer, Token};
use super::registry::{self, Kind, Matcher, Vocabulary};
use crate::base::Sort;
use crate::ir::Ir;
use crate::text::dialect_of;

const MAX_SUGGESTIONS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Completion {
    /// A suggestion replaces these bytes: the word that the cursor is in.
    pub start: usize,
    pub end: usize,
    pub suggestions: Vec<Suggestion>,
    /// How many there are, listed or not.
    pub count: usize,
    /// Of the call that the cursor is in.
    pub signature: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Suggestion {
    pub insert: String,
    /// What goes after the cursor.
    pub closing: String,
    pub label: String,
    pub help: String,
}

impl Completion {
    /// The text with a suggestion in it and all its brackets closed, and the byte at which the cursor goes.
    pub fn apply(&self, text: &str, index: usize) -> Option<(String, usize)> {
        let Suggestion { insert, closing, .. } = self.suggestions.get(index)?;
        let mut done = [text.get(..self.start)?, insert, closing, text.get(self.end..)?].concat();
        let open = tokens(&done, 0).fold(0_usize, |open, (token, _)| match token {
            Token::Sign('(') => open + 1,
            Token::Sign(')') => open.saturating_sub(1),
            _ => open,
        });
        done += &")".repeat(open);
        Some((done, self.start + insert.len()))
    }
}

fn tokens(text: &str, from: usize) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut lexer = Lexer::new(text, from);
    std::iter::from_fn(move || Some(lexer.advance()).filter(|(token, _)| *token != Token::End))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_.$-".contains(c)
}

/// The matcher in `text` starts at the byte `from`.
pub fn complete(text: &str, cursor: usize, from: usize, ir: &Ir) -> Completion {
    let (typed, after) = text.split_at(cursor);
    let mut calls: Vec<(Option<&Matcher>, usize)> = Vec::new();
    let (mut previous, mut last) = (Token::End, (Token::End, from..from));
    for next in tokens(typed, from) {
        match (next.0, last.0, calls.last_mut()) {
            (Token::Sign('('), Token::Name(name), _) => calls.push((registry::find(name), 0)),
            (Token::Sign(')'), ..) => drop(calls.pop()),
            (Token::Sign(','), _, Some((_, index))) => *index += 1,
            _ => {}
        }
        previous = std::mem::replace(&mut last, next).0;
    }
    let is_partial = matches!(last.0, Token::Name(_) | Token::UnclosedString) && last.1.end == typed.len();
    // An op's name, typed alone, is several tokens.
    let is_plain_word = typed[from..].chars().all(is_in_name);
    let (before, start) = match () {
        () if is_plain_word => (Token::End, from),
        () if is_partial => (previous, last.1.start),
        () => (last.0, typed.len()),
    };
    let (matcher, index) = calls.last().copied().unwrap_or_default();
    let kind = if calls.is_empty() { Some(Kind::Matcher) } else { matcher.and_then(|it| Some(it.parameter(index)?.1)) };
    let quote = typed[start..].chars().next().filter(|quote| ['"', '\''].contains(quote));
    let mut rest = after.trim_start_matches(|c| is_in_name(c) && (c != '.' || quote.is_some() || is_plain_word));
    rest = quote.and_then(|quote| rest.strip_prefix(quote)).unwrap_or(rest);

    let plain = |word: &str| Suggestion { insert: word.into(), label: word.into(), ..Suggestion::default() };
    let mut suggestions: Vec<Suggestion> = match (before, kind) {
        (Token::Sign('.'), _) if calls.is_empty() => vec![Suggestion { closing: "\")".into(), ..plain("extract(\"") }],
        (Token::End | Token::Sign('(' | ','), Some(Kind::Matcher | Kind::Matchers)) => {
            let has_list = rest.starts_with('(');
            let named = |name| Suggestion {
                insert: format!("hasOpName(\"{name}\")"),
                help: "Ops of this name.".into(),
                ..plain(name)
            };
            let ops = words(Vocabulary::Ops, ir).into_iter().filter(|_| start < cursor && !has_list);
            registry::matchers()
                .iter()
                .map(|matcher| suggest_matcher(matcher, has_list))
                .chain(ops.map(named))
                .collect()
        }
        (Token::Sign('(' | ','), Some(kind @ (Kind::Flag | Kind::Text(_)))) => {
            let is_last = matcher.is_some_and(|matcher| matcher.parameter(index + 1).is_none());
            let end = if is_last { ")" } else { ", " };
            rest = rest.strip_prefix(end).or(rest.strip_prefix(end.trim_end())).unwrap_or(rest);
            let (choices, quote) = match kind {
                Kind::Text(vocabulary) => (words(vocabulary, ir), quote.unwrap_or('"').to_string()),
                _ => (vec!["true", "false"], String::new()),
            };
            choices
                .into_iter()
                .map(|word| Suggestion { insert: format!("{quote}{word}{quote}{end}"), ..plain(word) })
                .collect()
        }
        _ => Vec::new(),
    };
    let wanted = typed[start..].trim_start_matches(['"', '\'']).to_ascii_lowercase();
    let rank = |suggestion: &Suggestion| {
        let name = suggestion.label.split('(').next().unwrap_or_default().to_ascii_lowercase();
        name.find(&wanted).map(|at| at > 0 && !name[..at].ends_with('.'))
    };
    suggestions.retain(|suggestion| rank(suggestion).is_some());
    suggestions.order_by(rank);
    let count = suggestions.len();
    suggestions.truncate(MAX_SUGGESTIONS);
    Completion { start, end: text.len() - rest.len(), suggestions, count, signature: matcher.map(Matcher::signature) }
}

/// `has_list` tells that its arguments are there already.
fn suggest_matcher(matcher: &Matcher, has_list: bool) -> Suggestion {
    let (opening, closing) = match matcher.parameter(0) {
        _ if has_list => ("", ""),
        None => ("()", ""),
        Some((_, Kind::Text(_) | Kind::Regex)) => ("(\"", "\")"),
        Some(_) => ("(", ")"),
    };
    let insert = format!("{}{opening}", matcher.name);
    Suggestion { insert, closing: closing.into(), label: matcher.signature(), help: matcher.help.into() }
}

pub fn words(vocabulary: Vocabulary, ir: &Ir) -> Vec<&str> {
    let words: FxHashSet<&str> = match vocabulary {
        Vocabulary::Ops => ir.op_names().collect(),
        Vocabulary::Dialects => ir.op_names().filter_map(dialect_of).collect(),
        Vocabulary::Functions => {
            ir.functions().filter_map(|op| op.attribute("sym_name")).map(|name| name.trim_matches(['@', '"'])).collect()
        }
        Vocabulary::Attributes => ir.ops().flat_map(|op| op.attributes()).map(|attribute| attribute.name).collect(),
        Vocabulary::Free => FxHashSet::default(),
    };
    let mut words = Vec::from_iter(words);
    words.order_by(Clone::clone);
    // The language cannot unescape, so such a name has no spelling that is safe to insert.
    words.retain(|word| !word.contains(['"', '\'', '\\']) && !word.contains(char::is_control));
    words
}
