//! Which ops may write memory that another op reads.
//!
//! Values that may be the same memory form a class: views of one buffer, what is passed through a region, a branch or
//! a call, and a pointer with the memory that it is kept in.

use cranelift_entity::{EntitySet, PrimaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::{Holds, Types};
use crate::base::{Adjacency, EntityRef, id};
use crate::dialects::Trait;
use crate::ir::{BlockId, Calls, Cfg, Ir, Op, OpId, Value};

id!(
/// A class that is written.
pub ClassId);

pub struct Memory {
    /// By class, in text order.
    pub writers: Adjacency<ClassId, OpId>,
    /// In text order.
    pub reads: Vec<Read>,
    /// The classes that more than one run of a function may see.
    pub shared: EntitySet<ClassId>,
    /// The ops that may write a shared class, and the calls that lead to them.
    pub outlasting: Vec<OpId>,
}

#[derive(Clone, Copy)]
pub struct Read {
    pub op: OpId,
    pub class: ClassId,
    /// How many of the class's writers, from the first on, may run before it.
    pub writer_count: usize,
}

impl Memory {
    pub fn new(ir: &Ir, calls: &Calls) -> Self {
        let mut classes = Classes::new(ir);
        let ops: Vec<_> = ir.ops().filter(|&op| classes.is_involved(op, calls)).collect();
        for &op in ops.iter() {
            classes.join_flows(op, calls);
        }
        classes.join_indirect_calls(ir, calls);
        for &op in ops.iter() {
            classes.join_copied_pointers(op);
        }

        // Only the classes that are written get a number.
        let (mut numbers, mut signs, mut writes, mut reads) =
            (FxHashMap::default(), PrimaryMap::<ClassId, _>::new(), Vec::new(), Vec::new());
        for &op in &ops {
            for Access { class, may_read, may_write } in classes.accesses(op, calls) {
                reads.extend(may_read.then_some((op, class)));
                if may_write {
                    let number = *numbers.entry(class).or_insert_with(|| signs.push(classes.signs[class as usize]));
                    writes.push((number, op.id));
                }
            }
        }
        let writers = Adjacency::new(signs.len(), writes.iter().copied());
        let block_horizons = block_horizons(ir);
        let read = |(op, class): (Op<'_>, u32)| {
            let class = *numbers.get(&class)?;
            let (all, signs, scope) = (writers.of(class), signs[class], op.scope());
            let is_local = [all[0], all[all.len() - 1]].iter().all(|&writer| ir.op(writer).scope() == scope);
            let sees_earlier_runs = signs.is_global || (signs.is_passed && calls.is_called(scope));
            let horizon = (is_local && !sees_earlier_runs).then(|| horizon(op, &block_horizons));
            Some(Read {
                op: op.id,
                class,
                writer_count: all.partition_point(|&writer| horizon.is_none_or(|end| writer < end)),
            })
        };
        let reads = reads.into_iter().filter_map(read).collect();
        let mut shared = EntitySet::new();
        shared.extend(signs.keys().filter(|&class| signs[class].is_global || signs[class].is_passed));
        let shared_writers = writes.iter().filter(|&&(class, _)| shared.contains(class)).map(|&(_, op)| op);
        Self { outlasting: calls.with_callers(ir, shared_writers), writers, reads, shared }
    }

    pub fn reads_of(&self, op: OpId) -> &[Read] {
        let first = self.reads.partition_point(|read| read.op < op);
        &self.reads[first..][..self.reads[first..].partition_point(|read| read.op == op)]
    }
}

/// For each block that can run after itself or after a later one, the op after the last of those.
fn block_horizons(ir: &Ir) -> FxHashMap<BlockId, OpId> {
    let mut horizons = FxHashMap::default();
    let regions = ir.ops().flat_map(Op::regions);
    for cfg in regions.filter(|region| region.blocks().nth(1).is_some()).map(Cfg::new) {
        for (place, last) in cfg.places().zip(cfg.last_predecessors()) {
            let end = last.filter(|&last| last >= place).and_then(|last| cfg.blocks[last as usize].last_op());
            horizons.extend(end.map(|end| (cfg.blocks[place as usize].id, end.subtree_end())));
        }
    }
    horizons
}

/// The op after the last that can run before `op` in its function, which is later in the text if `op` is in a loop.
fn horizon(op: Op<'_>, block_horizons: &FxHashMap<BlockId, OpId>) -> OpId {
    let scope = op.scope();
    let chain = || op.ancestors_and_self().take_while(|outer| outer.id > scope.id);
    let loops = chain().skip(1).filter(|outer| !outer.has(Trait::Once)).map(Op::subtree_end);
    let cycles = chain().filter_map(|outer| block_horizons.get(&outer.block()?.id).copied());
    loops.chain(cycles).fold(op.id, OpId::max)
}

struct Access {
    class: u32,
    may_read: bool,
    may_write: bool,
}

/// What has been seen of a class.
#[derive(Clone, Copy, Default)]
struct Signs {
    /// Its type or its origin shows that it is memory.
    is_buffer: bool,
    is_global: bool,
    /// It goes into or comes out of a call.
    is_passed: bool,
    holds_pointers: bool,
}

/// A union-find forest over the values, and after them the globals.
struct Classes<'a> {
    parents: Vec<u32>,
    signs: Vec<Signs>,
    types: Types,
    /// Integers that are worked out from a pointer.
    addresses: FxHashSet<u32>,
    /// By their definition or, if the file has none, by their name.
    globals: FxHashMap<Result<OpId, &'a str>, u32>,
    /// For each function that has been called, a call whose results are joined with what it returns.
    first_calls: FxHashMap<OpId, Op<'a>>,
}

