//! The relation of a trace: from an op to all that can affect it.

use rustc_hash::FxHashMap;

use super::relation::{Inputs, Relation, definitions};
use crate::analysis::effects::ClassId;
use crate::analysis::effects::Memory;
use crate::base::EntityRef;
use crate::ir::{Block, Calls, Cfg, Ir, Op, OpId, OpSet, Value};

type Edge = (u32, u32);

/// The nodes are the ops, then a junction for each value and each block, then further junctions.
struct Builder<'a> {
    ir: &'a Ir,
    calls: &'a Calls,
    node_count: u32,
    within: Vec<Edge>,
    into_callees: Vec<Edge>,
    up_to_callers: Vec<Edge>,
    /// To memory that other runs of a function see, which is the same however that function was reached.
    to_shared_memory: Vec<Edge>,
}

pub fn relation(ir: &Ir) -> Relation {
    let mut builder = Builder {
        ir,
        calls: ir.calls(),
        node_count: (ir.op_count() + ir.value_count() + ir.block_count()) as u32,
        within: definitions(ir, Inputs { block_arguments: false, captures: true }),
        into_callees: Vec::new(),
        up_to_callers: Vec::new(),
        to_shared_memory: Vec::new(),
    };
    let memory = Memory::new(ir, builder.calls);
    for op in ir.ops() {
        builder.link_arguments_and_results(op);
    }
    builder.link_calls(&memory);
    builder.link_reads(&memory);
    builder.link_control(&memory);
    builder.finish()
}

/// Between the users of a block argument and the ops that pass it a value.
fn of_argument(argument: Value<'_>) -> u32 {
    (argument.ir.op_count() + argument.id.index()) as u32
}

/// Between the ops of a block and those that decide whether it runs.
fn of_block(block: Block<'_>) -> u32 {
    (block.ir.op_count() + block.ir.value_count() + block.id.index()) as u32
}

impl Builder<'_> {
    fn junction(&mut self) -> u32 {
        self.node_count += 1;
        self.node_count - 1
    }

    fn link_arguments_and_results(&mut self, op: Op<'_>) {
        let id = op.id.as_u32();
        let used = op.operands().filter(|value| value.defining_block().is_some());
        self.within.extend(used.map(|argument| (id, of_argument(argument))));
        if op.is_terminator() {
            // A branch whose operands cannot be told apart may still feed its blocks.
            let handed = op.local_handovers().into_iter().map(|(_, to)| to).filter(|to| to.defining_op().is_none());
            let fed = handed.chain(op.successors().flat_map(Block::arguments));
            self.within.extend(fed.map(|argument| (of_argument(argument), id)));
        }
        if op.regions().next().is_some() && !op.is_scope() {
            let entries = op.regions().filter_map(|region| region.blocks().next());
            self.within.extend(entries.flat_map(Block::arguments).map(|argument| (of_argument(argument), id)));
            let ends = op.blocks().filter_map(Block::last_op).filter(|last| last.is_terminator());
            self.within.extend(giving_values(ends).map(|end| (id, end)));
        }
    }

    fn link_calls(&mut self, memory: &Memory) {
        let mut all_calls = FxHashMap::default();
        let (any_results, any_entry) = (self.junction(), self.junction());
        for call in self.calls.indirect.iter().filter(|_| !self.calls.indirect_targets.is_empty()) {
            self.into_callees.push((call.as_u32(), any_results));
            self.up_to_callers.push((any_entry, call.as_u32()));
        }
        for function in self.ir.ops().filter(|op| op.subtree().len() > 1) {
            if !self.calls.is_called(function) {
                continue;
            }
            let (results, entry) = (self.junction(), self.junction());
            if self.calls.is_indirect_target(function) {
                self.within.push((any_results, results));
                self.up_to_callers.push((entry, any_entry));
            }
            for call in self.calls.callers(function) {
                self.into_callees.push((call.as_u32(), results));
                self.up_to_callers.push((entry, call.as_u32()));
            }
            self.within.extend(giving_values(function.exits()).map(|exit| (results, exit)));
            self.up_to_callers.extend(function.entry_arguments().map(|argument| (of_argument(argument), entry)));
            all_calls.insert(function.id, entry);
        }
        let to_calls = |op: OpId| Some((op.as_u32(), *all_calls.get(&self.ir.op(op).scope().id)?));
        self.up_to_callers.extend(memory.outlasting.iter().copied().filter_map(to_calls));
    }

    /// The writes of a class form a chain of junctions, so the edges are linear in the number of accesses.
    fn link_reads(&mut self, memory: &Memory) {
        let mut first_junctions = Vec::new();
        for class in (0..memory.writers.key_count()).map(ClassId::new) {
            first_junctions.push(self.node_count);
            for (index, writer) in memory.writers.of(class).iter().enumerate() {
                let junction = self.junction();
                self.within.extend((index > 0).then_some((junction, junction - 1)));
                self.within.push((junction, writer.as_u32()));
            }
        }
        for read in memory.reads.iter().filter(|read| read.writer_count > 0) {
            let relation =
                if memory.shared.contains(read.class) { &mut self.to_shared_memory } else { &mut self.within };
            relation.push((read.op.as_u32(), first_junctions[read.class.index()] + read.writer_count as u32 - 1));
        }
    }

    /// What a write or a branch does depends on whether, and how often, it runs.
    fn link_control(&mut self, memory: &Memory) {
        let mut linked = OpSet::empty(self.ir);
        for &writer in memory.writers.values().iter().chain(&memory.outlasting) {
            for op in self.ir.op(writer).ancestors_and_self().take_while(|op| !op.is_scope() && linked.insert(op.id)) {
                self.within.extend(op.block().map(|block| (op.id.as_u32(), of_block(block))));
                self.within.extend(
                    op.parent().filter(|parent| !parent.is_scope()).map(|parent| (op.id.as_u32(), parent.id.as_u32())),
                );
            }
        }
        for region in self.ir.ops().flat_map(Op::regions).filter(|region| region.blocks().nth(1).is_some()) {
            let cfg = Cfg::new(region);
            let branch = |&place: &u32| cfg.blocks[place as usize].last_op().map(|last| last.id.as_u32());
            for (place, &block) in cfg.places().zip(&cfg.blocks) {
                self.within.extend(branch(&place).map(|own| (own, of_block(block))));
                self.within
                    .extend(cfg.controllers.of(place).iter().filter_map(branch).map(|other| (of_block(block), other)));
            }
        }
    }

    fn finish(self) -> Relation {
        let Self { ir, node_count: width, within: mut relation, .. } = self;
        relation.extend(&self.to_shared_memory);
        if self.into_callees.is_empty() {
            return Relation::new(ir, width, 1, &relation);
        }
        let local = relation.len() - self.to_shared_memory.len();
        relation.extend_from_within(..local);
        for (from, to) in relation.iter_mut().rev().take(local) {
            *from += width;
            *to += width;
        }
        relation.extend(self.to_shared_memory.iter().map(|&(read, writes)| (read + width, writes)));
        relation.extend(self.up_to_callers);
        relation.extend(self.into_callees.iter().map(|&(call, results)| (call + width, results + width)));
        relation.extend((0..ir.op_count() as u32).map(|op| (op, op + width)));
        Relation::new(ir, width, 2, &relation)
    }
}

/// `scf.forall.in_parallel` hands its values over in its region.
fn giving_values<'a>(terminators: impl Iterator<Item = Op<'a>>) -> impl Iterator<Item = u32> {
    terminators.flat_map(Op::subtree).filter(|op| op.operands().len() > 0).map(|op| op.id.as_u32())
}
