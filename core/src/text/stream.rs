//! The tokens of an op as input for parsers, and the parsers that all others are made of.

use winnow::combinator::fail;
use winnow::prelude::*;
use winnow::stream::{Stateful, Stream};

use super::tokens::{after_trivia, token};
use super::{Expected, Parsed, TokenKind, brackets, locations};
use crate::base::Span;

/// Trying again inside brackets that are nested deeper than this, and do not close, could take quadratic time.
const MAX_RETRIED_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// For an `Open` that is closed, how many tokens later that is; else 0.
    pub closes_after: u32,
}

impl Token {
    pub fn new(kind: TokenKind, span: Span) -> Self {
        Self { kind, span, closes_after: 0 }
    }

    /// Whether this is `<{...}>`.
    pub fn is_properties(self, text: &str) -> bool {
        self.kind == TokenKind::Angle && text[self.span][1..].trim_ascii_start().starts_with('{')
    }
}

/// Tokens, with the text that their spans are in.
pub type Tokens<'a> = Stateful<&'a [Token], &'a str>;

pub fn tokens<'a>(list: &'a [Token], text: &'a str) -> Tokens<'a> {
    Stateful { input: list, state: text }
}

/// Cuts a text into the tokens of an op. A `<...>`, `{...}` or `loc(...)` that holds no value is one token, since
/// it may hold weights and mostly need not be looked into.
#[derive(Default)]
pub struct Tokenizer {
    /// Before this offset, stepping over a bracket is known to fail.
    stuck_until: usize,
}

impl Tokenizer {
    pub fn is_stuck_at(&self, at: usize) -> bool {
        at < self.stuck_until
    }

    /// The token that starts at `at`; an `End` if the text ends there.
    pub fn token(&mut self, text: &str, at: usize) -> Token {
        let mut rest = &text[at..];
        let kind = token(&mut rest).unwrap_or(TokenKind::End);
        let plain = Token::new(kind, Span::new(at, text.len() - rest.len()));
        let (kind, bracket) = match text.as_bytes().get(at) {
            Some(b'<') if kind != TokenKind::Value && is_opening_angle(rest) => (TokenKind::Angle, Some(0)),
            Some(b'{') => (TokenKind::Dictionary, Some(0)),
            Some(b'l') => (TokenKind::Location, locations::opening(&text[at..])),
            _ => return plain,
        };
        let end = bracket.and_then(|bracket| self.end_of_bracket(text, at + bracket));
        end.map_or(plain, |end| Token::new(kind, Span::new(at, end)))
    }

    fn end_of_bracket(&mut self, text: &str, at: usize) -> Option<usize> {
        if self.is_stuck_at(at) {
            return None;
        }
        let length = brackets::opaque_length(&text[at..]).inspect_err(|stuck| {
            if stuck.depth > MAX_RETRIED_DEPTH {
                self.stuck_until = at + stuck.at;
            }
        });
        Some(at + length.ok()?)
    }
}

/// Whether the `<` before `after` opens a bracket, and is no part of `<=` or `<-`.
pub fn is_opening_angle(after: &str) -> bool {
    !matches!(after.as_bytes(), [b'=', ..] | [b'-', b' ' | b'(' | b'%', ..])
}

/// Adds all tokens in a part of a text to `out`.
pub fn tokenize(text: &str, part: Span, out: &mut Vec<Token>) {
    let text = &text[..part.end as usize];
    let (mut tokenizer, mut open, mut at) = (Tokenizer::default(), Vec::new(), part.start as usize);
    loop {
        let token = tokenizer.token(text, text.len() - after_trivia(&text[at..]).len());
        match token.kind {
            TokenKind::End => return,
            TokenKind::Open => open.push(out.len()),
            TokenKind::Close => {
                if let Some(opener) = open.pop() {
                    out[opener].closes_after = (out.len() - opener) as u32;
                }
            }
            _ => {}
        }
        at = token.span.end as usize;
        out.push(token);
    }
}

/// Runs a parser on the start of one type or attribute. Returns its output and the text after what it took.
/// Brackets seem empty to it, as it is to leave what they hold as text.
pub fn parse_outline<T>(text: &str, parser: fn(&mut Tokens<'_>) -> Parsed<T>) -> Parsed<(T, &str)> {
    // The longest is `(` `)` `->` name parameters.
    const MAX_TOKENS: usize = 5;
    let (mut tokenizer, mut list, mut at) = (Tokenizer::default(), Vec::with_capacity(MAX_TOKENS + 1), 0);
    while list.len() < MAX_TOKENS && at < text.len() {
        let token = tokenizer.token(text, text.len() - after_trivia(&text[at..]).len());
        let start = token.span.start as usize;
        list.push(token);
        at = token.span.end as usize;
        if token.kind == TokenKind::Open {
            let Ok(length) = brackets::opaque_length(&text[start..]) else { break };
            at = start + length;
            list.pop();
            list.extend([Token { closes_after: 1, ..token }, Token::new(TokenKind::Close, Span::new(at - 1, at))]);
        }
    }
    let (output, span) = spanned(parser).parse_next(&mut tokens(&list, text))?;
    Ok((output, after_trivia(&text[span.end as usize..])))
}

/// One token that passes a test of it and its text.
pub fn token_if<'a>(test: impl Fn(Token, &str) -> bool) -> impl Parser<Tokens<'a>, Span, Expected> {
    move |input: &mut Tokens<'a>| match input.input {
        [first, rest @ ..] if test(*first, input.state) => {
            input.input = rest;
            Ok(first.span)
        }
        _ => fail(input),
    }
}

pub fn kind<'a>(kind: TokenKind) -> impl Parser<Tokens<'a>, Span, Expected> {
    token_if(move |token, _| token.kind == kind)
}

pub fn spelled<'a>(spelling: &'static str) -> impl Parser<Tokens<'a>, Span, Expected> {
    token_if(move |token, text| text.as_bytes()[token.span.range()] == *spelling.as_bytes())
}

/// A bracket that closes. Gives its tokens, from the opener to the closer.
pub fn group<'a>(opener: &'static str) -> impl Parser<Tokens<'a>, &'a [Token], Expected> {
    move |input: &mut Tokens<'a>| match input.input.first() {
        Some(first) if first.closes_after > 0 && input.state[first.span].starts_with(opener) => {
            Ok(input.next_slice(first.closes_after as usize + 1))
        }
        _ => fail(input),
    }
}

/// A token other than `End`, with all that it encloses. Gives the first token.
pub fn any_item(input: &mut Tokens<'_>) -> Parsed<Token> {
    match input.input.first() {
        Some(first) if first.kind != TokenKind::End => Ok(input.next_slice(first.closes_after as usize + 1)[0]),
        _ => fail(input),
    }
}

pub fn span_of(tokens: &[Token]) -> Span {
    tokens.first().zip(tokens.last()).map(|(first, last)| first.span.to(last.span)).unwrap_or_default()
}

/// Also gives the text that the parser took.
pub fn spanned<'a, T>(parser: impl Parser<Tokens<'a>, T, Expected>) -> impl Parser<Tokens<'a>, (T, Span), Expected> {
    parser.with_taken().map(|(output, taken)| (output, span_of(taken)))
}

/// parameters ::= `<` ... `>`
///
/// Those right after a name belong to it. After a blank, `<{...}>` is the properties of the op.
pub fn parameters_of<'a>(name: Span) -> impl Parser<Tokens<'a>, Span, Expected> {
    token_if(move |token, text| {
        token.kind == TokenKind::Angle && (token.span.start == name.end || !token.is_properties(text))
    })
    .map(Span::inside)
}
