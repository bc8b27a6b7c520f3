//! Keeps some ops of an extent and all without which they would be invalid or compute something else.
//!
//! What is directly in the extent runs once, so a value from there can be an input. A value or a write in a region, or
//! on a cycle of blocks, cannot: the op that gives it has to stay.

use std::cell::{OnceCell, RefCell};
use std::mem::replace;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::extent::Extent;
use crate::analysis::effects::ClassId;
use crate::analysis::effects::{self, Memory};
use crate::base::Sort;
use crate::dialects::Trait;
use crate::ir::{Block, Calls, Ir, Op, OpId, OpSet, Value};

/// What all extents of one extraction share. Most is worked out only if it is needed.
pub struct Context<'a> {
    pub ir: &'a Ir,
    pub picked: &'a OpSet,
    pub roots: &'a OpSet,
    pub options: &'a Options,
    calls_of_roots: OnceCell<OpSet>,
    memory: OnceCell<Memory>,
    /// By class of memory: its writers and the calls that lead to them, in text order.
    writing_calls: RefCell<FxHashMap<ClassId, Vec<OpId>>>,
}

impl<'a> Context<'a> {
    pub fn new(ir: &'a Ir, picked: &'a OpSet, roots: &'a OpSet, options: &'a Options) -> Self {
        let (calls_of_roots, memory, writing_calls) = Default::default();
        Self { ir, picked, roots, options, calls_of_roots, memory, writing_calls }
    }

    fn calls(&self) -> &Calls {
        self.ir.calls()
    }

    /// The roots, and the calls that may make one run.
    pub fn calls_of_roots(&self) -> &OpSet {
        self.calls_of_roots.get_or_init(|| OpSet::of(self.ir, self.calls().with_callers(self.ir, self.roots.iter())))
    }

    fn memory(&self) -> &Memory {
        self.memory.get_or_init(|| Memory::new(self.ir, self.calls()))
    }
}

/// Why an op is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Picked,
    /// It is in a kept op that is kept whole, or ends a block of one.
    Part,
    Control,
    /// It gives a value or writes memory in a loop or a branch.
    Feeds,
    /// A verifier or a lowering looks at it.
    Required,
    Folded,
}

/// What stays of all extents of a chunk.
pub struct Kept<'a> {
    pub all: OpSet,
    pub added: Vec<(Op<'a>, Reason)>,
    /// The picked terminators whose place the new function's return takes.
    pub dropped: Vec<Op<'a>>,
    /// The ops that are not kept, although they may write what a kept op reads.
    pub missing_writers: Vec<Op<'a>>,
    types: effects::Types,
}

/// What stays of one extent.
#[derive(Default)]
pub struct Remains<'a> {
    /// In text order, and directly in the extent's region.
    pub tops: Vec<Op<'a>>,
    /// Constants and the like, which go before all else wherever they stood.
    pub hoisted: Vec<Op<'a>>,
}

struct Keeper<'a, 'k> {
    context: &'k Context<'a>,
    extent: &'k Extent<'a>,
    function: Op<'a>,
    kept: &'k mut Kept<'a>,
    remains: Remains<'a>,
    /// With whether the op stays in its place.
    todo: Vec<(Op<'a>, Reason, bool)>,
    /// By block of the extent's graph.
    has_controllers: Vec<bool>,
    has_branches_in: Vec<bool>,
    predecessors: OnceCell<crate::base::Adjacency>,
    live_cycles: FxHashSet<u32>,
    /// By class of memory, how many of its writers have been looked at.
    seen_writers: FxHashMap<ClassId, usize>,
    seen_callees: FxHashSet<OpId>,
    has_indirect_call: bool,
    /// Writers that are not in a kept loop or branch so far.
    waiting: Vec<Op<'a>>,
}

impl<'a> Kept<'a> {
    pub fn new(ir: &Ir) -> Self {
        let (added, dropped, missing_writers, types) = Default::default();
        Self { all: OpSet::empty(ir), added, dropped, missing_writers, types }
    }

