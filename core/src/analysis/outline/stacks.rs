//! Makes stacks of the runs in some steps: the best run first, each turned to its narrowest cut.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::copies::{MIN_ODD_STEPS, confirm};
use super::cuts::narrowness;
use super::growth::Search;
use super::periods::{Run, runs};
use super::scopes::Scope;
use super::signs::join;
use super::steps::Steps;
use crate::base::Sort;

/// Shorter runs are noise, and so are a few copies of a short period.
const MIN_STEPS: usize = 8;
const MIN_PERIOD: usize = 4;
const MIN_COPIES_OF_SHORT_PERIOD: usize = 6;
/// What a run counts for if its types repeat too. Names alone would join the unlike stages of a network.
const TYPED_WEIGHT: usize = 3;
/// Sources within this distance are part of what must repeat in a typed run.
const NEAR: u32 = 16;
const MAX_STACKS: usize = 256;
const MAX_TRIED_CUTS: usize = 12;

pub struct Stack {
    /// Where each copy starts, and where the last ends.
    pub cuts: Vec<u32>,
    pub is_odd: Vec<bool>,
}

impl Stack {
    pub fn steps(&self) -> Range<u32> {
        self.cuts[0]..self.cuts[self.cuts.len() - 1]
    }
}

impl Search<'_> {
    fn stack(&self, run: &Run, free: &Range<usize>) -> Option<Stack> {
        let (period, [start, end]) = (run.period, [run.items.start, run.items.end].map(|at| self.first + at as u32));
        let mut turns = Vec::from_iter((0..period).filter(|turn| self.may_cut[run.items.start + turn]));
        let places = narrowness(self.steps, end - period as u32..end, period as u32, start, period);
        // Among equals, those come first that leave no part of a copy at either end.
        let spare = run.items.len() % period;
        turns.order_by(|&turn| (places[turn].width, turn > spare));
        let narrowest = places[*turns.first()?].width;
        let tried = turns.into_iter().take(MAX_TRIED_CUTS).filter(|&turn| places[turn].width <= narrowest + 1);
        let options = tried.map(|turn| (self.cuts_from(run, turn, free), places[turn]));
        // A wider cut has to give more copies, and exact ones.
        let fit = options.filter(|((_, edits), place)| place.width == narrowest || *edits == 0);
        let ((cuts, _), _) =
            fit.min_by_key(|((cuts, edits), place)| (Reverse(cuts.len()), place.width, *edits, place.uses))?;
        let cuts = Vec::from_iter(cuts.into_iter().map(|cut| self.first + cut as u32));
        let (cuts, is_odd) = (cuts.len() > 2).then(|| confirm(self.steps, &cuts))?;
        let least = if period < MIN_PERIOD && self.steps.scope_at(&(cuts[0]..cuts[0] + period as u32)).is_none() {
            MIN_COPIES_OF_SHORT_PERIOD
        } else {
            2
        };
        (is_odd.len() >= least).then_some(Stack { cuts, is_odd })
    }

    /// An odd copy breaks the run of its period, so that a run of several copies may have come out ahead.
    fn finer(&self, coarse: Stack, runs: &[Run], free: &Range<usize>) -> Stack {
        let (own, odd_count) =
            (self.own(&coarse), |stack: &Stack| stack.is_odd.iter().filter(|&&is_odd| is_odd).count());
        let period = own.len() / coarse.is_odd.len();
        let is_finer = |run: &&Run| {
            let is_within = free.start <= run.items.start && run.items.end <= free.end;
            is_within
                && (MIN_ODD_STEPS..=period * 3 / 5).contains(&run.period)
                && own.contains(&(run.items.start + run.period))
        };
        let candidates = if odd_count(&coarse) > 0 { runs } else { &[] };
        let best = candidates.iter().filter(is_finer).max_by_key(|run| run.items.len() - run.period);
        let is_better =
            |fine: &Stack| 8 * fine.steps().len() >= 7 * own.len() && 3 * odd_count(fine) <= fine.is_odd.len();
        best.and_then(|run| self.stack(run, free)).filter(is_better).unwrap_or(coarse)
    }

    fn own(&self, stack: &Stack) -> Range<usize> {
        (stack.steps().start - self.first) as usize..(stack.steps().end - self.first) as usize
    }
}

/// In their order. The run that saves the most steps is taken first.
pub fn find(steps: &Steps, range: Range<u32>, scopes: &[&Scope]) -> Vec<Stack> {
    let (search, count) = (Search::new(steps, range.clone(), scopes), range.len());
    let wired = |(step, &shape): (u32, &u32)| {
        steps.sources(step, step.saturating_sub(NEAR)).map(|source| step - source).fold(shape, join)
    };
    let typed = runs(&Vec::from_iter(range.zip(&search.shapes).map(wired)), MIN_STEPS);
    let named = runs(&search.names, MIN_STEPS);
    let entry = |Run { items, period }, weight: usize| {
        (weight * (items.len() - period), Reverse([items.start, items.end, period, weight]))
    };
    let entries =
        typed.into_iter().map(|run| entry(run, TYPED_WEIGHT)).chain(named.iter().cloned().map(|run| entry(run, 1)));
    let (mut queue, mut stacks) = (BinaryHeap::from_iter(entries), Vec::<Stack>::new());
    let own = |stack: &Stack| search.own(stack);
    while stacks.len() < MAX_STACKS
        && let Some((_, Reverse([start, end, period, weight]))) = queue.pop()
    {
        let index = stacks.partition_point(|stack| own(stack).end <= start);
        let next = stacks.get(index).map_or(count..count, own);
        let free = index.checked_sub(1).map_or(0, |before| own(&stacks[before]).end)..next.start;
        let taken = if end > next.start {
            next
        } else if let Some(stack) = search.stack(&Run { items: start..end, period }, &free) {
            let stack = search.finer(stack, &named, &free);
            let taken = own(&stack);
            stacks.insert(index, stack);
            taken
        } else {
            continue;
        };
        let rests = [start..taken.start.min(end), taken.end.max(start)..end].into_iter();
        let rests = rests.filter(|rest| rest.len() >= MIN_STEPS).filter_map(|rest| Run::new(rest, period));
        queue.extend(rests.map(|run| entry(run, weight)));
    }
    stacks
}
