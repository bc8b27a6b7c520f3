//! The ids and the rows that they index. Only the builder writes them.

use std::rc::Rc;

use cranelift_entity::packed_option::PackedOption;

use crate::base::{IdRange, Span, StringId, id};
use crate::dialects::Facts;

id!(
    /// Ops are numbered in text order, so those nested in one follow it.
    pub OpId
);
id!(pub ValueId);
id!(pub BlockId);
id!(pub RegionId);
id!(
    /// What all ops of one name share.
    pub KindId
);
id!(
    /// One operand of one op.
    pub(crate) OperandId
);
id!(pub(crate) AttributeId);

pub struct KindData {
    pub name: Box<str>,
    pub facts: Rc<Facts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Generic,
    Custom,
    /// Not in the text: the top module or an elided terminator.
    Implicit,
}

/// Written ops with the same one differ only in their value names, their operands and their location. It is the
/// offset of the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spelling(pub(super) u32);

#[derive(Clone, Copy)]
pub struct OpData {
    pub kind: KindId,
    pub form: Form,
    pub is_misfit: bool,
    pub spelling: Spelling,
    /// None for a root.
    pub block: PackedOption<BlockId>,
    /// One past the last op nested in this one.
    pub subtree_end: OpId,
    /// From the result list to the end of the location.
    pub span: Span,
    pub name_at: u32,
    /// Where the trailing `loc(...)` starts; `span.end` if there is none.
    pub location_at: u32,
    pub operands: IdRange<OperandId>,
    pub results: IdRange<ValueId>,
    /// Ops that are spelled alike share theirs, which then lie in the text of the first.
    pub attributes: IdRange<AttributeId>,
    pub first_region: PackedOption<RegionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Result(OpId),
    Argument(BlockId),
    /// With its first user.
    Undefined(OpId),
}

/// Values share one if they have the same type, and it is exact for both or for neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeKey {
    pub(super) text: Option<StringId>,
    pub(super) is_exact: bool,
}

/// How far a value's type can be trusted. A surer one replaces it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    #[default]
    Guessed,
    /// It follows from a rule, which may have been written for another version of the op.
    Implied,
    /// The text gives it, by a convention that printers keep.
    Shown,
    /// The text gives it, in a syntax that is known.
    Stated,
}

/// What one place in the text says of a value's type.
#[derive(Clone, Copy, Default)]
pub struct TypeClaim {
    pub text: Option<StringId>,
    pub certainty: Certainty,
}

impl TypeClaim {
    pub fn new(text: Option<StringId>, certainty: Certainty) -> Self {
        Self { text, certainty: if text.is_some() { certainty } else { Certainty::Guessed } }
    }

    pub fn stated(text: Option<StringId>) -> Self {
        Self::new(text, Certainty::Stated)
    }

    pub fn exact(self) -> Option<StringId> {
        self.text.filter(|_| self.certainty > Certainty::Guessed)
    }
}

pub struct ValueData {
    pub origin: Origin,
    pub name: Span,
    /// The parts of a [`TypeClaim`], which take less room apart.
    pub ty: Option<StringId>,
    pub certainty: Certainty,
    /// Whether the name is shared with others, as in `%a:2`.
    pub in_group: bool,
}

pub struct BlockData {
    pub region: RegionId,
    pub next: PackedOption<BlockId>,
    pub label: Span,
    pub arguments: IdRange<ValueId>,
    /// Its ops and all ops nested in them.
    pub ops: IdRange<OpId>,
}

pub struct RegionData {
    pub op: OpId,
    /// Among the regions of its op.
    pub index: u32,
    pub next: PackedOption<RegionId>,
    pub first_block: PackedOption<BlockId>,
    /// From `{` to `}`.
    pub span: Span,
    /// The word before it, such as `else`.
    pub keyword: Span,
}

#[derive(Clone, Copy)]
pub struct AttributeData {
    pub name: StringId,
    pub value: AttributeValue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AttributeValue {
    /// Empty for a unit attribute.
    Written(Span),
    /// A list whose items the syntax spreads out.
    Gathered(StringId),
    /// The syntax does not spell it in one piece.
    Implied,
}

impl AttributeValue {
    pub fn text<'a>(self, source: &'a str, strings: &'a crate::base::Strings) -> &'a str {
        match self {
            Self::Written(span) => &source[span],
            Self::Gathered(list) => strings.resolve(list).unwrap_or_default(),
            Self::Implied => "",
        }
    }
}
