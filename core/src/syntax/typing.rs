//! Turns what a pattern captured into operands in their generic order, attributes, and types.

use super::matcher::Capture;
use super::reader::Reader;
use super::types;
use crate::dialects::{Arity, Declared, Derivation, Facts, TypeRule};
use crate::ir::{NONE, StringId, ValueId};

impl Reader<'_> {
    /// `None` if no pattern fits.
    pub fn read_by_pattern(&mut self, base: usize, facts: &Facts, result_count: usize) -> Option<()> {
        facts.patterns.iter().find(|pattern| self.reading.matcher.fits(pattern, self.text, &mut self.tokens, base))?;
        let slot_types = &mut self.reading.slot_types;
        slot_types.resize_with(slot_types.len().max(facts.slot_count()), Vec::new);
        slot_types[..facts.slot_count()].iter_mut().for_each(Vec::clear);

        let first_attribute = self.ir.attributes.len();
        let captures = std::mem::take(&mut self.reading.matcher.captures);
        for &capture in &captures {
            match capture {
                Capture::Operand(slot, token) => self.push_operand(base, token as usize, slot),
                Capture::Attribute(slot, _) if facts.slot_name(slot) == "_" => {}
                Capture::Attribute(slot, span) => self.push_attribute(first_attribute, facts.slot_name(slot), span),
                Capture::Dictionary(span) => self.push_dictionary(first_attribute, span),
                Capture::Type(slot, span, prefix) => {
                    let text = &self.text[span];
                    let ty = match (text.starts_with('<'), prefix) {
                        (false, _) => Some(self.ir.strings.get_or_intern(text)),
                        (true, "") => None,
                        (true, _) => Some(self.ir.strings.get_or_intern(format!("{prefix}{text}"))),
                    };
                    self.reading.slot_types[slot as usize].push(ty);
                }
                Capture::Argument(..) | Capture::Opened(_) | Capture::Closed => {}
            }
        }
        if let Some(declared) = facts.operands() {
            self.order_operands(declared);
        }
        self.solve_types(facts, first_attribute);
        self.assign_result_types(facts, result_count);
        self.assign_operand_types(facts);
        self.assign_argument_types(base, facts, &captures);
        self.reading.matcher.captures = captures;
        Some(())
    }

    fn order_operands(&mut self, declared: &[Declared]) {
        let rank = |slot: u8| declared.iter().position(|operand| operand.slot == slot);
        let operands = &mut self.reading.operands;
        if operands.iter().all(|operand| rank(operand.slot).is_some()) {
            operands.sort_by_key(|operand| rank(operand.slot));
        }
    }

    fn solve_types(&mut self, facts: &Facts, first_attribute: usize) {
        if facts.type_rules.is_empty() {
            return;
        }
        if self.apply_type_rules(facts) {
            return;
        }
        // What the text does not state may follow from a literal or from the values that the op takes.
        for index in first_attribute..self.ir.attributes.len() {
            let attribute = self.ir.attributes[index];
            let name = self.ir.strings.resolve(attribute.name);
            let Some(slot) = (0..facts.slot_count()).find(|&slot| Some(facts.slot_name(slot as u8)) == name) else {
                continue;
            };
            if self.reading.slot_types[slot].is_empty() {
                let text = self.resolve_alias(&self.text[attribute.value]);
                let ty = super::attributes::type_of(text).map(|ty| self.ir.strings.get_or_intern(ty));
                self.reading.slot_types[slot].extend(ty.map(Some));
            }
        }
        for group in self.reading.operands.chunk_by(|a, b| a.slot == b.slot) {
            let exact_type =
                |value: ValueId| Some(&self.ir.values[value.index()]).filter(|data| data.type_is_exact)?.ty;
            let types = &mut self.reading.slot_types[group[0].slot as usize];
            if types.is_empty() && group.iter().any(|operand| operand.value.and_then(exact_type).is_some()) {
                types.extend(group.iter().map(|operand| operand.value.and_then(exact_type)));
            }
        }
        self.apply_type_rules(facts);
    }

    /// Returns whether every rule could be applied.
    fn apply_type_rules(&mut self, facts: &Facts) -> bool {
        let mut open = usize::MAX;
        loop {
            let still_open = facts.type_rules.iter().filter(|rule| !self.apply_type_rule(rule)).count();
            if still_open == 0 || still_open == open {
                return still_open == 0;
            }
            open = still_open;
        }
    }

    fn apply_type_rule(&mut self, rule: &TypeRule) -> bool {
        let slot_types = &mut self.reading.slot_types;
        match *rule {
            TypeRule::Same(ref slots) => {
                let Some(&known) = slots.iter().find(|&&slot| !slot_types[slot as usize].is_empty()) else {
                    return false;
                };
                for &slot in slots {
                    if let Ok([to, from]) = slot_types.get_disjoint_mut([slot as usize, known as usize])
                        && to.is_empty()
                    {
                        to.extend_from_slice(from);
                    }
                }
            }
            TypeRule::Fixed { slot, .. } | TypeRule::Derived { slot, .. } if !slot_types[slot as usize].is_empty() => {}
            TypeRule::Fixed { slot, ty } => slot_types[slot as usize].push(Some(self.ir.strings.get_or_intern(ty))),
            TypeRule::Derived { slot, from, how } => {
                for index in 0..slot_types[from as usize].len() {
                    let derived = self.reading.slot_types[from as usize][index].and_then(|ty| self.derive(ty, how));
                    if derived.is_some() || how != Derivation::Tensors {
                        self.reading.slot_types[slot as usize].push(derived);
                    }
                }
                return !self.reading.slot_types[from as usize].is_empty();
            }
        }
        true
    }

    fn derive(&mut self, ty: StringId, how: Derivation) -> Option<StringId> {
        let derived = types::derive(self.ir.strings.resolve(ty)?, how, &|text| self.resolve_alias(text).to_owned())?;
        Some(self.ir.strings.get_or_intern(derived))
    }

    fn resolve_alias<'t>(&self, text: &'t str) -> &'t str
    where
        Self: 't,
    {
        self.ir.chunks.last().map_or(text, |chunk| super::references::resolve_in(chunk, self.text, text))
    }

    fn assign_result_types(&mut self, facts: &Facts, count: usize) {
        let fallback = (0..facts.slot_count() as u8).find(|&slot| facts.slot_name(slot) == "r");
        let fallback =
            fallback.map(|slot| [Declared { slot, arity: if count == 0 { Arity::Optional } else { Arity::Many } }]);
        let Some(declared) = facts.results().or(fallback.as_ref().map(|one| &one[..])) else { return };
        let types_of = |result: &Declared| &self.reading.slot_types[result.slot as usize];
        if count == 0 {
            let is_single = |result: &Declared| result.arity == Arity::One && !types_of(result).is_empty();
            if declared.iter().all(is_single) {
                self.reading.result_types.extend(declared.iter().map(|result| types_of(result)[0]));
            }
            return;
        }
        // A result with a fixed type may be absent or repeated; the count tells.
        let is_fixed = |slot| {
            facts.type_rules.iter().any(|rule| matches!(*rule, TypeRule::Fixed { slot: other, .. } if other == slot))
        };
        let varying = declared.iter().filter(|result| result.arity != Arity::One).count();
        let is_elastic = |result: &Declared| result.arity != Arity::One && (varying == 1 || is_fixed(result.slot));
        let size = |result: &Declared| if result.arity == Arity::One { 1 } else { types_of(result).len() };
        let rigid: usize = declared.iter().filter(|result| !is_elastic(result)).map(size).sum();
        let elastic = declared.iter().filter(|result| is_elastic(result)).count();
        let Some(spare) = count.checked_sub(rigid).filter(|&spare| spare == 0 || elastic == 1) else { return };
        for result in declared {
            let (types, size) = (types_of(result), if is_elastic(result) { spare } else { size(result) });
            let size_fits = types.len() == size || result.arity == Arity::One;
            self.reading
                .result_types
                .extend((0..size).map(|index| if size_fits { types.get(index).copied()? } else { only(types) }));
        }
    }

    fn assign_operand_types(&mut self, facts: &Facts) {
        for group in self.reading.operands.chunk_by_mut(|a, b| a.slot == b.slot) {
            let types = &self.reading.slot_types[group[0].slot as usize];
            if facts.slot_name(group[0].slot) == "_" {
                continue;
            }
            let size_fits = types.len() == group.len();
            for (index, operand) in group.iter_mut().enumerate() {
                operand.stated_type = if size_fits { types[index] } else { only(types) };
            }
        }
    }

    fn assign_argument_types(&mut self, base: usize, facts: &Facts, captures: &[Capture]) {
        if !captures.iter().any(|capture| matches!(capture, Capture::Argument(..))) {
            return;
        }
        for slot in (0..facts.slot_count() as u8).filter(|&slot| facts.slot_name(slot) != "_") {
            let tokens = captures.iter().filter_map(|capture| match *capture {
                Capture::Argument(own, token) if own == slot => Some(token as usize),
                _ => None,
            });
            let size_fits = self.reading.slot_types[slot as usize].len() == tokens.clone().count();
            for (index, token) in tokens.enumerate() {
                let (types, value) = (&self.reading.slot_types[slot as usize], self.tokens[base + token].link);
                if value != NONE {
                    self.state_type(ValueId(value), if size_fits { types[index] } else { only(types) });
                }
            }
        }
    }
}

/// One type given for a list of values is the type of each.
fn only(types: &[Option<StringId>]) -> Option<StringId> {
    if let [ty] = types { *ty } else { None }
}
