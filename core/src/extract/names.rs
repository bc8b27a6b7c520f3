//! Names for the values of the new function: the original ones, except where two would clash.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Plan, inputs};
use crate::ir::{Op, Value, ValueId};

pub struct Names<'a> {
    /// For arguments and for results of the body's ops, by the first value of each `%x:2`.
    chosen: FxHashMap<ValueId, Cow<'a, str>>,
    arguments: FxHashSet<ValueId>,
    /// The names that are visible in the whole function.
    taken: FxHashSet<Cow<'a, str>>,
    /// All names in the slice, which a new one must avoid.
    original: FxHashSet<&'a str>,
    counter: usize,
}

/// The name without any `#1`.
fn stem(value: Value<'_>) -> &str {
    value.ir.text(value.name_span())
}

/// The values that an op's regions define.
fn inner_values(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    let arguments = op.subtree().flat_map(Op::blocks).flat_map(|block| block.arguments());
    arguments.chain(op.descendants().flat_map(Op::results))
}

impl<'a> Names<'a> {
    pub fn new(plan: &Plan<'a>) -> Self {
        let results = || plan.body.iter().flat_map(|op| op.results());
        let all =
            plan.arguments.iter().copied().chain(results()).chain(plan.body.iter().flat_map(|&op| inner_values(op)));
        let arguments = plan.arguments.iter().map(|value| value.id).collect();
        let (chosen, taken) = Default::default();
        let mut names = Self { chosen, arguments, taken, original: all.map(stem).collect(), counter: 0 };
        for &argument in &plan.arguments {
            // One result of `%x:2` is a value of its own here.
            let name = argument.name();
            let name = if name.contains('#') { names.fresh(&name).into() } else { names.claim(stem(argument)) };
            names.chosen.insert(argument.id, name);
        }
        let mut group = None;
        for result in results().filter(|result| !result.name_span().is_empty()) {
            let name = match group.take() {
                Some((span, name)) if span == result.name_span() => name,
                _ => names.claim(stem(result)),
            };
            group = Some((result.name_span(), name.clone()));
            names.chosen.insert(result.id, name);
        }
        names
    }

    fn claim(&mut self, name: &'a str) -> Cow<'a, str> {
        if self.taken.insert(name.into()) { name.into() } else { self.fresh(name).into() }
    }

    fn fresh(&mut self, like: &str) -> String {
        // A name that starts with a digit must be all digits.
        let prefix = if like[1..].starts_with(|c: char| c.is_ascii_digit()) { "%v" } else { "%" };
        let base = format!("{prefix}{}", like[1..].replace('#', "_"));
        let mut name = base.clone();
        while self.original.contains(&*name) || !self.taken.insert(name.clone().into()) {
            self.counter += 1;
            name = format!("{base}_{}", self.counter);
        }
        name
    }

    /// How a use of an argument, or of a result of the body, is spelled.
    pub fn of(&self, value: Value<'_>) -> String {
        let name = value.name();
        let number = name.find('#').filter(|_| !self.arguments.contains(&value.id)).map_or("", |hash| &name[hash..]);
        format!("{}{number}", self.chosen[&value.id])
    }

    /// What to write for the names in the text of one op of the body. Keys before its name are its results.
    pub fn renames(&mut self, op: Op<'a>) -> Renames<'a> {
        let results = op.results().filter_map(|result| Some((stem(result), self.chosen.get(&result.id)?.to_string())));
        let results = results.filter(|(old, new)| old != new).collect();
        let mut uses: FxHashMap<String, String> = FxHashMap::default();
        for value in inputs(op) {
            let (old, new) = (value.name().into_owned(), self.of(value));
            // `%x` and `%x#0` are the same value.
            let other_spelling =
                old.strip_suffix("#0").map(str::to_owned).or_else(|| (!old.contains('#')).then(|| format!("{old}#0")));
            if old != new || op.subtree().len() > 1 {
                uses.extend(other_spelling.map(|old| (old, new.clone())));
                uses.insert(old, new);
            }
        }
        let mut inner = FxHashMap::default();
        for name in inner_values(op).map(stem).filter(|name| !name.is_empty()) {
            let is_own_result =
                op.results().take(64).any(|result| self.chosen.get(&result.id).is_some_and(|own| own == name));
            if self.taken.contains(name) && !is_own_result && !uses.contains_key(name) && !inner.contains_key(name) {
                inner.insert(name, self.fresh(name));
            }
        }
        Renames { results, uses, inner }
    }
}

#[derive(Default)]
pub struct Renames<'a> {
    results: FxHashMap<&'a str, String>,
    uses: FxHashMap<String, String>,
    inner: FxHashMap<&'a str, String>,
}

impl Renames<'_> {
    pub fn apply(&self, token: &str, is_result: bool) -> Option<String> {
        if is_result {
            return self.results.get(token).cloned();
        }
        let (stem, number) = token.split_at(token.find('#').unwrap_or(token.len()));
        self.uses.get(token).cloned().or_else(|| Some(format!("{}{number}", self.inner.get(stem)?)))
    }
}
