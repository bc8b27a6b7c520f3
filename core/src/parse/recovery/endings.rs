//! Whether an op ends before the next token. It runs on while a bracket is open or what follows cannot start another.

use std::cell::Cell;

use super::starts::{could_start_op, is_cut_off_result};
use crate::dialects::{Trait, Words};
use crate::parse::op_names::OpNames;
use crate::parse::statement::Statement;
use crate::parse::stream::Stream;
use crate::text::aliases::alias_head;
use crate::text::blocks::block_header;
use crate::text::operations::{OpName, is_clear_assignment, op_name};
use crate::text::tokens::{after_trivia, token};
use crate::text::types::{Type, is_builtin_keyword, is_scalar_keyword};
use crate::text::{TokenKind, metadata, peek};

/// The last answer to whether open brackets close, and the offset up to which it holds. Without it, each line in a
/// long bracket would look ahead to its end.
#[derive(Default)]
pub struct BracketVerdict(Cell<(bool, u32)>);

pub struct Ending<'s, 'a> {
    pub statement: &'s Statement,
    pub stream: &'s Stream<'a>,
    pub names: &'s OpNames<'a>,
    pub verdict: &'s BracketVerdict,
}

impl<'a> Ending<'_, 'a> {
    /// `first` is the next byte.
    pub fn is_here(&self, first: u8) -> bool {
        match (self.statement.depth(), self.stream.is_at_line_start()) {
            _ if first == b'}' => !self.open_brackets().any(|bracket| bracket == b'{'),
            (0, true) => self.before_line(first),
            (0, false) => self.within_line(first),
            (_, true) => self.with_open_bracket(),
            (_, false) => false,
        }
    }

    /// Outermost first.
    fn open_brackets(&self) -> impl Iterator<Item = u8> {
        self.statement.open_brackets().map(|span| self.stream.text().as_bytes()[span.start as usize])
    }

    fn lists(&self, list: Words, word: &str) -> bool {
        self.names.registry.words().has(list, word)
    }

    fn previous(&self) -> Option<(TokenKind, &'a str)> {
        self.statement.previous(self.stream.text())
    }

    fn with_open_bracket(&self) -> bool {
        let (rest, at) = (self.stream.rest(), self.stream.offset());
        if self.stream.assignment().is_none() && !could_start_op(rest) && peek(rest, block_header).is_none() {
            return false;
        }
        if at >= self.verdict.0.get().1 {
            let (closes, length) = brackets_close(rest, self.open_brackets().collect());
            self.verdict.0.set((closes, at + length as u32));
        }
        !self.verdict.0.get().0
    }

    fn before_line(&self, first: u8) -> bool {
        let (statement, rest) = (self.statement, self.stream.rest());
        let assignment = self.stream.assignment();
        if matches!(assignment, Some(OpName::Quoted | OpName::Dotted(_))) {
            return true;
        }
        let (text, is_indented) = (self.stream.text(), self.stream.indent() > statement.indent);
        let is_dangling = statement.is_dangling(text)
            && (is_indented || !statement.has_trailing_comma(text) || Type::parse_start(rest).is_ok());
        match (first, peek(rest, op_name)) {
            (b'#' | b'!', _) if peek(rest, alias_head).is_some() => true,
            (b'{', _) if rest.starts_with(metadata::OPENER) => true,
            (b'^', _) => peek(rest, block_header).is_some() && (!is_dangling || !is_indented),
            (_, Some((OpName::Dotted(_), after))) if after_trivia(after).starts_with('%') => true,
            (_, Some((OpName::Bare(word), _))) if !is_indented && self.is_inline_op(word, Trait::Terminator) => true,
            _ if is_dangling => false,
            (b'%', _) if assignment.is_some() || (!is_indented && is_cut_off_result(rest)) => true,
            (_, Some((OpName::Quoted, _))) => statement.is_settled || !is_indented,
            (_, Some((_, after))) if after_trivia(after).starts_with('=') => {
                statement.parent.is_root && !is_indented && statement.is_settled
            }
            (_, Some((OpName::Dotted(_), _))) => true,
            (_, Some((OpName::Bare(word), after))) => self.is_op_word(word, after, is_indented),
            (b':' | b',' | b'{', _) => false,
            _ if is_indented || rest.starts_with("->") => false,
            (b'(' | b'[' | b'<' | b'=' | b'@' | b'!' | b'#', _) if !statement.parent.is_root => false,
            _ => statement.is_settled || matches!(peek(rest, token), Some((TokenKind::Junk, _))),
        }
    }

    fn is_inline_op(&self, word: &str, property: Trait) -> bool {
        self.lists(Words::InlineOps, word) && self.names.registry.facts(word).has(property)
    }

    /// Whether a word with no dot, at the start of a line, starts an op.
    fn is_op_word(&self, word: &'a str, after: &str, is_indented: bool) -> bool {
        let statement = self.statement;
        let mut patterns = statement.own.iter().flat_map(|(own, _)| &own.facts.patterns);
        let is_own_keyword = patterns.any(|pattern| pattern.has_literal(word));
        if is_own_keyword && is_indented {
            return false;
        }
        let meaning = self.names.meaning(word, &statement.parent);
        let may_go_on = is_indented || self.lists(Words::Continuations, word);
        if meaning.is_known && (!may_go_on || (meaning.is_usual && *meaning.name != *word)) {
            return true;
        }
        if statement.own.is_none() {
            return !is_indented;
        }
        let follows_region = self.previous().is_some_and(|(kind, _)| kind == TokenKind::Region);
        let is_keyword = is_own_keyword || self.lists(Words::Continuations, word) || is_builtin_keyword(word);
        if after.starts_with(':') && !statement.parent.is_root {
            return false;
        }
        // Where ops go without their prefix, a word is more likely to start one.
        let is_among_bare_ops = statement.parent.bare_names.is_lent()
            && (self.names.has_seen(&meaning.name)
                || (!is_indented && !self.stream.text()[statement.name].contains('.')));
        if !is_keyword && is_among_bare_ops && (follows_region || !is_indented) {
            return true;
        }
        let is_clause = after.starts_with(['(', '[']) || (follows_region && after_trivia(after).starts_with('{'));
        let is_prose = statement.parent.is_root && follows_region && !after_trivia(after).starts_with(['(', '{']);
        is_prose || !(is_indented || is_clause || is_keyword)
    }

    /// MLIR needs no line breaks, and a paste may have lost them.
    fn within_line(&self, first: u8) -> bool {
        let may_start_something = matches!(first, b'%' | b'"' | b'^' | b'#' | b'!' | b'{' | b'a'..=b'z' | b'A'..=b'Z');
        if !may_start_something || self.statement.is_dangling(self.stream.text()) {
            return false;
        }
        let (rest, parent) = (self.stream.rest(), &self.statement.parent);
        match first {
            b'%' => match self.stream.assignment() {
                None => false,
                // After a line that was cut at a comma, the next line's result looks like the rest of a list.
                Some(_) if rest.bytes().take_while(|&byte| byte != b'=').any(|byte| byte == b'\n') => false,
                Some(OpName::Bare(word)) => {
                    self.names.meaning(word, parent).is_known && !self.lists(Words::Operators, word)
                }
                Some(_) => true,
            },
            b'{' => rest.starts_with(metadata::OPENER),
            b'#' | b'!' => parent.is_root && peek(rest, alias_head).is_some(),
            b'^' => peek(rest, block_header).is_some_and(|(header, _)| header.touches_colon),
            _ => match peek(rest, op_name) {
                Some((OpName::Bare(word), _)) if !self.lists(Words::InlineOps, word) => false,
                Some((name, after)) => !after_trivia(after).starts_with('=') && self.starts_op_within_line(name, after),
                None => false,
            },
        }
    }

    fn starts_op_within_line(&self, name: OpName<'_>, after: &str) -> bool {
        let is_complete = match self.previous() {
            Some((TokenKind::Word, word)) if self.lists(Words::Introducers, word) => return false,
            Some((TokenKind::Punctuation, mark)) if mark != ">" => return false,
            Some((TokenKind::Word, word)) => is_scalar_keyword(word),
            previous => previous.is_some(),
        };
        let is_over = self.statement.is_settled && is_complete;
        match name {
            OpName::Quoted => is_over && after_trivia(after).starts_with(['%', ')']),
            OpName::Dotted(word) => is_over || after.starts_with(" %") || self.names.registry.is_known(word),
            OpName::Bare(word) => {
                is_over
                    || self.is_inline_op(word, Trait::Terminator)
                    || (self.is_inline_op(word, Trait::Call) && after.starts_with(" @"))
            }
        }
    }
}

/// Whether the brackets that are `open` close in what follows, and how far that had to be read.
fn brackets_close(text: &str, mut open: Vec<u8>) -> (bool, usize) {
    let opener = |closer| match closer {
        b')' => b'(',
        b']' => b'[',
        _ => b'{',
    };
    let (mut rest, mut own_braces, mut is_after_comma) = (text, 0, false);
    let closes = loop {
        rest = after_trivia(rest);
        let Some(first) = rest.bytes().next() else { break false };
        if own_braces == 0 && !is_after_comma && is_clear_assignment(rest) {
            break false;
        }
        is_after_comma = first == b',';
        match token(&mut rest) {
            Ok(TokenKind::Open) => {
                own_braces += usize::from(first == b'{');
                open.push(first);
            }
            Ok(TokenKind::Close) if open.pop() != Some(opener(first)) => break false,
            Ok(TokenKind::Close) if open.is_empty() => break true,
            Ok(TokenKind::Close) => own_braces = own_braces.saturating_sub(usize::from(first == b'}')),
            _ => {}
        }
    };
    (closes, text.len() - rest.len())
}
