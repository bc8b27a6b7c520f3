//! Where a value lives on under another name: through regions, loops, branches and calls. The picture, the arrow keys,
//! the inspector, traces and the analysis of memory all go by this.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::{Block, Ir, Op, OpId, Value, ValueId};
use crate::base::{Adjacency, EntityRef, Sort};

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

/// The handovers within functions. For each value they are in the order of their ops, each with its other value.
pub(super) struct Handovers {
    by_source: Adjacency<ValueId, (OpId, ValueId)>,
    by_target: Adjacency<ValueId, (OpId, ValueId)>,
}

impl Ir {
    fn handovers(&self) -> &Handovers {
        self.handovers.get_or_init(|| {
            let mut all = Vec::new();
            for op in self.ops() {
                all.extend(op.local_handovers().into_iter().map(|(from, to)| (from.id, op.id, to.id)));
            }
            Handovers {
                by_source: Adjacency::new(self.value_count(), all.iter().map(|&(from, op, to)| (from, (op, to)))),
                by_target: Adjacency::new(self.value_count(), all.iter().map(|&(from, op, to)| (to, (op, from)))),
            }
        })
    }
}

/// The calls of a function, or the one by which it was entered.
fn calls_of<'a>(function: Op<'a>, entered_by: Option<Op<'a>>) -> impl Iterator<Item = Op<'a>> {
    let calls = function.ir.calls();
    let known = entered_by.filter(|&call| calls.callee(call) == Some(function));
    let all = if known.is_some() { &[] } else { calls.callers(function) };
    known.into_iter().chain(all.iter().map(move |&id| function.ir.op(id)))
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

    /// What becomes of one of its operands, in its function or in another. That function is left through any of its
    /// calls, unless it was `entered_by` one.
    pub fn handovers_of(self, from: Value<'a>, entered_by: Option<Op<'a>>) -> Vec<Handover<'a>> {
        let (ir, all) = (self.ir, self.ir.handovers().by_source.of(from.id));
        let local = all[all.partition_point(|&(op, _)| op < self.id)..].iter().take_while(|&&(op, _)| op == self.id);
        let mut found = Vec::from_iter(local.map(|&(_, to)| Handover { op: self, from, to: ir.value(to), call: None }));
        let places =
            LazyCell::new(|| Vec::from_iter((0..self.operands().len()).filter(|&at| self.operand(at) == Some(from))));
        let mut add = |call: Op<'a>, first: Option<Value<'a>>| {
            let at = |place: usize| first.map(|first| ir.value(ValueId::new(first.id.index() + place)));
            found.extend(
                places.iter().filter_map(|&place| Some(Handover { op: self, from, to: at(place)?, call: Some(call) })),
            );
        };
        if let Some(callee) = ir.calls().callee(self) {
            add(self, callee.entry_arguments().next());
        }
        let function = self.parent().filter(|_| self.leaves_region());
        for call in function.into_iter().flat_map(|function| calls_of(function, entered_by)) {
            if call.results().len() == self.operands().len() {
                add(call, call.results().next());
            }
        }
        found
    }

    /// Whether it does something with a value besides handing it on, as a branch does with its condition.
    fn consumes(self, value: Value<'a>, handovers: &[Handover<'a>]) -> bool {
        let to_results = handovers.iter().filter(|handover| handover.to.defining_op().is_some()).count();
        let handed = to_results.max(handovers.len() - to_results);
        handed == 0 || self.operands().filter(|&operand| operand == value).nth(handed).is_some()
    }
}

impl<'a> Value<'a> {
    /// What is handed over to it within its function, in text order.
    pub fn local_givers(self) -> impl Iterator<Item = Handover<'a>> {
        let (ir, givers) = (self.ir, &self.ir.handovers().by_target);
        givers.of(self.id).iter().map(move |&(op, from)| Handover {
            op: ir.op(op),
            from: ir.value(from),
            to: self,
            call: None,
        })
    }

    /// All that is handed over to it, but by other calls than one that its function was `entered_by`.
    pub fn givers(self, entered_by: Option<Op<'a>>) -> Vec<Handover<'a>> {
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
            found.extend(calls_of(entry.parent(), entered_by).filter_map(|call| given(call, call)));
        }
        found
    }

    /// The other values that it may be, and that are not themselves handed over from anywhere.
    pub fn true_sources(self) -> Vec<(Value<'a>, Route)> {
        let mut sources = Vec::new();
        follow(self, |value, route, is_last| {
            let givers = if is_last { Vec::new() } else { value.givers(route.entered_by(self.ir)) };
            sources.extend((givers.is_empty() && value != self).then(|| (value, route.clone())));
            givers.into_iter().map(|it| Move { to: it.from, call: it.call, enters: it.call != Some(it.op) }).collect()
        });
        sources.order_by(|(source, _)| source.name_span().start);
        sources.dedup_by_key(|(source, _)| source.id);
        sources
    }

    /// The ops that use it under another name and do not just hand it on, each with that name.
    pub fn true_uses(self) -> Vec<(Op<'a>, Value<'a>, Route)> {
        let mut uses = Vec::new();
        follow(self, |value, route, is_last| {
            let (mut moves, mut users) = (Vec::new(), Vec::from_iter(value.users()));
            users.dedup();
            for user in users {
                let handovers = if is_last { Vec::new() } else { user.handovers_of(value, route.entered_by(self.ir)) };
                uses.extend((value != self && user.consumes(value, &handovers)).then(|| (user, value, route.clone())));
                let enters = |handover: &Handover<'_>| handover.call == Some(user);
                moves.extend(handovers.iter().map(|it| Move { to: it.to, call: it.call, enters: enters(it) }));
            }
            moves
        });
        uses.order_by(|(user, value, _)| (user.id, value.id));
        uses.dedup_by_key(|(user, value, _)| (user.id, value.id));
        uses
    }
}

/// The calls on the way from one value to another: first out of functions, and then into others.
#[derive(Clone, Default)]
pub struct Route {
    pub left: Vec<OpId>,
    pub entered: Vec<OpId>,
}

impl Route {
    fn entered_by<'a>(&self, ir: &'a Ir) -> Option<Op<'a>> {
        self.entered.last().map(|&call| ir.op(call))
    }
}

/// A handover, taken in either direction.
struct Move<'a> {
    to: Value<'a>,
    call: Option<Op<'a>>,
    /// Whether it leads into the function that is called.
    enters: bool,
}

/// Visits the values that `moves` leads to. It is told the route to each, and whether to go no further.
fn follow<'a>(start: Value<'a>, mut moves: impl FnMut(Value<'a>, &Route, bool) -> Vec<Move<'a>>) {
    let mut todo = vec![(start, Route::default())];
    let mut seen = FxHashSet::from_iter([(start.id, Vec::new())]);
    while let Some((value, route)) = todo.pop() {
        for Move { to, call, enters } in moves(value, &route, seen.len() > MAX_FOLLOWED_VALUES) {
            let mut route = route.clone();
            match call.map(|call| call.id) {
                // Past a recursive call, any way out may be the right one.
                Some(call) if enters && route.entered.contains(&call) => route.entered.clear(),
                Some(call) if enters => route.entered.push(call),
                Some(call) if route.entered.is_empty() => route.left.push(call),
                Some(_) => _ = route.entered.pop(),
                None => {}
            }
            if seen.insert((to.id, route.entered.clone())) {
                todo.push((to, route));
            }
        }
    }
}
