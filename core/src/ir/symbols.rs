//! Symbol tables, symbol references, and which ops count as functions.

use rustc_hash::FxHashMap;

use super::{Ir, Op, OpId};
use crate::base::Span;
use crate::dialects::Trait;
use crate::text::{self, Reference};

/// The ops that define a symbol, by their parent and the name.
pub struct SymbolTables(FxHashMap<(OpId, String), OpId>);

impl SymbolTables {
    fn new(ir: &Ir) -> Self {
        let entry = |op: Op<'_>| Some(((op.parent()?.id, op.symbol()?.into_owned()), op.id));
        // In reverse, so that the first of two definitions stays.
        Self(ir.ops().rev().filter_map(entry).collect())
    }
}

impl Ir {
    fn scopes(&self) -> impl Iterator<Item = Op<'_>> {
        let all = self.scopes.get_or_init(|| self.ops().filter(|op| op.is_scope()).map(|op| op.id).collect());
        all.iter().map(|&id| self.op(id))
    }

    /// The ops that are viewed one at a time: functions, and modules that hold computation of their own.
    pub fn functions(&self) -> impl Iterator<Item = Op<'_>> {
        self.scopes().filter(|op| op.has_own_computation())
    }

    /// The modules that hold only symbols, and several of them.
    pub fn modules(&self) -> impl Iterator<Item = Op<'_>> {
        let has_several = |op: &Op<'_>| op.children().filter(|child| child.symbol().is_some()).nth(1).is_some();
        self.scopes().filter(|op| op.holds_symbols() && !op.has_own_computation()).filter(has_several)
    }

    /// The function with the most ops, or else the first root.
    pub fn largest_function(&self) -> Op<'_> {
        let largest = self.functions().max_by_key(|op| (op.own_op_count(), std::cmp::Reverse(op.id)));
        largest.unwrap_or(self.first_root())
    }
}

