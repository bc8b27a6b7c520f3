//! The dumps of a pass log, or several files, as a series of states.
//!
//! Dumps are listed at once and parsed when needed. Only a few stay in memory.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::mix;
use super::pairing::Side;
use super::{Change, Diff, OpIn, State, scopes};
use crate::input::{Document, Refusal, Source};
use crate::ir::{Op, OpId};
use crate::syntax;

/// How many ops the parsed dumps in memory may have together.
const MAX_CACHED_OPS: usize = 500_000;

/// One dump.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Row {
    pub pass: String,
    pub argument: String,
    /// Of its header.
    pub line: u32,
    pub is_before: bool,
    pub failed: bool,
    /// The op that the pass ran on. This and all below are known once the dump has been analysed.
    pub scope: String,
    pub ops: u32,
    pub inserted: u32,
    pub erased: u32,
    pub modified: u32,
    pub problems: u32,
    /// Whether no earlier dump shows the op, so that nothing is known of what the pass changed.
    pub is_first: bool,
}

/// A change to one op, which is followed through the dumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub dump: usize,
    pub change: Change,
}

/// What is counted along the passes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Counted {
    Op(String),
    /// Results of a kind of type, such as `tensor` or `!llvm.ptr`.
    Type(String),
}

pub type Census = FxHashMap<Counted, i64>;

/// An op of a dump.
type Place = (usize, OpId);

struct Dump {
    source: Rc<Source>,
    documents: Vec<Document>,
    is_whole_file: bool,
    /// What its subject is compared with.
    baseline: Option<Place>,
    /// For each op, a number that it keeps from dump to dump.
    lineage: Vec<u32>,
    replaces: Vec<Place>,
}

/// The newest version of a function or module.
struct Live {
    place: Place,
    is_top: bool,
    content: u64,
    size: usize,
    symbols: FxHashSet<u64>,
    census: Census,
}

pub struct Timeline {
    dumps: Vec<Dump>,
    rows: Vec<Row>,
    analysed: usize,
    cache: VecDeque<Rc<State>>,
    live: FxHashMap<u64, Vec<Live>>,
    /// The dump that shows the next version of a function or module on its own.
    next_version: FxHashMap<Place, Place>,
    events: Vec<(u32, Event)>,
    lineages: u32,
    /// For each analysed dump, by how much it changes the whole program's census.
    census_steps: Vec<Census>,
}

impl Timeline {
    /// A source with dump headers gives its dumps; one without is a dump by itself.
    pub fn new(sources: &[Rc<Source>]) -> Self {
        let (mut dumps, mut rows) = (Vec::new(), Vec::new());
        for source in sources {
            let is_log = Self::is_log(source);
            let mut add = |documents: Vec<Document>, row: Row| {
                dumps.push(Dump {
                    source: Rc::clone(source),
                    documents,
                    is_whole_file: !is_log,
                    baseline: None,
                    lineage: Vec::new(),
                    replaces: Vec::new(),
                });
                rows.push(row);
            };
            if !is_log {
                add(source.documents().to_vec(), Row { pass: source.name().into(), line: 1, ..Row::default() });
            }
            for (document, header) in
                source.documents().iter().filter_map(|document| Some((document, document.dump.clone()?)))
            {
                let (pass, argument, scope) = (header.pass, header.argument, header.scope.unwrap_or_default());
                let row = Row {
                    pass,
                    argument,
                    scope,
                    line: header.line,
                    is_before: header.is_before,
                    failed: header.failed,
                    ..Row::default()
                };
                add(vec![document.clone()], row);
            }
        }
        let (cache, live, next_version, events, census_steps) = Default::default();
        Self { dumps, rows, analysed: 0, cache, live, next_version, events, lineages: 0, census_steps }
    }

    pub fn is_log(source: &Source) -> bool {
        source.documents().iter().any(|document| document.dump.is_some())
    }

