//! The dumps of a pass log, or several files, as a series of states.
//!
//! Dumps are listed at once and parsed when needed. Only a few stay in memory.

mod live;
mod order;

use std::collections::VecDeque;
use std::rc::Rc;

use live::Live;
pub use order::{are_swapped, sort_by_passes};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::mix;
use super::pairing::Side;
use super::{Change, Diff, OpIn, ResourceHistory, Snapshot, scopes};
use crate::base::EntityRef;
use crate::base::id;
use crate::input::{Document, OpenError, Source};
use crate::ir::{Op, OpId};
use crate::parse::Parser;
use crate::text::unquote;

id!(
    /// What an op shares with its versions in other dumps.
    LineageId
);

/// How many ops the parsed dumps in memory may have together.
const MAX_CACHED_OPS: usize = 500_000;

/// One dump.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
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
    /// How many of its ops lie outside all that earlier dumps show. The pass may or may not have changed those.
    pub unknown: u32,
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

/// What a dump is compared with: functions and modules of earlier dumps, each with what it is now unless it is erased.
type Baseline = Vec<(Place, Option<OpId>)>;

struct Dump {
    source: Rc<Source>,
    documents: Vec<Document>,
    is_whole_file: bool,
    baseline: Baseline,
    /// For each op, a number that it keeps from dump to dump.
    lineage: Vec<LineageId>,
    replaces: Vec<Place>,
    /// Its functions and modules that were there before, but that no earlier dump shows.
    first_seen: FxHashSet<OpId>,
}

pub struct Timeline {
    parser: Parser,
    dumps: Vec<Dump>,
    rows: Vec<Row>,
    analysed: usize,
    cache: VecDeque<Rc<Snapshot>>,
    live: Live,
    /// `None` if all dumps are whole files.
    resource_history: Option<ResourceHistory>,
    /// The dump that shows the next version of a function or module on its own.
    next_version: FxHashMap<Place, Place>,
    events: Vec<(LineageId, Event)>,
    lineages: usize,
    /// For each analysed dump, by how much it changes the whole program's census.
    census_steps: Vec<Census>,
}

