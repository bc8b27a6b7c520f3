//! All that the reading of an op may depend on. The code that reads sees no scope and no IR, only this, so an op
//! with the same input is read the same.

use string_interner::Symbol;

use super::op_names::Enclosing;
use crate::base::{EntityRef, Span};
use crate::ir::{Aliases, TypeClaim, ValueId};

#[derive(Clone, Copy)]
pub struct OpInput<'a> {
    pub source: &'a str,
    /// From the op's name up to its location.
    pub span: Span,
    pub parent: &'a Enclosing,
    pub result_count: usize,
    /// In text order.
    pub mentions: &'a [Mention],
    pub aliases: &'a Aliases,
}

/// A `%name` in an op.
#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    /// `None` if nothing of that name is in scope. Reading may only compare it with those of other mentions.
    pub value: Option<ValueId>,
    pub ty: TypeClaim,
}

/// Takes the place of a name in a key. It is no byte of UTF-8.
const NAME_MARK: u8 = 0xff;
/// Finding the mentions of the same value is quadratic.
const MAX_MENTIONS_IN_KEY: usize = 64;

impl OpInput<'_> {
    /// The index of the mention that a token is.
    pub fn mention_at(&self, token: Span) -> usize {
        self.mentions.partition_point(|mention| mention.span.start < token.start)
    }

    pub fn are_same(&self, first: usize, second: usize) -> bool {
        let (first, second) = (self.mentions[first], self.mentions[second]);
        first.value == second.value && (first.value.is_some() || self.source[first.span] == self.source[second.span])
    }

    /// What `text` stands for, if it is an alias; else `text`.
    pub fn resolve_alias<'t>(&self, text: &'t str) -> &'t str
    where
        Self: 't,
    {
        self.aliases.meaning(text).map_or(text, |definition| &self.source[definition])
    }

    /// Writes all of the input but the names of its values. `None` if those matter, because one is not defined.
    ///
    /// No pattern here has a `..`, so a new field does not compile until it is in the key.
    pub fn write_key(&self, key: &mut Vec<u8>) -> Option<()> {
        let Self { source, span, parent, result_count, mentions, aliases } = *self;
        // The facts are those of the kind.
        let Enclosing { kind, facts: _, is_root, bare_names } = *parent;
        if mentions.len() > MAX_MENTIONS_IN_KEY {
            return None;
        }
        key.clear();
        for number in [kind.index() as u32, is_root.into(), bare_names.number(), result_count as u32, aliases.version()]
        {
            key.extend_from_slice(&number.to_le_bytes());
        }
        let mut from = span.start as usize;
        for &Mention { span, value, ty } in mentions {
            value?;
            let first_of_value = mentions.iter().position(|other| other.value == value)?;
            key.extend_from_slice(&source.as_bytes()[from..span.start as usize]);
            key.extend_from_slice(&[NAME_MARK, first_of_value as u8, ty.certainty as u8]);
            key.extend_from_slice(&ty.text.map_or(0, |ty| ty.to_usize() as u32 + 1).to_le_bytes());
            from = span.end as usize;
        }
        key.extend_from_slice(&source.as_bytes()[from..span.end as usize]);
        Some(())
    }
}
