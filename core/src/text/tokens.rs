//! Tokens, blanks and comments.
//!
//! The inline hints here, in `brackets` and in the parser's stream together save about a tenth of the time of reading.

use winnow::combinator::{alt, dispatch, fail, opt, peek, repeat};
use winnow::prelude::*;
use winnow::stream::Stream;
use winnow::token::{any, one_of, take_till};

use super::{Expected, Parsed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// `%x`, `%x#1`
    Value,
    Word,
    Number,
    String,
    /// `@a`, `@a::@b`
    Symbol,
    /// `^bb1`
    Label,
    /// `!dialect.type`, `!alias`
    Bang,
    /// `#dialect.attribute`, `#alias`
    Hash,
    /// `(`, `[`, `{`
    Open,
    Close,
    Punctuation,
    Comment,
    /// A character or an unclosed string that MLIR does not allow.
    Junk,

    // The rest occur only among the tokens of an op.
    /// A `%x` that declares an argument of a region.
    Argument,
    /// `<...>` with no value in it.
    Angle,
    /// `{a = 1, b}`
    Dictionary,
    /// `loc(...)`
    Location,
    Region,
    End,
}

const fn alphanumeric_or(extra: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    let mut index = 0;
    while index < 256 {
        table[index] = (index as u8).is_ascii_alphanumeric();
        index += 1;
    }
    index = 0;
    while index < extra.len() {
        table[extra[index] as usize] = true;
        index += 1;
    }
    table
}

static IN_WORD: [bool; 256] = alphanumeric_or(b"_$.");
static IN_NAME: [bool; 256] = alphanumeric_or(b"_$.-");

fn is_word_byte(byte: u8) -> bool {
    IN_WORD[byte as usize]
}

/// The next byte, which is not taken.
pub fn next_byte(input: &mut &str) -> Parsed<u8> {
    input.bytes().next().ok_or(Expected::default())
}

/// One or more ASCII characters of a class. Unlike `take_while`, this decodes no UTF-8.
fn run_of<'a>(belongs: impl Fn(u8) -> bool) -> impl Parser<&'a str, &'a str, Expected> {
    move |input: &mut &'a str| match input.bytes().position(|byte| !belongs(byte)).unwrap_or(input.len()) {
        0 => fail(input),
        length => Ok(input.next_slice(length)),
    }
}

/// Takes one token, which must start at once. Fails only at the end of the text.
#[inline(always)]
pub fn token(input: &mut &str) -> Parsed<TokenKind> {
    use TokenKind::*;
    let valid = dispatch! { next_byte;
        b'%' => value.value(Value),
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => run_of(is_word_byte).value(Word),
        b'(' | b'[' | b'{' => any.value(Open),
        b')' | b']' | b'}' => any.value(Close),
        b'<' => alt((unnamed_value.value(Value), any.value(Punctuation))),
        b',' | b':' | b'>' | b'?' | b'*' | b'+' | b'|' | b'=' | b'/' => any.value(Punctuation),
        b'0'..=b'9' => number.value(Number),
        b'-' => alt(("->".value(Punctuation), ('-', number).value(Number), any.value(Punctuation))),
        b'.' => run_of(|byte| byte == b'.').value(Punctuation),
        b'"' => string.value(String),
        b'@' => symbol.value(Symbol),
        b'^' => label.value(Label),
        b'!' => ('!', name).value(Bang),
        b'#' => ('#', name).value(Hash),
        _ => fail,
    };
    alt((valid, junk.value(Junk))).parse_next(input)
}

/// junk ::= `"` (any character but a line break)* | any character
fn junk(input: &mut &str) -> Parsed<()> {
    alt((('"', take_till(0.., ['\n', '\r'])).void(), any.void())).parse_next(input)
}

/// value ::= value-name (blank* `#` digit+)?
pub fn value<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    (value_name, opt((opt(run_of(|byte| byte == b' ')), '#', digits))).take().parse_next(input)
}

/// What MLIR prints for an operand in IR that is broken.
#[inline(never)]
fn unnamed_value<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    alt(("<<UNKNOWN SSA VALUE>>", "<<NULL VALUE>>")).parse_next(input)
}

/// `%x` and `#1` for a [`value`] `%x#1`. The second part may be empty.
pub fn split_value(value: &str) -> (&str, &str) {
    let (name, number) = value.split_at(value.bytes().position(|byte| byte == b'#').unwrap_or(value.len()));
    (name.trim_ascii_end(), number)
}

/// value-name ::= `%` suffix
pub fn value_name<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    ('%', suffix).take().parse_next(input)
}

/// label ::= `^` suffix
pub fn label<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    ('^', suffix).take().parse_next(input)
}

/// word ::= (letter | `_`) (letter | digit | `_` | `$` | `.`)*
pub fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    peek(one_of(('a'..='z', 'A'..='Z', '_'))).parse_next(input)?;
    run_of(is_word_byte).parse_next(input)
}

