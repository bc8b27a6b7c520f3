//! The tests behind the matchers that look at one op at a time.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::arguments::Args;
use super::matches::Matches;
use super::pattern::{Pattern, around_hex_data};
use super::shapes;
use crate::analysis::diff::Change;
use crate::dialects::Trait;
use crate::ir::locations;
use crate::ir::resolve_alias;
use crate::ir::{Ir, KindId, Op, OpSet};
use crate::text::TokenKind;
use crate::text::lex;
use crate::text::numbers::Number;
use crate::text::split_value;
use crate::text::types::Type;

pub fn named(a: Args<'_>, test: impl Fn(&str) -> bool) -> Matches {
    let kinds: PrimaryMap<KindId, bool> = a.ir.op_names().map(test).collect();
    a.select(|op| kinds[op.kind()])
}

pub fn attribute<'a>(op: Op<'a>, name: &str) -> Option<&'a str> {
    let name = match name {
        "operand_segment_sizes" if op.attribute(name).is_none() => "operandSegmentSizes",
        "result_segment_sizes" if op.attribute(name).is_none() => "resultSegmentSizes",
        name => name,
    };
    op.attributes().find(|attribute| attribute.name == name).map(|attribute| attribute.value)
}

/// Ops with a text that matches, as it is written or with its aliases expanded.
pub fn with_text<'a, Texts>(a: Args<'a>, pattern: &'a Pattern, texts: impl Fn(Op<'a>) -> Texts) -> Matches
where
    Texts: IntoIterator<Item = &'a str>,
{
    let (mut known, mut matches_expanded) = (FxHashMap::default(), pattern.through_aliases());
    a.select(|op| {
        texts(op).into_iter().any(|text| {
            let test = || pattern.is_match(text) || matches_expanded(op, text);
            *known.entry((op.chunk().root, text)).or_insert_with(test)
        })
    })
}

pub fn located(a: Args<'_>, test: impl Fn(&str) -> bool) -> OpSet {
    OpSet::select(a.ir, locations::searcher(test))
}

pub fn mentioning(a: Args<'_>, word: &str) -> Matches {
    if shapes::split(word).is_some() {
        return shaped(a, word, false);
    }
    let is_value = word.starts_with('%') && word.len() > 1;
    let holds = |text: &str| {
        let found = contains_ignoring_case(text, word);
        // `%1` does not mean `%10`.
        let is_whole = |(kind, _, token): (_, _, &str)| {
            kind == TokenKind::Value && (token == word || split_value(token).0 == word)
        };
        found && (!is_value || lex(text).any(is_whole))
    };
    searched(a, &holds, Pattern::word(word).filter(|_| !is_value), false)
}

/// Unless `is_whole`, the shape may be some of the sizes of a larger one.
pub fn shaped(a: Args<'_>, word: &str, is_whole: bool) -> Matches {
    // One size alone is a shape only here.
    let (sizes, element) = shapes::split(word).unwrap_or((vec![word], ""));
    let pattern = || shapes::pattern(&sizes, element, is_whole);
    let Some(plain) = pattern() else { return OpSet::empty(a.ir).into() };
    searched(a, &|text| text.contains(sizes[0]) && plain.is_match(text), pattern(), true)
}

/// Ops with a text that `holds` something, or that matches `pattern` with its aliases written out. `in_all_types` adds
/// the types that an op's text leaves out.
fn searched(a: Args<'_>, holds: &dyn Fn(&str) -> bool, pattern: Option<Pattern>, in_all_types: bool) -> Matches {
    let kinds: PrimaryMap<KindId, bool> = a.ir.op_names().map(holds).collect();
    let located = located(a, holds);
    let mut through_aliases = pattern.as_ref().map(Pattern::through_aliases);
    let mut in_aliases = |op, text| through_aliases.as_mut().is_some_and(|matches| matches(op, text));
    let mut types = FxHashMap::default();
    let found = OpSet::select(a.ir, |op| {
        let own = || op.own_spans().map(|span| a.ir.text(span));
        let mut unwritten_types =
            op.results().filter_map(|result| result.likely_type()).filter(|ty| in_all_types || ty.contains(['#', '!']));
        !op.is_implicit()
            && (kinds[op.kind()]
                || located.contains(op.id)
                || own().any(|text| around_hex_data(text).any(holds))
                || own().any(|text| in_aliases(op, text))
                || unwritten_types
                    .any(|ty| *types.entry((op.chunk().root, ty)).or_insert_with(|| holds(ty) || in_aliases(op, ty))))
    });
    found.into()
}

