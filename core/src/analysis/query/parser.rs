//! The grammar of a query. Each call is checked against its matcher's signature as it is read.

use std::ops::Range;

use winnow::ascii::{alphanumeric0, alphanumeric1};
use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_till, take_while};

use super::arguments::{Argument, Call};
use super::pattern::Pattern;
use super::registry::{self, Kind, Matcher};
use super::repair::repair;
use super::{Query, QueryError};

pub const MAX_NESTING: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    /// Without its quotes. Nothing is unescaped, as in `mlir-query`.
    String(&'a str),
    UnclosedString,
    Sign(char),
    End,
}

fn string<'a>(quote: char) -> impl Parser<&'a str, &'a str, EmptyError> {
    let character = alt((('\\', any).void(), none_of([quote, '\\']).void()));
    delimited(quote, repeat::<_, _, (), _, _>(0.., character).take(), quote)
}

fn token<'a>(input: &mut &'a str) -> Result<Token<'a>, EmptyError> {
    alt((
        (opt(one_of(['-', '+'])), one_of('0'..='9'), alphanumeric0).take().map(Token::Number),
        alphanumeric1.map(Token::Name),
        alt((string('"'), string('\''))).map(Token::String),
        (one_of(['"', '\'']), take_while(0.., |_| true)).value(Token::UnclosedString),
        any.map(Token::Sign),
    ))
    .parse_next(input)
}

fn blanks(input: &mut &str) -> Result<(), EmptyError> {
    repeat(0.., alt((take_while(1.., char::is_whitespace), ('#', take_till(0.., '\n')).take())).void())
        .parse_next(input)
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    from: usize,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, from: usize) -> Self {
        Self { text, from, rest: &text[from..] }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn advance(&mut self) -> (Token<'a>, Range<usize>) {
        _ = blanks(&mut self.rest);
        let start = self.offset();
        (token(&mut self.rest).unwrap_or(Token::End), start..self.offset())
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_next = self.clone().advance().0 == Token::Sign(sign);
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, sign: char, matcher: Option<&Matcher>) -> Result<(), QueryError> {
        match self.advance() {
            (token, _) if token == Token::Sign(sign) => Ok(()),
            (_, range) => Err(self.unexpected(range, &format!("`{sign}`"), matcher)),
        }
    }

    fn unexpected(&self, range: Range<usize>, wanted: &str, matcher: Option<&Matcher>) -> QueryError {
        let found = &self.text[range.clone()];
        let found = if found.is_empty() { "the end of the query".into() } else { format!("`{found}`") };
        error(range, format!("Expected {wanted}, found {found}."), matcher)
    }
}

fn error(range: Range<usize>, message: String, matcher: Option<&Matcher>) -> QueryError {
    QueryError { range, message, signature: matcher.map(Matcher::signature), instead: None }
}

/// query ::= call. Whatever follows it on later lines is ignored, as in `mlir-query`.
pub fn query(text: &str, from: usize) -> Result<Query, QueryError> {
    strict_query(text, from).map_err(|error| QueryError { instead: repair(&text[from..]).or(error.instead), ..error })
}

pub fn strict_query(text: &str, from: usize) -> Result<Query, QueryError> {
    let mut lexer = Lexer::new(text, from);
    let (call, extract) = call(&mut lexer, 0)?;
    let end = lexer.offset();
    match lexer.advance() {
        (token, range) if token == Token::End || text[end..range.start].contains('\n') => {
            Ok(Query { kind: super::Kind::Call(call), text: text[from..].into(), extract })
        }
        (_, range) => Err(lexer.unexpected(range, "the end of the query", None)),
    }
}

