//! Steps over bracketed text without tokenising it, as it may hold weights or a dialect's own syntax.

use winnow::combinator::{fail, peek};
use winnow::prelude::*;
use winnow::stream::Stream;

use super::Expected;
use super::tokens::{is_within_angles, string, trim, trivia_length};

/// Where stepping over a bracket gave up, and how many brackets were open there.
pub struct Stuck {
    pub at: usize,
    pub depth: usize,
}

static MATTERS: [bool; 256] = {
    let (mut table, bytes, mut index) = ([false; 256], b"()[]{}<>\"%/,", 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

/// Yields each bracket, comma and `%` outside strings and comments, with its offset and the depth after it.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
    round: usize,
    /// Counted only outside other brackets, since `<` and `>` compare inside them.
    angle: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, at: 0, round: 0, angle: 0 }
    }

    fn depth(&self) -> usize {
        self.round + self.angle
    }

    /// Returns the byte that it has just passed. `None` at the end, an unclosed string, or a stray closer.
    #[inline(always)]
    fn advance(&mut self) -> Option<u8> {
        loop {
            let Some(gap) = self.text.as_bytes()[self.at..].iter().position(|&byte| MATTERS[byte as usize]) else {
                self.at = self.text.len();
                return None;
            };
            self.at += gap + 1;
            let byte = self.text.as_bytes()[self.at - 1];
            match byte {
                b'(' | b'[' | b'{' => self.round += 1,
                b')' | b']' | b'}' => self.round = self.round.checked_sub(1)?,
                b'<' if self.round == 0 => self.angle += 1,
                b'>' if self.round == 0 && !self.text[..self.at].ends_with("->") => {
                    self.angle = self.angle.saturating_sub(1)
                }
                b'"' => {
                    let mut rest = &self.text[self.at - 1..];
                    string(&mut rest).ok()?;
                    self.at = self.text.len() - rest.len();
                    continue;
                }
                b'/' => {
                    let is_comment = self.text[self.at..].starts_with('/') && !is_within_angles(self.text, self.at - 1);
                    self.at += if is_comment { trivia_length(&self.text.as_bytes()[self.at - 1..]) - 1 } else { 0 };
                    continue;
                }
                _ => {}
            }
            return Some(byte);
        }
    }
}

/// The length of the bracketed text that `text` starts with, if it closes and holds no value.
pub fn opaque_length(text: &str) -> Result<usize, Stuck> {
    let mut scanner = Scanner::new(text);
    while scanner.advance().is_some_and(|byte| byte != b'%') {
        if scanner.depth() == 0 {
            return Ok(scanner.at);
        }
    }
    Err(Stuck { at: scanner.at, depth: scanner.depth() })
}

/// list ::= (item (`,` item)*)?
///
/// The parts of `text` between commas outside all brackets, trimmed. Blank parts are left out.
pub fn list(text: &str) -> impl Iterator<Item = &str> {
    let mut scanner = Scanner::new(text);
    let mut start = 0;
    let parts = std::iter::from_fn(move || {
        let from = std::mem::replace(&mut start, text.len() + 1);
        let rest = text.get(from..)?;
        while let Some(byte) = scanner.advance() {
            if byte == b',' && scanner.depth() == 0 {
                start = scanner.at;
                return Some(&text[from..start - 1]);
            }
        }
        Some(rest)
    });
    parts.map(trim).filter(|part| !part.is_empty())
}

/// bracketed ::= opener (any text with no value, in which brackets pair up) closer
///
/// Gives what is inside.
pub fn bracketed<'a>(opener: char) -> impl Parser<&'a str, &'a str, Expected> {
    move |input: &mut &'a str| {
        peek(opener).parse_next(input)?;
        match opaque_length(input) {
            Ok(length) => Ok(&input.next_slice(length)[1..length - 1]),
            Err(_) => fail.context("a closing bracket").parse_next(input),
        }
    }
}
