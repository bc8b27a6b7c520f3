//! The tokens of one op by index, for the code that looks back and ahead among them.

use crate::base::Span;
use crate::text::attributes::any_attribute;
use crate::text::stream::tokens;
use crate::text::types::any_type;
use crate::text::{Parsed, Token, TokenKind, Tokens, dictionaries};

/// They start after the op's name. Every index outside the list has an `End`.
#[derive(Clone, Copy)]
pub struct OpTokens<'a> {
    pub text: &'a str,
    pub list: &'a [Token],
}

impl<'a> OpTokens<'a> {
    pub fn kind(self, index: usize) -> TokenKind {
        self.list.get(index).map_or(TokenKind::End, |token| token.kind)
    }

    pub fn text(self, index: usize) -> &'a str {
        self.list.get(index).map_or("", |token| &self.text[token.span])
    }

    pub fn is(self, index: usize, text: &str) -> bool {
        self.list.get(index).is_some_and(|token| self.text.as_bytes()[token.span.range()] == *text.as_bytes())
    }

    /// Whether the token before this one is `text`.
    pub fn follows(self, index: usize, text: &str) -> bool {
        index > 0 && self.is(index - 1, text)
    }

    /// The text of the tokens from `start` up to `end`.
    pub fn span(self, start: usize, end: usize) -> Span {
        self.list[start].span.to(self.list[end - 1].span)
    }

    /// The index after this token or, if it opens a bracket, after the bracket.
    pub fn after(self, index: usize) -> usize {
        index + 1 + self.list.get(index).map_or(0, |token| token.closes_after as usize)
    }

    /// The indices of the tokens outside all brackets.
    pub fn top_level(self) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(0), move |&index| Some(self.after(index)))
            .take_while(move |&index| self.kind(index) != TokenKind::End)
    }

    pub fn stream_at(self, index: usize) -> Tokens<'a> {
        tokens(self.list.get(index..).unwrap_or_default(), self.text)
    }

    /// The index after what a parser takes from here.
    pub fn end_of<T>(self, index: usize, parser: impl FnOnce(&mut Tokens<'a>) -> Parsed<T>) -> Option<usize> {
        let mut stream = self.stream_at(index);
        parser(&mut stream).ok().map(|_| self.list.len() - stream.len())
    }

    pub fn type_end(self, index: usize) -> Option<usize> {
        self.end_of(index, any_type)
    }

    /// `tile<4xf32>`. Only its place tells it from a setting such as `fastmath<fast>`.
    pub fn short_type_end(self, index: usize) -> Option<usize> {
        let [name, parameters] = self.list.get(index..index + 2)? else { return None };
        let is_pair = name.kind == TokenKind::Word && parameters.kind == TokenKind::Angle;
        (is_pair && name.span.end == parameters.span.start).then_some(index + 2)
    }

    /// Before any `: type`.
    pub fn attribute_end(self, index: usize) -> Option<usize> {
        self.end_of(index, any_attribute)
    }

    fn passes(self, index: usize, test: fn(Token, &str) -> bool) -> bool {
        self.list.get(index).is_some_and(|&token| test(token, self.text))
    }

    pub fn is_properties(self, index: usize) -> bool {
        self.passes(index, Token::is_properties)
    }

    pub fn is_keyed_angle(self, index: usize) -> bool {
        self.passes(index, dictionaries::is_keyed_angle)
    }

    pub fn is_attribute_dictionary(self, index: usize) -> bool {
        self.passes(index, dictionaries::holds_attributes)
    }
}
