//! How the types that the text leaves out follow from those that it states.

use super::{Facts, Slot};
use crate::text::types::Type;

/// How one type follows from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Derivation {
    /// The element type of a shaped or complex type.
    Element,
    /// The same shape with this element type.
    WithElement(String),
    /// The tensor with the shape and element type of a memref.
    Tensor,
    /// The same shape, with the parts of its complex elements as elements.
    Real,
    /// What a dialect's container, such as a list, an array or a pointer, holds.
    Inner,
    /// The same shape, with what its elements point to as elements.
    Pointee,
    /// The dialect's array of this name, with an element for each operand of the slot.
    Array(String),
    /// The integer or array that is as long as all the slot's types together.
    Joined,
    /// Only the tensors in a list of types.
    Tensors,
    /// This type, with the other in the place of `_`.
    Wrapped(String),
}

/// How a type follows from another and from a second slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combination {
    /// The part of a struct, array, tuple or vector that an attribute's indices select.
    Member,
    /// The type of the field that an attribute names.
    Field,
    /// The vector with one leading element for each index of an attribute.
    Shuffle,
    /// The outer product with a vector of the second type.
    Outer,
}

#[derive(Clone, Debug)]
pub enum TypeRule {
    Same(Vec<Slot>),
    Fixed { slot: Slot, ty: String },
    Derived { slot: Slot, from: Slot, how: Derivation },
    Combined { slot: Slot, from: Slot, with: Slot, how: Combination },
}

impl TypeRule {
    pub(super) fn slots(&self) -> Vec<Slot> {
        match *self {
            Self::Same(ref slots) => slots.clone(),
            Self::Fixed { slot, .. } => vec![slot],
            Self::Derived { slot, from, .. } => vec![slot, from],
            Self::Combined { slot, from, with, .. } => vec![slot, from, with],
        }
    }

    /// type-rule ::= type | function `(` slot (`,` type)? `)`
    pub(super) fn parse(name: &str, value: &str, facts: &mut Facts) -> Result<Self, String> {
        let slot = facts.slot(name);
        let Some((function, arguments)) = value.strip_suffix(')').and_then(|call| call.split_once('(')) else {
            Type::parse(value).map_err(|_| format!("`{value}` is no type"))?;
            return Ok(Self::Fixed { slot, ty: value.into() });
        };
        let (from, extra) = arguments.split_once(',').unwrap_or((arguments, ""));
        let how = match function {
            "element" => Derivation::Element,
            "like" => Derivation::WithElement(extra.into()),
            "tensor" => Derivation::Tensor,
            "real" => Derivation::Real,
            "inner" => Derivation::Inner,
            "pointee" => Derivation::Pointee,
            "array" => Derivation::Array(extra.into()),
            "joined" => Derivation::Joined,
            "tensors" => Derivation::Tensors,
            // A word of a rule holds no blank.
            "wrap" => Derivation::Wrapped(extra.replace(',', ", ")),
            _ => {
                let how = match function {
                    "member" => Combination::Member,
                    "field" => Combination::Field,
                    "shuffle" => Combination::Shuffle,
                    "outer" => Combination::Outer,
                    _ => return Err(format!("there is no type function `{function}`")),
                };
                return Ok(Self::Combined { slot, from: facts.slot(from), with: facts.slot(extra), how });
            }
        };
        Ok(Self::Derived { slot, from: facts.slot(from), how })
    }
}
