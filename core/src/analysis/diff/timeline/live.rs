//! The newest version of each function and module of a log, and which of them a dump follows on.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::order::outer_ops;
use super::{Census, Counted, Place};
use crate::analysis::diff::fingerprint::mix;
use crate::analysis::diff::{Diff, Snapshot};
use crate::base::{EntityRef, Sort};
use crate::dialects::MODULE;
use crate::ir::{Op, Order, Walk};
use crate::text::types::without_parameters;

struct Version {
    place: Place,
    /// Whether no dump so far shows what is around it.
    is_top: bool,
    /// Its own, those directly in it, and all that are in it.
    name: Option<u64>,
    children: FxHashSet<u64>,
    symbols: FxHashSet<u64>,
    /// What it lies in, if the folder of its dump tells.
    outer_ops: Option<String>,
    content: u64,
    size: usize,
    census: Census,
}

impl Version {
    fn new(snapshot: &Snapshot, op: Op<'_>) -> Self {
        Self {
            place: (snapshot.index, op.id),
            is_top: false,
            name: name(op),
            children: op.children().filter_map(name).collect(),
            symbols: op.subtree().filter_map(name).collect(),
            outer_ops: (op == snapshot.subject()).then(|| outer_ops(snapshot.ir.source())).flatten(),
            content: op.subtree().fold(0, |hash, op| mix(hash, snapshot.fingerprints()[op.id.index()].key)),
            size: op.subtree().len(),
            census: Census::default(),
        }
    }
}

fn name(op: Op<'_>) -> Option<u64> {
    op.symbol().map(|name| mix(0, name))
}

/// A module may gain or lose its name, so that is no part of its key.
fn key(op: Op<'_>) -> u64 {
    mix(0, (op.name(), op.symbol().filter(|_| !op.is_module())))
}

#[derive(Default)]
pub struct Live(FxHashMap<u64, Vec<Version>>);

impl Live {
    /// A header seldom says which of several like-named ops was dumped, so the most similar one is taken.
    pub fn earlier_version(&self, snapshot: &Snapshot) -> Option<Place> {
        let own = Version::new(snapshot, snapshot.subject());
        let is_another = |other: &Version| {
            let is_nested = other.is_top && !other.children.is_disjoint(&own.symbols);
            let has_other_name = own.name.zip(other.name).is_some_and(|(own, other)| own != other);
            other.children.is_disjoint(&own.children) && (is_nested || has_other_name)
        };
        let is_beside = |other: &Version| Some(own.outer_ops.as_ref()? == other.outer_ops.as_ref()?);
        let similarity = |other: &&Version| {
            let shared = other.symbols.intersection(&own.symbols).count();
            let percent = 100 * shared / (other.symbols.len() + own.symbols.len() - shared).max(1);
            let is_top = other.is_top && shared == 0;
            (
                is_beside(other) == Some(true),
                other.content == own.content,
                percent,
                is_top,
                Reverse(other.size.abs_diff(own.size)),
                other.place,
            )
        };
        let likeliest = self
            .0
            .get(&key(snapshot.subject()))?
            .iter()
            .filter(|other| is_beside(other) != Some(false))
            .max_by_key(similarity)?;
        (!is_another(likeliest)).then_some(likeliest.place)
    }

    /// What has been dumped on its own and may be part of an op that is dumped for the first time, in log order.
    pub fn possible_parts(&self, subject: Op<'_>) -> Vec<Place> {
        let tops =
            |versions: &'_ Vec<Version>| Vec::from_iter(versions.iter().filter(|it| it.is_top).map(|it| it.place));
        let mut parts: Vec<_> = match subject.name() {
            MODULE => self.0.values().flat_map(tops).collect(),
            _ => subject
                .descendants()
                .filter(|op| op.is_scope())
                .filter_map(|op| self.0.get(&key(op)))
                .flat_map(tops)
                .collect(),
        };
        parts.order_by(Clone::clone);
        parts.dedup();
        parts
    }

    /// Replaces the versions that a dump supersedes. Returns them, and what that does to the whole program's census.
    /// `tops` are the ops of the dump that hold all others.
    pub fn update(&mut self, snapshot: &Snapshot, tops: &[Op<'_>], diff: &Diff) -> (Vec<Place>, Census) {
        let mut replaced = Vec::new();
        let erased = diff.erased.iter().filter(|old| old.op().is_scope());
        for old in diff.scopes.iter().map(|(_, old)| old).chain(erased) {
            let versions = self.0.entry(key(old.op())).or_default();
            let found = versions.iter().position(|version| version.place == old.place());
            replaced.extend(found.map(|found| versions.swap_remove(found)));
        }
        let top = tops[0];
        let before = diff.scopes.iter().find(|(new, _)| *new == top.id).map(|(_, old)| old.place());
        let is_top = before.is_none() || replaced.iter().any(|version| version.is_top && Some(version.place) == before);
        let scopes = || {
            tops.iter()
                .flat_map(|top| top.subtree())
                .filter(|op| op.is_scope() && !(op.is_implicit() && op.subtree().len() == 1))
        };
        // A function may have had dumps of its own before its module shows it.
        for op in scopes().filter(|&op| op != top && op.symbol().is_some() && diff.origin(op.id).is_none()) {
            let is_namesake = |version: &mut Version| version.is_top && version.name == name(op);
            replaced.extend(self.0.get_mut(&key(op)).into_iter().flat_map(|all| all.extract_if(.., is_namesake)));
        }
        let mut step = Census::default();
        for (counted, count) in replaced.iter().flat_map(|version| &version.census) {
            *step.entry(counted.clone()).or_default() -= count;
        }
        for op in scopes() {
            let version = Version { is_top: is_top && op == top, census: census(op), ..Version::new(snapshot, op) };
            for (counted, count) in version.census.iter() {
                *step.entry(counted.clone()).or_default() += count;
            }
            self.0.entry(key(op)).or_default().push(version);
        }
        step.retain(|_, count| *count != 0);
        (replaced.into_iter().map(|version| version.place).collect(), step)
    }
}

/// Without nested functions and modules.
fn census(scope: Op<'_>) -> Census {
    let (mut ops, mut types) = (FxHashMap::<&str, i64>::default(), FxHashMap::<&str, i64>::default());
    scope.walk_in(Order::Pre, |op| {
        if op != scope && op.is_scope() {
            return Walk::Skip;
        } else if !op.is_implicit() {
            *ops.entry(op.name()).or_default() += 1;
        }
        for ty in op.results().filter_map(|result| result.likely_type()).map(|ty| crate::ir::resolve_alias(op, ty)) {
            let name = without_parameters(ty);
            let kind = if name == ty && !ty.starts_with('!') { "scalar" } else { name };
            *types.entry(kind).or_default() += 1;
        }
        Walk::Advance
    });
    let ops = ops.into_iter().map(|(name, count)| (Counted::Op(name.into()), count));
    ops.chain(types.into_iter().map(|(kind, count)| (Counted::Type(kind.into()), count))).collect()
}
