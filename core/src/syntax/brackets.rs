//! Steps over bracketed text without tokenising it.

use super::lexer;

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
    text: &'a [u8],
    at: usize,
    round: usize,
    /// Counted only outside other brackets, since `<` and `>` compare inside them.
    angle: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, round: 0, angle: 0 }
    }

    fn depth(&self) -> usize {
        self.round + self.angle
    }

    /// Returns the byte that it has just passed. `None` at the end, an unclosed string, or a stray closer.
    #[inline]
    fn advance(&mut self) -> Option<u8> {
        loop {
            let Some(gap) = self.text[self.at..].iter().position(|&byte| MATTERS[byte as usize]) else {
                self.at = self.text.len();
                return None;
            };
            self.at += gap + 1;
            let byte = self.text[self.at - 1];
            match byte {
                b'(' | b'[' | b'{' => self.round += 1,
                b')' | b']' | b'}' => self.round = self.round.checked_sub(1)?,
                b'<' if self.round == 0 => self.angle += 1,
                b'>' if self.round == 0 && !self.text[..self.at].ends_with(b"->") => {
                    self.angle = self.angle.saturating_sub(1)
                }
                b'"' => {
                    let mut rest = &self.text[self.at - 1..];
                    lexer::string(&mut rest).ok()?;
                    self.at = self.text.len() - rest.len();
                    continue;
                }
                b'/' => {
                    self.at += lexer::trivia_length(&self.text[self.at - 1..]).saturating_sub(1);
                    continue;
                }
                _ => {}
            }
            return Some(byte);
        }
    }
}

/// The length of the `<...>` that `text` starts with, if nothing is nested in it.
#[inline]
pub fn flat_angle_length(text: &[u8]) -> Option<usize> {
    let stop = 1 + text.get(1..)?.iter().position(|&byte| MATTERS[byte as usize])?;
    (text[stop] == b'>' && text[stop - 1] != b'-').then_some(stop + 1)
}

/// The length of the bracketed text that `text` starts with, if it closes and holds no value.
#[inline]
pub fn opaque_length(text: &[u8]) -> Result<usize, Stuck> {
    let mut scanner = Scanner::new(text);
    while scanner.advance().is_some_and(|byte| byte != b'%') {
        if scanner.depth() == 0 {
            return Ok(scanner.at);
        }
    }
    Err(Stuck { at: scanner.at, depth: scanner.depth() })
}

/// The parts of `text` between commas outside all brackets, trimmed. Blank parts are left out.
pub fn split_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut scanner = Scanner::new(text.as_bytes());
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

/// Drops leading blanks and comments, and trailing blanks.
pub fn trim(text: &str) -> &str {
    text[text.len() - lexer::after_trivia(text.as_bytes()).len()..].trim_ascii_end()
}

/// Splits `[...] rest` into what is inside the bracket and the rest.
pub fn split_bracketed(text: &str, open: char) -> Option<(&str, &str)> {
    let text = Some(trim(text)).filter(|text| text.starts_with(open))?;
    let length = opaque_length(text.as_bytes()).ok()?;
    Some((&text[1..length - 1], trim(&text[length..])))
}

/// The name and the value of each entry of a dictionary's inside. A unit attribute has an empty value.
pub fn entries(inside: &str) -> impl Iterator<Item = (&str, &str)> {
    split_commas(inside).filter_map(|entry| {
        let mut after_key = entry.as_bytes();
        lexer::token(&mut after_key).ok()?;
        let key = &entry[..entry.len() - after_key.len()];
        let rest = trim(&entry[key.len()..]);
        Some((key, rest.strip_prefix(['=', ':']).map_or(&rest[..0], trim)))
    })
}
