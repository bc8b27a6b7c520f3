//! The value of a constant.

use super::{Op, resolve_alias};
use crate::dialects::{Trait, Words};
use crate::text::attributes::Attribute;
use crate::text::elements::{Data, Elements};
use crate::text::numbers::Scalar;
use crate::text::types::{Signedness, Type};

impl<'a> Op<'a> {
    /// The text of the attribute that holds a constant's value.
    pub fn value_text(self) -> Option<&'a str> {
        let named = self.ir.registry.words().list(Words::ValueAttributes).find_map(|name| self.attribute(name));
        let first = || self.written_attributes().next().map(|first| first.value).filter(|_| self.has(Trait::Constant));
        named.or_else(first).map(|text| resolve_alias(self, text))
    }

    /// Its value, if the text holds it and it is made of numbers.
    pub fn elements(self) -> Option<Elements<'a>> {
        self.elements_in(self.value_text()?)
    }

    /// The numbers in one of its attributes.
    pub fn elements_in(self, text: &'a str) -> Option<Elements<'a>> {
        // A global has no result, and its syntax may state the type only once.
        let declared = || self.ir.registry.words().list(Words::TypeAttributes).find_map(|name| self.attribute(name));
        let result_type = self.results().next().map_or_else(declared, |result| result.exact_type());
        let raw = |placeholder| self.ir.source().blob(placeholder).map(Data::Raw);
        let data_of = |values| raw(values).unwrap_or(Data::of(values));
        let (data, indices, ty, is_dense) = match Attribute::parse(text).ok()? {
            // Custom syntax may state the type apart from the number.
            Attribute::Scalar { literal, ty } => {
                let is_number =
                    |ty: &&str| matches!(Type::parse(ty), Ok(Type::Integer { .. } | Type::Index | Type::Float(_)));
                let ty = result_type.filter(|_| literal == text).filter(is_number).unwrap_or(ty);
                (Data::Literals(literal), None, ty, true)
            }
            Attribute::Dense { values, ty } => (data_of(values), None, ty, true),
            Attribute::Sparse { indices, values, ty } => (data_of(values), Some(indices), ty, false),
            Attribute::Resource { key, ty } => {
                let value = self.ir.text(self.resource(&key)?.value);
                (raw(value).or(Data::of_resource(value))?, None, ty, false)
            }
            _ => return None,
        };
        let parse = |text| Type::parse(resolve_alias(self, text)).ok();
        let (shape, element) = match parse(Some(ty).filter(|ty| !ty.is_empty()).or(result_type)?)? {
            Type::Shaped(shaped) => (Some(shaped.clone()), parse(shaped.element)?),
            other => (None, other),
        };
        let is_complex = matches!(element, Type::Complex(_));
        let scalar = match if let Type::Complex(part) = element { parse(part)? } else { element } {
            Type::Integer { bits, signedness } => {
                Scalar::Integer { bits, is_signed: signedness != Signedness::Unsigned && bits > 1 }
            }
            Type::Index => Scalar::Integer { bits: 64, is_signed: true },
            Type::Float(kind) => Scalar::Float(kind),
            _ => return None,
        };
        Some(Elements { scalar, is_complex, shape, is_dense, data, indices })
    }

    fn is_plain_constant(self) -> bool {
        self.has(Trait::Constant)
            && self.results().len() == 1
            && self.operands().len() == 0
            && self.subtree().len() == 1
    }

    /// Whether it can be shown in its users: a constant, or a short list of them as Torch builds for each stride and size.
    pub fn is_foldable(self) -> bool {
        const MAX_LIST_ITEMS: usize = 8;
        let is_list = || {
            self.operands().len() <= MAX_LIST_ITEMS
                && self.operands().all(|item| item.defining_op().is_some_and(Op::is_plain_constant))
        };
        self.is_plain_constant() || (self.has(Trait::List) && self.results().len() == 1 && is_list())
    }
}