impl<'a> Classes<'a> {
    fn new(ir: &'a Ir) -> Self {
        let (parents, signs) = ((0..ir.value_count() as u32).collect(), vec![Signs::default(); ir.value_count()]);
        let (types, addresses, globals, first_calls) = Default::default();
        Self { parents, signs, types, addresses, globals, first_calls }
    }

    fn find(&mut self, mut id: u32) -> u32 {
        while self.parents[id as usize] != id {
            self.parents[id as usize] = self.parents[self.parents[id as usize] as usize];
            id = self.parents[id as usize];
        }
        id
    }

    fn signs(&mut self, id: u32) -> &mut Signs {
        let class = self.find(id);
        &mut self.signs[class as usize]
    }

    fn join(&mut self, members: impl IntoIterator<Item = u32>) {
        let mut members = members.into_iter();
        let Some(class) = members.next().map(|first| self.find(first)) else { return };
        for member in members {
            let other = self.find(member);
            self.parents[other as usize] = class;
            let (more, all) = (self.signs[other as usize], &mut self.signs[class as usize]);
            all.is_buffer |= more.is_buffer;
            all.is_global |= more.is_global;
            all.is_passed |= more.is_passed;
            all.holds_pointers |= more.holds_pointers;
        }
    }

    fn is_handle(&mut self, value: Value<'_>) -> bool {
        self.types.holds(value) != Holds::PlainValue
            || (!self.addresses.is_empty() && self.addresses.contains(&value.id.as_u32()))
    }

    fn handles(&mut self, values: impl Iterator<Item = Value<'a>>) -> Vec<u32> {
        values.filter(|&value| self.is_handle(value)).map(|value| value.id.as_u32()).collect()
    }

    /// The global that an op such as `memref.get_global` or `util.global.store` names.
    fn global(&mut self, op: Op<'a>) -> Option<u32> {
        let may_name_one = op.has(Trait::Global) || !op.facts().is_described();
        let name = (may_name_one && op.mentions_symbols()).then(|| op.symbol_references().next())??;
        let target = op.resolve(name);
        if target.is_some_and(|target| target.has(Trait::Function)) {
            return None;
        }
        Some(self.class_of_global(target.map(|target| target.id).ok_or(name)))
    }

    fn class_of_global(&mut self, key: Result<OpId, &'a str>) -> u32 {
        *self.globals.entry(key).or_insert_with(|| {
            self.parents.push(self.parents.len() as u32);
            self.signs.push(Signs { is_global: true, ..Signs::default() });
            self.parents.len() as u32 - 1
        })
    }

    /// Whether an op has anything to do with memory; in most graphs of tensors none has. Takes the ops in text order.
    fn is_involved(&mut self, op: Op<'a>, calls: &Calls) -> bool {
        let takes_address =
            !self.addresses.is_empty() && op.operands().any(|value| self.addresses.contains(&value.id.as_u32()));
        if op.has(Trait::Address) || (takes_address && op.has(Trait::ReadOnly) && !op.has(Trait::Load)) {
            self.addresses.extend(op.results().map(|result| result.id.as_u32()));
        }
        let mut is_involved = calls.callee(op).is_none() && self.global(op).is_some();
        for value in op.operands().chain(op.results()) {
            let is_allocated = op.has(Trait::Allocates) && value.defining_op() == Some(op);
            self.signs[value.id.index()].is_buffer |= is_allocated || self.types.holds(value) == Holds::Buffer;
            is_involved |= self.is_handle(value);
        }
        is_involved
    }

