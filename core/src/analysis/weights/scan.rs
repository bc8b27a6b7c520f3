//! Goes through the tokens of a text, and gives a stand-in for all data that is neither small nor structure.
//! A stand-in has the form of what it replaces, so that the text stays valid.

use std::borrow::Cow;
use std::ops::Range;

use super::small::{MAX_ITEMS, MAX_LITERAL_BYTES, encoded_run, is_small_text};
use super::structure::{self, MAX_HINTED_ITEMS};
use super::{Edit, end_of, is_elements, is_string};
use crate::base::Sort;
use crate::dialects::Registry;
use crate::ir::Op;
use crate::text::TokenKind;
use crate::text::brackets::opaque_length;
use crate::text::lex;
use crate::text::locations;
use crate::text::types::{Type, is_scalar_keyword, takes_parameters};
use crate::text::unquote;

/// Whether the op at an offset passes a test.
type OpTest<'t> = dyn FnMut(usize, &dyn Fn(Op<'_>) -> bool) -> bool + 't;

struct Scanner<'a, 't> {
    text: &'a str,
    at: usize,
    registry: &'a Registry,
    op_passes: &'t mut OpTest<'t>,
    edits: Vec<Edit>,
    /// The literals since the last token that ends a list of them.
    run: Vec<Range<usize>>,
    /// The word that leads to them, such as an attribute's name.
    key: &'a str,
    /// How many `[` are open.
    list_depth: usize,
    /// The last attribute of a dialect that has rules.
    known: Range<usize>,
    /// Before these offsets, looking ahead for a closing bracket or for base64 would give the same again.
    stuck_until: usize,
    plain_until: usize,
}

/// In text order.
pub fn bulk_data<'t>(text: &str, registry: &Registry, op_passes: &'t mut OpTest<'t>) -> Vec<Edit> {
    let (at, edits, run, key, list_depth, known, stuck_until, plain_until) = Default::default();
    let mut scanner =
        Scanner { text, registry, at, op_passes, edits, run, key, list_depth, known, stuck_until, plain_until };
    while let Some((kind, start, token)) = lex(&text[scanner.at..]).next() {
        let start = scanner.at + start;
        scanner.at = start + token.len();
        scanner.take(kind, start, token);
    }
    scanner.end_run("");
    scanner.edits.order_by(|(range, _)| range.start);
    scanner.edits
}

