//! From the words of rules to facts.

use super::{Arity, Declared, Facts, Slot, has};
use crate::dialects::macros::{Expansion, Macros};
use crate::dialects::pattern::{Pattern, Step, Subject};
use crate::dialects::{Category, Trait, TypeRule};

const MAX_SLOTS: usize = u8::MAX as usize;

impl Facts {
    /// rule ::= names `;` facts (`;` pattern)*
    ///
    /// Takes what follows the names, and returns a measure of the work that it was.
    pub(in crate::dialects) fn add_rule(
        &mut self,
        rule: &str,
        subject: Subject,
        macros: &[&Macros],
    ) -> Result<usize, String> {
        let mut work = 0;
        for (index, text) in rule.split(';').enumerate() {
            let expansion = Expansion::of(text, macros)?;
            work += expansion.work + 1;
            if index == 0 {
                expansion.words.iter().try_for_each(|word| self.add(word))?;
            } else {
                let pattern = Pattern::compile(&expansion.words, subject, self)?;
                work += pattern.steps.len();
                self.patterns.push(pattern);
            }
        }
        Ok(work)
    }

    /// Finds the slips of the pen in one rule: names that mean nothing among `all` facts of its op.
    pub(in crate::dialects) fn check_names(
        &self,
        all: &Self,
        is_attribute: impl Fn(&str) -> bool,
    ) -> Result<(), String> {
        let is_among = |list: &[Declared], name: &str| list.iter().any(|it| **all.slot_name(it.slot) == *name);
        let in_pattern = |name: &str| {
            let slot = all.slot_named(name);
            slot.is_some() && all.steps().any(|step| step.slot() == slot)
        };
        let is_operand = |name: &str| all.operands().map_or_else(|| in_pattern(name), |list| is_among(list, name));
        let taken = self.steps().filter_map(|step| if let Step::Operand(slot) = *step { Some(slot) } else { None });
        let listed = [&self.read_operands, &self.written_operands, &self.fixed_operands].into_iter().flatten();
        let mut operands = taken.map(|slot| &**self.slot_name(slot)).chain(listed.map(String::as_str));
        if let Some(name) = operands.find(|name| !name.starts_with('_') && !is_operand(name)) {
            return Err(format!(
                "`{name}` is no operand of this op; name it in in= or, if there is none, in a pattern"
            ));
        }
        let is_declared = |name: &str| {
            [all.operands(), all.results(), all.properties()].iter().flatten().any(|list| is_among(list, name))
        };
        let is_of_op =
            |name: &str| name == "r" || name.starts_with('_') || is_declared(name) || has(&all.defaults, name);
        let name_of = |slot: Slot| &**self.slot_name(slot);
        let mut ruled = self.type_rules.iter().flat_map(TypeRule::slots).map(name_of);
        // The type that a pattern takes must be of something, or a rule must use it.
        let is_used = |name: &str| {
            let slot = all.slot_named(name);
            all.steps().any(|step| step.slot() == slot && !matches!(step, Step::Type(..)))
                || all.type_rules.iter().flat_map(TypeRule::slots).any(|own| Some(own) == slot)
        };
        let mut typed =
            self.steps().filter_map(|step| if let Step::Type(slot, _) = *step { Some(name_of(slot)) } else { None });
        let stray = ruled.find(|name| !is_of_op(name) && !in_pattern(name) && !is_attribute(name));
        match stray.or_else(|| typed.find(|name| !is_of_op(name) && !is_used(name))) {
            Some(name) => Err(format!("`{name}` is no operand, result or attribute of this op; its results are r")),
            None => Ok(()),
        }
    }

    /// Of all its patterns.
    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.patterns.iter().flat_map(|pattern| &pattern.steps)
    }

    /// [`Self::check_size`] tells whether there were too many.
    pub(in crate::dialects) fn slot(&mut self, name: &str) -> Slot {
        let index = self.slots.iter().position(|other| **other == *name).unwrap_or_else(|| {
            self.slots.truncate(MAX_SLOTS - 1);
            self.slots.push(name.into());
            self.slots.len() - 1
        });
        let slot = Slot(index as u8);
        match name {
            "_in" => self.all_operands = Some(slot),
            "r" => self.all_results = Some(slot),
            _ => {}
        }
        slot
    }

    pub(in crate::dialects) fn check_size(&self) -> Result<(), String> {
        (self.slots.len() < MAX_SLOTS)
            .then_some(())
            .ok_or_else(|| format!("the rules of one op have {MAX_SLOTS} names or more"))
    }

    /// Adds one word of a rule. Of two lists or settings the first stays, so specific rules come first.
    fn add(&mut self, word: &str) -> Result<(), String> {
        let Some((key, value)) = word.split_once('=') else {
            self.traits |= 1 << Trait::named(word)? as u32;
            return Ok(());
        };
        let list = value.split(',').filter(|name| !name.is_empty());
        match key {
            "in" if self.operands.is_none() => self.operands = Some(self.declare(list)),
            "out" if self.results.is_none() => self.results = Some(self.declare(list)),
            "props" if self.properties.is_none() => self.properties = Some(self.declare(list)),
            "feeds" if self.feeders.is_empty() => self.feeders = list.map(|name| self.slot(name)).collect(),
            "in" | "out" | "props" | "feeds" => {}
            "has" => {
                let new: Vec<_> = list.filter(|name| !has(&self.defaults, name)).map(String::from).collect();
                self.defaults.extend(new);
            }
            "native" => self.native.extend(list.map(String::from)),
            "reads" => self.read_operands.extend(list.map(String::from)),
            "writes" => self.written_operands.extend(list.map(String::from)),
            "twins" => _ = self.twin_ending.get_or_insert(value.into()),
            "fixed" => self.fixed_operands.extend(list.map(String::from)),
            "effects" => _ = self.effects_flag.get_or_insert(value.into()),
            "today" => _ = self.modern_name.get_or_insert(value.into()),
            "title" => _ = self.title_attribute.get_or_insert(value.into()),
            "dialect" => _ = self.default_dialect.get_or_insert(value.into()),
            "ends" => _ = self.implicit_terminator.get_or_insert(value.into()),
            "yields" => {
                _ = self
                    .result_region
                    .get_or_insert(value.parse().map_err(|_| format!("`{value}` is no region number"))?)
            }
            "category" => _ = self.category.get_or_insert(Category::named(value)?),
            "same" => {
                let slots = list.map(|name| self.slot(name)).collect();
                self.type_rules.push(TypeRule::Same(slots));
            }
            _ => {
                let name = key.strip_prefix('!').ok_or(format!("there is no setting `{key}`"))?;
                let rule = TypeRule::parse(name, value, self)?;
                self.type_rules.push(rule);
            }
        }
        Ok(())
    }

    fn declare<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Vec<Declared> {
        let declare = |name: &str| {
            let arity = match name.as_bytes().last() {
                Some(b'*') => Arity::Many,
                Some(b'?') => Arity::Optional,
                _ => Arity::One,
            };
            Declared { slot: self.slot(name.trim_end_matches(['*', '?'])), arity }
        };
        names.map(declare).collect()
    }
}
