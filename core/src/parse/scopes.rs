//! Which value and block each name means. Names are scoped by region, and a use that comes before its
//! definition is resolved when a region around it closes.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::problems::Problems;
use crate::base::{EntityRef, Sort, Span};
use crate::ir::{BlockId, Builder, OpId, OperandId, Origin, TypeClaim, ValueId};
use crate::text::split_value;

/// The values that a name stands for, and the depth of the region that binds it.
#[derive(Clone, Copy, Default)]
struct Binding {
    first: ValueId,
    /// 0 if the name is not bound.
    count: u32,
    depth: u32,
}

/// Compilers number their values, as `%7`, `%arg7` and `%cst_7`, so most names need no hashing. Each other name gets
/// a number when it is first defined.
#[derive(Clone, Copy)]
struct Name {
    series: Series,
    number: u32,
}

#[derive(Clone, Copy)]
enum Series {
    Results,
    Arguments,
    Constants,
    Others,
}

/// A use of a name that is not defined yet.
pub struct EarlyUse {
    pub operand: OperandId,
    pub user: OpId,
    pub span: Span,
    pub ty: TypeClaim,
}

/// What to restore when a region closes: the lengths of the lists, and the barrier.
pub struct Checkpoint {
    bound: usize,
    hidden: usize,
    early_uses: usize,
    assumed: usize,
    labels: usize,
    jumps: usize,
    barrier: u32,
}

#[derive(Default)]
pub struct Scopes<'a> {
    source: &'a str,
    /// By series and number.
    bindings: [Vec<Binding>; 4],
    other_names: FxHashMap<Cow<'a, str>, u32>,
    /// The names that the open regions have bound, and the few bindings that those hide.
    bound: Vec<Name>,
    hidden: Vec<(Name, Binding)>,
    early_uses: Vec<EarlyUse>,
    /// Names that were taken as a region's arguments only because they were not in scope.
    assumed: Vec<Span>,
    labels: Vec<(&'a str, BlockId)>,
    jumps: Vec<(OpId, Span)>,
    depth: u32,
    /// The depth of the innermost isolated region.
    barrier: u32,
    /// The offsets of assumed arguments that turned out to be defined in a region around them: in an earlier pass
    /// over the text, and in this one.
    known_operands: FxHashSet<u32>,
    late_operands: FxHashSet<u32>,
}

/// A table has room for all numbers up to the highest.
const MAX_NUMBERED: u32 = 1 << 22;

fn numbered(text: &str) -> Option<Name> {
    let (series, digits) = match text.as_bytes() {
        [_, b'a', b'r', b'g', digits @ ..] => (Series::Arguments, digits),
        [_, b'c', b's', b't', b'_', digits @ ..] => (Series::Constants, digits),
        [_, digits @ ..] => (Series::Results, digits),
        [] => return None,
    };
    if !(1..8).contains(&digits.len()) || (digits.len() > 1 && digits[0] == b'0') {
        return None;
    }
    let add = |number: u32, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'));
    digits.iter().try_fold(0, add).filter(|&number| number < MAX_NUMBERED).map(|number| Name { series, number })
}

impl<'a> Scopes<'a> {
    pub fn new(source: &'a str, known_operands: FxHashSet<u32>) -> Self {
        Self { source, known_operands, ..Self::default() }
    }

    pub fn into_late_operands(self) -> FxHashSet<u32> {
        self.late_operands
    }

    /// Binds a name to `count` values from `first` on.
    pub fn define(&mut self, span: Span, first: ValueId, count: u32, problems: &mut Problems) {
        if !self.bind(self.source[span].into(), first, count) {
            problems.add(span, format!("`{}` is defined twice", &self.source[span]));
        }
    }

    /// For a name that only its uses spell.
    pub fn define_unwritten(&mut self, name: String, value: ValueId) {
        self.bind(name.into(), value, 1);
    }

    /// Returns whether the name is new in its region.
    fn bind(&mut self, text: Cow<'a, str>, first: ValueId, count: u32) -> bool {
        let next = self.other_names.len() as u32;
        let name = numbered(&text)
            .unwrap_or_else(|| Name { series: Series::Others, number: *self.other_names.entry(text).or_insert(next) });
        let bindings = &mut self.bindings[name.series as usize];
        if bindings.len() <= name.number as usize {
            bindings.resize(name.number as usize + 1, Binding::default());
        }
        let hidden =
            std::mem::replace(&mut bindings[name.number as usize], Binding { first, count, depth: self.depth });
        self.bound.push(name);
        if hidden.depth != self.depth && hidden.count > 0 {
            self.hidden.push((name, hidden));
        }
        hidden.depth != self.depth
    }

