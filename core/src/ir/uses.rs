//! Who uses each value. Built on first need.

use super::{Ir, Op, OpId, Value};

pub struct Uses {
    /// Where each value's users start in `users`.
    starts: Vec<u32>,
    users: Vec<OpId>,
}

impl Uses {
    fn new(ir: &Ir) -> Self {
        let mut starts = vec![0; ir.values.len() + 2];
        for value in &ir.operands {
            starts[value.index() + 2] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut users = vec![OpId(0); ir.operands.len()];
        for op in ir.post_order() {
            for value in op.operands() {
                let next = &mut starts[value.id.index() + 1];
                users[*next as usize] = op.id;
                *next += 1;
            }
        }
        Self { starts, users }
    }
}

impl<'a> Value<'a> {
    /// The ops that use this value, in post-order, once for each operand.
    pub fn users(self) -> impl DoubleEndedIterator<Item = Op<'a>> + ExactSizeIterator + Clone {
        let uses = self.ir.uses.get_or_init(|| Uses::new(self.ir));
        let range = uses.starts[self.id.index()] as usize..uses.starts[self.id.index() + 1] as usize;
        uses.users[range].iter().map(|&id| self.ir.op(id))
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
