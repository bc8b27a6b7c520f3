//! Grows a run into a row of copies, both ways from one cut, and takes in those that differ a little.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::copies::MIN_ODD_STEPS;
use super::periods::Run;
use super::scopes::Scope;
use super::signs::stem;
use super::steps::Steps;

const MAX_EDITS: usize = 64;
/// Two copies end alike if so many of their last steps do.
const ALIKE_END: usize = 4;

/// The steps that are searched, counted from `first`.
pub struct Search<'a> {
    pub steps: &'a Steps,
    pub first: u32,
    pub names: Vec<u32>,
    pub shapes: Vec<u32>,
    /// For the place before each step and that after the last. No scope is cut.
    pub may_cut: Vec<bool>,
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

impl<'a> Search<'a> {
    /// Steps in scopes count as the same only if the names of those differ in no more than numbers.
    pub fn new(steps: &'a Steps, range: Range<u32>, scopes: &[&Scope]) -> Self {
        let (first, signs) = (range.start, &steps.signs[range.start as usize..range.end as usize]);
        let (names, shapes) = signs.iter().map(|signs| (signs.name, signs.shape)).unzip();
        let mut last_users = vec![0; signs.len()];
        for user in range.clone() {
            for source in steps.sources(user, first) {
                last_users[(source - first) as usize] = user - first;
            }
        }
        let mut search = Self { steps, first, names, shapes, may_cut: vec![true; signs.len() + 1], last_users };
        for scope in scopes {
            let own = (scope.steps.start - first) as usize..(scope.steps.end - first) as usize;
            search.may_cut[own.start + 1..own.end].fill(false);
            let stem = scope.name.as_deref().map_or(0, stem);
            // Where a scope starts is part of what must repeat.
            search.names[own.start] ^= 1;
            search.shapes[own.start] ^= 1;
            for index in own {
                search.names[index] ^= stem;
                search.shapes[index] ^= stem;
            }
        }
        search
    }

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
        let last = course.names.iter().rev().zip(1..=ALIKE_END);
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
    pub fn cuts_from(&self, run: &Run, turn: usize, free: &Range<usize>) -> (Vec<usize>, usize) {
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
}
