//! Hashes by which steps are compared.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::analysis::diff::mix;
use crate::dialects::Trait;
use crate::ir::{Op, Spelling, TypeKey, Value};
use crate::text::{TokenKind, lex};

/// An op with a longer text holds weights.
const MAX_READ_BYTES: usize = 2000;

#[derive(Clone, Copy, Default)]
pub struct Signs {
    /// Of the names of the op, of the ops in it and of what it calls.
    pub name: u32,
    /// Also of its type.
    pub shape: u32,
    /// Also of its type and of the words in its text, such as a predicate, but of no size or other number.
    pub form: u32,
}

pub fn join(sign: u32, part: impl Hash) -> u32 {
    (mix(sign.into(), part) >> 32) as u32
}

/// The same for `layer3` and `layer_12`.
pub fn stem(name: &str) -> u32 {
    name.chars().filter(|c| c.is_alphabetic()).fold(0, join)
}

/// The same for `tensor<4x?xf32>` and `tensor<8xf32>`.
fn without_sizes(ty: &str) -> u32 {
    let words = ty.split(|c: char| !c.is_ascii_alphanumeric());
    let words = words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'x'));
    words.filter(|word| !word.is_empty()).fold(0, join)
}

/// Strings, symbols and the values of constants are no words.
fn words(op: Op<'_>) -> u32 {
    let texts = op.own_spans().filter(|span| span.len() <= MAX_READ_BYTES && !op.has(Trait::Constant));
    let words = texts.flat_map(|span| lex(op.ir.text(span))).filter(|&(kind, ..)| kind == TokenKind::Word);
    let stems = words.map(|(.., word)| stem(word.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'x')));
    stems.filter(|&stem| stem != 0).fold(0, join)
}

impl Signs {
    pub fn then(self, next: Self) -> Self {
        Self { name: join(self.name, next.name), shape: join(self.shape, next.shape), form: join(self.form, next.form) }
    }

    fn of(op: Op<'_>) -> Self {
        // An op with no operands that names a symbol loads a weight or the like, which differs from layer to layer.
        let calls = op.operands().len() > 0 && op.mentions_symbols();
        let callee = calls.then(|| op.symbol_references().next()).flatten().map_or(0, stem);
        let name = op.subtree().map(Op::kind).fold(callee, join);
        let ty = op.results().next().and_then(Value::likely_type).unwrap_or_default();
        Self { name, shape: join(name, ty), form: op.subtree().map(words).fold(join(name, without_sizes(ty)), join) }
    }
}

/// Gives the signs of op after op.
pub fn signer() -> impl FnMut(Op<'_>) -> Signs {
    let mut known = FxHashMap::<(Spelling, Option<TypeKey>), Signs>::default();
    move |op| match op.is_repeat() {
        true => {
            *known.entry((op.spelling(), op.results().next().map(Value::type_key))).or_insert_with(|| Signs::of(op))
        }
        false => Signs::of(op),
    }
}
