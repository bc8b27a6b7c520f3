//! Makes stacks of the runs in some steps: it turns each to its narrowest cut, and adds the copies that differ a little.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::copies::{MIN_ODD_STEPS, confirm};
use super::cuts::narrowness;
use super::periods::{Run, runs};
use super::scopes::Scope;
use super::signs::{join, stem};
use super::steps::Steps;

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
const MAX_EDITS: usize = 64;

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

/// The steps that are searched, counted from `first`.
struct Search<'a> {
    steps: &'a Steps,
    first: u32,
    names: Vec<u32>,
    shapes: Vec<u32>,
    /// For the place before each step and that after the last. No scope is cut.
    may_cut: Vec<bool>,
    /// For each step, the last that uses it.
    last_users: Vec<u32>,
}

/// One way from a cut, with the signs of a copy in the order in which it meets them.
struct Course {
    is_backward: bool,
    limit: usize,
    /// How many values cross between two copies, and from how many steps a copy takes any.
    crossing: usize,
    intake: usize,
    names: Vec<u32>,
    shapes: Vec<u32>,
}

impl Course {
    fn advance(&self, cut: usize, by: usize) -> usize {
        if self.is_backward { cut - by } else { cut + by }
    }

    /// The step that is met after so many others.
    fn step(&self, cut: usize, after: usize) -> usize {
        self.advance(cut, after) - usize::from(self.is_backward)
    }
}

