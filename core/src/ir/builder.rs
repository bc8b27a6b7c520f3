//! The only code that writes an IR. Ops, regions and blocks are started and ended in text order.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;

use super::tables::*;
use super::{Aliases, Chunk, Ir, Problem, Resource, invariants};
use crate::base::{EntityRef, IdRange, Sort, Span, Strings};
use crate::dialects::{MODULE, Registry, Slot};
use crate::input::Source;

pub struct Builder {
    ir: Ir,
}

/// Where the rows of a chunk start.
pub struct ChunkStart {
    pub root: OpId,
    region: RegionId,
    block: BlockId,
    value: ValueId,
}

/// What is known of an op once all of it has been read.
pub struct OpEnd {
    pub first_operand: OperandId,
    pub first_result: ValueId,
    pub attributes: IdRange<AttributeId>,
    /// Empty, at the op's end, if it has none.
    pub location: Span,
    /// An earlier op that it repeats.
    pub spelling: Option<Spelling>,
    pub is_misfit: bool,
}

impl Builder {
    pub fn new(source: Rc<Source>, registry: Rc<Registry>, expected_ops: usize) -> Self {
        let ir = Ir {
            source,
            registry,
            ops: PrimaryMap::with_capacity(expected_ops),
            values: PrimaryMap::with_capacity(expected_ops),
            blocks: PrimaryMap::new(),
            regions: PrimaryMap::new(),
            operands: PrimaryMap::new(),
            operand_slots: PrimaryMap::new(),
            attributes: PrimaryMap::new(),
            successors: Vec::new(),
            bindings: Vec::new(),
            kinds: PrimaryMap::new(),
            strings: Strings::new(),
            chunks: Vec::new(),
            problems: Vec::new(),
            users: Default::default(),
            handovers: Default::default(),
            calls: Default::default(),
            symbols: Default::default(),
            scopes: Default::default(),
            argument_names: Default::default(),
            op_counts: Default::default(),
        };
        Self { ir }
    }

    /// What has been built so far. Ops that have not ended have no operands, results or attributes yet.
    pub fn ir(&self) -> &Ir {
        &self.ir
    }

    /// For types and the names of attributes.
    pub fn strings(&mut self) -> &mut Strings {
        &mut self.ir.strings
    }

    pub fn finish(self, mut problems: Vec<Problem>) -> Ir {
        let mut ir = self.ir;
        ir.successors.order_by(|&(op, _)| op);
        ir.bindings.order_by(Clone::clone);
        problems.order_by(|problem| problem.span);
        ir.problems = problems;
        if cfg!(debug_assertions) {
            invariants::check(&ir);
        }
        ir
    }

    pub fn add_kind(&mut self, name: &str) -> KindId {
        self.ir.kinds.push(KindData { facts: self.ir.registry.facts(name), name: name.into() })
    }

    /// Starts the implicit module of a document.
    pub fn start_chunk(&mut self, module: KindId, start: u32) -> ChunkStart {
        let (region, block, value) = (self.ir.regions.next_key(), self.ir.blocks.next_key(), self.next_value());
        ChunkStart { root: self.start_op(module, Form::Implicit, None, start, start), region, block, value }
    }

    /// For an op that has not ended.
    pub fn has_ops_in(&self, op: OpId) -> bool {
        self.ir.ops.len() > op.index() + 1
    }

    /// Takes back a chunk that has no op.
    pub fn discard_chunk(&mut self, start: ChunkStart) {
        truncate(&mut self.ir.ops, start.root);
        truncate(&mut self.ir.regions, start.region);
        truncate(&mut self.ir.blocks, start.block);
        truncate(&mut self.ir.values, start.value);
    }

    pub fn end_chunk(&mut self, start: ChunkStart, end: u32, aliases: Aliases, resources: Vec<Resource>) {
        let subtree_end = self.ir.ops.next_key();
        let data = &mut self.ir.ops[start.root];
        data.subtree_end = subtree_end;
        data.span.end = end;
        data.location_at = end;
        self.ir.chunks.push(Chunk { root: start.root, aliases, resources, resource_keys: Default::default() });
        let root = self.ir.op(start.root);
        let first = root.descendants().next();
        if first.is_some_and(|op| op.name() == MODULE && op.subtree().len() + 1 == root.subtree().len()) {
            self.drop_implicit_module(start);
        }
    }

    /// A written module takes the place of the implicit one around it, which moves all later ops one id down.
    fn drop_implicit_module(&mut self, ChunkStart { root, region, block, value }: ChunkStart) {
        let ir = &mut self.ir;
        let move_down = |op: &mut OpId| *op = OpId::new(op.index() - 1);
        let mut ops = Vec::from(std::mem::take(&mut ir.ops));
        ops.remove(root.index());
        for op in &mut ops[root.index()..] {
            move_down(&mut op.subtree_end);
        }
        ir.ops = ops.into();
        ir.ops[root].block = None.into();
        for region in ir.regions.values_mut().skip(region.index() + 1) {
            move_down(&mut region.op);
        }
        for block in ir.blocks.values_mut().skip(block.index()) {
            move_down(&mut block.ops.start);
            move_down(&mut block.ops.end);
        }
        for value in ir.values.values_mut().skip(value.index()) {
            if let Origin::Result(op) | Origin::Undefined(op) = &mut value.origin {
                move_down(op);
            }
        }
        for (op, _) in ir.successors.iter_mut().rev().take_while(|(op, _)| *op > root) {
            move_down(op);
        }
    }

