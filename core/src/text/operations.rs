//! How an op starts: `%sum, %rest:2 = dialect.name`.

use winnow::combinator::{alt, delimited, opt, preceded, separated, terminated};
use winnow::prelude::*;

use super::tokens::{digits, string, trivia, value_name, word};
use super::{Expected, Parsed, peek};

/// How an op's name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpName<'a> {
    /// In generic form.
    Quoted,
    Dotted(&'a str),
    Bare(&'a str),
}

/// op-name ::= string `(` | word
pub fn op_name<'a>(input: &mut &'a str) -> Parsed<OpName<'a>> {
    let custom = word.map(|word| {
        let has_dialect = word.as_bytes()[..word.len() - 1].contains(&b'.');
        if has_dialect { OpName::Dotted(word) } else { OpName::Bare(word) }
    });
    alt((custom, (string, trivia, '(').value(OpName::Quoted))).context("an operation's name").parse_next(input)
}

/// result ::= value-name (`:` digit+)?
pub fn result<'a>(input: &mut &'a str) -> Parsed<(&'a str, Option<&'a str>)> {
    (terminated(value_name, trivia), opt(delimited((':', trivia), digits, trivia))).parse_next(input)
}

/// results ::= result (`,` result)* `=`
pub fn results<'a>(each: impl FnMut((&'a str, Option<&'a str>))) -> impl Parser<&'a str, (), Expected> {
    terminated(separated(1.., result.map(each), (',', trivia)), '='.context("`=`"))
}

/// assignment ::= results op-name
///
/// If it fails, the input is left after the list of names.
pub fn assignment<'a>(input: &mut &'a str) -> Parsed<OpName<'a>> {
    preceded((results(drop), trivia), op_name).parse_next(input)
}

/// Whether the text can only be the start of an op with results.
pub fn is_clear_assignment(text: &str) -> bool {
    matches!(peek(text, assignment), Some((OpName::Quoted | OpName::Dotted(_), _)))
}

/// `arith` for `arith.addf`; `None` for a name with no dot.
pub fn dialect_of(name: &str) -> Option<&str> {
    name.split_once('.').map(|(dialect, _)| dialect)
}