impl<'a> Scanner<'a, '_> {
    fn take(&mut self, kind: TokenKind, start: usize, token: &'a str) {
        let after = self.text[self.at..].trim_ascii_start();
        let dialect = || token[1..].split('.').next().unwrap_or_default();
        match kind {
            TokenKind::Comment => self.comments(start),
            TokenKind::Word | TokenKind::Number if self.encoded(start) => {}
            TokenKind::Word if is_elements(token, after) => self.elements(token, start),
            TokenKind::Word if token == "loc" && locations::opening(&self.text[start..]).is_some() => self.location(),
            TokenKind::Word if matches!(token, "affine_map" | "affine_set") => self.at = self.bracket_end(),
            TokenKind::Word if takes_parameters(token) => self.type_parameters(),
            TokenKind::Bang => self.type_parameters(),
            TokenKind::Number if token.len() > MAX_LITERAL_BYTES => self.edits.push((start..self.at, zero(token))),
            TokenKind::Number => self.run.push(start..self.at),
            TokenKind::Word if matches!(token, "true" | "false") => self.run.push(start..self.at),
            TokenKind::Word if token == "array" || is_scalar_keyword(token) => {}
            TokenKind::Word => self.word(token),
            TokenKind::String if after.starts_with(['=', '(']) && !encoded_run(&token[1..]).1 => self.word(token),
            _ if is_string(kind, token) => self.string(token, start),
            TokenKind::Hash if after.starts_with('=') => self.end_run(token),
            TokenKind::Hash if start >= self.known.end && self.registry.is_known_dialect(dialect()) => {
                self.known = start..self.bracket_end();
            }
            TokenKind::Value | TokenKind::Label | TokenKind::Symbol => self.end_run(""),
            TokenKind::Open if token == "[" => self.list_depth += 1,
            TokenKind::Close if token == "]" => {
                self.list_depth = self.list_depth.saturating_sub(1);
                // As in `[offsets] [sizes] [strides]`.
                if self.list_depth == 0 && after.starts_with('[') {
                    self.end_run("");
                }
            }
            _ => {}
        }
    }

    /// In a list, names are part of the items.
    fn word(&mut self, word: &'a str) {
        if self.list_depth == 0 {
            self.end_run(word.trim_matches('"'));
        }
    }

    /// After the bracket that opens here; here if none does, or if it does not close.
    fn bracket_end(&mut self) -> usize {
        if self.at < self.stuck_until || !self.text[self.at..].starts_with(['<', '(']) {
            return self.at;
        }
        let length = opaque_length(&self.text[self.at..]);
        self.at + length.map_err(|stuck| self.stuck_until = self.at + stuck.at).unwrap_or(0)
    }

    /// Names and places stay. A fused location may have any attribute in it, and is then taken token by token.
    fn location(&mut self) {
        let end = self.bracket_end();
        if self.text[self.at..end].split("fused<").skip(1).all(|rest| rest.starts_with(['#', '"'])) {
            self.at = end;
        }
    }

    /// A type's sizes and names stay. Its only data are the scales and zero points of `{0.5:3, 0.25:1, ...}`.
    fn type_parameters(&mut self) {
        let range = self.at..self.bracket_end();
        self.at = range.end;
        let text = &self.text[range.clone()];
        let numbers = || lex(text).filter(|&(kind, ..)| kind == TokenKind::Number);
        if !text.contains('.') || numbers().filter(|(.., number)| is_float(number)).nth(MAX_ITEMS).is_none() {
            return;
        }
        let mut scale_end = None;
        for (_, start, number) in numbers() {
            let is_zero_point = scale_end.is_some_and(|end| text[end..start].trim_ascii() == ":");
            scale_end = is_float(number).then_some(start + number.len());
            // A scale must be positive.
            let stand_in = scale_end.map(|_| "1.0").or(is_zero_point.then_some("0"));
            self.edits
                .extend(stand_in.map(|new| (range.start + start..range.start + start + number.len(), new.into())));
        }
    }

    /// Takes the comments that follow each other, since a printed array is one to a line.
    fn comments(&mut self, start: usize) {
        let is_marker = |comment: &str| {
            comment.trim_ascii_end() == "// -----" || comment.replace('\u{a0}', " ").contains("IR Dump ")
        };
        let comments =
            lex(&self.text[start..]).take_while(|&(kind, _, token)| kind == TokenKind::Comment && !is_marker(token));
        let lines: Vec<_> = comments.map(|(_, at, token)| start + at..start + at + token.len()).collect();
        let Some(last) = lines.last() else {
            self.list_depth = 0;
            return self.end_run("");
        };
        self.at = last.end;
        if !is_small_text(&self.text[start..last.end]) {
            self.edits.extend(lines.into_iter().map(|line| (line, "//".into())));
        }
    }

    /// Takes base64 or hex that has no quotes around it.
    fn encoded(&mut self, start: usize) -> bool {
        if start < self.plain_until {
            return false;
        }
        let (length, is_data) = encoded_run(&self.text[start..]);
        let is_data =
            is_data && !self.text[start..self.at].starts_with("0x") && !self.text[start + length..].starts_with(": \"");
        if is_data {
            self.at = start + length;
            self.edits.push((
                start..self.at,
                if self.text[start..].starts_with(char::is_alphabetic) { "x" } else { "0" }.into(),
            ));
        }
        self.plain_until = start + length;
        is_data
    }

    fn string(&mut self, string: &str, start: usize) {
        let stand_in = if string.starts_with("\"0x") && self.text[..start].trim_ascii_end().ends_with(':') {
            // The blob of a resource must at least state its alignment.
            "\"0x01000000\"".into()
        } else if string.len() < 1000 && is_small_text(&unquote(string)) {
            return self.run.push(start..self.at);
        } else if !string.starts_with("\"0x")
            && !encoded_run(&string[1..]).1
            && (structure::names_words(self.registry, self.key)
                || (self.op_passes)(start, &|op| structure::is_words_of(op, string)))
        {
            return;
        } else {
            zero(string)
        };
        self.edits.push((start..self.at, stand_in));
    }

    /// `dense<...>`, `sparse<...>` or `dense_resource<...>`. The inside of a small one is taken token by token.
    fn elements(&mut self, keyword: &str, start: usize) {
        let end = end_of(b'>', self.text, start);
        let inside = self.text[self.at..end].trim_ascii().trim_start_matches('<').trim_end_matches('>').trim_ascii();
        let items = || {
            lex(inside)
                .filter(|&(kind, ..)| !matches!(kind, TokenKind::Open | TokenKind::Close | TokenKind::Punctuation))
        };
        let is_small =
            |(_, _, item): (_, _, &str)| item.len() < 1000 && (!item.starts_with('"') || is_small_text(&unquote(item)));
        if keyword != "dense_resource" && items().nth(MAX_ITEMS).is_none() && items().all(is_small) {
            return;
        }
        self.at = end;
        let (element, count) = stated_type(&self.text[end..]).unwrap_or((Type::None, u64::MAX));
        let is_structure = match element {
            _ if keyword == "dense_resource" => inside == "__elided__",
            Type::Index if count <= MAX_HINTED_ITEMS as u64 => true,
            Type::Index | Type::Integer { .. }
                if self.is_structure(start, count.try_into().unwrap_or(usize::MAX), false) =>
            {
                true
            }
            _ => !inside.starts_with('"') && structure::is_trivial(|| items().map(|(.., item)| item)),
        };
        if !is_structure {
            let line_breaks = "\n".repeat(memchr::memchr_iter(b'\n', &self.text.as_bytes()[start..end]).count());
            self.edits.push((start..end, format!("dense_resource<__elided__{line_breaks}>").into()));
        }
    }

    /// For a list of integers, or of strings.
    fn is_structure(&mut self, start: usize, count: usize, has_strings: bool) -> bool {
        let key = self.key;
        let is_hinted = if has_strings {
            structure::names_words(self.registry, key)
        } else {
            structure::names_indices(self.registry, key)
        };
        let is_short = count <= MAX_HINTED_ITEMS;
        (is_hinted && is_short)
            || (self.op_passes)(start, &|op| {
                structure::is_setting_of(op, key) || (is_short && structure::gives_settings(op))
            })
    }

    fn end_run(&mut self, next_key: &'a str) {
        if self.run.len() > MAX_ITEMS {
            let (text, run) = (self.text, std::mem::take(&mut self.run));
            let items = || run.iter().map(|range| &text[range.clone()]);
            // A float in hex has its type after it.
            let is_float = |range: &&Range<usize>| {
                is_float(&text[(*range).clone()])
                    || text[range.end..].trim_start_matches([' ', ':']).starts_with(['f', 'b'])
            };
            let stays = self.known.contains(&run[0].start)
                || self.is_structure(run[0].start, run.len(), items().any(|item| item.starts_with('"')));
            let floats_go = run.iter().filter(is_float).count() > MAX_ITEMS;
            if !structure::is_trivial(items) {
                let data = run.iter().filter(|range| !stays || (floats_go && is_float(range)));
                self.edits.extend(data.map(|range| (range.clone(), zero(&text[range.clone()]))));
            }
        }
        self.run.clear();
        self.key = next_key;
    }
}