impl<'a> Op<'a> {
    /// The op directly in this one that defines the symbol `name`.
    pub fn child_symbol(self, name: &str) -> Option<Op<'a>> {
        let tables = self.ir.symbols.get_or_init(|| SymbolTables::new(self.ir));
        tables.0.get(&(self.id, name.to_owned())).map(|&id| self.ir.op(id))
    }

    /// The op that the first name of a reference such as `@a::@b` means here.
    pub fn resolve_root(self, reference: &str) -> Option<Op<'a>> {
        let name = text::symbol_path(reference).next()?;
        self.ancestors().find_map(|table| table.child_symbol(&name))
    }

    /// The op that a reference such as `@a::@b` means here.
    pub fn resolve(self, reference: &str) -> Option<Op<'a>> {
        text::symbol_path(reference).skip(1).try_fold(self.resolve_root(reference)?, |table, name| {
            // IREE keeps an executable's functions in an unnamed module inside it.
            let unnamed = || table.children().filter(|op| op.holds_symbols()).find_map(|op| op.child_symbol(&name));
            table.child_symbol(&name).or_else(unnamed)
        })
    }

    /// The op's text outside its regions and before its location, piece by piece.
    pub fn own_spans(self) -> impl Iterator<Item = Span> {
        let span = Span { start: self.span().start, end: self.location_span().start };
        let mut from = if self.is_implicit() { span.end } else { span.start };
        let holes = self.regions().map(|region| region.span()).chain([Span { start: span.end, end: span.end }]);
        holes.map(move |hole| {
            let start = std::mem::replace(&mut from, hole.end);
            Span { start, end: hole.start.max(start) }
        })
    }

    /// Whether its own text may hold a symbol, which is far quicker to tell than to list them.
    pub fn mentions_symbols(self) -> bool {
        self.own_spans().any(|span| self.ir.text(span).contains('@'))
    }

    /// The symbol references in the op's own text, other than the name that it defines.
    pub fn symbol_references(self) -> impl Iterator<Item = &'a str> {
        let own_name = self.attribute("sym_name").map(str::as_ptr);
        let references = self.own_spans().flat_map(move |span| text::references(self.ir.text(span)));
        references.filter_map(move |(kind, text)| {
            (kind == Reference::Symbol && Some(text.as_ptr()) != own_name).then_some(text)
        })
    }

    /// The ops that refer to the symbol that it defines, in text order.
    pub fn referrers(self) -> Vec<Op<'a>> {
        let Some(spelled) = self.symbol().map(|name| text::quote_symbol(&name)) else { return Vec::new() };
        let span = self.ir.op(self.chunk().root).span();
        let places = memchr::memmem::find_iter(self.ir.text(span).as_bytes(), spelled.as_bytes());
        let mut found = Vec::from_iter(places.filter_map(|at| self.ir.op_around(span.start + at as u32)));
        found.dedup();
        found.retain(|&op| op != self && op.symbol_references().any(|name| op.resolve(name) == Some(self)));
        found
    }

    /// The function that this op calls, if it is a call and the body is in the file.
    pub fn callee(self) -> Option<Op<'a>> {
        let may_call = self.has(Trait::Call) || (!self.facts().is_described() && self.has(Trait::CallLike));
        let target = may_call.then(|| self.symbol_references().find_map(|reference| self.resolve(reference)))??;
        let entry = target.blocks().next()?;
        (entry.arguments().len() == self.operands().len()).then_some(target)
    }

    /// Whether this is a module or the like, whose children are symbols rather than steps of a computation.
    pub fn holds_symbols(self) -> bool {
        let first_is_symbol = || self.children().next().is_some_and(|op| op.symbol().is_some());
        self.has(Trait::SymbolTable) || (!self.facts().is_described() && first_is_symbol())
    }

    /// Whether it is a module in which no value flows.
    pub fn holds_only_symbols(self) -> bool {
        self.holds_symbols() && self.children().all(|child| child.results().len() == 0)
    }

    /// Whether the op's regions are viewed apart from its surroundings: a module or a function.
    pub fn is_scope(self) -> bool {
        let is_named =
            || self.has(Trait::Function) || self.has(Trait::SymbolTable) || self.attribute("sym_name").is_some();
        self.parent().is_none() || (self.regions().next().is_some() && self.results().len() == 0 && is_named())
    }

    /// For a function or module: whether it takes no value from around it, which a named region may do.
    pub fn is_self_contained(self) -> bool {
        let is_isolated = self.parent().is_none() || self.has(Trait::Isolated);
        self.operands().len() == 0 && (is_isolated || self.captures().all(|value| value.owner().is_none()))
    }

    /// The nearest enclosing function or module; a root is its own.
    pub fn scope(self) -> Op<'a> {
        self.ancestors().find(|op| op.is_scope()).unwrap_or(self)
    }

    /// This op if it is a function or a module, else the nearest one around it.
    pub fn own_scope(self) -> Op<'a> {
        if self.is_scope() { self } else { self.scope() }
    }

    fn has_own_computation(self) -> bool {
        let computes = |op: Op<'_>| {
            let ends_table = self.holds_symbols() && op.has(Trait::Terminator);
            !op.is_scope() && op.symbol().is_none() && !op.is_implicit() && !ends_table
        };
        self.children().any(computes)
    }

    /// For a function or module: how many written ops it holds, those of nested ones aside.
    pub fn own_op_count(self) -> usize {
        self.op_counts()[0]
    }

    /// How many written ops it holds, at any depth.
    pub fn written_op_count(self) -> usize {
        self.op_counts()[1]
    }

    /// Each step of the page asks for those of its function, so long counts are kept.
    fn op_counts(self) -> [usize; 2] {
        const QUICKLY_COUNTED: usize = 200;
        let count = || {
            let (mut counts, mut scope_end) = ([0; 2], self.id);
            for op in self.descendants().filter(|op| !op.is_implicit()) {
                counts[1] += 1;
                if op.id >= scope_end {
                    counts[0] += 1;
                    scope_end = if op.subtree().len() > 1 && op.is_scope() { op.subtree_end() } else { op.id };
                }
            }
            counts
        };
        if self.subtree().len() <= QUICKLY_COUNTED {
            return count();
        }
        *self.ir.op_counts.borrow_mut().entry(self.id).or_insert_with(count)
    }
}