/// call ::= NAME `(` (argument (`,` argument)*)? `)` (`.` `extract` `(` STRING `)`)?
fn call(lexer: &mut Lexer<'_>, depth: usize) -> Result<(Call, Option<String>), QueryError> {
    let (Token::Name(name), name_range) = lexer.clone().advance() else {
        let (_, range) = lexer.advance();
        return Err(lexer.unexpected(range, "a matcher", None));
    };
    lexer.advance();
    let Some(matcher) = registry::find(name) else {
        let whole = lexer.text[name_range.start..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
        let (name, similar) = (whole.unwrap_or(name), registry::most_similar(name));
        let instead = similar.map(|it| {
            [&lexer.text[lexer.from..name_range.start], it.name, &lexer.text[name_range.start + name.len()..]].concat()
        });
        return Err(QueryError { instead, ..error(name_range, format!("Matcher not found: {name}"), similar) });
    };
    if depth > MAX_NESTING {
        return Err(error(name_range, format!("Matchers are nested deeper than the limit of {MAX_NESTING}."), None));
    }
    lexer.expect('(', Some(matcher))?;
    let mut arguments = Vec::new();
    while !lexer.eat(')') {
        if !arguments.is_empty() && !lexer.eat(',') {
            let (_, range) = lexer.advance();
            let wanted = if matcher.parameter(arguments.len()).is_some() { "`,` or `)`" } else { "`)`" };
            return Err(lexer.unexpected(range, wanted, Some(matcher)));
        }
        arguments.push(argument(lexer, matcher, arguments.len(), depth)?);
    }
    if let Some((missing, _)) = matcher.parameters.get(arguments.len()) {
        let message = format!("{name} lacks its argument `{missing}`.");
        return Err(error(name_range.start..lexer.offset(), message, Some(matcher)));
    }
    Ok((Call { matcher, arguments }, extract(lexer)?))
}

fn extract(lexer: &mut Lexer<'_>) -> Result<Option<String>, QueryError> {
    if !lexer.eat('.') {
        return Ok(None);
    }
    let (token, range) = lexer.advance();
    if token != Token::Name("extract") {
        return Err(lexer.unexpected(range, "`extract(\"name\")`", None));
    }
    lexer.expect('(', None)?;
    let (token, range) = lexer.advance();
    let Token::String(name) = token else { return Err(lexer.unexpected(range, "the function's name in quotes", None)) };
    lexer.expect(')', None)?;
    Ok((!name.is_empty()).then(|| name.into()))
}

/// argument ::= call | STRING | INTEGER | `true` | `false`
fn argument(lexer: &mut Lexer<'_>, matcher: &Matcher, index: usize, depth: usize) -> Result<Argument, QueryError> {
    let (token, range) = lexer.clone().advance();
    let fail = |message: String| Err(error(range.clone(), message, Some(matcher)));
    let Some((name, kind)) = matcher.parameter(index) else {
        return match (token, matcher.parameters.len()) {
            (Token::End, _) => Err(lexer.unexpected(range, "`)`", Some(matcher))),
            (_, 1) => fail(format!("{} takes 1 argument.", matcher.name)),
            (_, count) => fail(format!("{} takes {count} arguments.", matcher.name)),
        };
    };
    let argument = match (kind, token) {
        (Kind::Flag, Token::Name(word @ ("true" | "false"))) => Argument::Flag(word == "true"),
        (Kind::Matcher | Kind::Matchers, Token::Name(word)) if word != "true" && word != "false" => {
            return Ok(Argument::Call(call(lexer, depth + 1)?.0));
        }
        (Kind::Count, Token::Number(text)) => match integer(text).map(u32::try_from) {
            Some(Ok(count)) => Argument::Count(count),
            Some(_) if text.starts_with('-') => return fail(format!("`{name}` cannot be negative.")),
            _ => return fail(format!("`{text}` is not an integer from 0 to {}.", u32::MAX)),
        },
        (Kind::Regex, Token::String(text)) => match Pattern::new(text) {
            Ok(regex) => Argument::Regex(regex.into()),
            Err(cause) => return fail(format!("`{name}` is not a regular expression: {cause}.")),
        },
        (Kind::Text(_), Token::String(text)) => Argument::Text(text.into()),
        (_, Token::UnclosedString) => return fail("This string is not closed.".into()),
        _ => return Err(lexer.unexpected(range, &format!("{} for `{name}`", kind.description()), Some(matcher))),
    };
    lexer.advance();
    Ok(argument)
}

fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_start_matches(['-', '+']).to_ascii_lowercase();
    let prefixed = [("0x", 16), ("0b", 2), ("0o", 8)]
        .iter()
        .find_map(|&(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((&digits, if digits.starts_with('0') { 8 } else { 10 }));
    i64::from_str_radix(digits, radix).ok().map(|size| if text.starts_with('-') { -size } else { size })
}
