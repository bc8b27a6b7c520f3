//! Work over all dumps of a log. It is done a little at a time, so that other requests get their turn.

use rustc_hash::FxHashMap;

use super::overview::named_query;
use super::{Counts, Entry, Lowering};
use crate::analysis::diff::{Census, Counted, Row, Timeline};
use crate::analysis::query;
use crate::base::Sort;
use crate::dialects::{MODULE, Trait};
use crate::ir::OpId;
use crate::session::{Program, Stage};
use crate::text::dialect_of;

/// About a frame's worth.
const OPS_AT_A_TIME: usize = 5000;

/// Returns the analysed rows from `from` on.
pub fn analyse(timeline: &mut Timeline, from: usize) -> Result<Vec<Row>, String> {
    let mut ops = 0;
    while ops < OPS_AT_A_TIME && timeline.analysed() < timeline.rows().len() {
        timeline.analyse_next().map_err(|error| error.to_string())?;
        ops += timeline.rows()[timeline.analysed() - 1].ops as usize + 10;
    }
    Ok(timeline.rows().get(from..timeline.analysed()).unwrap_or_default().to_vec())
}

/// A query's matches in the whole program after each dump, although a dump may show one function only.
#[derive(Default)]
pub struct Tally {
    query: String,
    by_scope: FxHashMap<(usize, OpId), u32>,
    totals: Vec<u32>,
    /// The last dump that has matches in a function which no earlier dump shows. Until then there were some unseen.
    last_discovery: usize,
}

impl Tally {
    /// The totals start at dump `from`.
    pub fn advance(&mut self, program: &mut Program, text: &str, from: usize) -> Result<Counts, String> {
        if self.query != text {
            *self = Self { query: text.into(), ..Self::default() };
        }
        let query = query::parse_search(text).map_err(|error| error.message)?;
        let mut ops = 0;
        while ops < 2 * OPS_AT_A_TIME && self.totals.len() < program.dump_count() {
            let index = self.totals.len();
            let stage = match query.needs_diff() || program.timeline.analysed() <= index {
                true => program.dump_with_changes(index, None),
                false => program.dump(index),
            };
            let stage = stage.map_err(|error| error.to_string())?;
            let (roots, timeline) = (stage.run(&query).roots(), &program.timeline);
            let mut count = 0;
            for op in roots.iter().map(|id| stage.ir().op(id)).filter(|op| !op.is_implicit()) {
                *self.by_scope.entry((index, op.own_scope().id)).or_default() += 1;
                count += 1;
                if timeline.is_first_seen(index, op.own_scope().id) {
                    self.last_discovery = index;
                }
            }
            let gone: u32 = timeline.replaced_by(index).iter().filter_map(|place| self.by_scope.remove(place)).sum();
            let carried = if query.needs_diff() { 0 } else { self.totals.last().map_or(0, |last| last - gone) };
            self.totals.push(carried + count);
            ops += stage.ir().op_count() + 10;
        }
        let appears = self.totals.iter().position(|&total| total > 0);
        // The changes of one pass are never there after the next.
        let can_disappear = self.totals.len() == program.dump_count() && !query.needs_diff();
        let after = appears.filter(|_| can_disappear).map(|first| first.max(self.last_discovery));
        let disappears = after.and_then(|after| (after..self.totals.len()).find(|&index| self.totals[index] == 0));
        Ok(Counts { totals: self.totals.get(from..).unwrap_or_default().to_vec(), appears, disappears })
    }
}

/// `target` lists the legal dialects, and op names that are the exception to their dialect.
pub fn lowering(timeline: &Timeline, target: &[String], stage: &Stage) -> Lowering {
    let shown = stage.snapshot.index;
    let dialect = |name: &str| dialect_of(name).unwrap_or("(none)").to_owned();
    let is_illegal = |name: &str| {
        let is_legal_dialect = target.contains(&dialect(name)) || name == MODULE;
        !target.is_empty() && is_legal_dialect == target.iter().any(|excepted| excepted == name)
    };
    let steps = timeline.census_steps();
    let mut changes: FxHashMap<String, Vec<i64>> = FxHashMap::default();
    let mut illegal = vec![0; steps.len()];
    let mut census = Census::default();
    for (index, (counted, &change)) in
        steps.iter().enumerate().flat_map(|(index, step)| step.iter().map(move |entry| (index, entry)))
    {
        if let Counted::Op(name) = counted {
            changes.entry(dialect(name)).or_insert_with(|| vec![0; steps.len()])[index] += change;
            illegal[index] += if is_illegal(name) { change } else { 0 };
        }
        if index <= shown {
            *census.entry(counted.clone()).or_default() += change;
        }
    }
    let running = |changes: Vec<i64>| {
        let mut total = 0;
        let add = |change: i64| {
            total += change;
            total.max(0) as u32
        };
        changes.into_iter().map(add).collect::<Vec<_>>()
    };
    let mut dialects: Vec<_> = changes.into_iter().map(|(name, changes)| (name, running(changes))).collect();
    dialects.order_by(|(name, counts)| (counts.iter().position(|&count| count > 0), name.clone()));

    let mut sections: Vec<(String, Vec<Entry>)> =
        ["Illegal ops that remain", "Casts left behind", "Result types"].map(|title| (title.into(), Vec::new())).into();
    let mut census = Vec::from_iter(census);
    census.order_by(|(Counted::Op(name) | Counted::Type(name), _)| name.clone());
    for (counted, count) in census {
        let change =
            steps.get(shown).and_then(|step| step.get(&counted)).map(|change| format!("{change:+} by this pass"));
        let (section, name, query) = match &counted {
            Counted::Op(name) if stage.ir().registry().facts(name).has(Trait::Placeholder) => {
                (1, name, named_query(name))
            }
            Counted::Op(name) if is_illegal(name) => (0, name, named_query(name)),
            Counted::Op(_) => continue,
            Counted::Type(kind) => (
                2,
                kind,
                if kind == "scalar" {
                    String::new()
                } else {
                    format!("hasResultType(\"^{}\")", regex_syntax::escape(kind))
                },
            ),
        };
        if count > 0 || change.is_some() {
            sections[section].1.push(Entry {
                count: count.max(0) as usize,
                query,
                ..Entry::new(name, change.unwrap_or_default())
            });
        }
    }
    Lowering { dialects, illegal: running(illegal), sections }
}
