//! What terminals and CI systems add to a text: colour codes and timestamps.

use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::{Edit, Lines};
use crate::base::Span;

type Parsed = Result<(), EmptyError>;

pub fn find(lines: Lines<'_>) -> Vec<Edit> {
    let text = lines.text.as_bytes();
    let is_stamped = |&start: &u32| match &text[start as usize..] {
        [b' ' | b'%', ..] => false,
        mut line => timestamp(&mut line).is_ok(),
    };
    // This is far quicker to tell than where they are.
    if memchr::memchr(b'\x1b', text).is_none() && !lines.starts.iter().any(is_stamped) {
        return Vec::new();
    }
    let mut noise = Vec::new();
    let mut rest = text;
    let mut at_line_start = true;
    loop {
        let start = text.len() - rest.len();
        let found = match rest.first() {
            Some(b'\x1b') => opt(escape).parse_next(&mut rest),
            Some(b' ' | b'%') | None => Ok(None),
            Some(_) if at_line_start => opt(timestamp).parse_next(&mut rest),
            Some(_) => Ok(None),
        };
        if found == Ok(Some(())) {
            noise.push(Edit::cut(Span::new(start, text.len() - rest.len())));
            continue;
        }
        let skip = usize::from(rest.first() == Some(&b'\x1b'));
        let Some(next) = memchr::memchr2(b'\n', b'\x1b', &rest[skip..]).map(|at| at + skip) else { return noise };
        at_line_start = rest[next] == b'\n';
        rest = &rest[next + usize::from(at_line_start)..];
    }
}

/// escape ::= ESC `[` parameters final | ESC `]` text (BEL | ESC `\`) | ESC `(` letter
fn escape(input: &mut &[u8]) -> Parsed {
    let control = (b'[', take_while(0.., 0x20..=0x3f), one_of(0x40..=0x7e)).void();
    let link = (b']', take_till(0.., [7, 0x1b, b'\n']), alt(("\x07", "\x1b\\"))).void();
    let charset = (b'(', one_of(b'A'..=b'Z')).void();
    (0x1b, alt((control, link, charset))).void().parse_next(input)
}

/// The stamp that a log puts before each line, with the blank after it.
fn timestamp(input: &mut &[u8]) -> Parsed {
    let field = || (take_till(1..200, *b"\t\n"), b'\t').void();
    let github_cli = (field(), field(), opt("\u{feff}"), date_and_time).void();
    let gitlab_stream = (b' ', digits(2), one_of(*b"OE"), opt(b'+'));
    let glog_place = (take_till(1..200, *b"]\n"), b']');
    let glog = (one_of(*b"IWEF"), digits(4), b' ', time, glog_place).void();
    let docker = (b'#', take_while(1..5, b'0'..=b'9'), b' ', take_while(1..8, b'0'..=b'9'), fraction).void();
    let bracketed = delimited(b'[', date_and_time, b']');
    let stamp = alt(((date_and_time, opt(gitlab_stream)).void(), bracketed, glog, docker, github_cli));
    (stamp, opt(b' ')).void().parse_next(input)
}

fn date_and_time(input: &mut &[u8]) -> Parsed {
    let dash = || one_of(*b"-/");
    let date = (digits(4), dash(), digits(2), dash(), digits(2), one_of(*b"T "));
    let offset = (one_of(*b"+-"), digits(2), opt(b':'), digits(2)).void();
    (opt(date), time, opt(alt((b'Z'.void(), offset)))).void().parse_next(input)
}

fn time(input: &mut &[u8]) -> Parsed {
    (digits(2), repeat::<_, _, (), _, _>(2, (b':', digits(2))), opt(fraction)).void().parse_next(input)
}

fn fraction(input: &mut &[u8]) -> Parsed {
    (one_of(*b".,"), take_while(1..10, b'0'..=b'9')).void().parse_next(input)
}

fn digits<'a>(count: usize) -> impl Parser<&'a [u8], &'a [u8], EmptyError> {
    take_while(count, b'0'..=b'9')
}
