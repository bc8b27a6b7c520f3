//! Who uses each value. Built on first need.

use super::{Ir, Op, OpId, Value};
use crate::adjacency::Adjacency;

fn users_by_value(ir: &Ir) -> Adjacency {
    // The pool of operands is in post-order.
    let mut users = vec![0; ir.operands.len()];
    ir.ops.iter().zip(0..).for_each(|(op, id)| op.operands.range().for_each(|operand| users[operand] = id));
    Adjacency::new(ir.value_count(), (0..users.len()).map(|operand| (ir.operands[operand].0, users[operand])))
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