    /// Keeps the picked ops of one function, which lie in `extent`.
    pub fn add(
        &mut self,
        function: Op<'a>,
        extent: &Extent<'a>,
        picked: &[Op<'a>],
        context: &Context<'a>,
    ) -> Remains<'a> {
        let blocks = extent.graph.as_ref().map_or(0, |graph| graph.cfg.blocks.len());
        let (has_controllers, has_branches_in) = (vec![false; blocks], vec![false; blocks]);
        let (remains, todo, predecessors, live_cycles, seen_writers, seen_callees, waiting) = Default::default();
        let mut keeper = Keeper {
            context,
            extent,
            function,
            kept: self,
            remains,
            todo,
            has_controllers,
            has_branches_in,
            predecessors,
            live_cycles,
            seen_writers,
            seen_callees,
            has_indirect_call: false,
            waiting,
        };
        let keeps_returns = picks_every_return(extent, context.picked);
        for &op in picked {
            let is_end = op.is_terminator() && op.block().is_some_and(|block| extent.has_block(block));
            match is_end && !keeps_returns && (extent.graph.is_none() || op.leaves_region()) {
                true => keeper.kept.dropped.push(op),
                false => keeper.keep(op, Reason::Picked),
            }
        }
        keeper.finish()
    }
}

/// Whether every way through the extent ends in a picked return, and all give values of the same types. Those are then the new
/// function's results.
fn picks_every_return(extent: &Extent<'_>, picked: &OpSet) -> bool {
    let Some(graph) = &extent.graph else { return false };
    let ends = graph.cfg.places().filter(|&block| graph.cfg.post_dominators.depth(block) == 1);
    let ends =
        ends.filter(|&block| graph.cfg.successors.of(block).is_empty() || graph.cycles[block as usize].is_some());
    let types = |block: u32| {
        let last = graph.cfg.blocks[block as usize]
            .last_op()
            .filter(|last| picked.contains(last.id) && last.leaves_region())?;
        last.operands().map(Value::exact_type).collect::<Option<Vec<_>>>().filter(|types| !types.is_empty())
    };
    let types: Vec<_> = ends.map(types).collect();
    types.len() > 1 && types[0].is_some() && types.iter().all(|own| *own == types[0])
}

impl<'a> Keeper<'a, '_> {
    fn keep(&mut self, op: Op<'a>, reason: Reason) {
        if self.take(op, reason, true) && op.block().is_some_and(|block| block.region() == self.extent.start.region()) {
            self.remains.tops.push(op);
        }
    }

    fn hoist(&mut self, op: Op<'a>, reason: Reason) {
        if self.take(op, reason, false) {
            self.remains.hoisted.push(op);
        }
    }

    fn take(&mut self, op: Op<'a>, reason: Reason, stays_in_place: bool) -> bool {
        let is_new = self.kept.all.insert(op.id);
        if is_new {
            self.todo.push((op, reason, stays_in_place));
            self.kept.added.extend((reason != Reason::Picked && reason != Reason::Part).then_some((op, reason)));
        }
        is_new
    }

