//! Ops, values, blocks and regions: typed ids into flat tables, with spans into the source.
//!
//! [`Op`], [`Value`], [`Block`] and [`Region`] are cheap handles that pair an id with its [`Ir`].
//!
//! ```
//! let ir = mlirscope_core::parse::from_text("func.func @f(%x: f32) -> f32 {
//!   %y = arith.negf %x : f32
//!   return %y : f32
//! }")?;
//! let negf = ir.ops_named("arith.negf").next().unwrap();
//! assert_eq!(negf.parent_named("func.func").unwrap().symbol().unwrap(), "f");
//!
//! let y = negf.results().next().unwrap();
//! assert_eq!(y.exact_type(), Some("f32"));
//! assert_eq!(y.defining_op(), Some(negf));
//! assert_eq!(y.users().map(|op| op.name()).collect::<Vec<_>>(), ["func.return"]);
//! # Ok::<(), mlirscope_core::input::OpenError>(())
//! ```

pub(crate) mod aliases;
mod argument_names;
mod builder;
mod calls;
mod cfg;
mod chunk;
mod constants;
mod flow;
mod handles;
mod handovers;
mod invariants;
pub mod locations;
mod map;
mod op;
mod set;
mod symbols;
mod tables;
mod uses;
mod walk;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use aliases::{expand_aliases, resolve_alias};
pub(crate) use builder::{Builder, OpEnd};
pub(crate) use calls::Calls;
pub(crate) use cfg::Cfg;
pub use chunk::{Aliases, Chunk, Resource};
use cranelift_entity::PrimaryMap;
pub use handles::{Block, Op, Region, Value};
pub use handovers::{Handover, Route};
pub(crate) use map::OpMap;
pub use op::NamedAttribute;
use rustc_hash::FxHashMap;
pub use set::OpSet;
pub(crate) use tables::{
    AttributeData, AttributeId, AttributeValue, Certainty, Form, OperandId, Origin, Spelling, TypeClaim, TypeKey,
};
use tables::{BlockData, KindData, OpData, RegionData, ValueData};
pub use tables::{BlockId, KindId, OpId, RegionId, ValueId};
pub use walk::{Order, Walk};

use crate::base::{Adjacency, EntityRef, Span, Strings};
use crate::dialects::{Facts, Registry, Slot};
use crate::input::{Position, Source};

/// Damage in the text. The ops around it are still read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

/// The IR of some documents of one [`Source`]. Ops are numbered in text order, so a subtree is a range of ids.
pub struct Ir {
    source: Rc<Source>,
    registry: Rc<Registry>,
    ops: PrimaryMap<OpId, OpData>,
    values: PrimaryMap<ValueId, ValueData>,
    blocks: PrimaryMap<BlockId, BlockData>,
    regions: PrimaryMap<RegionId, RegionData>,
    operands: PrimaryMap<OperandId, ValueId>,
    /// The slot of its op's facts that each operand fills.
    operand_slots: PrimaryMap<OperandId, Option<Slot>>,
    attributes: PrimaryMap<AttributeId, AttributeData>,
    /// Sorted by op.
    successors: Vec<(OpId, BlockId)>,
    /// Block arguments that the text binds to an operand (`%a = %init`), with the index of that operand. Sorted.
    bindings: Vec<(ValueId, u32)>,
    kinds: PrimaryMap<KindId, KindData>,
    /// Types, the names of attributes, and gathered lists.
    strings: Strings,
    chunks: Vec<Chunk>,
    problems: Vec<Problem>,
    users: OnceCell<Adjacency<ValueId, OpId>>,
    handovers: OnceCell<handovers::Handovers>,
    calls: OnceCell<Calls>,
    symbols: OnceCell<symbols::SymbolTables>,
    scopes: OnceCell<Vec<OpId>>,
    argument_names: RefCell<FxHashMap<OpId, argument_names::ArgumentNames>>,
    op_counts: RefCell<FxHashMap<OpId, [usize; 2]>>,
}

impl Ir {
    /// What it was read with.
    pub fn registry(&self) -> &Rc<Registry> {
        &self.registry
    }

    pub fn source(&self) -> &Rc<Source> {
        &self.source
    }

    pub fn text(&self, span: Span) -> &str {
        &self.source.text()[span]
    }

    /// In text order.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    /// The top op of each chunk.
    pub fn roots(&self) -> impl Iterator<Item = Op<'_>> {
        self.chunks.iter().map(|chunk| self.op(chunk.root))
    }

    /// Every IR has one.
    pub fn first_root(&self) -> Op<'_> {
        self.op(OpId::new(0))
    }

    /// All ops in text order, which is pre-order.
    pub fn ops(&self) -> impl DoubleEndedIterator<Item = Op<'_>> + ExactSizeIterator {
        (0..self.ops.len()).map(|index| self.op(OpId::new(index)))
    }

    /// `None` if the id is of a larger IR.
    pub fn try_op(&self, id: OpId) -> Option<Op<'_>> {
        self.ops.is_valid(id).then(|| self.op(id))
    }

    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// All ops of a name, in post-order.
    pub fn ops_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Op<'a>> {
        self.post_order().filter(move |op| op.name() == name)
    }

    /// The distinct op names, indexed by [`Op::kind`].
    pub fn op_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.kinds.values().map(|kind| &*kind.name)
    }

    pub(crate) fn calls(&self) -> &Calls {
        self.calls.get_or_init(|| Calls::new(self))
    }

    pub(crate) fn facts_of(&self, kind: KindId) -> &Rc<Facts> {
        &self.kinds[kind].facts
    }

    /// The op that a compiler error at this place means: the last one that starts on the line at or before the
    /// column, else the first whose start or name is on the line, else the innermost that spans the line.
    pub fn op_at(&self, at: Position) -> Option<Op<'_>> {
        let line = (at.line > 0).then(|| self.source.line_span(at.line))?;
        let around = self.op_around(line.start);
        let first = around.map_or(0, |op| op.id.index());
        let first = first + self.ops.as_values_slice()[first..].partition_point(|op| op.span.start < line.start);
        let on_line = (first..self.ops.len()).map(|id| self.op(OpId::new(id)));
        let on_line = on_line.take_while(|op| op.span().start <= line.end).filter(|op| !op.is_implicit());
        // Its results are on a line above.
        let continued = around.filter(|op| op.span().start < line.start && line.contains(op.name_offset()));
        let mut on_line = continued.into_iter().chain(on_line);
        let first = on_line.next();
        let later = on_line.take_while(|op| self.source.position(op.span().start).column <= at.column).last();
        later.or(first).or(around.filter(|_| at.line <= self.source.line_count()))
    }

    /// The innermost written op whose text holds this offset.
    pub fn op_around(&self, offset: u32) -> Option<Op<'_>> {
        let last = self.ops.as_values_slice().partition_point(|op| op.span.start <= offset).checked_sub(1)?;
        self.op(OpId::new(last)).ancestors_and_self().find(|op| !op.is_implicit() && op.span().contains(offset))
    }
}
