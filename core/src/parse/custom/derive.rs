//! The functions of type rules: how the text of one type follows from others.

use super::MAX_DERIVED_BYTES;
use crate::dialects::{Combination, Derivation, Registry, Trait};
use crate::parse::op_input::OpInput;
use crate::parse::reading::ReadOp;
use crate::text::brackets::{bracketed, list};
use crate::text::dictionaries::entries;
use crate::text::tokens::trim;
use crate::text::types::{Dimension, Shaped, Type};
use crate::text::{TokenKind, lex, peek, unquote};

/// Each step reads the type again, so the steps are bounded to keep the time linear.
const MAX_MEMBER_DEPTH: usize = 32;

pub struct TypeFunctions<'a> {
    input: OpInput<'a>,
    registry: &'a Registry,
}

/// `!dialect.array<4xT>`
struct Array<'a> {
    name: &'a str,
    length: u64,
    element: &'a str,
}

fn spell(shaped: &Shaped<'_>, container: &str, element: &str, extras: &[&str]) -> String {
    let sizes: String = shaped.sizes().iter().map(|size| format!("{size}x")).collect();
    let extras: String = extras.iter().map(|extra| format!(", {extra}")).collect();
    format!("{container}<{sizes}{element}{extras}>")
}

/// Inside the type called `outer`, the other types of its dialect may lose their prefix.
fn qualified(outer: &str, ty: &str) -> String {
    let dialect = outer.split('.').next().unwrap_or(outer);
    // What follows a type, such as the offset of a field, is no part of it.
    Type::parse_start(ty).map_or(format!("{dialect}.{ty}"), |(_, rest)| trim(&ty[..ty.len() - rest.len()]).into())
}

pub fn array(name: &str, length: usize, element: &str) -> String {
    let prefix = name.split_inclusive('.').next().unwrap_or(name);
    format!("{name}<{length}x{}>", element.strip_prefix(prefix).unwrap_or(element))
}

impl<'a> TypeFunctions<'a> {
    pub fn of(op: &ReadOp<'a>) -> Self {
        Self { input: op.input, registry: op.registry }
    }

    fn is(&self, name: &str, property: Trait) -> bool {
        self.registry.facts(name).has(property)
    }

    /// What a type stands for; nothing if that is too long.
    fn resolve<'t>(&'t self, text: &'t str) -> &'t str {
        Some(self.input.resolve_alias(text)).filter(|text| text.len() <= MAX_DERIVED_BYTES).unwrap_or_default()
    }

    pub fn derive(&self, text: &str, how: &Derivation) -> Option<String> {
        let resolved = self.resolve(text);
        let ty = Type::parse(resolved).ok()?;
        let shaped = if let Type::Shaped(shaped) = &ty { Some(shaped) } else { None };
        let with_element = |element: &str| {
            shaped.map_or(element.into(), |shaped| spell(shaped, shaped.container, element, &shaped.extras))
        };
        let element = self.resolve(shaped.map_or(text, |shaped| shaped.element));
        match (how, &ty, Type::parse(element).ok()?) {
            (Derivation::Wrapped(around), ..) => {
                around.rsplit_once('_').map(|(head, tail)| [head, text, tail].concat())
            }
            (Derivation::Inner, ..) => self.inner(resolved),
            (Derivation::Tensors, ..) => shaped.is_none_or(|shaped| shaped.container != "memref").then(|| text.into()),
            (Derivation::Pointee, _, Type::Dialect { .. }) => Some(with_element(&self.inner(element)?)),
            (Derivation::Pointee, ..) => Some(text.into()),
            (Derivation::Element, Type::Complex(part), _) => Some((*part).into()),
            (Derivation::Real, _, Type::Complex(part)) => Some(with_element(part)),
            // A dialect's own type may have a shape that is not known here.
            (_, Type::Dialect { name, .. }, _) if !self.is(name, Trait::Scalar) => None,
            (Derivation::Element, ..) => Some(shaped.map_or(text, |shaped| shaped.element).into()),
            (Derivation::WithElement(element), ..) => Some(with_element(element)),
            (Derivation::Tensor, ..) => shaped.map(|shaped| spell(shaped, "tensor", shaped.element, &[])),
            (Derivation::Real, ..) => Some(text.into()),
            (Derivation::Array(_) | Derivation::Joined, ..) => None,
        }
    }

