//! The functions of type rules: how the text of one type follows from others.

use super::brackets::{entries, split_bracketed, split_commas, trim};
use super::lexer::{Kind, lex};
use super::types::{Dimension, Shaped, Type};
use super::unquote;
use crate::dialects::{Combination, Derivation};

fn spell(shaped: &Shaped<'_>, container: &str, element: &str, extras: &[&str]) -> String {
    let sizes: String = shaped.sizes().iter().map(|size| format!("{size}x")).collect();
    let extras: String = extras.iter().map(|extra| format!(", {extra}")).collect();
    format!("{container}<{sizes}{element}{extras}>")
}

/// The type that follows from `text`. `resolve` gives what an alias stands for.
pub(super) fn derive(text: &str, how: Derivation, resolve: &dyn Fn(&str) -> String) -> Option<String> {
    let resolved = resolve(text);
    let ty = Type::parse(&resolved)?;
    let shaped = if let Type::Shaped(shaped) = &ty { Some(shaped) } else { None };
    let with_element = |element: &str| {
        shaped.map_or(element.into(), |shaped| spell(shaped, shaped.container, element, &shaped.extras))
    };
    let element = resolve(shaped.map_or(text, |shaped| shaped.element));
    match (how, &ty, Type::parse(&element)?) {
        (Derivation::Flagged, ..) => Some(format!("!llvm.struct<({text}, i1)>")),
        (Derivation::Inner, ..) => inner(&resolved),
        (Derivation::Tensors, ..) => shaped.is_none_or(|shaped| shaped.container != "memref").then(|| text.into()),
        (Derivation::Pointee, _, Type::Dialect { .. }) => Some(with_element(&inner(&element)?)),
        (Derivation::Pointee, ..) => Some(text.into()),
        (Derivation::Element, Type::Complex(part), _) => Some((*part).into()),
        (Derivation::Real, _, Type::Complex(part)) => Some(with_element(part)),
        // A dialect's own type may have a shape that is not known here.
        (_, Type::Dialect { name, .. }, _) if *name != "!llvm.ptr" => None,
        (Derivation::Element, ..) => Some(shaped.map_or(text, |shaped| shaped.element).into()),
        (Derivation::WithElement(element), ..) => Some(with_element(element)),
        (Derivation::Tensor, ..) => shaped.map(|shaped| spell(shaped, "tensor", shaped.element, &[])),
        (Derivation::Real, ..) => Some(text.into()),
        (Derivation::Array(_) | Derivation::Joined, ..) => None,
    }
}

/// `second` is the text of an attribute, or a type.
pub(super) fn combine(text: &str, second: &str, how: Combination, resolve: &dyn Fn(&str) -> String) -> Option<String> {
    let numbers = || lex(second).filter(|&(kind, ..)| kind == Kind::Number).map(|(.., number)| number);
    let resolved = resolve(text);
    match (how, Type::parse(without_type_alias(&resolved))?) {
        (Combination::Member, _) if numbers().count() <= MAX_MEMBER_DEPTH => {
            numbers().try_fold(text.to_owned(), |ty, index| member(&resolve(&ty), index.parse().ok()?))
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
            if let Type::Shaped(other) = Type::parse(&resolve(second))? {
                vector.dimensions.as_mut()?.extend(other.dimensions?);
            }
            Some(spell(&vector, vector.container, vector.element, &[]))
        }
        _ => None,
    }
}

/// Each step reads the type again, so the steps are bounded to keep the time linear.
const MAX_MEMBER_DEPTH: usize = 32;

fn member(text: &str, index: usize) -> Option<String> {
    let (name, parameters) = match Type::parse(text)? {
        Type::Tuple(members) => return members.get(index).map(|&ty| ty.into()),
        Type::Shaped(vector) => return (vector.dimensions?.len() == 1).then(|| vector.element.into()),
        Type::Dialect { name, parameters } => (name, parameters),
        _ => return None,
    };
    let ty = match name.split_once('.')?.1 {
        "array" => trim(parameters.first()?.split_once('x')?.1),
        "struct" => {
            let list = split_bracketed(parameters.last()?.trim_start_matches("packed"), '(')?.0;
            // SPIR-V puts an offset after a member.
            split_commas(list).nth(index).filter(|ty| !ty.ends_with(']'))?
        }
        _ => return None,
    };
    Some(qualified(name, ty))
}

/// Inside the type called `outer`, the other types of its dialect may lose their prefix.
fn qualified(outer: &str, ty: &str) -> String {
    let dialect = outer.split('.').next().unwrap_or(outer);
    if Type::parse(ty).is_some() { ty.into() } else { format!("{dialect}.{ty}") }
}

/// CIRCT spells a named type as `!hw.typealias<@name, type>`.
fn without_type_alias<'a>(text: &'a str) -> &'a str {
    let named = |text: &&'a str| match Type::parse(text)? {
        Type::Dialect { name: "!hw.typealias", parameters } => parameters.last().copied(),
        _ => None,
    };
    std::iter::successors(Some(text), named).take(MAX_MEMBER_DEPTH).last().unwrap_or(text)
}

/// The length and the element of `!dialect.array<4xT>`, and the type's name.
fn array_parts(text: &str) -> Option<(u64, &str, &str)> {
    let Type::Dialect { name, parameters } = Type::parse(without_type_alias(text))? else { return None };
    let (length, element) = parameters.first().filter(|_| name.ends_with("array"))?.split_once('x')?;
    Some((trim(length).parse().ok()?, trim(element), name))
}

fn inner(text: &str) -> Option<String> {
    if let Some((_, element, name)) = array_parts(text) {
        return Some(qualified(name, element));
    }
    let Type::Dialect { name, parameters } = Type::parse(text)? else { return None };
    parameters.first().filter(|first| !name.ends_with("array") && **first != "?").map(|first| qualified(name, first))
}

pub(super) fn array(name: &str, length: usize, element: &str) -> String {
    let prefix = name.split_inclusive('.').next().unwrap_or(name);
    format!("{name}<{length}x{}>", element.strip_prefix(prefix).unwrap_or(element))
}

pub(super) fn joined(parts: &[&str]) -> Option<String> {
    let length = |part: &&str| match Type::parse(part)? {
        Type::Integer { bits, .. } => Some(u64::from(bits)),
        _ => Some(array_parts(part)?.0),
    };
    let total = parts.iter().try_fold(0_u64, |total, part| total.checked_add(length(part)?))?;
    Some(
        array_parts(parts.first()?)
            .map_or(format!("i{total}"), |(_, element, name)| format!("{name}<{total}x{element}>")),
    )
}
