//! What a group or an op takes from outside, sorted so that a picture need not look at each value.

use fixedbitset::FixedBitSet;

use super::steps::Steps;
use crate::base::{EntityRef, Sort};
use crate::ir::{Op, ValueId};

/// Each value once.
#[derive(Default)]
pub struct Intake {
    /// Those of its own block.
    pub arguments: Vec<ValueId>,
    /// The results of other steps of its block, in the order of those. So what a group gives lies together.
    pub of_steps: Vec<ValueId>,
    pub others: Vec<ValueId>,
}

impl Intake {
    /// `user` is an op in the block of `steps`.
    pub(super) fn new(user: Op<'_>, steps: Option<&Steps>, values: &mut dyn Iterator<Item = ValueId>) -> Self {
        let (ir, mut intake, mut seen) = (user.ir, Self::default(), FixedBitSet::new());
        for value in values {
            seen.grow_and_insert(value.index());
        }
        let step = |&value: &ValueId| steps?.step_of.get(ir.value(value).defining_op().filter(|op| !op.is_foldable())?);
        let (mut last, mut is_sorted) = (0, true);
        for value in seen.ones().map(ValueId::new) {
            match step(&value) {
                Some(step) => {
                    is_sorted &= std::mem::replace(&mut last, step) <= step;
                    intake.of_steps.push(value);
                }
                None if ir.value(value).defining_block() == user.block() => intake.arguments.push(value),
                None => intake.others.push(value),
            }
        }
        if !is_sorted {
            intake.of_steps.order_by(step);
        }
        intake
    }

    pub fn all(&self) -> impl Iterator<Item = ValueId> {
        [&self.of_steps, &self.others, &self.arguments].into_iter().flatten().copied()
    }
}
