//! Types: `f32`, `tensor<?x4xf32, #layout>`, `!llvm.ptr<3>`, `(i1, f32) -> f32`.

use winnow::ascii::{dec_uint, multispace0};
use winnow::combinator::{alt, delimited, eof, fail, opt, repeat, separated, terminated};
use winnow::prelude::*;

use super::brackets::list;
use super::floats::FloatKind;
use super::stream::{group, kind, parameters_of, parse_outline, span_of, spanned, spelled};
use super::{Expected, Parsed, TokenKind, Tokens, peek};
use crate::base::Span;

/// Parts that are types or attributes themselves are text.
#[derive(Clone, Debug, PartialEq)]
pub enum Type<'a> {
    Integer {
        bits: u32,
        signedness: Signedness,
    },
    Index,
    Float(FloatKind),
    None,
    Complex(&'a str),
    Tuple(Vec<&'a str>),
    Shaped(Shaped<'a>),
    Function {
        inputs: Vec<&'a str>,
        results: Vec<&'a str>,
    },
    /// `!name<parameters>`, or an alias.
    Dialect {
        name: &'a str,
        parameters: Vec<&'a str>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

/// A tensor, memref or vector.
#[derive(Clone, Debug, PartialEq)]
pub struct Shaped<'a> {
    pub container: &'a str,
    /// `None` if unranked.
    pub dimensions: Option<Vec<Dimension>>,
    pub element: &'a str,
    /// A tensor's encoding, or a memref's layout and memory space.
    pub extras: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Static(u64),
    Dynamic,
    Scalable(u64),
}

/// What MLIR prints in IR that is broken.
const NULL_TYPE: &str = "<<NULL TYPE>>";

/// Where the parts of a type are.
enum Outline {
    Function { inputs: Span, results: Span },
    Named { name: Span, parameters: Span },
}

/// type ::= named-type | function-type
fn outline(input: &mut Tokens<'_>) -> Parsed<Outline> {
    alt((named_type, function_type)).context("a type").parse_next(input)
}

/// The text of a type.
pub(crate) fn any_type(input: &mut Tokens<'_>) -> Parsed<Span> {
    outline.take().map(span_of).parse_next(input)
}

/// named-type ::= `!` name parameters? | container parameters | scalar
fn named_type(input: &mut Tokens<'_>) -> Parsed<Outline> {
    let name = alt((kind(TokenKind::Word), kind(TokenKind::Bang), spelled(NULL_TYPE))).parse_next(input)?;
    let parameters = match &input.state[name] {
        NULL_TYPE => Span::default(),
        word if word.starts_with('!') => opt(parameters_of(name)).parse_next(input)?.unwrap_or_default(),
        word if takes_parameters(word) => kind(TokenKind::Angle).context("`<...>`").parse_next(input)?.inside(),
        word if is_scalar_keyword(word) => Span::default(),
        _ => return fail(input),
    };
    Ok(Outline::Named { name, parameters })
}

/// function-type ::= `(` type-list `)` `->` (`(` type-list `)` | named-type)
fn function_type(input: &mut Tokens<'_>) -> Parsed<Outline> {
    let types = || group("(").map(|tokens| span_of(tokens).inside());
    let results = alt((types(), spanned(named_type).map(|(_, span)| span))).context("result types");
    (types(), spelled("->").context("`->`"), results)
        .map(|(inputs, _, results)| Outline::Function { inputs, results })
        .parse_next(input)
}

/// type-list ::= (type (`,` type)*)?
///
/// Some dialects put a `{%size}` after a type, which is stepped over.
fn type_list(input: &mut Tokens<'_>, each: impl FnMut(Span)) -> Parsed<()> {
    separated(0.., terminated(any_type.map(each), opt(group("{"))), spelled(",")).parse_next(input)
}

/// result-types ::= `(` type-list `)` | named-type
pub(crate) fn result_types(input: &mut Tokens<'_>, each: impl FnMut(Span)) -> Parsed<()> {
    if opt(spelled("(")).parse_next(input)?.is_none() {
        return any_type.map(each).parse_next(input);
    }
    type_list(input, each)?;
    spelled(")").void().context("a type or `)`").parse_next(input)
}

/// integer-type ::= (`i` | `si` | `ui`) width
fn integer_type(input: &mut &str) -> Parsed<Type<'static>> {
    let signedness =
        alt(('i'.value(Signedness::Signless), "si".value(Signedness::Signed), "ui".value(Signedness::Unsigned)));
    terminated((signedness, dec_uint), eof)
        .map(|(signedness, bits)| Type::Integer { bits, signedness })
        .parse_next(input)
}

/// scalar ::= integer-type | float-type | `index` | `none` | `token`
fn scalar(word: &str) -> Option<Type<'_>> {
    match word {
        "index" => Some(Type::Index),
        "none" => Some(Type::None),
        "token" => Some(Type::Dialect { name: word, parameters: Vec::new() }),
        _ => FloatKind::named(word).map(Type::Float).or_else(|| Some(peek(word, integer_type)?.0)),
    }
}

pub(crate) fn is_scalar_keyword(word: &str) -> bool {
    scalar(word).is_some()
}

/// container ::= `tensor` | `memref` | `vector` | `complex` | `tuple`
pub(crate) fn takes_parameters(word: &str) -> bool {
    matches!(word, "tensor" | "memref" | "vector" | "complex" | "tuple")
}

pub(crate) fn is_builtin_keyword(word: &str) -> bool {
    takes_parameters(word) || is_scalar_keyword(word)
}

/// dimensions ::= `*` `x` | ((integer | `?` | `[` integer `]`) `x`)*
fn dimensions(input: &mut &str) -> Parsed<Option<Vec<Dimension>>> {
    let times = || (multispace0, 'x', multispace0);
    let scalable = delimited('[', dec_uint, ']').map(Dimension::Scalable);
    let dimension = alt((dec_uint.map(Dimension::Static), '?'.value(Dimension::Dynamic), scalable));
    alt((('*', times()).value(None), repeat(0.., terminated(dimension, times())).map(Some))).parse_next(input)
}

impl<'a> Type<'a> {
    /// All of `text` must be one type.
    pub fn parse(text: &'a str) -> Parsed<Self> {
        match Self::parse_start(text)? {
            (ty, "") => Ok(ty),
            _ => Err(Expected::new("the end of the type")),
        }
    }

    /// The type that a text starts with, and the rest.
    pub fn parse_start(text: &'a str) -> Parsed<(Self, &'a str)> {
        let (outline, rest) = parse_outline(text, outline)?;
        let ty = match outline {
            Outline::Function { inputs, results } => {
                Self::Function { inputs: list(&text[inputs]).collect(), results: list(&text[results]).collect() }
            }
            Outline::Named { name, parameters } => Self::named(&text[name], list(&text[parameters]))?,
        };
        Ok((ty, rest))
    }

    /// shaped-type ::= (`tensor` | `memref` | `vector`) `<` dimensions type (`,` attribute)* `>`
    fn named(name: &'a str, mut parameters: impl Iterator<Item = &'a str>) -> Parsed<Self> {
        const ELEMENT: Expected = Expected::new("an element type");
        Ok(match name {
            "complex" => Self::Complex(parameters.next().ok_or(ELEMENT)?),
            "tuple" => Self::Tuple(parameters.collect()),
            "tensor" | "memref" | "vector" => {
                let mut element = parameters.next().ok_or(ELEMENT)?;
                let dimensions = dimensions(&mut element)?;
                Self::Shaped(Shaped { container: name, dimensions, element, extras: parameters.collect() })
            }
            _ => scalar(name).unwrap_or_else(|| Self::Dialect { name, parameters: parameters.collect() }),
        })
    }
}

impl Shaped<'_> {
    /// How many elements it has, if that is fixed.
    pub fn element_count(&self) -> Option<u64> {
        self.dimensions.as_ref()?.iter().try_fold(1_u64, |count, dimension| match dimension {
            Dimension::Static(size) => count.checked_mul(*size),
            _ => None,
        })
    }

    /// The dimensions as the text spells them.
    pub fn sizes(&self) -> Vec<String> {
        let spell = |dimension: &Dimension| match dimension {
            Dimension::Static(size) => size.to_string(),
            Dimension::Dynamic => "?".into(),
            Dimension::Scalable(size) => format!("[{size}]"),
        };
        self.dimensions.as_ref().map_or(vec!["*".into()], |dimensions| dimensions.iter().map(spell).collect())
    }
}

/// `tensor` for `tensor<4xf32>`, and all of a type that has no parameters.
pub fn without_parameters(ty: &str) -> &str {
    ty.split_once('<').map_or(ty, |(name, _)| name)
}
