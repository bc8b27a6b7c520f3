//! A hash of what an op is by itself: its name and all its own text but values, labels and locations.
//! Going by text makes it see the attributes that custom syntax spells in its own way.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Span;
use crate::ir::{Block, Ir, Op};
use crate::syntax::{TokenKind, lex, unquote};

const MAX_ALIAS_DEPTH: usize = 64;

pub fn mix(hash: u64, part: impl Hash) -> u64 {
    let mixed = FxBuildHasher.hash_one((hash, part));
    (mixed ^ mixed >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Hashes of token sequences that can be joined, so that an alias hashes as the text that it stands for.
#[derive(Clone, Copy)]
struct Sequence {
    sum: u64,
    scale: u64,
}

impl Sequence {
    const EMPTY: Self = Self { sum: 0, scale: 1 };

    fn of(token: &str) -> Self {
        Self { sum: mix(0, token), scale: 0x1000_0000_01b3 }
    }

    fn then(self, next: Self) -> Self {
        Self {
            sum: self.sum.wrapping_mul(next.scale).wrapping_add(next.sum),
            scale: self.scale.wrapping_mul(next.scale),
        }
    }
}

#[derive(Default)]
struct Hasher {
    aliases: FxHashMap<Span, Sequence>,
}

pub fn of_ops(ir: &Ir) -> Vec<u64> {
    let mut hasher = Hasher::default();
    let mut of_op = |op: Op<'_>| {
        let after_name =
            lex(&ir.source().text()[op.name_offset() as usize..]).next().map_or(0, |(_, _, name)| name.len());
        let after_name = op.name_offset() + after_name as u32;
        let spans = op.own_spans().map(|span| Span { start: span.start.max(after_name).min(span.end), end: span.end });
        let text = spans.fold(Sequence::EMPTY, |sequence, span| sequence.then(hasher.text(op, ir.text(span), 0)));
        mix(text.sum, (op.name(), op.results().len()))
    };
    let mut by_spelling = FxHashMap::default();
    let shared = |op: Op<'_>| match op.is_repeat() {
        true => *by_spelling.entry(op.spelling()).or_insert_with(|| of_op(op)),
        false => of_op(op),
    };
    ir.ops().map(shared).collect()
}

pub fn of_arguments(block: Block<'_>) -> u64 {
    let mut hasher = Hasher::default();
    block.arguments().fold(0, |hash, argument| {
        mix(hash, hasher.text(block.parent(), argument.exact_type().unwrap_or_default(), 0).sum)
    })
}

impl Hasher {
    fn text(&mut self, op: Op<'_>, text: &str, depth: usize) -> Sequence {
        let mut sequence = Sequence::EMPTY;
        let mut tokens = lex(text);
        while let Some((kind, start, token)) = tokens.next() {
            let after = &text[start + token.len()..];
            let part = match kind {
                TokenKind::Comment => continue,
                TokenKind::Value | TokenKind::Label => Sequence::of(&token[..1]),
                TokenKind::Word if token == "loc" && after.starts_with('(') => {
                    let mut open = 0;
                    tokens.find(|&(kind, ..)| {
                        open += i32::from(kind == TokenKind::Open) - i32::from(kind == TokenKind::Close);
                        open == 0
                    });
                    continue;
                }
                TokenKind::Word if token == "dense_resource" => {
                    let key = tokens.nth(1).map_or("".into(), |(.., key)| unquote(key));
                    Sequence::of(op.resource(&key).map_or(&key, |blob| op.ir.text(blob.value)))
                }
                TokenKind::Hash | TokenKind::Bang if !after.starts_with('<') && depth < MAX_ALIAS_DEPTH => {
                    match op.chunk().aliases.get(token) {
                        Some(&span) => self.alias(op, span, depth),
                        None => Sequence::of(token),
                    }
                }
                _ => Sequence::of(token),
            };
            sequence = sequence.then(part);
        }
        sequence
    }

    fn alias(&mut self, op: Op<'_>, definition: Span, depth: usize) -> Sequence {
        if let Some(&known) = self.aliases.get(&definition) {
            return known;
        }
        let sequence = self.text(op, op.ir.text(definition), depth + 1);
        self.aliases.insert(definition, sequence);
        sequence
    }
}