/// suffix ::= digit+ | name
fn suffix<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    alt((digits, name)).parse_next(input)
}

/// name ::= (letter | digit | `_` | `$` | `.` | `-`)+, but for the `-` of an arrow after it
pub fn name<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let text = peek(run_of(|byte| IN_NAME[byte as usize])).parse_next(input)?;
    let is_before_arrow = text.ends_with('-') && input[text.len()..].starts_with('>');
    Ok(input.next_slice(text.len() - usize::from(is_before_arrow)))
}

pub fn digits<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    run_of(|byte| byte.is_ascii_digit()).parse_next(input)
}

/// number ::= digit (letter | digit | `_` | `$` | `.`)* ((`+` | `-`) digit+)?
///
/// This is loose, so that `0x7F`, `1.5e-3` and `2x4` are one token each.
fn number(input: &mut &str) -> Parsed<()> {
    let body = (digits, opt(run_of(is_word_byte))).take().parse_next(input)?;
    if body.ends_with(['e', 'E']) && body.contains('.') {
        opt((one_of(['+', '-']), digits)).parse_next(input)?;
    }
    Ok(())
}

/// string ::= `"` (escape | any character but `"` and a line break)* `"`
pub fn string<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let escape = ('\\', any.verify(|&escaped| escaped != '\n'), plain_characters);
    let inside = (plain_characters, repeat::<_, _, (), _, _>(0.., escape));
    ('"', inside, '"'.context("a closing `\"`")).take().parse_next(input)
}

/// Weights are strings, so this goes at the speed of `memchr`.
fn plain_characters<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    Ok(input.next_slice(memchr::memchr3(b'"', b'\\', b'\n', input.as_bytes()).unwrap_or(input.len())))
}

/// symbol ::= symbol-name (`::` symbol-name)*
fn symbol(input: &mut &str) -> Parsed<()> {
    (symbol_name, repeat::<_, _, (), _, _>(0.., ("::", symbol_name))).void().parse_next(input)
}

/// symbol-name ::= `@` (word | string)
pub fn symbol_name<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    ('@', alt((string, run_of(is_word_byte))).context("a symbol's name")).take().parse_next(input)
}

/// The length of the blank or comment that `text` starts with; 0 if it starts with neither.
#[inline(always)]
pub fn trivia_length(text: &[u8]) -> usize {
    match text.first() {
        Some(b' ') => 1,
        Some(&byte) if byte.is_ascii_graphic() && byte != b'/' => 0,
        _ => rare_trivia_length(text),
    }
}

#[inline(never)]
fn rare_trivia_length(text: &[u8]) -> usize {
    match text {
        [b'\t' | b'\r' | b'\n' | b'\x0c' | 0, ..] => 1,
        [b'/', b'/', ..] => memchr::memchr(b'\n', text).unwrap_or(text.len()),
        // What pasting from a web page or joining files leaves behind: no-break and zero-width spaces.
        [0xc2, 0xa0, ..] => 2,
        [0xe2, 0x80, 0x8b, ..] | [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}

/// Whether the `//` at this offset is in a `<...>` on one line. That is a dialect's own text, and has no comments.
pub fn is_within_angles(text: &str, at: usize) -> bool {
    const REACH: usize = 256;
    let opened = |part: &[u8]| {
        let count = |mark: &[u8]| part.windows(mark.len()).filter(|&bytes| bytes == mark).count() as isize;
        count(b"<") - count(b">") + count(b"->")
    };
    let (before, after) = text.as_bytes().split_at(at);
    let before = before[at.saturating_sub(REACH)..].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let after = after[..after.len().min(REACH)].split(|&byte| byte == b'\n').next().unwrap_or_default();
    opened(before) > 0 && opened(after) < 0
}

/// The text after any blanks and comments.
#[inline(always)]
pub fn after_trivia(text: &str) -> &str {
    let mut at = 0;
    while let length @ 1.. = trivia_length(&text.as_bytes()[at..]) {
        at += length;
    }
    &text[at..]
}

/// trivia ::= (blank | comment)*
#[inline(always)]
pub fn trivia<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    Ok(input.next_slice(input.len() - after_trivia(input).len()))
}

/// Drops leading blanks and comments, and trailing blanks.
pub fn trim(text: &str) -> &str {
    after_trivia(text).trim_ascii_end()
}

/// The tokens and comments of any text, each with the offset at which it starts.
pub fn lex(text: &str) -> impl Iterator<Item = (TokenKind, usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let start = text.len() - rest.len();
            match trivia_length(rest.as_bytes()) {
                0 => return token.with_taken().parse_next(&mut rest).ok().map(|(kind, text)| (kind, start, text)),
                _ if rest.starts_with('/') && is_within_angles(text, start) => {
                    return Some((TokenKind::Punctuation, start, rest.next_slice(2)));
                }
                length if rest.starts_with('/') => return Some((TokenKind::Comment, start, rest.next_slice(length))),
                length => rest = &rest[length..],
            }
        }
    })
}
