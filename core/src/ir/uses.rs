//! Who uses each value. Built on first need.

use super::{Ir, Op, OpId, Value};
use crate::adjacency::Adjacency;

fn users_by_value(ir: &Ir) -> Adjacency {
    let uses: Vec<_> = ir.post_order().flat_map(|op| op.operands().map(move |value| (value.id.0, op.id.0))).collect();
    Adjacency::new(ir.value_count(), uses.iter().copied())
}

impl<'a> Value<'a> {
    /// The ops that use this value, in post-order, once for each operand.
    pub fn users(self) -> impl DoubleEndedIterator<Item = Op<'a>> + ExactSizeIterator + Clone {
        let users = self.ir.users.get_or_init(|| users_by_value(self.ir));
        users.of(self.id.0).iter().map(|&id| self.ir.op(OpId(id)))
    }
}

impl<'a> Op<'a> {
    /// The ops that use its results.
    pub fn users(self) -> impl Iterator<Item = Op<'a>> {
        self.results().flat_map(Value::users)
    }

    /// The ops whose results it uses.
    pub fn definitions(self) -> impl Iterator<Item = Op<'a>> {
        self.operands().filter_map(Value::defining_op)
    }

    /// The outer values that its regions use, by user in post-order, with repeats.
    pub fn captures(self) -> impl Iterator<Item = Value<'a>> {
        let nested = self.post_order().filter(move |op| *op != self);
        nested.flat_map(Op::operands).filter(move |value| !value.is_defined_in(self))
    }
}
