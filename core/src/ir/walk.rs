//! Walks over nested ops.

use super::{Ir, Op, OpId};

/// Whether an op is visited before or after the ops nested in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    Pre,
    #[default]
    Post,
}

/// What a walk does after visiting an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walk {
    Advance,
    /// Leaves out the ops nested in this one. In post-order they have been visited already.
    Skip,
    Interrupt,
}

impl Ir {
    /// All ops, each after the ops nested in it.
    pub fn post_order(&self) -> impl Iterator<Item = Op<'_>> {
        self.roots().flat_map(Op::post_order)
    }

    /// Visits all ops in post-order. Returns [`Walk::Interrupt`] if `visit` did.
    ///
    /// ```
    /// # use mlirscope_core::ir::{Ir, Walk};
    /// let ir = Ir::from_text("my.outer {\n my.first\n my.second\n}")?;
    /// let mut seen = Vec::new();
    /// let end = ir.walk(|op| {
    ///     seen.push(op.name());
    ///     if op.name() == "my.outer" { Walk::Interrupt } else { Walk::Advance }
    /// });
    /// assert_eq!((end, seen), (Walk::Interrupt, vec!["my.first", "my.second", "my.outer"]));
    /// # Ok::<(), mlirscope_core::input::Refusal>(())
    /// ```
    pub fn walk<'a>(&'a self, visit: impl FnMut(Op<'a>) -> Walk) -> Walk {
        self.walk_in(Order::default(), visit)
    }

    /// Visits all ops in the given order.
    ///
    /// ```
    /// # use mlirscope_core::ir::{Ir, Order, Walk};
    /// let ir = Ir::from_text("my.outer {\n my.inner\n}\nmy.last %x")?;
    /// let mut seen = Vec::new();
    /// ir.walk_in(Order::Pre, |op| {
    ///     seen.push(op.name());
    ///     if op.name() == "my.outer" { Walk::Skip } else { Walk::Advance }
    /// });
    /// assert_eq!(seen, ["builtin.module", "my.outer", "my.last"]);
    /// # Ok::<(), mlirscope_core::input::Refusal>(())
    /// ```
    pub fn walk_in<'a>(&'a self, order: Order, mut visit: impl FnMut(Op<'a>) -> Walk) -> Walk {
        let interrupted = self.roots().any(|root| root.walk_in(order, &mut visit) == Walk::Interrupt);
        if interrupted { Walk::Interrupt } else { Walk::Advance }
    }
}

impl<'a> Op<'a> {
    /// The ops nested in this one, each after those nested in it, and this one last.
    pub fn post_order(self) -> impl Iterator<Item = Op<'a>> {
        let end_of = move |id: u32| self.ir.ops[id as usize].subtree_end;
        // An op follows its last descendant, which is a leaf.
        let leaves = self.subtree().filter(move |op| end_of(op.id.0) == op.id.0 + 1);
        leaves.flat_map(move |leaf| {
            leaf.ancestors_and_self().take_while(move |op| op.id >= self.id && end_of(op.id.0) == leaf.id.0 + 1)
        })
    }

    /// Visits this op and those nested in it.
    pub fn walk_in(self, order: Order, mut visit: impl FnMut(Op<'a>) -> Walk) -> Walk {
        if order == Order::Post {
            return self.post_order().map(visit).find(|&step| step == Walk::Interrupt).unwrap_or(Walk::Advance);
        }
        let mut next = self.id.0;
        while next < self.data().subtree_end {
            let op = self.ir.op(OpId(next));
            next = match visit(op) {
                Walk::Advance => next + 1,
                Walk::Skip => op.data().subtree_end,
                Walk::Interrupt => return Walk::Interrupt,
            };
        }
        Walk::Advance
    }
}