    pub fn start_op(&mut self, kind: KindId, form: Form, block: Option<BlockId>, start: u32, name_at: u32) -> OpId {
        self.ir.ops.push(OpData {
            kind,
            form,
            is_misfit: false,
            spelling: Spelling(start),
            block: block.into(),
            subtree_end: OpId::new(self.ir.ops.len() + 1),
            span: Span::empty_at(start),
            name_at,
            location_at: start,
            operands: IdRange::default(),
            results: IdRange::default(),
            attributes: IdRange::default(),
            first_region: None.into(),
        })
    }

    /// Its operands and results are those that were added last.
    pub fn end_op(&mut self, op: OpId, end: OpEnd) {
        let operands = IdRange { start: end.first_operand, end: self.next_operand() };
        let results = IdRange { start: end.first_result, end: self.next_value() };
        let subtree_end = self.ir.ops.next_key();
        let data = &mut self.ir.ops[op];
        *data = OpData {
            operands,
            results,
            subtree_end,
            attributes: end.attributes,
            is_misfit: end.is_misfit,
            span: data.span.to(end.location),
            location_at: end.location.start,
            spelling: end.spelling.unwrap_or(data.spelling),
            ..*data
        };
    }

    pub fn start_region(&mut self, op: OpId, previous: Option<RegionId>, start: u32, keyword: Span) -> RegionId {
        let index = previous.map_or(0, |previous| self.ir.regions[previous].index + 1);
        let (next, first_block, span) = (None.into(), None.into(), Span::empty_at(start));
        let region = self.ir.regions.push(RegionData { op, index, next, first_block, span, keyword });
        match previous {
            Some(previous) => self.ir.regions[previous].next = region.into(),
            None => self.ir.ops[op].first_region = region.into(),
        }
        region
    }

    pub fn end_region(&mut self, region: RegionId, end: u32) {
        self.ir.regions[region].span.end = end;
    }

    pub fn start_block(&mut self, region: RegionId, previous: Option<BlockId>) -> BlockId {
        let (arguments, ops) = (IdRange::empty_at(self.next_value()), IdRange::empty_at(self.ir.ops.next_key()));
        let block =
            self.ir.blocks.push(BlockData { region, next: None.into(), label: Span::default(), arguments, ops });
        match previous {
            Some(previous) => self.ir.blocks[previous].next = block.into(),
            None => self.ir.regions[region].first_block = block.into(),
        }
        block
    }

    /// Whether a block that has not ended has neither a label nor an op.
    pub fn is_blank(&self, block: BlockId) -> bool {
        self.ir.blocks[block].label.is_empty() && self.ir.blocks[block].ops.start == self.ir.ops.next_key()
    }

    pub fn label_block(&mut self, block: BlockId, label: Span) {
        self.ir.blocks[block].label = label;
    }

    pub fn end_block(&mut self, block: BlockId) {
        self.ir.blocks[block].ops.end = self.ir.ops.next_key();
    }

    pub fn next_value(&self) -> ValueId {
        self.ir.values.next_key()
    }

    /// Adds `count` values under one name, which may be empty, and returns the first.
    pub fn add_values(&mut self, origin: Origin, name: Span, count: u32) -> ValueId {
        let first = self.next_value();
        for _ in 0..count {
            self.ir.values.push(ValueData {
                origin,
                name,
                ty: None,
                certainty: Certainty::Guessed,
                in_group: count > 1,
            });
        }
        if let Origin::Argument(block) = origin {
            self.ir.blocks[block].arguments.end = self.next_value();
        }
        first
    }

    /// For a value whose name only its uses spell.
    pub fn name_if_unnamed(&mut self, value: ValueId, name: Span) {
        if self.ir.values[value].name.is_empty() {
            self.ir.values[value].name = name;
        }
    }

    /// Of two claims that are equally sure, the first stays.
    pub fn claim_type(&mut self, value: ValueId, claim: TypeClaim) {
        let data = &mut self.ir.values[value];
        if data.ty.is_none() || claim.certainty > data.certainty {
            data.ty = claim.text;
            data.certainty = claim.certainty;
        }
    }

    pub fn next_operand(&self) -> OperandId {
        self.ir.operands.next_key()
    }

    /// If its value is not known yet, [`Self::resolve_operand`] must follow.
    pub fn add_operand(&mut self, value: Option<ValueId>, slot: Option<Slot>) -> OperandId {
        self.ir.operand_slots.push(slot);
        self.ir.operands.push(value.unwrap_or_default())
    }

    pub fn resolve_operand(&mut self, operand: OperandId, value: ValueId) {
        self.ir.operands[operand] = value;
    }

    pub fn add_attributes(&mut self, attributes: &[AttributeData]) -> IdRange<AttributeId> {
        let start = self.ir.attributes.next_key();
        for &attribute in attributes {
            self.ir.attributes.push(attribute);
        }
        IdRange { start, end: self.ir.attributes.next_key() }
    }

    pub fn add_successor(&mut self, op: OpId, block: BlockId) {
        self.ir.successors.push((op, block));
    }

    /// Says that a region's argument starts as the operand of its op that has this index.
    pub fn bind(&mut self, argument: ValueId, operand: usize) {
        self.ir.bindings.push((argument, operand as u32));
    }
}

fn truncate<Id: EntityRef, Row>(table: &mut PrimaryMap<Id, Row>, end: Id) {
    let mut rows = Vec::from(std::mem::take(table));
    rows.truncate(end.index());
    *table = rows.into();
}