impl Timeline {
    /// A source with dump headers gives its dumps; one without is a dump by itself.
    pub fn new(sources: &[Rc<Source>], parser: Parser) -> Self {
        let (mut dumps, mut rows) = (Vec::new(), Vec::new());
        for source in sources {
            let is_log = Self::is_log(source);
            let mut add = |documents: Vec<Document>, row: Row| {
                dumps.push(Dump {
                    source: Rc::clone(source),
                    documents,
                    is_whole_file: !is_log,
                    baseline: Vec::new(),
                    lineage: Vec::new(),
                    replaces: Vec::new(),
                    first_seen: FxHashSet::default(),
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
        let mut headers = dumps.iter().flat_map(|dump| &dump.documents).filter_map(|document| document.dump.as_ref());
        let resource_history = headers.any(|header| !header.is_of_file()).then(ResourceHistory::default);
        Self {
            parser,
            dumps,
            rows,
            analysed: 0,
            cache,
            live,
            resource_history,
            next_version,
            events,
            lineages: 0,
            census_steps,
        }
    }

    pub fn is_log(source: &Source) -> bool {
        source.documents().iter().any(|document| document.dump.is_some())
    }

    pub fn source(&self, dump: usize) -> &Source {
        &self.dumps[dump].source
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

    pub fn snapshot(&mut self, index: usize) -> Result<Rc<Snapshot>, OpenError> {
        let cached =
            self.cache.iter().rposition(|snapshot| snapshot.index == index).and_then(|found| self.cache.remove(found));
        let snapshot = match cached {
            Some(snapshot) => snapshot,
            None => {
                let Dump { source, documents, is_whole_file, .. } = &self.dumps[index];
                let ir = if *is_whole_file {
                    self.parser.parse(source)
                } else {
                    self.parser.parse_documents(source, documents)
                };
                Snapshot::with_history(ir?, index, self.resource_history.clone())
            }
        };
        self.cache.push_back(Rc::clone(&snapshot));
        while self.cache.len() > 2
            && (self.cache.len() > 256
                || self.cache.iter().map(|snapshot| snapshot.ir.op_count()).sum::<usize>() > MAX_CACHED_OPS)
        {
            self.cache.pop_front();
        }
        Ok(snapshot)
    }

    /// What the pass of a dump changed. This analyses all dumps up to it.
    pub fn diff(&mut self, index: usize) -> Result<Diff, OpenError> {
        while self.analysed <= index {
            self.analyse_next()?;
        }
        let snapshot = self.snapshot(index)?;
        Ok(self.compare(&snapshot, &self.dumps[index].baseline.clone(), index))
    }

    /// What changed from dump `from` to dump `index`, over all passes between.
    pub fn diff_from(&mut self, from: usize, index: usize) -> Result<Diff, OpenError> {
        self.diff(from.max(index))?;
        let (old, snapshot) = (self.snapshot(from)?, self.snapshot(index)?);
        let subject = snapshot.subject();
        // Dump `from` may show another function; this one was then as its last dump before that shows it.
        let same_op = (0..=from).rev().find_map(|dump| Some((dump, self.follow(index, subject.id, dump)?)));
        let namesake =
            old.ir.ops().find(|op| op.is_scope() && op.symbol().is_some() && op.symbol() == subject.symbol());
        let are_both_modules = subject.holds_symbols() && old.subject().holds_symbols();
        let whole = (are_both_modules || !Self::is_log(snapshot.ir.source())).then(|| old.subject());
        let baseline = match same_op.or(namesake.or(whole).map(|op| (from, op.id))) {
            Some(place) => vec![(place, Some(subject.id))],
            None => self.parts_as_of(from, &snapshot),
        };
        Ok(self.compare(&snapshot, &baseline, from + 1))
    }

    /// The functions in a state that had dumps of their own up to dump `last`.
    fn parts_as_of(&self, last: usize, snapshot: &Snapshot) -> Baseline {
        let lineage = &self.dumps[snapshot.index].lineage;
        let scopes = snapshot.ir.ops().filter(|op| op.is_scope());
        let mut wanted: FxHashMap<LineageId, Op<'_>> = scopes.map(|op| (lineage[op.id.index()], op)).collect();
        let mut parts = Vec::new();
        for (index, dump) in self.dumps[..=last].iter().enumerate().rev() {
            // The op of a dump is its first, or comes after an implicit module.
            if let Some((id, op)) =
                dump.lineage.iter().take(2).enumerate().find_map(|(id, own)| Some((id, *wanted.get(own)?)))
            {
                for nested in op.subtree() {
                    wanted.remove(&lineage[nested.id.index()]);
                }
                parts.push(((index, OpId::new(id)), Some(op.id)));
            }
        }
        parts
    }

    fn op(&mut self, (dump, id): Place) -> Option<OpIn> {
        Some(OpIn { snapshot: self.snapshot(dump).ok()?, id })
    }

    /// Uses the versions from before dump `until`.
    fn compare(&mut self, snapshot: &Snapshot, baseline: &Baseline, until: usize) -> Diff {
        let pair = |&(old, new): &(Place, Option<OpId>)| Some((Some(self.op(old)?), new.map(|id| snapshot.ir.op(id))));
        let pairs: Vec<_> = baseline.iter().filter_map(pair).collect();
        let is_file = |snapshot: &Snapshot| !Self::is_log(snapshot.ir.source());
        match &pairs[..] {
            [] => return Diff::default(),
            [(Some(old), _)] if is_file(snapshot) && is_file(&old.snapshot) && old.id == old.snapshot.subject().id => {
                return Diff::between(&old.snapshot, snapshot);
            }
            _ => {}
        }
        let mut latest = |scope: OpIn| {
            let versions = std::iter::successors(Some(scope.place()), |place| self.next_version.get(place).copied());
            let newest = versions.take_while(|&(dump, _)| dump < until).last().filter(|&place| place != scope.place());
            newest.and_then(|place| self.op(place)).unwrap_or(scope)
        };
        let pairs = pairs.into_iter().map(|(old, new)| (old.map(&mut latest), new)).collect();
        scopes::compare(pairs, snapshot, &mut latest)
    }

    fn find_baseline(&mut self, snapshot: &Snapshot) -> Result<Baseline, OpenError> {
        let subject = snapshot.subject();
        let earlier = match snapshot.index.checked_sub(1).filter(|_| !Self::is_log(snapshot.ir.source())) {
            Some(previous) => Some((previous, self.snapshot(previous)?.subject().id)),
            None if subject.is_implicit() && subject.subtree().len() == 1 => return Ok(Vec::new()),
            None => self.live.earlier_version(snapshot),
        };
        Ok(earlier.map_or_else(|| self.find_parts(snapshot), |place| vec![(place, Some(subject.id))]))
    }

    /// For a module that is dumped for the first time, the earlier dumps of the functions in it.
    fn find_parts(&mut self, snapshot: &Snapshot) -> Baseline {
        let parts = self.live.possible_parts(snapshot.subject());
        let mut parts: Vec<_> = parts.into_iter().filter_map(|place| self.op(place)).collect();
        let (mut baseline, mut kinds, mut level) = (Vec::new(), FxHashSet::default(), vec![snapshot.subject()]);
        while !parts.is_empty() && !level.is_empty() {
            let nested = level.drain(..).flat_map(|op| Side::new(snapshot, op).1).collect();
            for pair in scopes::pair_up(std::mem::take(&mut parts), nested, snapshot) {
                match pair {
                    (Some(old), Some(new)) => {
                        kinds.insert(old.op().name().to_owned());
                        baseline.push((old.place(), Some(new.id)));
                    }
                    (old, new) => {
                        parts.extend(old);
                        level.extend(new);
                    }
                }
            }
        }
        // What is of another kind than the functions that were found may belong to a module around this one.
        let is_bare = !snapshot.subject().descendants().any(Op::is_scope);
        let erased = parts.iter().filter(|old| is_bare || kinds.contains(old.op().name()));
        baseline.extend(erased.filter(|old| !old.op().holds_symbols()).map(|old| (old.place(), None)));
        baseline
    }

    fn note_resources(&self, snapshot: &Snapshot) {
        let Some(mut history) = self.resource_history.as_ref().map(|history| history.borrow_mut()) else { return };
        for resource in snapshot.ir.chunks().iter().flat_map(|chunk| &chunk.resources) {
            let versions = history.entry(unquote(snapshot.ir.text(resource.key)).into()).or_default();
            let data = mix(0, snapshot.ir.text(resource.value));
            versions.extend(versions.last().is_none_or(|&(_, last)| last != data).then_some((snapshot.index, data)));
        }
    }

    /// Fills in the next row. Does nothing if all are done.
    pub fn analyse_next(&mut self) -> Result<(), OpenError> {
        let index = self.analysed;
        if index == self.dumps.len() {
            return Ok(());
        }
        let snapshot = self.snapshot(index)?;
        let subject = snapshot.subject();
        self.note_resources(&snapshot);
        let baseline = self.find_baseline(&snapshot)?;
        let diff = self.compare(&snapshot, &baseline, index);
        self.next_version.extend(baseline.iter().filter_map(|&(old, new)| Some((old, (index, new?)))));
        self.follow_ops(&snapshot, &diff);
        let is_log = Self::is_log(snapshot.ir.source());
        let tops = snapshot.ir.roots().filter(|_| !is_log).chain(is_log.then_some(subject));
        let (replaces, step) = self.live.update(&snapshot, &tops.collect::<Vec<_>>(), &diff);
        self.census_steps.push(step);
        let unknown = || snapshot.ir.ops().filter(|&op| diff.is_unknown(op));
        let dump = &mut self.dumps[index];
        dump.replaces = replaces;
        dump.first_seen = unknown().map(|op| op.own_scope().id).collect();

        let row = &mut self.rows[index];
        let symbol = subject.symbol().map_or(String::new(), |name| format!(" @{name}"));
        // Under `--mlir-print-ir-module-scope` only the header tells which function the pass ran on.
        if row.scope.is_empty() {
            row.scope = format!("{}{symbol}", subject.name());
        }
        row.ops = snapshot.ir.ops().filter(|op| !op.is_implicit()).count() as u32;
        row.inserted = diff.ops(Change::Inserted).count() as u32;
        row.modified = diff.ops(Change::Modified).count() as u32;
        row.erased = diff.erased.len() as u32;
        row.problems = snapshot.ir.problems().len() as u32;
        row.is_first = baseline.is_empty();
        row.unknown = unknown().count() as u32;
        dump.baseline = baseline;
        self.analysed += 1;
        Ok(())
    }

    fn follow_ops(&mut self, snapshot: &Snapshot, diff: &Diff) {
        let mut lineage = Vec::with_capacity(snapshot.ir.op_count());
        for op in snapshot.ir.ops() {
            let inherited = diff.origin(op.id).map(|old| self.dumps[old.snapshot.index].lineage[old.id.index()]);
            self.lineages += usize::from(inherited.is_none());
            lineage.push(inherited.unwrap_or(LineageId::new(self.lineages)));
            let change = diff.change(op.id);
            if change != Change::Unchanged {
                self.events.push((lineage[op.id.index()], Event { dump: snapshot.index, change }));
            }
        }
        for old in &diff.erased {
            let event = Event { dump: snapshot.index, change: Change::Erased };
            self.events.push((self.dumps[old.snapshot.index].lineage[old.id.index()], event));
        }
        self.dumps[snapshot.index].lineage = lineage;
    }

    /// The functions and modules of earlier dumps of which an analysed dump has the next version.
    pub fn replaced_by(&self, index: usize) -> &[(usize, OpId)] {
        &self.dumps[index].replaces
    }

    /// Whether an analysed dump is the first to show a function or module that its pass did not make.
    pub fn is_first_seen(&self, index: usize, scope: OpId) -> bool {
        self.dumps[index].first_seen.contains(&scope)
    }

    /// The changes to an op in all analysed dumps, earlier and later.
    pub fn history(&self, dump: usize, op: OpId) -> Vec<Event> {
        let lineage = self.dumps[dump].lineage.get(op.index());
        self.events.iter().filter(|(other, _)| Some(other) == lineage).map(|&(_, event)| event).collect()
    }

    /// The op of dump `to` that is the same as an op of dump `from`.
    pub fn follow(&self, from: usize, op: OpId, to: usize) -> Option<OpId> {
        let lineage = self.dumps[from].lineage.get(op.index())?;
        self.dumps[to].lineage.iter().position(|other| other == lineage).map(OpId::new)
    }
}
