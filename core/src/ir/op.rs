//! What can be asked of an op.

use std::borrow::Cow;
use std::iter;

use super::{AttributeValue, Block, Form, KindId, Op, OpId, Region, Spelling, Value, ValueId};
use crate::base::{EntityRef, IdRange, Span};
use crate::dialects::{Facts, MODULE, Trait, Words};
use crate::input::Position;
use crate::text::dialect_of;

/// An attribute or property under its name in generic form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedAttribute<'a> {
    pub name: &'a str,
    /// As the text spells it, or a list of the items that the syntax spreads out. Empty for a unit attribute and for
    /// one that is implied.
    pub value: &'a str,
    /// Whether the op has it although no one piece of its text spells it.
    pub is_implied: bool,
}

impl<'a> Op<'a> {
    /// The full name, such as `func.return`.
    pub fn name(self) -> &'a str {
        &self.ir.kinds[self.kind()].name
    }

    pub fn is_module(self) -> bool {
        self.name() == MODULE
    }

    pub fn kind(self) -> KindId {
        self.data().kind
    }

    pub(crate) fn spelling(self) -> Spelling {
        self.data().spelling
    }

    /// Whether an earlier op is known to have its spelling.
    pub(crate) fn is_repeat(self) -> bool {
        self.spelling().0 < self.span().start
    }

    /// Empty for a name with no dot.
    pub fn dialect(self) -> &'a str {
        dialect_of(self.name()).unwrap_or_default()
    }

    /// The name without its dialect.
    pub fn short_name(self) -> &'a str {
        self.name().split_once('.').map_or(self.name(), |(_, short)| short)
    }

    /// The name as a picture has it: without its dialect, and without a prefix that many ops share.
    pub fn title_name(self) -> &'a str {
        self.ir.registry.words().list(Words::TitlePrefixes).fold(self.short_name(), str::trim_start_matches)
    }

    /// The part of the name after its last dot.
    pub fn last_word(self) -> &'a str {
        self.name().rsplit_once('.').map_or(self.name(), |(_, word)| word)
    }

    pub fn facts(self) -> &'a Facts {
        &self.ir.kinds[self.kind()].facts
    }

    pub fn has(self, property: Trait) -> bool {
        self.facts().has(property)
    }

    /// Whether the text leaves this op out: the top module, or an elided terminator.
    pub fn is_implicit(self) -> bool {
        self.data().form == Form::Implicit
    }

    pub fn is_generic(self) -> bool {
        self.data().form == Form::Generic
    }

    /// The op's whole text, regions and location included.
    pub fn span(self) -> Span {
        self.data().span
    }

    pub fn text(self) -> &'a str {
        self.ir.text(self.span())
    }

    /// Where the name starts. An elided terminator has the place of its parent.
    pub fn name_offset(self) -> u32 {
        self.data().name_at
    }

    pub fn position(self) -> Position {
        self.ir.source.position(self.name_offset())
    }

    /// The trailing `loc(...)`; empty if there is none.
    pub fn location_span(self) -> Span {
        Span { start: self.data().location_at, end: self.span().end }
    }

    fn operand_ids(self) -> &'a [ValueId] {
        &self.ir.operands.as_values_slice()[self.data().operands.indices()]
    }

    /// In the order of the generic form, successor operands included.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Value<'a>> + ExactSizeIterator + Clone {
        self.operand_ids().iter().map(|&id| self.ir.value(id))
    }

    pub fn operand(self, index: usize) -> Option<Value<'a>> {
        self.operand_ids().get(index).map(|&id| self.ir.value(id))
    }

    /// What the op's dialect calls the operand at `index`.
    pub fn operand_name(self, index: usize) -> Option<&'a str> {
        let slot = self.ir.operand_slots[self.data().operands.get(index)?]?;
        Some(&**self.facts().slot_name(slot)).filter(|name| !name.starts_with('_'))
    }

    pub fn results(self) -> impl DoubleEndedIterator<Item = Value<'a>> + ExactSizeIterator + Clone {
        self.ir.values_in(self.data().results)
    }

    /// The attributes that the text spells.
    pub fn written_attributes(self) -> impl Iterator<Item = NamedAttribute<'a>> + Clone {
        self.ir.attributes.as_values_slice()[self.data().attributes.indices()].iter().map(move |attribute| {
            NamedAttribute {
                name: self.ir.strings.resolve(attribute.name).unwrap_or_default(),
                value: attribute.value.text(self.ir.source.text(), &self.ir.strings),
                is_implied: attribute.value == AttributeValue::Implied,
            }
        })
    }

    /// The attributes of the generic form: the written ones, then the defaults that the op fills in.
    pub fn attributes(self) -> impl Iterator<Item = NamedAttribute<'a>> {
        let facts = self.facts();
        let written = self.written_attributes();
        let defaults = facts.defaults().filter(move |&name| self.written_attributes().all(|other| other.name != name));
        written.filter(|attribute| !facts.is_native(attribute.name)).chain(defaults.map(|name| NamedAttribute {
            name,
            value: "",
            is_implied: true,
        }))
    }

    /// The text of a written attribute.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.written_attributes().find(|attribute| attribute.name == name).map(|attribute| attribute.value)
    }

    /// The name of the symbol that this op defines.
    pub fn symbol(self) -> Option<Cow<'a, str>> {
        self.attribute("sym_name").filter(|name| !name.is_empty()).map(crate::text::unquote)
    }

    pub fn regions(self) -> impl Iterator<Item = Region<'a>> {
        let region = move |id| self.ir.region(id);
        iter::successors(self.data().first_region.map(region), move |previous| previous.data().next.map(region))
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        self.regions().flat_map(Region::blocks)
    }

    /// Those of its first block: of a function, the parameters.
    pub fn entry_arguments(self) -> impl Iterator<Item = Value<'a>> {
        self.blocks().take(1).flat_map(Block::arguments)
    }

    /// The ops directly in its regions.
    pub fn children(self) -> impl Iterator<Item = Op<'a>> {
        self.blocks().flat_map(Block::ops)
    }

    /// All ops nested in this one, in text order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Op<'a>> + ExactSizeIterator {
        let first = OpId::new(self.id.index() + 1);
        IdRange { start: first, end: self.subtree_end() }.iter().map(move |id| self.ir.op(id))
    }

    /// This op, then all ops nested in it.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Op<'a>> + ExactSizeIterator {
        IdRange { start: self.id, end: self.subtree_end() }.iter().map(move |id| self.ir.op(id))
    }

    /// The id after those of the ops nested in it.
    pub fn subtree_end(self) -> OpId {
        self.data().subtree_end
    }

    /// Whether `other` is nested in this op, at any depth.
    pub fn contains(self, other: Op<'_>) -> bool {
        self.id < other.id && other.id < self.subtree_end()
    }

    /// The blocks that it may branch to.
    pub fn successors(self) -> impl Iterator<Item = Block<'a>> + Clone {
        let from = self.ir.successors.partition_point(|&(op, _)| op < self.id);
        let own = self.ir.successors[from..].iter().take_while(move |&&(op, _)| op == self.id);
        own.map(|&(_, block)| self.ir.block(block))
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.data().block.map(|id| self.ir.block(id))
    }

    pub fn parent(self) -> Option<Op<'a>> {
        self.block().map(Block::parent)
    }

    /// From the parent up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Op<'a>> {
        iter::successors(self.parent(), |op| op.parent())
    }

    pub fn ancestors_and_self(self) -> impl Iterator<Item = Op<'a>> {
        iter::successors(Some(self), |op| op.parent())
    }

    /// The nearest enclosing op of this name.
    pub fn parent_named(self, name: &str) -> Option<Op<'a>> {
        self.ancestors().find(|op| op.name() == name)
    }

    /// Whether rules give the op's syntax, but its text has another.
    pub fn is_misfit(self) -> bool {
        self.data().is_misfit
    }

    /// Whether a rule, its successors or its name say that the op ends its block.
    pub fn is_known_terminator(self) -> bool {
        self.has(Trait::Terminator)
            || self.successors().next().is_some()
            || (self.has(Trait::Exit) && self.is_terminator())
    }

    /// Whether the op ends its block. For an op that no facts describe, the text has to show it.
    pub fn is_terminator(self) -> bool {
        if self.has(Trait::Terminator) || self.successors().next().is_some() {
            return true;
        }
        let is_plain = || (self.regions().next().is_none() || self.has(Trait::Exit)) && self.symbol().is_none();
        let ends_code = |block: Block<'_>| block.last_op() == Some(self) && !block.parent().holds_symbols();
        self.results().len() == 0 && !self.facts().is_described() && is_plain() && self.block().is_some_and(ends_code)
    }
}
