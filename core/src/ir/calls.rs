//! Which op calls which function.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Ir, Op, OpId, OpSet};
use crate::base::Sort;
use crate::dialects::Trait;

/// Only the calls whose function has its body in the file.
#[derive(Default)]
pub struct Calls {
    callees: FxHashMap<OpId, OpId>,
    callers: FxHashMap<OpId, Vec<OpId>>,
    /// Any call through a value may run any function that is made a value. Both are in text order.
    pub indirect: Vec<OpId>,
    pub indirect_targets: Vec<OpId>,
}

impl Calls {
    pub(super) fn new(ir: &Ir) -> Self {
        let mut calls = Self::default();
        for (call, callee) in ir.ops().filter_map(|op| Some((op.id, op.callee()?.id))) {
            calls.callees.insert(call, callee);
            calls.callers.entry(callee).or_default().push(call);
        }
        let is_indirect = |op: &Op<'_>| op.has(Trait::Call) && !op.mentions_symbols();
        calls.indirect = ir.ops().filter(is_indirect).map(|op| op.id).collect();
        if !calls.indirect.is_empty() {
            let takers = ir.ops().filter(|op| !op.has(Trait::Call) && op.results().len() > 0);
            let named = takers.flat_map(|op| op.symbol_references().filter_map(move |name| op.resolve(name)));
            let functions = named.filter(|op| op.has(Trait::Function) && op.subtree().len() > 1);
            calls.indirect_targets = OpSet::of(ir, functions.map(|op| op.id)).iter().collect();
        }
        calls
    }

    pub fn is_indirect(&self, op: Op<'_>) -> bool {
        self.indirect.binary_search(&op.id).is_ok()
    }

    pub fn is_indirect_target(&self, function: Op<'_>) -> bool {
        self.indirect_targets.binary_search(&function.id).is_ok()
    }

    pub fn is_called(&self, function: Op<'_>) -> bool {
        self.callers.contains_key(&function.id) || self.is_indirect_target(function)
    }

    pub fn callee<'a>(&self, op: Op<'a>) -> Option<Op<'a>> {
        self.callees.get(&op.id).map(|&id| op.ir.op(id))
    }

    pub fn callers(&self, function: Op<'_>) -> &[OpId] {
        self.callers.get(&function.id).map_or(&[], Vec::as_slice)
    }

    /// Some ops, and all calls that may make one of them run, in text order.
    pub fn with_callers(&self, ir: &Ir, ops: impl Iterator<Item = OpId>) -> Vec<OpId> {
        let (mut found, mut functions, mut next) = (Vec::from_iter(ops), FxHashSet::default(), 0);
        let mut indirect = Some(&self.indirect);
        while let Some(&op) = found.get(next).filter(|_| !self.callers.is_empty() || !self.indirect.is_empty()) {
            let function = ir.op(op).scope();
            if functions.insert(function.id) {
                found.extend(self.callers(function));
                found.extend(indirect.take_if(|_| self.is_indirect_target(function)).into_iter().flatten());
            }
            next += 1;
        }
        found.order_by(Clone::clone);
        found.dedup();
        found
    }
}
