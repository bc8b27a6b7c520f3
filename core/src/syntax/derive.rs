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
        (Derivation::Wrapped(name), ..) => Some(format!("{name}<{text}>")),
        (Derivation::Tensors, ..) => shaped.is_none_or(|shaped| shaped.container != "memref").then(|| text.into()),
        (Derivation::Inner, _, Type::Dialect { parameters, .. }) => Some(with_element(parameters.first()?)),
        (Derivation::Element, Type::Complex(part), _) => Some((*part).into()),
        (Derivation::Real, _, Type::Complex(part)) => Some(with_element(part)),
        // A dialect's own type may have a shape that is not known here.
        (_, Type::Dialect { name, .. }, _) if *name != "!llvm.ptr" => None,
        (Derivation::Element, ..) => Some(shaped.map_or(text, |shaped| shaped.element).into()),
        (Derivation::WithElement(element), ..) => Some(with_element(element)),
        (Derivation::Tensor, ..) => shaped.map(|shaped| spell(shaped, "tensor", shaped.element, &[])),
        (Derivation::Real, ..) => Some(text.into()),
        (Derivation::Inner, ..) => None,
    }
}

/// `second` is the text of an attribute, or a type.
pub(super) fn combine(text: &str, second: &str, how: Combination, resolve: &dyn Fn(&str) -> String) -> Option<String> {
    let numbers = || lex(second).filter(|&(kind, ..)| kind == Kind::Number).map(|(.., number)| number);
    let resolved = resolve(text);
    match (how, Type::parse(&resolved)?) {
        (Combination::Member, _) if numbers().count() <= MAX_MEMBER_DEPTH => {
            numbers().try_fold(text.to_owned(), |ty, index| member(&resolve(&ty), index.parse().ok()?))
        }
        (Combination::Field, Type::Dialect { parameters, .. }) => {
            let mut fields = parameters.into_iter().flat_map(entries);
            fields.find(|(name, _)| unquote(name) == unquote(second)).map(|(_, ty)| ty.into())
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
    let (dialect, kind) = name.split_once('.')?;
    let ty = match kind {
        "array" => trim(parameters.first()?.split_once('x')?.1),
        "struct" => {
            let list = split_bracketed(parameters.last()?.trim_start_matches("packed"), '(')?.0;
            // SPIR-V puts an offset after a member.
            split_commas(list).nth(index).filter(|ty| !ty.ends_with(']'))?
        }
        _ => return None,
    };
    // Inside an LLVM type, the dialect's other types lose their prefix.
    Some(if Type::parse(ty).is_some() { ty.into() } else { format!("{dialect}.{ty}") })
}
