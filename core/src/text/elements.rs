//! The numbers in a constant, decoded when asked for: `dense<[[1, 2], [3, 4]]>`, `dense<"0x0100">`,
//! `sparse<[[0, 1]], [5.0]>`.

use std::borrow::Cow;

use winnow::combinator::{alt, preceded};
use winnow::prelude::*;

use super::numbers::{Number, Scalar};
use super::tokens::{token, trivia};
use super::types::Shaped;
use super::{Parsed, TokenKind};

#[derive(Clone, Copy)]
pub(crate) enum Data<'a> {
    Literals(&'a str),
    /// The digits alone.
    Hex(&'a str),
    /// From bytecode.
    Raw(&'a [u8]),
}

impl<'a> Data<'a> {
    /// elements ::= `"0x` hex-digit* `"` | element-list
    pub fn of(text: &'a str) -> Self {
        hex_digits(text).map_or(Self::Literals(text), Self::Hex)
    }

    /// resource ::= `"0x` alignment hex-digit* `"`
    pub fn of_resource(text: &'a str) -> Option<Self> {
        const ALIGNMENT_DIGITS: usize = 8;
        hex_digits(text)?.get(ALIGNMENT_DIGITS..).map(Self::Hex)
    }
}

/// The string is known to be one token, so its digits need no look.
fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("\"0x")?.strip_suffix('"')
}

/// literal ::= `-`? (number | word)
///
/// A minus sign may stand apart from its number.
fn literal<'a>(input: &mut &'a str) -> Parsed<Cow<'a, str>> {
    let plain = || {
        let is_literal = |(kind, text)| matches!(kind, TokenKind::Number | TokenKind::Word).then_some(text);
        token.with_taken().verify_map(is_literal)
    };
    let negated = preceded(('-', trivia), plain()).map(|digits: &str| format!("-{digits}").into());
    alt((plain().map(Cow::from), negated)).context("a number").parse_next(input)
}

/// element-list ::= literal | `(` literal `,` literal `)` | `[` (element-list (`,` element-list)*)? `]`
///
/// The type gives the shape, so brackets and commas are stepped over.
fn literals(mut text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut literal_or_mark = preceded(trivia, alt((literal.map(Some), token.value(None))));
    std::iter::from_fn(move || literal_or_mark.parse_next(&mut text).ok()).flatten()
}

/// The value of a constant whose elements are numbers.
pub struct Elements<'a> {
    pub scalar: Scalar,
    /// Each element is then two numbers.
    pub is_complex: bool,
    /// `None` for a lone number.
    pub shape: Option<Shaped<'a>>,
    /// Whether it is `dense<...>` or a lone number, which are the kinds that MLIR folds.
    pub is_dense: bool,
    pub(crate) data: Data<'a>,
    /// If it is sparse, where the elements in `data` go.
    pub(crate) indices: Option<&'a str>,
}

impl<'a> Elements<'a> {
    /// How many numbers make an element.
    pub fn parts(&self) -> u64 {
        if self.is_complex { 2 } else { 1 }
    }

    /// How many numbers the constant stands for.
    pub fn count(&self) -> Option<u64> {
        self.shape.as_ref().map_or(Some(1), Shaped::element_count)?.checked_mul(self.parts())
    }

    pub fn is_sparse(&self) -> bool {
        self.indices.is_some()
    }

    /// The numbers that the text holds: those of one element for a splat, and only the listed ones if sparse.
    pub fn stored(&self) -> Box<dyn Iterator<Item = Number> + 'a> {
        let scalar = self.scalar;
        // The bytes or their digits, how many of these make a byte, and how to read them.
        let (data, per_byte, read): (_, _, fn(&[u8]) -> u128) = match self.data {
            Data::Raw(bytes) => (bytes, 1, raw_little_endian),
            Data::Hex(digits) => (digits.as_bytes(), 2, little_endian),
            Data::Literals(text) => return Box::new(literals(text).filter_map(move |literal| scalar.parse(&literal))),
        };
        let listed = self.sparse_offsets().map(|offsets| offsets.len() as u64 * self.parts());
        let (count, length) = (listed.or(self.count()).unwrap_or(0) as usize, data.len() / per_byte);
        // Only the length tells how the numbers are laid out: narrow ones may share a byte, and `tf32` has three or four.
        let bits = scalar.bits() as usize;
        let may_be_packed = matches!(bits, 1 | 2 | 4) && (bits == 1 || !self.is_dense) && length != count;
        if may_be_packed && length == count.div_ceil(8 / bits) {
            let bytes = data.chunks_exact(per_byte).map(read);
            let fields = bytes.flat_map(move |byte| (0..8).step_by(bits).map(move |at| byte >> at & ((1 << bits) - 1)));
            return Box::new(fields.take(count).map(move |field| scalar.of_bits(field)));
        }
        let (narrow, wide) = (bits.div_ceil(8).max(1), bits.div_ceil(8).next_power_of_two());
        let fits = |width: usize| Some(length) == count.checked_mul(width) || length == self.parts() as usize * width;
        let width = if fits(wide) && !fits(narrow) { wide } else { narrow };
        Box::new(data.chunks_exact(per_byte * width).map(move |element| scalar.of_bits(read(element))))
    }

    /// For a sparse constant, where each listed element goes in row-major order.
    pub fn sparse_offsets(&self) -> Option<Vec<u64>> {
        let text = self.indices?;
        let sizes: Vec<u64> =
            self.shape.as_ref()?.sizes().iter().map(|size| size.parse().ok()).collect::<Option<_>>()?;
        let mut indices: Vec<u64> = literals(text).map(|index| index.parse().ok()).collect::<Option<_>>()?;
        // `sparse<1, 5.0>` has one element, at 1 in every dimension.
        if !text.starts_with('[') {
            indices = indices.repeat(sizes.len().max(1));
        }
        let offset = |index: &[u64]| {
            let step = |offset: u64, (at, size): (&u64, &u64)| {
                offset.checked_mul(*size)?.checked_add(*at).filter(|_| at < size)
            };
            index.iter().zip(&sizes).try_fold(0, step)
        };
        indices.chunks(sizes.len().max(1)).map(offset).collect()
    }

    /// The one number that all elements have, bit for bit.
    pub fn splat(&self) -> Option<Number> {
        let mut numbers = self.stored();
        let first = numbers.next().filter(|_| self.is_dense && !self.is_complex)?;
        numbers.all(|other| other.has_same_bits(first)).then_some(first)
    }
}

/// Of more than 16 bytes, the low ones, with any high bit folded in so that the number stays non-zero.
fn little_endian(digits: &[u8]) -> u128 {
    let nibble = |digit: u8| u128::from((digit & 0xf) + 9 * (digit >> 6 & 1)) & 0xf;
    let (pairs, _) = digits[..digits.len().min(32)].as_chunks::<2>();
    let low = pairs.iter().rev().fold(0, |bits, pair| bits << 8 | nibble(pair[0]) << 4 | nibble(pair[1]));
    low | u128::from(digits.iter().skip(32).any(|&digit| digit != b'0')) << 126
}

fn raw_little_endian(bytes: &[u8]) -> u128 {
    let low = bytes.iter().take(16).rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    low | u128::from(bytes.iter().skip(16).any(|&byte| byte != 0)) << 126
}
