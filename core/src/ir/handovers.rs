//! Where a value lives on under another name: through regions, loops, branches and calls. The picture, the arrow keys,
//! the inspector, traces and the analysis of memory all go by this.

use rustc_hash::FxHashSet;

use super::{Block, Ir, Op, OpId, Value, ValueId};
use crate::base::Adjacency;

/// Following a value ends after this many, and what has been reached by then counts as its ends.
const MAX_FOLLOWED_VALUES: usize = 2000;

/// `op` has `from` as an operand, and makes it the value `to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handover<'a> {
    pub op: Op<'a>,
    pub from: Value<'a>,
    pub to: Value<'a>,
    /// The call through which it enters or leaves a function.
    pub call: Option<Op<'a>>,
}

/// For each value, the ops and operands that are handed over to it within its function.
pub(super) type Givers = Adjacency<ValueId, (OpId, ValueId)>;

fn givers_by_value(ir: &Ir) -> Givers {
    let all = ir.ops().flat_map(|op| op.local_handovers().into_iter().map(move |(from, to)| (to.id, (op.id, from.id))));
    Adjacency::new(ir.value_count(), Vec::from_iter(all).into_iter())
}

fn parameters(function: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    function.blocks().take(1).flat_map(Block::arguments)
}

impl<'a> Op<'a> {
    /// Each operand that lives on within the function, with the value that it becomes.
    pub fn local_handovers(self) -> Vec<(Value<'a>, Value<'a>)> {
        if self.operands().len() == 0 || (self.regions().next().is_none() && !self.is_terminator()) {
            return Vec::new();
        }
        let initial = |argument: Value<'a>| Some((self.operand(argument.initial_operand()?)?, argument));
        let entering = self.blocks().flat_map(Block::arguments).filter_map(initial);
        let leaving = self.yielded_results().chain(self.carried_values());
        entering.chain(self.unchanged_results()).chain(self.branch_operands()).chain(leaving).collect()
    }

    /// What becomes of one of its operands, in its function or in another.
    pub fn handovers_of(self, from: Value<'a>) -> Vec<Handover<'a>> {
        let local = self.local_handovers().into_iter().filter(|&(operand, _)| operand == from);
        let mut found = Vec::from_iter(local.map(|(_, to)| Handover { op: self, from, to, call: None }));
        let mut add = |call: Op<'a>, values: &mut dyn Iterator<Item = Value<'a>>| {
            let own = self.operands().zip(values).filter(|&(operand, _)| operand == from);
            found.extend(own.map(|(_, to)| Handover { op: self, from, to, call: Some(call) }));
        };
        if let Some(callee) = self.ir.calls().callee(self) {
            add(self, &mut parameters(callee));
        }
        let function = self.parent().filter(|_| self.leaves_region());
        for call in function.iter().flat_map(|&function| self.ir.calls().callers(function)).map(|&id| self.ir.op(id)) {
            if call.results().len() == self.operands().len() {
                add(call, &mut call.results());
            }
        }
        found
    }
}

impl<'a> Value<'a> {
    /// What is handed over to it within its function, in text order.
    pub fn local_givers(self) -> impl Iterator<Item = Handover<'a>> {
        let (ir, givers) = (self.ir, self.ir.givers.get_or_init(|| givers_by_value(self.ir)));
        givers.of(self.id).iter().map(move |&(op, from)| Handover {
            op: ir.op(op),
            from: ir.value(from),
            to: self,
            call: None,
        })
    }

    /// All that is handed over to it.
    pub fn givers(self) -> Vec<Handover<'a>> {
        let calls = self.ir.calls();
        let given =
            |op: Op<'a>, call| Some(Handover { op, from: op.operand(self.index())?, to: self, call: Some(call) });
        let mut found = Vec::from_iter(self.local_givers());
        if let Some(call) = self.defining_op() {
            let exits = calls.callee(call).into_iter().flat_map(Op::exits);
            found.extend(
                exits.filter(|exit| exit.operands().len() == call.results().len()).filter_map(|exit| given(exit, call)),
            );
        } else if let Some(entry) = self.defining_block().filter(|&block| block.parent().blocks().next() == Some(block))
        {
            found.extend(calls.callers(entry.parent()).iter().filter_map(|&id| given(self.ir.op(id), self.ir.op(id))));
        }
        found
    }

    /// The other values that it may be, and that are not themselves handed over from anywhere.
    pub fn true_sources(self) -> Vec<Value<'a>> {
        let mut sources = Vec::new();
        follow(self, |value, is_last| {
            let givers = if is_last { Vec::new() } else { value.givers() };
            sources.extend((givers.is_empty() && value != self).then_some(value));
            givers.into_iter().map(|it| Move { to: it.from, call: it.call, enters: it.call != Some(it.op) }).collect()
        });
        sources.sort_by_key(|source| source.name_span().start);
        sources.dedup();
        sources
    }

    /// The ops that use it under another name and do not just hand it on, each with that name.
    pub fn true_uses(self) -> Vec<(Op<'a>, Value<'a>)> {
        let mut uses = Vec::new();
        follow(self, |value, is_last| {
            let (mut moves, mut users) = (Vec::new(), Vec::from_iter(value.users()));
            users.dedup();
            for user in users {
                let handovers = if is_last { Vec::new() } else { user.handovers_of(value) };
                uses.extend((handovers.is_empty() && value != self).then_some((user, value)));
                moves.extend(handovers.into_iter().map(|it| Move {
                    to: it.to,
                    call: it.call,
                    enters: it.call == Some(it.op),
                }));
            }
            moves
        });
        uses.sort_by_key(|(user, value)| (user.id, value.id));
        uses.dedup();
        uses
    }
}

/// A handover, taken in either direction.
struct Move<'a> {
    to: Value<'a>,
    call: Option<Op<'a>>,
    /// Whether it leads into the function that is called.
    enters: bool,
}

/// Visits the values that `moves` leads to, and tells it when to go no further. A function that was entered through a
/// call is left only through that call.
fn follow<'a>(start: Value<'a>, mut moves: impl FnMut(Value<'a>, bool) -> Vec<Move<'a>>) {
    let mut todo = vec![(start, Vec::<OpId>::new())];
    let mut seen = FxHashSet::from_iter([(start.id, Vec::new())]);
    while let Some((value, entered)) = todo.pop() {
        for Move { to, call, enters } in moves(value, seen.len() > MAX_FOLLOWED_VALUES) {
            let mut entered = entered.clone();
            match call.map(|call| call.id) {
                // Past a recursive call, any way out may be the right one.
                Some(call) if enters && entered.contains(&call) => entered.clear(),
                Some(call) if enters => entered.push(call),
                Some(call) if entered.pop().is_some_and(|last| last != call) => continue,
                _ => {}
            }
            if seen.insert((to.id, entered.clone())) {
                todo.push((to, entered));
            }
        }
    }
}