impl Search<'_> {
    /// Where a copy ends that starts at a cut, and with how few insertions and deletions, by Myers' method.
    fn next_copy(&self, course: &Course, cut: usize) -> Option<(usize, usize)> {
        let (wanted, room) = (&course.names, cut.abs_diff(course.limit));
        let max_edits = if wanted.len() < MIN_ODD_STEPS { 0 } else { (wanted.len() / 3).min(MAX_EDITS) };
        // After some edits, for each number of insertions among them: how much of `wanted` is behind.
        let mut furthest = vec![Some(0)];
        for edits in 0..=max_edits {
            for (insertions, done) in furthest.iter_mut().enumerate() {
                let length = |done: usize| done + 2 * insertions - edits;
                done.take_if(|done| *done > wanted.len() || length(*done) > room);
                let Some(done) = done else { continue };
                while length(*done) < room && wanted.get(*done) == Some(&self.names[course.step(cut, length(*done))]) {
                    *done += 1;
                }
                let end = course.advance(cut, length(*done));
                if *done == wanted.len() && end != cut && self.may_end(course, [cut, end], edits) {
                    return Some((end, edits));
                }
            }
            furthest.push(None);
            for insertions in (0..furthest.len()).rev() {
                let by_insertion = insertions.checked_sub(1).and_then(|fewer| furthest[fewer]);
                furthest[insertions] = by_insertion.max(furthest[insertions].map(|done| done + 1));
            }
        }
        None
    }

    /// How many values are made in the period before a cut and end in the one after it.
    fn crossing(&self, cut: usize, period: usize) -> usize {
        let ends = &self.last_users[cut.saturating_sub(period)..cut];
        ends.iter().filter(|&&last| (cut..cut + period).contains(&(last as usize))).count()
    }

    fn intake(&self, own: Range<usize>) -> usize {
        let [start, end] = [own.start, own.end].map(|at| self.first + at as u32);
        FxHashSet::from_iter((start..end).flat_map(|step| self.steps.sources(step, 0)).filter(|&source| source < start))
            .len()
    }

    /// A copy may differ a little if it is no part of something else: it ends as narrowly as the others, or ends with
    /// the same ops and takes no more. It may differ twice as much if it is a scope or an exact copy follows it.
    fn may_end(&self, course: &Course, [cut, end]: [usize; 2], edits: usize) -> bool {
        let period = course.names.len();
        let last = course.names.iter().rev().zip(1..=MIN_PERIOD);
        let ends_alike = || {
            last.clone()
                .all(|(&name, back)| self.names[if course.is_backward { end + back - 1 } else { end - back }] == name)
        };
        let is_whole = || {
            6 * edits <= period
                && ((ends_alike() && self.intake(cut.min(end)..cut.max(end)) <= course.intake)
                    || self.crossing(end, period) <= course.crossing)
        };
        let is_scope = || !self.may_cut[if course.is_backward { end + 1 } else { end - 1 }];
        let is_followed = || {
            end.abs_diff(course.limit) >= period
                && (0..period).all(|index| self.shapes[course.step(end, index)] == course.shapes[index])
        };
        self.may_cut[end] && (edits == 0 || is_scope() || is_followed() || is_whole())
    }

    /// The cuts after `cut`, and all edits.
    fn follow(&self, course: &Course, mut cut: usize) -> (Vec<usize>, usize) {
        let (mut cuts, mut all_edits) = (Vec::new(), 0);
        while let Some((end, edits)) = self.next_copy(course, cut) {
            cut = end;
            all_edits += edits;
            cuts.push(end);
        }
        (cuts, all_edits)
    }

    /// All cuts within `free`, given one that lies `turn` steps into a run.
    fn cuts_from(&self, run: &Run, turn: usize, free: &Range<usize>) -> (Vec<usize>, usize) {
        let (start, cut) = (run.items.start, run.items.start + turn);
        let copy = |signs: &[u32]| [&signs[cut..start + run.period], &signs[start..cut]].concat();
        let crossing =
            self.crossing(Some(cut + run.period).filter(|&next| next < run.items.end).unwrap_or(cut), run.period);
        let last_cut = cut + (run.items.end - cut) / run.period * run.period;
        let last_copy = last_cut.saturating_sub(run.period)..last_cut;
        let mut course = Course {
            is_backward: false,
            limit: free.end,
            crossing,
            intake: self.intake(last_copy),
            names: copy(&self.names),
            shapes: copy(&self.shapes),
        };
        let (later, later_edits) = self.follow(&course, cut);
        course.names.reverse();
        course.shapes.reverse();
        let (earlier, edits) = self.follow(&Course { is_backward: true, limit: free.start, ..course }, cut);
        (earlier.into_iter().rev().chain([cut]).chain(later).collect(), edits + later_edits)
    }

    fn stack(&self, run: &Run, free: &Range<usize>) -> Option<Stack> {
        let (period, [start, end]) = (run.period, [run.items.start, run.items.end].map(|at| self.first + at as u32));
        let mut turns = Vec::from_iter((0..period).filter(|turn| self.may_cut[run.items.start + turn]));
        let places = narrowness(self.steps, end - period as u32..end, period as u32, start, period);
        // Among equals, those come first that leave no part of a copy at either end.
        let spare = run.items.len() % period;
        turns.sort_by_cached_key(|&turn| places[turn].width * 2 + u32::from(turn > spare));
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
        let best = runs
            .iter()
            .take(if odd_count(&coarse) > 0 { usize::MAX } else { 0 })
            .filter(is_finer)
            .max_by_key(|run| run.items.len() - run.period);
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
    let (first, signs) = (range.start, &steps.signs[range.start as usize..range.end as usize]);
    let (names, shapes) = signs.iter().map(|signs| (signs.name, signs.shape)).unzip();
    let mut last_users = vec![0; signs.len()];
    for user in range.clone() {
        for source in steps.sources(user, first) {
            last_users[(source - first) as usize] = user - first;
        }
    }
    let mut search = Search { steps, first, names, shapes, may_cut: vec![true; signs.len() + 1], last_users };
    for scope in scopes {
        let own = (scope.steps.start - first) as usize..(scope.steps.end - first) as usize;
        search.may_cut[own.start + 1..own.end].fill(false);
        let stem = scope.name.as_deref().map_or(0, stem);
        for index in own {
            search.names[index] ^= stem;
            search.shapes[index] ^= stem;
        }
    }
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
        let next = stacks.get(index).map_or(signs.len()..signs.len(), own);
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