    /// Refuses, by its name, the first file that is neither a log nor MLIR.
    pub fn check_files(&mut self) -> Result<(), String> {
        for index in 0..self.dumps.len() {
            if self.dumps[index].is_whole_file {
                self.state(index).map_err(|refusal| format!("{}: {refusal}", self.dumps[index].source.name()))?;
            }
        }
        Ok(())
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// How many rows have their counts.
    pub fn analysed(&self) -> usize {
        self.analysed
    }

    pub fn census_steps(&self) -> &[Census] {
        &self.census_steps
    }

    /// The lines of its source that a dump takes, with its header.
    pub fn lines(&self, index: usize) -> std::ops::RangeInclusive<u32> {
        let Dump { source, documents, .. } = &self.dumps[index];
        let end = documents
            .last()
            .filter(|_| Self::is_log(source))
            .map(|last| source.line_at(last.span.end.saturating_sub(1)));
        self.rows[index].line..=end.unwrap_or(source.line_count())
    }

    pub fn state(&mut self, index: usize) -> Result<Rc<State>, Refusal> {
        let cached =
            self.cache.iter().rposition(|state| state.index == index).and_then(|found| self.cache.remove(found));
        let state = match cached {
            Some(state) => state,
            None => {
                let Dump { source, documents, is_whole_file, .. } = &self.dumps[index];
                let ir =
                    if *is_whole_file { syntax::parse(source) } else { syntax::parse_documents(source, documents) };
                State::new(ir?, index)
            }
        };
        self.cache.push_back(Rc::clone(&state));
        while self.cache.len() > 2
            && (self.cache.len() > 256
                || self.cache.iter().map(|state| state.ir.op_count()).sum::<usize>() > MAX_CACHED_OPS)
        {
            self.cache.pop_front();
        }
        Ok(state)
    }

    /// What the pass of a dump changed. This analyses all dumps up to it.
    pub fn diff(&mut self, index: usize) -> Result<Diff, Refusal> {
        while self.analysed <= index {
            self.analyse_next()?;
        }
        let state = self.state(index)?;
        Ok(self.compare(&state, self.dumps[index].baseline, index))
    }

    /// What changed from dump `from` to dump `index`, over all passes between.
    pub fn diff_from(&mut self, from: usize, index: usize) -> Result<Diff, Refusal> {
        self.diff(from.max(index))?;
        let (old, state) = (self.state(from)?, self.state(index)?);
        let subject = state.subject();
        // Dump `from` may show another function; this one was then as its last dump before that shows it.
        let same_op = (0..=from).rev().find_map(|dump| Some((dump, self.follow(index, subject.id, dump)?)));
        let namesake =
            old.ir.ops().find(|op| op.is_scope() && op.symbol().is_some() && op.symbol() == subject.symbol());
        let whole = Some(old.subject()).filter(|_| subject.holds_symbols() || !Self::is_log(state.ir.source()));
        Ok(self.compare(&state, same_op.or(namesake.or(whole).map(|op| (from, op.id))), from + 1))
    }

    /// Uses the versions from before dump `until`.
    fn compare(&mut self, state: &State, baseline: Option<Place>, until: usize) -> Diff {
        let Some((old, id)) = baseline.and_then(|(dump, id)| Some((self.state(dump).ok()?, id))) else {
            return Diff::default();
        };
        let is_whole = |state: &State, id: OpId| id == state.subject().id && !Self::is_log(state.ir.source());
        if is_whole(&old, id) && is_whole(state, state.subject().id) {
            return Diff::between(&old, state);
        }
        scopes::compare(vec![OpIn { state: old, id }], state, vec![state.subject()], &mut |scope| {
            let versions = std::iter::successors(Some((scope.state.index, scope.id)), |place| {
                self.next_version.get(place).copied()
            });
            let newest =
                versions.take_while(|&(dump, _)| dump < until).last().filter(|&(dump, _)| dump != scope.state.index);
            newest.and_then(|(dump, id)| Some(OpIn { state: self.state(dump).ok()?, id })).unwrap_or(scope)
        })
    }

    /// Fills in the next row. Does nothing if all are done.
    pub fn analyse_next(&mut self) -> Result<(), Refusal> {
        let index = self.analysed;
        if index == self.dumps.len() {
            return Ok(());
        }
        let state = self.state(index)?;
        let subject = state.subject();
        let is_file = !Self::is_log(state.ir.source());
        let baseline = match index.checked_sub(1).filter(|_| is_file) {
            Some(previous) => Some((previous, self.state(previous)?.subject().id)),
            None => self.find_baseline(&state).filter(|_| state.ir.op_count() > 1 || !subject.is_implicit()),
        };
        let diff = self.compare(&state, baseline, index);
        self.dumps[index].baseline = baseline;
        self.next_version.extend(baseline.map(|old| (old, (index, subject.id))));
        self.follow_ops(&state, &diff);
        self.update_live(&state, &diff, baseline.is_some());

        let row = &mut self.rows[index];
        let symbol = subject.symbol().map_or(String::new(), |name| format!(" @{name}"));
        // Under `--mlir-print-ir-module-scope` only the header tells which function the pass ran on.
        if row.scope.is_empty() {
            row.scope = format!("{}{symbol}", subject.name());
        }
        row.ops = state.ir.ops().filter(|op| !op.is_implicit()).count() as u32;
        (row.inserted, row.modified) =
            (diff.ops(Change::Inserted).count() as u32, diff.ops(Change::Modified).count() as u32);
        (row.erased, row.problems) = (diff.erased.len() as u32, state.ir.problems().len() as u32);
        row.is_first = baseline.is_none();
        self.analysed += 1;
        Ok(())
    }

    /// A header seldom says which of several like-named ops was dumped, so the most similar one is taken.
    fn find_baseline(&self, state: &State) -> Option<Place> {
        let own = Live::new(state, state.subject());
        let similarity = |other: &&Live| {
            let shared = other.symbols.intersection(&own.symbols).count();
            let percent = 100 * shared / (other.symbols.len() + own.symbols.len() - shared).max(1);
            let is_top = other.is_top && shared == 0;
            (
                other.content == own.content,
                percent,
                is_top,
                std::cmp::Reverse(other.size.abs_diff(own.size)),
                other.place,
            )
        };
        Some(self.live.get(&key(state.subject()))?.iter().max_by_key(similarity)?.place)
    }

    /// Replaces the live versions that this dump supersedes, and notes what that does to the whole program.
    fn update_live(&mut self, state: &State, diff: &Diff, has_baseline: bool) {
        let mut replaced = Vec::new();
        let erased = diff.erased.iter().filter(|old| old.op().is_scope());
        for old in diff.scopes.iter().map(|(_, old)| old).chain(erased) {
            let versions = self.live.entry(key(old.op())).or_default();
            let found = versions.iter().position(|live| live.place == (old.state.index, old.id));
            replaced.extend(found.map(|found| versions.swap_remove(found)));
        }
        let is_file = !Self::is_log(state.ir.source());
        let top = if is_file { state.ir.op(OpId(0)) } else { state.subject() };
        let scopes: Vec<_> = state
            .ir
            .ops()
            .skip(top.id.index())
            .filter(|op| op.is_scope() && !(op.is_implicit() && op.subtree().len() == 1))
            .collect();
        if !has_baseline {
            replaced.extend(scopes.iter().filter_map(|&op| self.live.remove(&key(op))).flatten());
        }
        let is_top = !has_baseline || replaced.iter().any(|live| live.is_top);
        let mut step = Census::default();
        replaced
            .iter()
            .flat_map(|live| &live.census)
            .for_each(|(name, count)| *step.entry(name.clone()).or_default() -= count);
        for op in scopes {
            let live = Live { is_top: is_top && op == top, census: census(state, op), ..Live::new(state, op) };
            live.census.iter().for_each(|(name, count)| *step.entry(name.clone()).or_default() += count);
            self.live.entry(key(op)).or_default().push(live);
        }
        step.retain(|_, count| *count != 0);
        self.census_steps.push(step);
        self.dumps[state.index].replaces = replaced.into_iter().map(|live| live.place).collect();
    }

    fn follow_ops(&mut self, state: &State, diff: &Diff) {
        let mut lineage = Vec::with_capacity(state.ir.op_count());
        for op in state.ir.ops() {
            let inherited = diff.origin(op.id).map(|old| self.dumps[old.state.index].lineage[old.id.index()]);
            self.lineages += u32::from(inherited.is_none());
            lineage.push(inherited.unwrap_or(self.lineages));
            let change = diff.change(op.id);
            if change != Change::Unchanged {
                self.events.push((lineage[op.id.index()], Event { dump: state.index, change }));
            }
        }
        for old in &diff.erased {
            let event = Event { dump: state.index, change: Change::Erased };
            self.events.push((self.dumps[old.state.index].lineage[old.id.index()], event));
        }
        self.dumps[state.index].lineage = lineage;
    }

    /// The functions and modules of earlier dumps of which an analysed dump has the next version.
    pub fn replaced_by(&self, index: usize) -> &[(usize, OpId)] {
        &self.dumps[index].replaces
    }

    /// The changes to an op in all analysed dumps, earlier and later.
    pub fn history(&self, dump: usize, op: OpId) -> Vec<Event> {
        let lineage = self.dumps[dump].lineage.get(op.index());
        self.events.iter().filter(|(other, _)| Some(other) == lineage).map(|&(_, event)| event).collect()
    }

    /// The op of dump `to` that is the same as an op of dump `from`.
    pub fn follow(&self, from: usize, op: OpId, to: usize) -> Option<OpId> {
        let lineage = self.dumps[from].lineage.get(op.index())?;
        self.dumps[to].lineage.iter().position(|other| other == lineage).map(OpId::from)
    }
}

/// A module may gain or lose its name, so that is no part of its key.
fn key(op: Op<'_>) -> u64 {
    mix(0, (op.name(), op.symbol().filter(|_| op.name() != "builtin.module")))
}

fn census(state: &State, scope: Op<'_>) -> Census {
    let (mut ops, mut types) = (FxHashMap::<&str, i64>::default(), FxHashMap::<&str, i64>::default());
    for op in Side::new(state, scope).0.ops.into_iter().chain([scope]).filter(|op| !op.is_implicit()) {
        *ops.entry(op.name()).or_default() += 1;
        for ty in op.results().filter_map(|result| result.likely_type()).map(|ty| syntax::resolve_alias(op, ty)) {
            let kind = ty.split_once('<').map_or(if ty.starts_with('!') { ty } else { "scalar" }, |(kind, _)| kind);
            *types.entry(kind).or_default() += 1;
        }
    }
    let ops = ops.into_iter().map(|(name, count)| (Counted::Op(name.into()), count));
    ops.chain(types.into_iter().map(|(kind, count)| (Counted::Type(kind.into()), count))).collect()
}

impl Live {
    fn new(state: &State, op: Op<'_>) -> Self {
        let content = op.subtree().fold(0, |hash, op| mix(hash, state.fingerprints()[op.id.index()]));
        let symbols = op.subtree().filter_map(Op::symbol).map(|name| mix(0, name)).collect();
        Self {
            place: (state.index, op.id),
            is_top: false,
            content,
            size: op.subtree().len(),
            symbols,
            census: Census::default(),
        }
    }
}