    /// The element of a memref, or what a dialect's pointer or container holds.
    pub fn held_by(&self, buffer: &str) -> Option<String> {
        self.derive(buffer, &Derivation::Inner).or_else(|| self.derive(buffer, &Derivation::Element))
    }

    /// `second` is the text of an attribute, or a type.
    pub fn combine(&self, text: &str, second: &str, how: Combination) -> Option<String> {
        let numbers = || lex(second).filter(|&(kind, ..)| kind == TokenKind::Number).map(|(.., number)| number);
        match (how, Type::parse(self.without_synonyms(self.resolve(text))).ok()?) {
            (Combination::Member, _) if numbers().count() <= MAX_MEMBER_DEPTH => {
                numbers().try_fold(text.to_owned(), |ty, index| self.member(self.resolve(&ty), index.parse().ok()?))
            }
            (Combination::Field, Type::Dialect { name, parameters }) => {
                let mut fields = parameters.into_iter().flat_map(entries);
                fields.find(|(key, _)| unquote(key) == unquote(second)).map(|(_, ty)| qualified(name, ty))
            }
            (Combination::Shuffle, Type::Shaped(mut vector)) => {
                let (dimensions, count) = (vector.dimensions.as_mut()?, numbers().count() as u64);
                let is_scalable = matches!(dimensions.first(), Some(Dimension::Scalable(_)));
                let first = if is_scalable { Dimension::Scalable(count) } else { Dimension::Static(count) };
                dimensions.splice(..dimensions.len().min(1), [first]);
                Some(spell(&vector, vector.container, vector.element, &[]))
            }
            (Combination::Outer, Type::Shaped(mut vector)) => {
                if let Type::Shaped(other) = Type::parse(self.resolve(second)).ok()? {
                    vector.dimensions.as_mut()?.extend(other.dimensions?);
                }
                Some(spell(&vector, vector.container, vector.element, &[]))
            }
            _ => None,
        }
    }

    pub fn joined(&self, parts: &[&str]) -> Option<String> {
        let length = |part: &&str| match Type::parse(part).ok()? {
            Type::Integer { bits, .. } => Some(u64::from(bits)),
            _ => Some(self.as_array(part)?.length),
        };
        let total = parts.iter().try_fold(0_u64, |total, part| total.checked_add(length(part)?))?;
        let array = self.as_array(parts.first()?);
        Some(array.map_or(format!("i{total}"), |Array { name, element, .. }| format!("{name}<{total}x{element}>")))
    }

    fn member(&self, text: &str, index: usize) -> Option<String> {
        match Type::parse(text).ok()? {
            Type::Tuple(members) => members.get(index).map(|&ty| ty.into()),
            Type::Shaped(vector) => (vector.dimensions?.len() == 1).then(|| vector.element.into()),
            Type::Dialect { name, parameters } if self.is(name, Trait::Struct) => {
                let members = parameters.last()?.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
                // A member with an offset after it is more than a type.
                let member = list(peek(members, bracketed('('))?.0).nth(index).filter(|ty| !ty.ends_with(']'))?;
                Some(qualified(name, member))
            }
            _ => self.as_array(text).map(|array| qualified(array.name, array.element)),
        }
    }

    fn without_synonyms<'t>(&self, text: &'t str) -> &'t str {
        let meaning = |text: &&'t str| match Type::parse(text).ok()? {
            Type::Dialect { name, parameters } if self.is(name, Trait::Synonym) => parameters.last().copied(),
            _ => None,
        };
        std::iter::successors(Some(text), meaning).take(MAX_MEMBER_DEPTH).last().unwrap_or(text)
    }

    fn as_array<'t>(&self, text: &'t str) -> Option<Array<'t>> {
        let Type::Dialect { name, parameters } = Type::parse(self.without_synonyms(text)).ok()? else { return None };
        let (length, element) = parameters.first().filter(|_| self.is(name, Trait::Array))?.split_once('x')?;
        Some(Array { name, length: trim(length).parse().ok()?, element: trim(element) })
    }

    fn inner(&self, text: &str) -> Option<String> {
        if let Some(array) = self.as_array(text) {
            return Some(qualified(array.name, array.element));
        }
        let Type::Dialect { name, parameters } = Type::parse(text).ok()? else { return None };
        let first = parameters.first().filter(|first| !self.is(name, Trait::Array) && **first != "?")?;
        Some(qualified(name, first))
    }
}
