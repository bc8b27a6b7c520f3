//! What the rules say about one op name.

mod compile;

use std::rc::Rc;

use super::pattern::Pattern;
use super::{Category, Trait, TypeRule};

/// A name in the rules of an op: that of an operand, a result, an attribute or a region's argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(u8);

impl Slot {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
}

/// An operand, result or attribute that the op declares.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub slot: Slot,
    pub arity: Arity,
}

/// All that is known about the ops of one name. For an unknown name it is empty but for the category.
#[derive(Default)]
pub struct Facts {
    traits: u64,
    category: Option<Category>,
    guessed_category: Category,
    /// The names of operands, results, attributes and bound arguments; all else refers to them by index.
    slots: Vec<Rc<str>>,
    operands: Option<Vec<Declared>>,
    results: Option<Vec<Declared>>,
    properties: Option<Vec<Declared>>,
    defaults: Vec<String>,
    native: Vec<String>,
    read_operands: Vec<String>,
    written_operands: Vec<String>,
    fixed_operands: Vec<String>,
    twin_ending: Option<String>,
    effects_flag: Option<String>,
    default_dialect: Option<String>,
    implicit_terminator: Option<String>,
    modern_name: Option<String>,
    title_attribute: Option<String>,
    result_region: Option<usize>,
    /// Whether a user has listed the operands by hand, and so as the text has them, where there is no pattern.
    pub(crate) has_text_order: bool,
    /// The slots `_in` and `r`, which stand for all operands and all results.
    pub(crate) all_operands: Option<Slot>,
    pub(crate) all_results: Option<Slot>,
    /// The operand slots that give the first arguments of its entry block their values, in order.
    pub(crate) feeders: Vec<Slot>,
    pub(crate) type_rules: Vec<TypeRule>,
    /// Tried in order; the first that fits the text is used.
    pub(crate) patterns: Vec<Pattern>,
}

impl Facts {
    pub(super) fn new(hinted: impl Iterator<Item = Trait>, guessed_category: Category) -> Self {
        Self {
            traits: hinted.fold(0, |traits, property| traits | 1 << property as u32),
            guessed_category,
            ..Self::default()
        }
    }

    pub fn has(&self, property: Trait) -> bool {
        self.traits & (1 << property as u32) != 0
    }

    pub fn is_described(&self) -> bool {
        self.has(Trait::Described)
    }

    pub fn category(&self) -> Category {
        self.category.unwrap_or(self.guessed_category)
    }

    pub fn slot_name(&self, slot: Slot) -> &Rc<str> {
        &self.slots[slot.index()]
    }

    pub(crate) fn slot_named(&self, name: &str) -> Option<Slot> {
        self.slots().find(|&slot| **self.slot_name(slot) == *name)
    }

    /// Whether it is `_`, which stands for text that has no name.
    pub(crate) fn is_unnamed(&self, slot: Slot) -> bool {
        **self.slot_name(slot) == *"_"
    }

    pub(crate) fn slots(&self) -> impl ExactSizeIterator<Item = Slot> + use<> {
        (0..self.slots.len() as u8).map(Slot)
    }

    /// In the order of the generic form.
    pub fn operands(&self) -> Option<&[Declared]> {
        self.operands.as_deref()
    }

    pub fn results(&self) -> Option<&[Declared]> {
        self.results.as_deref()
    }

    /// The op's own attributes and properties, in the order in which bytecode stores them.
    pub fn properties(&self) -> Option<&[Declared]> {
        self.properties.as_deref()
    }

    /// The attributes that every such op has, whether or not the text shows them.
    pub fn defaults(&self) -> impl Iterator<Item = &str> {
        self.defaults.iter().map(String::as_str)
    }

    /// Whether this is a property that the generic form prints but that is no attribute.
    pub fn is_native(&self, name: &str) -> bool {
        has(&self.native, name)
    }

    /// Whether the op only reads the buffer that it takes as this operand.
    pub fn only_reads(&self, operand: Option<&str>) -> bool {
        let writes_others = operand.is_some() && !self.written_operands.is_empty() && !self.writes(operand);
        self.has(Trait::ReadOnly) || writes_others || operand.is_some_and(|name| has(&self.read_operands, name))
    }

    /// Whether the op is known to write this operand, whatever its type.
    pub fn writes(&self, operand: Option<&str>) -> bool {
        operand.is_some_and(|name| has(&self.written_operands, name))
    }

    /// Each argument that its syntax declares has a second one after it, whose name has this ending added.
    pub fn twin_ending(&self) -> Option<&str> {
        self.twin_ending.as_deref()
    }

    /// Whether this operand must be a constant.
    pub fn is_fixed(&self, operand: &str) -> bool {
        has(&self.fixed_operands, operand)
    }

    /// The attribute that says whether the op has effects.
    pub fn effects_flag(&self) -> Option<&str> {
        self.effects_flag.as_deref()
    }

    /// Whether the op's definition or syntax has an attribute, operand or result of this name.
    pub fn declares(&self, name: &str) -> bool {
        self.slot_named(name).is_some() || has(&self.defaults, name)
    }

    /// The dialect of the ops in its regions whose names have no prefix.
    pub fn default_dialect(&self) -> Option<&str> {
        self.default_dialect.as_deref()
    }

    /// For an op with no dialect: the op that its name means where the parent does not make such ops the default.
    pub fn modern_name(&self) -> Option<&str> {
        self.modern_name.as_deref()
    }

    /// The attribute whose text is the op's title in a graph.
    pub fn title_attribute(&self) -> Option<&str> {
        self.title_attribute.as_deref()
    }

    /// The terminator that its blocks have if the text gives none.
    pub fn implicit_terminator(&self) -> Option<&str> {
        self.implicit_terminator.as_deref()
    }

    /// The one region whose terminator gives the results, if not all do.
    pub fn result_region(&self) -> Option<usize> {
        self.result_region
    }
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|other| other == name)
}