    fn join_flows(&mut self, op: Op<'a>, calls: &Calls) {
        let arguments = || op.blocks().flat_map(|block| block.arguments());
        let mut flows = op.local_handovers();
        if let Some(callee) = calls.callee(op) {
            flows.extend(op.operands().zip(callee.entry_arguments()));
            match *self.first_calls.entry(callee.id).or_insert(op) {
                first if first == op => flows.extend(callee.exits().flat_map(|exit| exit.operands().zip(op.results()))),
                first => flows.extend(first.results().zip(op.results())),
            }
            for handle in self.handles(op.operands().chain(op.results())) {
                self.signs(handle).is_passed = true;
            }
        } else if !op.has(Trait::Loop) {
            // With no word on how an op passes handles on, any that it gives may be any that it has.
            let unbound = arguments().filter(|argument| argument.initial_operand().is_none() && !op.is_scope());
            let given = self.handles(op.results().chain(unbound));
            let exits = op.exits().filter(|exit| exit.yielded_results().next().is_none() && !op.is_scope());
            let mut had = self.handles(op.operands().chain(exits.flat_map(Op::operands)));
            // Lowerings work out the size of what they allocate from a null pointer.
            had.retain(|handle| {
                !((op.has(Trait::Call) || op.has(Trait::Allocates)) && self.addresses.contains(handle))
            });
            had.extend(self.global(op));
            // A pointer that is stored is the same from then on as one that is loaded from there.
            if !given.is_empty() || (op.has(Trait::Store) && had.len() > 1) {
                self.join(had.iter().chain(&given).copied());
                for &handle in had.iter().take(1) {
                    self.signs(handle).holds_pointers |= given.is_empty() || op.has(Trait::Load);
                }
            }
        }
        // A global may start out as the address of another, or be an alias of it.
        let is_global =
            |parent: &Op<'_>| op.is_known_terminator() && parent.symbol().is_some() && !parent.has(Trait::Function);
        if let Some(global) = op.parent().filter(is_global) {
            let (handles, own) = (self.handles(op.operands()), self.class_of_global(Ok(global.id)));
            self.join(handles.into_iter().chain([own]));
        }
        for (from, to) in flows {
            if self.is_handle(from) {
                self.join([from.id.as_u32(), to.id.as_u32()]);
            }
        }
    }

    fn join_indirect_calls(&mut self, ir: &'a Ir, calls: &Calls) {
        let made = calls.indirect.iter().filter(|_| !calls.indirect_targets.is_empty()).map(|&id| ir.op(id));
        let targets = || calls.indirect_targets.iter().map(|&id| ir.op(id));
        let passed = made.flat_map(|call| call.operands().skip(1).chain(call.results()));
        let taken = targets().flat_map(Op::entry_arguments);
        let returned = targets().flat_map(Op::exits).flat_map(Op::operands);
        let handles = self.handles(passed.chain(taken).chain(returned));
        for &handle in handles.iter() {
            self.signs(handle).is_passed = true;
        }
        self.join(handles);
    }

    fn join_copied_pointers(&mut self, op: Op<'a>) {
        let handles = self.handles(op.operands().filter(|_| !op.has(Trait::ReadOnly) && !op.is_known_terminator()));
        if handles.iter().any(|&handle| self.signs(handle).holds_pointers) {
            self.join(handles);
        }
    }

    fn accesses(&mut self, op: Op<'a>, calls: &Calls) -> Vec<Access> {
        let only_passes_on = op.has(Trait::Loop) || (op.is_known_terminator() && !op.has(Trait::Call));
        if only_passes_on || op.has(Trait::Frees) || self.types.is_view(op) {
            return Vec::new();
        }
        let is_call = calls.callee(op).is_some();
        let taken = op.operands().enumerate().filter(|&(_, value)| self.types.holds(value) != Holds::PlainValue);
        let mut taken: Vec<_> = taken.map(|(index, value)| (value.id.as_u32(), op.operand_name(index))).collect();
        taken.extend(self.global(op).filter(|_| !is_call).map(|global| (global, None)));
        // What a name hints at counts only if there is no doubt about the buffer that it means.
        let is_store = op.has(Trait::Store) && taken.len() == 1 && op.results().len() == 0;
        let is_load = op.has(Trait::Load) && taken.len() == 1 && op.results().len() > 0;
        // A dialect's tensors look like its buffers, and every op that takes one would be a writer.
        let is_idle =
            |op: Op<'_>| op.users().next().is_none() && (op.results().len() == 0 || !op.facts().is_described());
        let looks_like_writer =
            op.has(Trait::Writes) || op.declares_effects() || is_idle(op) || self.gives_only_tokens(op);
        let access = |(handle, name): (u32, Option<&str>)| {
            let is_memory = self.signs(handle).is_buffer || looks_like_writer;
            let seems_to_write = is_memory && !is_call && !is_load;
            let may_write = (op.facts().writes(name) || seems_to_write) && !op.facts().only_reads(name);
            Access { class: self.find(handle), may_read: !is_store, may_write }
        };
        taken.into_iter().map(access).collect()
    }

    fn gives_only_tokens(&mut self, op: Op<'_>) -> bool {
        let is_token = |result: Value<'_>| result.likely_type().is_some_and(|ty| ty.starts_with('!'));
        !op.facts().is_described() && op.results().all(|result| is_token(result) && !self.is_handle(result))
    }
}
