//! Collects the tokens of one op, or of the value of an alias.

use super::op_names::{Enclosing, OpNames};
use super::op_tokens::OpTokens;
use super::problems::Problems;
use super::recovery::braces::opens_region;
use super::recovery::endings::{BracketVerdict, Ending};
use super::stream::Stream;
use crate::base::Span;
use crate::ir::{Form, ValueId};
use crate::text::stream::is_opening_angle;
use crate::text::{Token, TokenKind};

pub enum Stop {
    End,
    /// At the `{` of a region. The statement goes on after it.
    Region,
}

pub struct Statement {
    /// The op itself; `None` for the value of an alias.
    pub own: Option<(Enclosing, Form)>,
    /// As the text gives it.
    pub name: Span,
    pub parent: Enclosing,
    pub result_count: usize,
    pub indent: usize,
    /// From after the name.
    pub tokens: Vec<Token>,
    /// The tokens that declare arguments of its regions, each with its value in the first region that takes it.
    pub arguments: Vec<(usize, ValueId)>,
    pub region_count: usize,
    /// The index after the token of its last region.
    pub after_region: usize,
    /// Whether it has a `: type` or a region, after which little can follow.
    pub is_settled: bool,
    /// The indices of the brackets that are open.
    brackets: Vec<usize>,
    /// The first `<` that could not be stepped over and has no `>` yet, and how many there are.
    open_angles: Option<(Span, usize)>,
}

/// The lists of a statement that is done, for the next one.
#[derive(Default)]
pub struct Spare(Vec<Token>, Vec<usize>);

impl Statement {
    pub fn new(
        own: Option<(Enclosing, Form)>,
        parent: Enclosing,
        result_count: usize,
        indent: usize,
        spare: Spare,
    ) -> Self {
        Self {
            is_settled: own.is_none(),
            own,
            name: Span::default(),
            parent,
            result_count,
            indent,
            tokens: spare.0,
            arguments: Vec::new(),
            region_count: 0,
            after_region: 0,
            brackets: spare.1,
            open_angles: None,
        }
    }

    pub fn into_spare(mut self) -> Spare {
        self.tokens.clear();
        self.brackets.clear();
        Spare(self.tokens, self.brackets)
    }

    pub fn view<'a>(&'a self, text: &'a str) -> OpTokens<'a> {
        OpTokens { text, list: &self.tokens }
    }

    pub fn depth(&self) -> usize {
        self.brackets.len()
    }

    /// Outermost first.
    pub fn open_brackets(&self) -> impl Iterator<Item = Span> {
        self.brackets.iter().map(|&index| self.tokens[index].span)
    }

    pub fn previous<'a>(&self, text: &'a str) -> Option<(TokenKind, &'a str)> {
        self.tokens.last().map(|token| (token.kind, &text[token.span]))
    }

    /// Whether the last token demands another.
    pub fn is_dangling(&self, text: &str) -> bool {
        let is_open_ended = |token: &Token| {
            token.kind == TokenKind::Punctuation
                && matches!(text.as_bytes()[token.span.start as usize], b',' | b'=' | b':' | b'-' | b'|' | b'<')
        };
        self.tokens.last().map_or(self.own.is_none(), is_open_ended)
    }

    /// Whether a list of types ends in a comma, as some printers leave it where an optional type is absent.
    pub fn has_trailing_comma(&self, text: &str) -> bool {
        let (tokens, count) = (self.view(text), self.tokens.len());
        let ends_list = |start: usize| tokens.type_end(start) == Some(count - 1);
        self.is_settled
            && self.own.is_some()
            && tokens.follows(count, ",")
            && (count.saturating_sub(3)..count).any(ends_list)
    }

    pub fn collect<'a>(
        &mut self,
        stream: &mut Stream<'a>,
        names: &OpNames<'a>,
        verdict: &BracketVerdict,
        problems: &mut Problems,
    ) -> Stop {
        loop {
            stream.skip_trivia();
            let Some(first) = stream.next_byte() else { break };
            if (Ending { statement: self, stream, names, verdict }).is_here(first) {
                break;
            }
            if first == b'{' && opens_region(self, stream, names) {
                return Stop::Region;
            }
            self.take_token(first, stream, problems);
        }
        self.report_unfinished(stream, problems);
        Stop::End
    }

    pub fn add_region(&mut self, span: Span) {
        self.tokens.push(Token::new(TokenKind::Region, span));
        self.after_region = self.tokens.len();
        self.region_count += 1;
        self.is_settled = true;
    }

    fn take_token(&mut self, first: u8, stream: &mut Stream<'_>, problems: &mut Problems) {
        let token = stream.token();
        match (token.kind, first) {
            (_, b':') => self.is_settled |= self.brackets.is_empty(),
            (TokenKind::Punctuation, b'<') if is_opening_angle(stream.rest()) => {
                self.open_angles.get_or_insert((token.span, 0)).1 += 1;
            }
            (_, b'>') => {
                self.open_angles = self.open_angles.map(|(span, count)| (span, count - 1)).filter(|open| open.1 > 0);
            }
            (TokenKind::Open, _) => self.brackets.push(self.tokens.len()),
            // Interval notation such as `[0, 4)` pairs unlike brackets.
            (TokenKind::Close, _) => match self.brackets.pop() {
                Some(open) => self.tokens[open].closes_after = (self.tokens.len() - open) as u32,
                None => problems.add(token.span, format!("this `{}` closes nothing", char::from(first))),
            },
            (TokenKind::Junk, b'"') => problems.add(token.span, "this string is not closed"),
            (TokenKind::Junk, _) if self.tokens.last().is_none_or(|last| last.kind != TokenKind::Junk) => {
                problems.add(token.span, unexpected(&stream.text()[token.span]));
            }
            _ => {}
        }
        self.tokens.push(token);
    }

    fn report_unfinished(&self, stream: &Stream<'_>, problems: &mut Problems) {
        let text = stream.text();
        let unclosed = self.open_brackets().next().or(self.open_angles.map(|(span, _)| span));
        if unclosed.is_none() && !self.is_dangling(text) {
            return;
        }
        match (unclosed, self.tokens.last()) {
            _ if stream.rest().is_empty() => problems.add_cut_off(text, "an operation"),
            (Some(span), _) => problems.add(span, format!("this `{}` is not closed", &text[span])),
            _ if self.has_trailing_comma(text) => {}
            (_, Some(last)) if &text[last.span] == "," => problems.add(last.span, "the operation ends after this `,`"),
            // A colon may be followed by an empty list of types.
            _ => {}
        }
    }
}

/// A character beyond ASCII may be unseen or look like another, so its number is given too.
fn unexpected(character: &str) -> String {
    match character.chars().next().unwrap_or_default() {
        plain if plain.is_ascii_graphic() => format!("unexpected character \"{plain}\""),
        control if control.is_control() => format!("unexpected character U+{:04X}", u32::from(control)),
        other => format!("unexpected character \"{other}\" (U+{:04X})", u32::from(other)),
    }
}
