//! Which ops may write a buffer that another op reads. It errs towards "may".

use rustc_hash::FxHashMap;

use crate::dialects::Trait;
use crate::ir::{Ir, Op, Value};
use crate::syntax::resolve_alias;

/// Values and globals that may be the same memory, as a union-find forest.
struct Aliases(Vec<u32>);

impl Aliases {
    fn find(&mut self, mut id: u32) -> u32 {
        while self.0[id as usize] != id {
            self.0[id as usize] = self.0[self.0[id as usize] as usize];
            id = self.0[id as usize];
        }
        id
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a as usize] = b;
    }
}

fn is_buffer(value: Value<'_>) -> bool {
    let Some(ty) = value.likely_type().filter(|ty| ty.starts_with(['m', '!']) || ty.contains("ptr")) else {
        return false;
    };
    let ty = resolve_alias(value.context(), ty);
    let name = ty.split('<').next().unwrap_or(ty);
    let words =
        ["memref", "ptr", "buffer", "resource", "inout", "memdesc", "dispatch.tensor", "binding", "lvalue", ".ref"];
    words.iter().any(|word| name.contains(word)) || name == "!torch.tensor" || ty.contains("x!tt.ptr")
}

fn may_name_global(op_name: &str) -> bool {
    op_name.contains("global") || op_name.contains("addressof")
}

/// The ops that have anything to do with memory, which in most graphs of tensors are none.
fn memory_ops(ir: &Ir) -> Vec<Op<'_>> {
    let kinds: Vec<bool> = ir.op_names().map(|name| may_name_global(name) || name.contains("call")).collect();
    let mut by_type = FxHashMap::default();
    let mut ops = Vec::new();
    for op in ir.ops() {
        if op.parent().is_none() {
            // Another chunk may have other aliases.
            by_type = FxHashMap::default();
        }
        let mut is_buffer = |value: Value<'_>| *by_type.entry(value.type_key()).or_insert_with(|| is_buffer(value));
        if kinds[op.kind()] || op.has(Trait::Call) || op.operands().any(&mut is_buffer) || op.results().any(is_buffer) {
            ops.push(op);
        }
    }
    ops
}

/// The global that an op such as `memref.get_global` or `util.global.store` names.
fn global(op: Op<'_>) -> Option<Op<'_>> {
    may_name_global(op.name()).then(|| op.symbol_references().find_map(|reference| op.resolve(reference)))?
}

/// Whether the op gives another view of a buffer without touching its contents.
fn is_view(op: Op<'_>) -> bool {
    let is_named_so = || ["subview", "cast", "subspan", "addptr"].iter().any(|word| op.name().contains(word));
    op.results().any(is_buffer) && !op.name().contains("load") && (op.has(Trait::ReadOnly) || is_named_so())
}

fn aliases(ir: &Ir, ops: &[Op<'_>]) -> Aliases {
    let mut aliases = Aliases((0..(ir.value_count() + ir.op_count()) as u32).collect());
    for &op in ops {
        let arguments = op.blocks().flat_map(|block| block.arguments());
        let bound = arguments.filter_map(|argument| Some((op.operand(argument.initial_operand()?)?, argument)));
        let callee = op.callee();
        let passed = callee
            .into_iter()
            .flat_map(|callee| callee.blocks().take(1))
            .flat_map(|entry| op.operands().zip(entry.arguments()));
        let returns = callee
            .into_iter()
            .flat_map(Op::blocks)
            .filter_map(|block| block.last_op())
            .filter(|last| last.leaves_region());
        let returned = returns.flat_map(|last| last.operands().zip(op.results()));
        let viewed = op
            .results()
            .filter(|&result| is_buffer(result) && callee.is_none())
            .take(8)
            .flat_map(|result| op.operands().map(move |operand| (operand, result)));
        let flows = bound.chain(passed).chain(returned).chain(viewed).chain(op.branch_operands());
        for (from, to) in
            flows.chain(op.carried_values()).chain(op.yielded_results()).filter(|&(from, _)| is_buffer(from))
        {
            aliases.join(from.id.0, to.id.0);
        }
        if let Some(global) = global(op) {
            op.results()
                .filter(|&result| is_buffer(result))
                .for_each(|result| aliases.join(result.id.0, ir.value_count() as u32 + global.id.0));
        }
    }
    aliases
}

/// The last op that can run before `op` in its function, which is later in the text if `op` is in a loop.
fn horizon(op: Op<'_>) -> u32 {
    let scope = op.scope();
    let may_repeat = |outer: &Op<'_>| {
        let is_loop =
            outer.has(Trait::Loop) || outer.has(Trait::Counted) || (*outer != scope && !outer.facts().is_described());
        is_loop || outer.regions().any(|region| region.blocks().nth(1).is_some())
    };
    let outermost = op.ancestors().take_while(|outer| outer.id >= scope.id).filter(may_repeat).last();
    outermost.map_or(op.id.0, |outer| outer.id.0 + outer.subtree().len() as u32)
}

/// Adds links through new junctions numbered from `next`, and returns the number after the last.
/// The writes to a buffer form a chain of junctions, so the links are linear in the number of accesses.
pub fn link_reads_to_writes(ir: &Ir, mut next: u32, links: &mut Vec<(u32, u32)>) -> u32 {
    let ops = memory_ops(ir);
    let mut aliases = aliases(ir, &ops);
    let mut writes: FxHashMap<u32, Vec<(Op<'_>, u32)>> = FxHashMap::default();
    let mut reads = Vec::new();
    for op in ops
        .into_iter()
        .filter(|&op| !is_view(op) && !op.is_terminator() && !op.has(Trait::Loop) && op.callee().is_none())
    {
        let is_store = op.name().ends_with("store") || op.name().ends_with("dealloc");
        let buffers = op.operands().enumerate().filter(|&(_, value)| is_buffer(value));
        let buffers = buffers.map(|(index, value)| (value.id.0, !op.facts().only_reads(op.operand_name(index))));
        let named = global(op)
            .filter(|_| !op.results().any(is_buffer))
            .map(|global| (ir.value_count() as u32 + global.id.0, is_store));
        for (buffer, may_write) in buffers.chain(named) {
            let class = aliases.find(buffer);
            if !is_store {
                reads.push((op, class));
            }
            if may_write && !op.name().ends_with("dealloc") && !op.name().ends_with(".load") {
                let chain = writes.entry(class).or_default();
                links.extend(chain.last().map(|&(_, earlier)| (next, earlier)));
                links.push((next, op.id.0));
                chain.push((op, next));
                next += 1;
            }
        }
    }
    for (op, class) in reads {
        let Some(chain) = writes.get(&class) else { continue };
        let is_local = [chain[0].0, chain[chain.len() - 1].0].iter().all(|write| write.scope() == op.scope());
        let horizon = if is_local { horizon(op) } else { u32::MAX };
        let earlier = &chain[..chain.partition_point(|(write, _)| write.id.0 < horizon)];
        links.extend(earlier.last().map(|&(_, junction)| (op.id.0, junction)));
    }
    next
}
