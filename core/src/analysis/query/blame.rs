//! Which op a compiler's error line, or a bare place, is about.

use super::Advice;
use crate::input::{Position, split_diagnostic};
use crate::ir::{Ir, OpSet, locations};
use crate::text::locations::{Part, parts};
use crate::text::unquote;

/// Of a long call stack, the first few parts tell ops apart.
const MAX_PARTS: usize = 6;

/// A part of the location that an error names.
enum Clue {
    Name(String),
    /// Column 0 is any.
    Place(String, Position),
}

pub struct Blame {
    /// Innermost first.
    clues: Vec<Clue>,
    op_name: Option<String>,
}

/// `file:12:7` or `12:7`, and whatever follows a further colon.
fn split_place(text: &str) -> Option<(String, Position)> {
    let pieces: Vec<_> = text.split(':').collect();
    // A range goes on with ` to :9`.
    let number = |piece: &str| piece.trim_end_matches(" to ").trim_end().parse().ok();
    let (at, position) = pieces.windows(2).enumerate().rev().find_map(|(at, pair)| {
        Some((at, Position { line: pair[0].trim_start().parse().ok()?, column: number(pair[1])? }))
    })?;
    Some((pieces[..at].join(":"), position))
}

fn clues(location: &str) -> Vec<Clue> {
    // Python names a line in its own way, and no column.
    if let Some((file, rest)) = location.strip_prefix("File \"").and_then(|rest| rest.split_once("\", line ")) {
        let line = rest.split(',').next().and_then(|line| line.parse().ok());
        return Vec::from_iter(line.map(|line| Clue::Place(file.into(), Position { line, column: 0 })));
    } else if !location.contains('"') {
        let without_column =
            || split_place(&format!("{}:0", location.strip_suffix(": ")?)).filter(|(_, at)| at.line > 0);
        return Vec::from_iter(split_place(location).or_else(without_column).map(|(file, at)| Clue::Place(file, at)));
    }
    let clue = |part| match part {
        Part::Name(name, _) => Some(Clue::Name(unquote(name).into())),
        Part::Place(file, numbers) => split_place(numbers).map(|(_, at)| Clue::Place(unquote(file).into(), at)),
        Part::Alias(_) | Part::Break => None,
    };
    parts(location).filter_map(clue).take(MAX_PARTS).collect()
}

