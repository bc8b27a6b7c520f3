//! Handles to values, blocks and regions.

use std::borrow::Cow;
use std::{fmt, iter};

use super::tables::{BlockData, OpData, Origin, RegionData, TypeClaim, TypeKey, ValueData};
use super::{BlockId, Ir, OpId, RegionId, ValueId, resolve_alias};
use crate::base::{EntityRef, IdRange, Span};
use crate::dialects::Trait;
use crate::text::types::without_parameters;

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $id:ident, $data:ident, $table:ident, $getter:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a> {
            pub ir: &'a Ir,
            pub id: $id,
        }

        impl<'a> $name<'a> {
            pub(super) fn data(self) -> &'a $data {
                &self.ir.$table[self.id]
            }
        }

        impl Ir {
            pub fn $getter(&self, id: $id) -> $name<'_> {
                $name { ir: self, id }
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.id.fmt(f)
            }
        }
    };
}

handle!(
    /// An operation.
    Op,
    OpId,
    OpData,
    ops,
    op
);
handle!(
    /// An op's result, a block's argument, or a name that the text uses and never defines.
    Value,
    ValueId,
    ValueData,
    values,
    value
);
handle!(
    /// A list of ops with arguments.
    Block,
    BlockId,
    BlockData,
    blocks,
    block
);
handle!(
    /// A list of blocks inside an op.
    Region,
    RegionId,
    RegionData,
    regions,
    region
);

impl Ir {
    pub(super) fn values_in(
        &self,
        ids: IdRange<ValueId>,
    ) -> impl DoubleEndedIterator<Item = Value<'_>> + ExactSizeIterator + Clone {
        ids.iter().map(|id| self.value(id))
    }
}

impl<'a> Value<'a> {
    /// The op whose result this is.
    pub fn defining_op(self) -> Option<Op<'a>> {
        let Origin::Result(op) = self.data().origin else { return None };
        Some(self.ir.op(op))
    }

    /// The block whose argument this is.
    pub fn defining_block(self) -> Option<Block<'a>> {
        let Origin::Argument(block) = self.data().origin else { return None };
        Some(self.ir.block(block))
    }

    /// The op that defines this value or holds the block that does; `None` if it is undefined.
    pub fn owner(self) -> Option<Op<'a>> {
        self.defining_op().or_else(|| self.defining_block().map(Block::parent))
    }

    /// Whether the definition lies inside one of the regions of `op`.
    pub fn is_defined_in(self, op: Op<'_>) -> bool {
        self.owner().is_some_and(|owner| op.contains(owner) || (owner.id == op.id && self.defining_op().is_none()))
    }

    /// Its place among the results of its op or the arguments of its block.
    pub fn index(self) -> usize {
        let first = match self.data().origin {
            Origin::Result(op) => self.ir.ops[op].results.start,
            Origin::Argument(block) => self.ir.blocks[block].arguments.start,
            Origin::Undefined(_) => self.id,
        };
        self.id.index() - first.index()
    }

    /// As a use spells it: `%x` or `%x#1`. Empty for a result that the text leaves unnamed.
    pub fn name(self) -> Cow<'a, str> {
        let data = self.data();
        let name = self.ir.text(data.name);
        if !data.in_group {
            return name.into();
        }
        // Results are named from left to right, so the start of the group can be searched for.
        let siblings = &self.ir.values.as_values_slice()[self.id.index() - self.index()..self.id.index()];
        let number = siblings.len() - siblings.partition_point(|other| other.name.start < data.name.start);
        format!("{name}#{number}").into()
    }

    pub fn name_span(self) -> Span {
        self.data().name
    }

    /// The type as the text spells it, which may be a guess.
    pub fn likely_type(self) -> Option<&'a str> {
        self.ir.strings.resolve(self.data().ty?)
    }

    /// The type, if the text states it or facts about an op imply it.
    pub fn exact_type(self) -> Option<&'a str> {
        self.ir.strings.resolve(self.type_claim().exact()?)
    }

    /// Whether its type is a dialect's, and has this trait.
    pub fn type_has(self, property: Trait) -> bool {
        let ty = self.likely_type().filter(|ty| ty.starts_with('!')).map(|ty| resolve_alias(self.context(), ty));
        ty.map(without_parameters)
            .is_some_and(|name| name.starts_with('!') && self.ir.registry.facts(name).has(property))
    }

    pub(crate) fn type_key(self) -> TypeKey {
        TypeKey { text: self.data().ty, is_exact: self.type_claim().exact().is_some() }
    }

    pub(crate) fn type_claim(self) -> TypeClaim {
        TypeClaim { text: self.data().ty, certainty: self.data().certainty }
    }

    /// An op in the chunk of this value, whose aliases its type may use.
    pub fn context(self) -> Op<'a> {
        match self.data().origin {
            Origin::Result(op) | Origin::Undefined(op) => self.ir.op(op),
            Origin::Argument(block) => self.ir.block(block).parent(),
        }
    }
}

impl<'a> Block<'a> {
    pub fn region(self) -> Region<'a> {
        self.ir.region(self.data().region)
    }

    pub fn parent(self) -> Op<'a> {
        self.region().parent()
    }

    /// Such as `^bb1`; empty if the text has none.
    pub fn label(self) -> &'a str {
        self.ir.text(self.data().label)
    }

    /// Its label, or `entry` if it has none.
    pub fn title(self) -> &'a str {
        if self.label().is_empty() { "entry" } else { self.label() }
    }

    pub fn is_entry(self) -> bool {
        self.region().data().first_block.expand() == Some(self.id)
    }

    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Value<'a>> + ExactSizeIterator + Clone {
        self.ir.values_in(self.data().arguments)
    }

    /// The ops directly in this block.
    pub fn ops(self) -> impl Iterator<Item = Op<'a>> {
        let ids = self.data().ops;
        let op_at = move |id: OpId| (id < ids.end).then(|| self.ir.op(id));
        iter::successors(op_at(ids.start), move |op| op_at(op.data().subtree_end))
    }

    pub fn last_op(self) -> Option<Op<'a>> {
        let last = self.ir.op(self.data().ops.iter().next_back()?);
        last.ancestors_and_self().find(|op| op.block() == Some(self))
    }
}

impl<'a> Region<'a> {
    pub fn parent(self) -> Op<'a> {
        self.ir.op(self.data().op)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        let block = move |id| self.ir.block(id);
        iter::successors(self.data().first_block.map(block), move |previous| previous.data().next.map(block))
    }

    /// Its place among the regions of its op.
    pub fn index(self) -> usize {
        self.data().index as usize
    }

    /// From `{` to `}`.
    pub fn span(self) -> Span {
        self.data().span
    }

    /// The word that the custom syntax puts before it, such as `else`; may be empty.
    pub fn keyword(self) -> &'a str {
        self.ir.text(self.data().keyword)
    }
}
