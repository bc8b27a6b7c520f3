//! Divides some steps into few enough pieces to see at once.

use std::cmp::Reverse;
use std::ops::Range;

use super::cuts::{Narrowness, narrowness};
use super::stacks::{self, Stack};
use super::steps::{Steps, Unit};
use crate::base::Sort;

/// A long stretch is cut until no part has more than this share of all steps, or else twice the limit of pieces.
const STRETCH_SHARE: usize = 12;
/// More ops than this beside a stack would bury it.
const MAX_BESIDE_STACK: usize = 24;
/// So few pieces are not worth a box around them.
const MAX_LOOSE: usize = 2;
/// A value that goes further than this does not count where a stretch is cut.
const REACH: u32 = 256;
/// A stack that saves less than this share of what the best one does is left for an inner group to show.
const MINOR_SHARE: usize = 8;
/// A stack needs this many copies, or copies this long, unless it is most of a group that is too long to show.
const MANY_COPIES: usize = 4;
const LONG_COPY: usize = 16;

pub enum Piece {
    Step(u32),
    /// A scope, or steps that merely follow each other.
    Stretch(Range<u32>),
    Stack(Stack),
}

impl Piece {
    fn steps(&self) -> Range<u32> {
        match self {
            Self::Step(step) => *step..step + 1,
            Self::Stretch(steps) => steps.clone(),
            Self::Stack(stack) => stack.steps(),
        }
    }
}

/// The stacks that matter, the scopes outside them, and all other steps.
fn units(steps: &Steps, range: &Range<u32>, limit: usize) -> Vec<Piece> {
    let scopes = steps.scopes_in(range);
    let mut stacks = if steps.unit == Unit::Symbol { Vec::new() } else { stacks::find(steps, range.clone(), &scopes) };
    let period = |stack: &Stack| steps.size(&stack.steps()) / stack.is_odd.len();
    let saving = |stack: &Stack| steps.size(&stack.steps()) - period(stack);
    let (best_saving, best_period) = stacks.iter().map(|it| (saving(it), period(it))).max().unwrap_or_default();
    stacks.retain(|stack| {
        let (copies, is_major) = (stack.is_odd.len(), saving(stack) * MINOR_SHARE >= best_saving);
        let is_most = range.len() > limit && 2 * stack.steps().len() >= range.len();
        let is_needed = is_most || copies >= MANY_COPIES || stack.steps().len() >= LONG_COPY * copies;
        is_needed && (is_major || 2 * period(stack) >= best_period)
    });
    let (mut stacks, mut scopes) = (stacks.into_iter().peekable(), scopes.into_iter().peekable());
    let (mut units, mut next) = (Vec::new(), range.start);
    while next < range.end {
        while scopes.next_if(|scope| scope.steps.start < next).is_some() {}
        let stack = stacks.next_if(|stack| stack.cuts[0] == next).map(Piece::Stack);
        let scope = || scopes.next_if(|scope| scope.steps.start == next).map(|it| Piece::Stretch(it.steps.clone()));
        let unit = stack.or_else(scope).unwrap_or(Piece::Step(next));
        next = unit.steps().end;
        units.push(unit);
    }
    units
}

struct Cutter<'a> {
    units: &'a [Piece],
    /// For the places from that before step `origin` on.
    places: Vec<Narrowness>,
    origin: u32,
    max_steps: usize,
}

impl Cutter<'_> {
    fn steps(&self, units: &Range<usize>) -> Range<u32> {
        self.units[units.start].steps().start..self.units[units.end - 1].steps().end
    }

    /// Adds short ranges of units that make up `gap`.
    fn cut(&self, gap: Range<usize>, parts: &mut Vec<Range<usize>>) {
        let mut todo = vec![gap];
        while let Some(gap) = todo.pop() {
            if gap.len() <= MAX_LOOSE {
                parts.extend(gap.map(|unit| unit..unit + 1));
            } else if self.steps(&gap).len() <= self.max_steps {
                parts.push(gap);
            } else {
                let (margin, middle) = (gap.len().div_ceil(5), gap.start.midpoint(gap.end));
                let place = |unit: usize| self.places[(self.units[unit].steps().start - self.origin) as usize];
                let inner = gap.start + margin..=gap.end - margin;
                let best = inner.min_by_key(|&unit| (place(unit), unit.abs_diff(middle))).unwrap_or(middle);
                todo.extend([best..gap.end, gap.start..best]);
            }
        }
    }

    /// Ranges of units, in which each of `kept` is alone.
    fn parts(&self, kept: &[usize]) -> Vec<Range<usize>> {
        let (mut kept, mut parts, mut start) = (kept.to_vec(), Vec::new(), 0);
        kept.order_by(|&unit| unit);
        for unit in kept {
            self.cut(start..unit, &mut parts);
            parts.push(unit..unit + 1);
            start = unit + 1;
        }
        self.cut(start..self.units.len(), &mut parts);
        parts
    }
}

/// About `limit` at most. The largest stacks, scopes and steps stay in sight, and what lies between them is gathered.
pub fn pieces(steps: &Steps, range: &Range<u32>, limit: usize) -> Vec<Piece> {
    let units = units(steps, range, limit);
    let has_stack = steps.unit == Unit::Op && units.iter().any(|unit| matches!(unit, Piece::Stack(_)));
    let limit = if has_stack { limit.min(MAX_BESIDE_STACK) } else { limit };
    if units.len() <= limit {
        return units;
    }
    let size = |&unit: &usize| steps.size(&units[unit].steps());
    let is_heavy = |unit: &usize| size(unit) * STRETCH_SHARE >= steps.size(range) && size(unit) > STRETCH_SHARE;
    let mut kept = Vec::from_iter((0..units.len()).filter(|it| !matches!(units[*it], Piece::Step(_)) || is_heavy(it)));
    kept.order_by(|unit| Reverse(size(unit)));
    kept.truncate(limit);

    let origin = range.start.saturating_sub(REACH);
    let places = narrowness(steps, range.clone(), REACH, origin, (range.end - origin) as usize + 1);
    let in_stacks = units.iter().filter(|unit| matches!(unit, Piece::Stack(_))).map(|unit| unit.steps().len());
    let others = range.len() - in_stacks.max().unwrap_or(0) / 2;
    let max_steps = (others / STRETCH_SHARE).max(2 * limit).min(range.len() * 4 / 5);
    let cutter = Cutter { units: &units, places, origin, max_steps };
    let mut parts = cutter.parts(&kept);
    while parts.len() > limit && !kept.is_empty() {
        kept.truncate(kept.len().saturating_sub((parts.len() - limit).div_ceil(3)));
        parts = cutter.parts(&kept);
    }
    let parts = Vec::from_iter(parts.into_iter().map(|part| (part.len(), cutter.steps(&part))));
    let mut units = units.into_iter();
    let piece =
        |(count, steps): (usize, _)| units.nth(count - 1).filter(|_| count == 1).unwrap_or(Piece::Stretch(steps));
    parts.into_iter().map(piece).collect()
}
