//! Why a query matches nothing, and what may have been meant.

use super::complete::words;
use super::parser::{Lexer, Token};
use super::registry::{self, Kind, Vocabulary, percent_shared};
use crate::base::clip;
use crate::ir::Ir;

/// A remark on a query that has run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Advice {
    pub message: String,
    /// The query that may have been meant.
    pub instead: Option<String>,
}

impl std::fmt::Display for Advice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        self.instead.iter().try_for_each(|instead| write!(f, " Did you mean {instead}?"))
    }
}

/// The word that has this one as its last part, or else one that is spelled much like it.
fn nearest<'a>(wanted: &str, words: &[&'a str]) -> Option<&'a str> {
    let last_part = |name: &str| name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase();
    let likeness = |word: &str| {
        let (own, other) = (last_part(word), last_part(wanted));
        let of_ends = if own == other {
            100
        } else if own.contains(&other) {
            50
        } else {
            percent_shared(&other, &own)
        };
        of_ends.max(percent_shared(wanted, word)) * 100 + percent_shared(wanted, word)
    };
    words.iter().rev().copied().max_by_key(|word| likeness(word)).filter(|word| likeness(word) >= 50 * 100)
}

/// For a word that is spelled like the name of an op.
pub fn on_word(word: &str, ir: &Ir) -> Option<String> {
    let name = nearest(word, &words(Vocabulary::Ops, ir)).filter(|name| percent_shared(word, name) >= 70)?;
    Some(format!("hasOpName(\"{name}\")"))
}

/// For the names in a query that the file does not have. The message is about the first.
pub fn on_names(text: &str, ir: &Ir) -> Option<Advice> {
    const MAX_NAMES: usize = 8;
    let first = on_first_name(text, ir)?;
    let better = |query: &String| on_first_name(query, ir)?.instead;
    Some(Advice { instead: std::iter::successors(first.instead, better).take(MAX_NAMES).last(), ..first })
}

fn on_first_name(text: &str, ir: &Ir) -> Option<Advice> {
    let mut lexer = Lexer::new(text, 0);
    loop {
        let (token, name_range) = lexer.advance();
        let matcher = match token {
            Token::End => return None,
            Token::Name(name) => registry::find(name),
            _ => None,
        };
        let mut ahead = lexer.clone();
        let (Some(matcher), Token::Sign('('), (Token::String(word), range)) =
            (matcher, ahead.advance().0, ahead.advance())
        else {
            continue;
        };
        if matcher.name == "hasLocation" && ir.ops().all(|op| op.location_span().is_empty()) {
            let message = "This IR has no locations. A compiler prints them with --mlir-print-debuginfo.".into();
            let instead = Some([&text[..name_range.start], "hasText", &text[name_range.end..]].concat());
            return Some(Advice { message, instead });
        }
        if matcher.name == "hasOpName" && word.contains(['*', '|', '^']) {
            let instead = Some([&text[..name_range.end], "Like", &text[name_range.end..]].concat());
            return Some(Advice { message: "hasOpName takes a name, not a pattern.".into(), instead });
        }
        let Some((_, Kind::Text(vocabulary))) = matcher.parameter(0) else { continue };
        let thing = match vocabulary {
            Vocabulary::Ops => "op",
            Vocabulary::Attributes => "attribute",
            Vocabulary::Dialects => "dialect",
            Vocabulary::Functions => "function",
            Vocabulary::Free => continue,
        };
        let known = words(vocabulary, ir);
        if !known.contains(&word.trim_start_matches('@'))
            && let Some(nearest) = nearest(word, &known)
            // An op that exists was hardly meant to be one of a dialect that no one knows.
            && (!ir.registry().is_listed(word) || ir.registry().is_known(nearest))
        {
            let instead = Some(format!("{}\"{nearest}\"{}", &text[..range.start], &text[range.end..]));
            return Some(Advice { message: format!("No {thing} here is named \"{}\".", clip(word, 80)), instead });
        }
    }
}