/// From `'a.b' op`, `operation 'a.b'` or `"a.b"(%0)`.
fn op_name(message: &str) -> Option<String> {
    let pieces: Vec<_> = message.split(['\'', '"']).collect();
    let names_op = |[before, name, after]: &[&str; 3]| {
        let is_name = name.contains('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "._$-".contains(c));
        let is_introduced = ["op ", "operation "].iter().any(|word| before.ends_with(word));
        is_name && (is_introduced || ["(%", "()", " op"].iter().any(|next| after.starts_with(next)))
    };
    pieces
        .windows(3)
        .filter_map(|three| three.try_into().ok())
        .find(|three| names_op(three))
        .map(|three| three[1].into())
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether one path is the other with more before it.
fn is_same_path(a: &str, b: &str) -> bool {
    let extends = |long: &str, short| long.strip_suffix(short).is_some_and(|rest| rest.ends_with(['/', '\\', ' ']));
    a == b || extends(a, b) || extends(b, a)
}

fn is_ir_file(path: &str) -> bool {
    path.contains(".mlir") || ["ir", ".log", ".txt"].iter().any(|end| path.ends_with(end))
}

impl Clue {
    /// `text` is a name or a place from an op's location.
    fn is(&self, text: &str) -> bool {
        match self {
            Self::Name(name) => name == text,
            Self::Place(file, at) => {
                text.contains(base_name(file))
                    && split_place(text).is_some_and(|own| {
                        own.1.line == at.line && [0, own.1.column].contains(&at.column) && is_same_path(&own.0, file)
                    })
            }
        }
    }
}

impl Blame {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (found, message) = match split_diagnostic(text) {
            // Python's bindings put the location after `error:`.
            Some((place, message)) if clues(place).is_empty() && message.starts_with(['"', 'l', 'c', 'f']) => {
                let location = message.split_once(": ").map_or("", |(location, _)| location);
                (if location.contains('"') { clues(location) } else { Vec::new() }, message)
            }
            Some((place, message)) => (clues(place), message),
            None if text.starts_with("loc(") || text.starts_with("File \"") => (clues(text.split(": ").next()?), text),
            None => (clues(text.split(": ").next().filter(|place| !place.contains(['"', '\'']))?), text),
        };
        let op_name = op_name(message).filter(|_| !found.is_empty() || message != text);
        (!found.is_empty() || op_name.is_some()).then_some(Self { clues: found, op_name })
    }

    /// The ops whose location has the first clue, and as many of the others as can be had.
    fn located(&self, ir: &Ir, among: &OpSet) -> OpSet {
        let mut found = among.clone();
        let mut narrow = |fitting: OpSet, is_needed: bool| {
            if is_needed || found.iter().any(|op| fitting.contains(op)) {
                found.keep_only(&fitting);
            }
        };
        let Some(first) = self.clues.first() else { return OpSet::empty(ir) };
        for (index, clue) in self.clues.iter().enumerate() {
            narrow(OpSet::select(ir, locations::searcher(|text| clue.is(text))), index == 0);
        }
        // An error names the op that was made at a place, rather than those in the calls from there.
        let mut first_place = locations::first_places();
        narrow(OpSet::select(ir, |op| first_place(op).is_some_and(|place| first.is(&place))), false);
        found
    }

    /// The ops that fit best. If they do not fit in full, advice says how.
    pub fn find(&self, ir: &Ir) -> (OpSet, Option<Advice>) {
        let name = self.op_name.as_deref();
        let place = self
            .clues
            .iter()
            .find_map(|clue| if let Clue::Place(file, at) = clue { Some((&**file, *at)) } else { None });
        let there = place.and_then(|(_, at)| ir.op_at(at));
        let is_open = place.is_some_and(|(file, _)| {
            ["", "-", "<stdin>"].contains(&file) || is_same_path(base_name(file), base_name(ir.source().name()))
        });
        let at_place = OpSet::of(ir, there.map(|op| op.id));
        let is_there = there.is_some_and(|op| name.is_none_or(|name| op.name() == name));
        if is_open && is_there {
            return (at_place, None);
        }
        let named = OpSet::select(ir, |op| name.is_none_or(|name| op.name() == name));
        let located = self.located(ir, &named);
        let is_ir = is_open || place.is_some_and(|(file, _)| is_ir_file(file));
        if !located.is_empty() {
            return (located, None);
        } else if is_there && is_ir {
            let message = "That names another file. This shows the op at the same place in this one.".into();
            return (at_place, name.is_none().then_some(Advice { message, instead: None }));
        }
        let instead = place.filter(|_| there.is_some() && is_ir).map(|(_, at)| format!("{}:{}", at.line, at.column));
        let advice = |message: String, instead| Some(Advice { message, instead });
        let Some(name) = name else { return (located, advice("No op has that location.".into(), None)) };
        let sources = self.located(ir, &OpSet::select(ir, |_| true));
        if !sources.is_empty() {
            (sources, advice(format!("No {name} has that location. This shows the other ops that have it."), None))
        } else if !named.is_empty() {
            (
                named,
                advice(format!("No {name} is at that place or has that location. This shows each {name}."), instead),
            )
        } else if is_open && there.is_some() {
            (
                at_place,
                advice(format!("There is no {name} here. A pass may have made it of the op at that place."), None),
            )
        } else {
            (named, advice(format!("There is no {name} here, and no op has that location."), instead))
        }
    }
}