    fn find(&self, text: &str, min_depth: u32) -> Option<ValueId> {
        let (name, number) = match numbered(text) {
            Some(name) => (name, 0),
            None => {
                let (stem, number) = split_value(text);
                let number = number.strip_prefix('#').map_or(Some(0), |digits| digits.parse().ok())?;
                let other = || Some(Name { series: Series::Others, number: *self.other_names.get(stem)? });
                (numbered(stem).or_else(other)?, number)
            }
        };
        let binding = self.bindings[name.series as usize].get(name.number as usize)?;
        (binding.depth >= min_depth && number < binding.count)
            .then(|| ValueId::new(binding.first.index() + number as usize))
    }

    /// The value that a use means, if it is defined already.
    pub fn lookup(&self, text: &str) -> Option<ValueId> {
        self.find(text, self.barrier)
    }

    pub fn resolve_later(&mut self, early: EarlyUse) {
        self.early_uses.push(early);
    }

    /// Takes a name that is not in scope as a region's argument, unless an earlier pass has shown that it is none.
    pub fn assume_argument(&mut self, name: Span) -> bool {
        let may_be_one = !self.known_operands.contains(&name.start);
        self.assumed.extend(may_be_one.then_some(name));
        may_be_one
    }

    pub fn add_label(&mut self, name: &'a str, block: BlockId) {
        self.labels.push((name, block));
    }

    pub fn add_jump(&mut self, op: OpId, label: Span) {
        self.jumps.push((op, label));
    }

    pub fn open(&mut self, is_isolated: bool) -> Checkpoint {
        let checkpoint = Checkpoint {
            bound: self.bound.len(),
            hidden: self.hidden.len(),
            early_uses: self.early_uses.len(),
            assumed: self.assumed.len(),
            labels: self.labels.len(),
            jumps: self.jumps.len(),
            barrier: self.barrier,
        };
        self.depth += 1;
        if is_isolated {
            self.barrier = self.depth;
        }
        checkpoint
    }

    pub fn close(&mut self, checkpoint: Checkpoint, builder: &mut Builder, problems: &mut Problems) {
        for early in self.early_uses.split_off(checkpoint.early_uses) {
            match self.find(&self.source[early.span], self.depth) {
                Some(value) => early.resolve(value, builder),
                None => self.early_uses.push(early),
            }
        }
        for &span in &self.assumed[checkpoint.assumed..] {
            let later = self.find(&self.source[span], self.depth);
            if later.is_some_and(|value| builder.ir().value(value).name_span().start > span.start) {
                self.late_operands.insert(span.start);
            }
        }
        if self.barrier == self.depth {
            self.assumed.truncate(checkpoint.assumed);
        }
        self.resolve_jumps(&checkpoint, builder, problems);
        for name in self.bound.drain(checkpoint.bound..) {
            self.bindings[name.series as usize][name.number as usize] = Binding::default();
        }
        for (name, outer) in self.hidden.drain(checkpoint.hidden..) {
            self.bindings[name.series as usize][name.number as usize] = outer;
        }
        self.depth -= 1;
        self.barrier = checkpoint.barrier;
    }

    fn resolve_jumps(&mut self, checkpoint: &Checkpoint, builder: &mut Builder, problems: &mut Problems) {
        if self.jumps.len() == checkpoint.jumps {
            return self.labels.truncate(checkpoint.labels);
        }
        let blocks: FxHashMap<_, _> = self.labels.drain(checkpoint.labels..).rev().collect();
        for (op, label) in self.jumps.drain(checkpoint.jumps..) {
            match blocks.get(&self.source[label]) {
                Some(&block) => builder.add_successor(op, block),
                None => problems.add(label, format!("there is no block `{}`", &self.source[label])),
            }
        }
    }

    /// Turns each name that a document uses and never defines into an input, one for each function.
    pub fn end_document(&mut self, builder: &mut Builder, problems: &mut Problems) {
        let mut inputs = FxHashMap::default();
        self.assumed.clear();
        self.early_uses.order_by(|early| early.span.start);
        for early in self.early_uses.drain(..) {
            let name = &self.source[early.span];
            // Values that the printer could not name need not be the same.
            let place = (!name.starts_with('%')).then_some(early.span.start);
            let value = *inputs.entry((builder.ir().op(early.user).scope().id, name, place)).or_insert_with(|| {
                problems.add(early.span, format!("`{name}` is not defined"));
                builder.add_values(Origin::Undefined(early.user), early.span, 1)
            });
            early.resolve(value, builder);
        }
    }
}

impl EarlyUse {
    fn resolve(&self, value: ValueId, builder: &mut Builder) {
        builder.resolve_operand(self.operand, value);
        builder.claim_type(value, self.ty);
    }
}
