//! The value of a constant.

use super::{Op, resolve_alias};
use crate::dialects::{Trait, Words};
use crate::text::attributes::Attribute;
use crate::text::elements::{Data, Elements};
use crate::text::numbers::Scalar;
use crate::text::types::{Signedness, Type};

const MAX_FOLDED_OPERANDS: usize = 8;
const MAX_PLUMBING_DEPTH: usize = 3;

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

    /// Whether it can be shown in its users: a constant, a short list of them as Torch builds for each stride and size,
    /// or plumbing that takes nothing else.
    pub fn is_foldable(self) -> bool {
        self.folds_within(MAX_PLUMBING_DEPTH, &|_| true)
    }

    /// The same, if it and all ops that would be folded into it pass a test.
    pub fn is_foldable_if(self, test: &dyn Fn(Op<'a>) -> bool) -> bool {
        self.folds_within(MAX_PLUMBING_DEPTH, test)
    }

    fn folds_within(self, depth: usize, test: &dyn Fn(Op<'a>) -> bool) -> bool {
        let takes_only = |is_fit: &dyn Fn(Op<'a>) -> bool| {
            self.results().len() == 1
                && self.operands().len() <= MAX_FOLDED_OPERANDS
                && self.operands().all(|value| value.defining_op().is_some_and(is_fit))
        };
        let has_fit_inputs = match () {
            () if self.has(Trait::List) => takes_only(&|item| item.is_plain_constant() && test(item)),
            () if self.has(Trait::Plumbing) => depth > 0 && takes_only(&|input| input.folds_within(depth - 1, test)),
            () => self.is_plain_constant(),
        };
        has_fit_inputs && test(self)
    }
}