fn contains_ignoring_case(text: &str, word: &str) -> bool {
    let (text, word) = (text.as_bytes(), word.as_bytes());
    let Some(first) = word.first() else { return true };
    let mut starts = memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text);
    starts.any(|start| text.get(start..start + word.len()).is_some_and(|part| part.eq_ignore_ascii_case(word)))
}

/// The value of a constant that `mlir-query` tests: a scalar or a splat of a builtin type.
fn splat(op: Op<'_>) -> Option<Number> {
    let result = op.results().next()?;
    let ty = Type::parse(resolve_alias(op, result.likely_type()?)).ok()?;
    let is_number = matches!(ty, Type::Integer { .. } | Type::Index | Type::Float(_));
    let is_value =
        is_number || matches!(&ty, Type::Shaped(shaped) if shaped.container != "memref" && shaped.dimensions.is_some());
    match op.elements() {
        _ if !is_value => None,
        Some(elements) => elements.splat(),
        None if op.name().ends_with(".zero") => {
            let element = if let Type::Shaped(shaped) = ty { Type::parse(shaped.element).ok()? } else { ty };
            match element {
                Type::Float(_) => Some(Number::Float(0.0)),
                Type::Integer { .. } => Some(Number::Integer(0)),
                _ => None,
            }
        }
        None => None,
    }
}

fn with_splat(a: Args<'_>, test: &dyn Fn(Number) -> bool) -> Matches {
    let mut known = FxHashMap::default();
    a.select(|op| {
        let Some(result) = op.results().next().filter(|_| op.has(Trait::Constant)) else { return false };
        *known.entry((op.spelling(), result.type_key())).or_insert_with(|| splat(op).is_some_and(test))
    })
}

pub fn integer(a: Args<'_>, test: fn(i128) -> bool) -> Matches {
    with_splat(a, &|number| matches!(number, Number::Integer(value) if test(value)))
}

pub fn float(a: Args<'_>, test: fn(f64) -> bool) -> Matches {
    with_splat(a, &|number| matches!(number, Number::Float(value) if test(value)))
}

/// Ops with a relative that the first argument matches.
pub fn related<'a, Relatives: IntoIterator<Item = Op<'a>>>(
    a: Args<'a>,
    relatives: impl Fn(Op<'a>) -> Relatives,
) -> Matches {
    let wanted = a.ops(0);
    a.select(|op| relatives(op).into_iter().any(|relative| wanted.contains(relative.id)))
}

pub fn inside(ir: &Ir, outer: &OpSet) -> OpSet {
    let mut found = OpSet::empty(ir);
    for op in outer.iter() {
        if !found.contains(op) {
            for nested in ir.op(op).descendants() {
                found.insert(nested.id);
            }
        }
    }
    found
}

pub fn around(ir: &Ir, inner: &OpSet) -> OpSet {
    let mut found = OpSet::empty(ir);
    for op in inner.iter() {
        ir.op(op).ancestors().all(|outer| found.insert(outer.id));
    }
    found
}

pub fn defining(ir: &Ir, name: &str) -> OpSet {
    let name = name.strip_prefix('@').unwrap_or(name);
    let is_as_written = |text: &str| text.trim_start_matches('@').trim_matches('"') == name;
    OpSet::select(ir, |op| {
        op.attribute("sym_name").is_some_and(is_as_written) || op.symbol().is_some_and(|own| own == name)
    })
}

pub fn changed(a: Args<'_>, change: Change) -> Matches {
    a.select(|op| a.context.diff.is_some_and(|diff| diff.change(op.id) == change))
}