fn is_float(literal: &str) -> bool {
    !literal.starts_with('"') && literal.contains('.')
}

/// The element type and the count in the `: tensor<...>` that a text starts with.
fn stated_type(text: &str) -> Option<(Type<'_>, u64)> {
    let ty = text.trim_ascii_start().strip_prefix(':')?;
    let Type::Shaped(shaped) = Type::parse(&ty[..end_of(b'>', &ty[..ty.floor_char_boundary(200)], 0)]).ok()? else {
        return None;
    };
    Some((Type::parse(shaped.element).ok()?, shaped.element_count()?))
}

/// A literal of the same kind that says nothing.
fn zero(literal: &str) -> Cow<'static, str> {
    match literal.trim_start_matches('-').as_bytes() {
        // A splat in hex must keep its width.
        [b'"', b'0', b'x', digits @ .., _] if digits.len() <= MAX_LITERAL_BYTES && !digits.starts_with(b"@") => {
            format!("\"0x{}\"", "0".repeat(digits.len())).into()
        }
        [b'"', b'0', b'x', ..] => "\"0x\"".into(),
        // A string's type may state its length, so it keeps that.
        [b'"', ..] => format!("\"{}\"", "0".repeat(byte_count(literal))).into(),
        [b't' | b'f', ..] => "false".into(),
        [b'0', b'x', ..] => "0x0".into(),
        _ if is_float(literal) => "0.0".into(),
        _ => "0".into(),
    }
}

/// How many bytes a string stands for.
fn byte_count(string: &str) -> usize {
    let (mut bytes, mut count) = (string.bytes(), 0_usize);
    while let Some(byte) = bytes.next() {
        if byte == b'\\' && bytes.next().is_some_and(|escaped| escaped.is_ascii_hexdigit()) {
            bytes.next();
        }
        count += 1;
    }
    count.saturating_sub(2)
}