    fn finish(mut self) -> Remains<'a> {
        while !self.todo.is_empty() {
            while let Some((op, reason, stays_in_place)) = self.todo.pop() {
                if stays_in_place {
                    self.keep_surroundings(op);
                }
                self.keep_contents(op, reason);
                for (index, value) in op.operands().enumerate() {
                    self.keep_source(op, index, value);
                }
                self.find_writers(op);
            }
            for writer in std::mem::take(&mut self.waiting) {
                let is_in_kept = |top: Op<'_>| {
                    (top != writer && self.kept.all.contains(top.id))
                        || self.extent.cycle(top).is_some_and(|cycle| self.live_cycles.contains(&cycle))
                };
                match self.extent.top(writer).is_some_and(is_in_kept) {
                    true => self.keep(writer, Reason::Feeds),
                    false => self.waiting.push(writer),
                }
            }
        }
        self.kept.missing_writers.extend(self.waiting.iter().filter(|writer| !self.kept.all.contains(writer.id)));
        self.remains.tops.order_by(|op| op.id);
        self.remains
    }

    /// Keeps what decides whether, and how often, an op runs.
    fn keep_surroundings(&mut self, op: Op<'a>) {
        let Some(block) = op.block() else { return };
        if block.region() != self.extent.start.region() {
            return self.keep(block.parent(), Reason::Control);
        }
        let Some(graph) = self.extent.graph.as_ref().filter(|_| self.extent.has_block(block)) else { return };
        self.live_cycles.extend(self.extent.cycle(op));
        for leader in op.successors().filter_map(|target| target.ops().next()).filter(|first| first.has(Trait::Leading))
        {
            self.keep(leader, Reason::Required);
        }
        let mut todo = vec![graph.cfg.place(block)];
        while let Some(place) = todo.pop() {
            if !replace(&mut self.has_controllers[place as usize], true) {
                todo.extend(graph.cfg.controllers.of(place));
                for &controller in graph.cfg.controllers.of(place).iter() {
                    self.keep_branch(controller);
                }
            }
        }
    }

    fn keep_branch(&mut self, place: u32) {
        let Some(graph) = self.extent.graph.as_ref().filter(|graph| graph.is_inside[place as usize]) else { return };
        if let Some(branch) = graph.cfg.blocks[place as usize].last_op() {
            self.keep(branch, Reason::Control);
        }
    }

    fn keep_contents(&mut self, op: Op<'a>, reason: Reason) {
        if op.subtree().len() == 1 {
            return;
        }
        let must_be_whole = op.has(Trait::Whole) || op.is_scope() || op.is_terminator();
        let is_pruned = !must_be_whole
            && (reason == Reason::Control || op.descendants().any(|nested| self.context.picked.contains(nested.id)));
        if is_pruned {
            let leaders = op.blocks().filter_map(|block| block.ops().next()).filter(|first| first.has(Trait::Leading));
            for part in leaders.chain(op.blocks().filter_map(Block::last_op)) {
                self.keep(part, Reason::Part);
            }
        } else {
            for part in op.children() {
                self.keep(part, Reason::Part);
            }
        }
    }

    fn keep_source(&mut self, user: Op<'a>, index: usize, value: Value<'a>) {
        let Some(source) = value.defining_op() else {
            if let Some(block) = value.defining_block() {
                self.keep_branches_into(block);
            }
            return;
        };
        if self.kept.all.contains(source.id) {
            return;
        }
        let top = self.extent.top(source);
        let varies = top.is_some_and(|top| top != source || self.extent.cycle(top).is_some());
        let reason = match () {
            () if varies => return self.keep(source, Reason::Feeds),
            () if is_required(user, index, value, source) => Reason::Required,
            () if self.context.options.with_folded_constants && source.is_foldable() => Reason::Folded,
            () => return,
        };
        if top.is_none() || source.operands().len() == 0 {
            self.hoist(source, reason)
        } else {
            self.keep(source, reason)
        }
    }

    fn keep_branches_into(&mut self, block: Block<'a>) {
        let is_merge = block != self.extent.start && self.extent.has_block(block);
        let Some(graph) = self.extent.graph.as_ref().filter(|_| is_merge) else { return };
        let place = graph.cfg.place(block);
        if !replace(&mut self.has_branches_in[place as usize], true) {
            let sources = self.predecessors.get_or_init(|| graph.cfg.successors.reversed()).of(place).to_vec();
            for source in sources {
                self.keep_branch(source);
            }
        }
    }

    /// Notes the ops of the function that may write what this op reads, also in the functions that it calls.
    fn find_writers(&mut self, op: Op<'a>) {
        if !self.kept.types.may_read(op) {
            return;
        }
        let (context, mut todo) = (self.context, vec![op]);
        while let Some(reader) = todo.pop() {
            for read in context.memory().reads_of(reader.id) {
                self.find_writers_of(read.class, read.writer_count);
            }
            let calls = context.calls();
            let is_first_indirect = calls.is_indirect(reader) && !replace(&mut self.has_indirect_call, true);
            let targets = calls.indirect_targets.iter().take_while(|_| is_first_indirect).map(|&id| context.ir.op(id));
            let callees = calls.callee(reader).into_iter().chain(targets);
            todo.extend(callees.filter(|callee| self.seen_callees.insert(callee.id)).flat_map(Op::descendants));
        }
    }

    fn find_writers_of(&mut self, class: ClassId, count: usize) {
        let (context, function) = (self.context, self.function);
        let seen = self.seen_writers.entry(class).or_default();
        let (from, all) = (replace(seen, count.max(*seen)), context.memory().writers.of(class));
        let own = |ops: &[OpId]| {
            let later = ops[ops.partition_point(|&op| op <= function.id)..].iter().map(|&op| context.ir.op(op));
            later.take_while(|&op| function.contains(op)).collect::<Vec<_>>()
        };
        self.waiting.extend(own(&all[from.min(count)..count]));
        if from == 0 && count > 0 && context.memory().shared.contains(class) {
            let mut known = context.writing_calls.borrow_mut();
            let calls =
                known.entry(class).or_insert_with(|| context.calls().with_callers(context.ir, all.iter().copied()));
            let is_call = |&op: &Op<'_>| context.calls().callee(op).is_some() || context.calls().is_indirect(op);
            self.waiting.extend(own(calls).into_iter().filter(is_call));
        }
    }
}

/// Whether a verifier or a lowering of `user` looks at the op that gives one of its operands.
fn is_required(user: Op<'_>, index: usize, value: Value<'_>, source: Op<'_>) -> bool {
    let is_constant = source.has(Trait::Constant) || source.has(Trait::List);
    let is_fixed_operand = is_constant && user.operand_name(index).is_some_and(|name| user.facts().is_fixed(name));
    let is_fixed_type = (is_constant || source.has(Trait::ReadOnly)) && value.type_has(Trait::Fixed);
    is_fixed_operand || is_fixed_type || (user.has(Trait::NeedsProducers) && source.dialect() == user.dialect())
}
