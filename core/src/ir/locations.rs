//! What the location of an op says: the frames of a call stack, and names.

use rustc_hash::FxHashSet;

use super::Op;
use super::aliases::PerAlias;
use crate::text::locations::{Part, parts};
use crate::text::unquote;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// A name that the producer gave, such as `jit(f)/layer1/add`; may be empty.
    pub name: String,
    /// `file:line:column`; may be empty.
    pub place: String,
}

fn place(file: &str, numbers: &str) -> String {
    [&unquote(file), numbers].concat()
}

/// The frames of an op's location, innermost first. The parts of a fused location follow each other, and what an
/// alias stands for comes only once.
pub fn frames(op: Op<'_>) -> Vec<Frame> {
    let (mut frames, mut seen) = (Vec::<Frame>::new(), FxHashSet::default());
    let mut stack = vec![parts(op.ir.text(op.location_span()))];
    let mut is_named = false;
    while let Some(rest) = stack.last_mut() {
        match (rest.next(), frames.last_mut().filter(|_| std::mem::take(&mut is_named))) {
            (None, _) => drop(stack.pop()),
            (Some(Part::Name(name, has_child)), _) => {
                frames.push(Frame { name: unquote(name).into(), place: String::new() });
                is_named = has_child;
            }
            (Some(Part::Place(file, numbers)), Some(named)) => named.place = place(file, numbers),
            (Some(Part::Place(file, numbers)), None) => {
                frames.push(Frame { name: String::new(), place: place(file, numbers) });
            }
            (Some(Part::Alias(name)), named) => {
                if let Some(alias) = op.chunk().aliases.meaning(name).filter(|&alias| seen.insert(alias)) {
                    is_named = named.is_some();
                    stack.push(parts(op.ir.text(alias)));
                }
            }
            (Some(Part::Break), _) => {}
        }
    }
    frames.retain(|frame| *frame != Frame::default());
    frames
}

/// Tells for op after op whether a name or a place in its location passes a test.
pub fn searcher<'a>(mut test: impl FnMut(&str) -> bool) -> impl FnMut(Op<'a>) -> bool {
    let mut known = PerAlias::default();
    move |op| {
        known.fold(op.ir, op.ir.text(op.location_span()), |text, known| {
            parts(text).any(|part| match part {
                Part::Name(name, _) => name != "\"\"" && test(&unquote(name)),
                Part::Place(file, numbers) => test(&place(file, numbers)),
                Part::Alias(name) => op.chunk().aliases.meaning(name).and_then(|alias| known.get(alias)) == Some(&true),
                Part::Break => false,
            })
        })
    }
}

/// Gives for location after location, each with an op near it, its first two names in their quotes.
pub fn first_names<'a>() -> impl FnMut(Op<'a>, &'a str) -> Vec<&'a str> {
    let mut known = PerAlias::<Vec<&str>>::default();
    move |op, location| {
        known.fold(op.ir, location, |text, known| {
            let (mut names, mut rest) = (Vec::new(), parts(text));
            while names.len() < 2
                && let Some(part) = rest.next()
            {
                match part {
                    Part::Name(name, _) => names.push(name),
                    Part::Alias(name) => {
                        let alias = op.chunk().aliases.meaning(name);
                        names.extend(alias.and_then(|alias| known.get(alias)).into_iter().flatten());
                    }
                    Part::Place(..) | Part::Break => {}
                }
            }
            names.truncate(2);
            names
        })
    }
}

/// Gives for op after op the innermost place in its location.
pub fn first_places<'a>() -> impl FnMut(Op<'a>) -> Option<String> {
    let mut known = PerAlias::<Option<(&str, &str)>>::default();
    move |op| {
        let first = known.fold(op.ir, op.ir.text(op.location_span()), |text, known| {
            parts(text).find_map(|part| match part {
                Part::Place(file, numbers) => Some((file, numbers)),
                Part::Alias(name) => *known.get(op.chunk().aliases.meaning(name)?)?,
                Part::Name(..) | Part::Break => None,
            })
        });
        first.map(|(file, numbers)| place(file, numbers))
    }
}
