//! What the tokens of an op mean.

use super::custom::{self, Scratch};
use super::op_input::OpInput;
use super::op_tokens::OpTokens;
use super::recovery::{structure, types};
use crate::base::{Span, StringId, Strings};
use crate::dialects::pattern::Subject;
use crate::dialects::{Facts, Registry, Slot};
use crate::ir::{AttributeData, AttributeValue, Form, TypeClaim};
use crate::text::dictionaries::dictionary;
use crate::text::generic::GenericOp;
use crate::text::{Expected, Token, TokenKind, dialect_of, unquote};

/// An op with more attributes than this is not checked for further ones of the same name.
const MAX_COMPARED_ATTRIBUTES: usize = 64;

#[derive(Clone, Copy)]
pub struct Operand {
    /// An index into the mentions of the op's input.
    pub mention: usize,
    pub slot: Option<Slot>,
    pub ty: TypeClaim,
}

#[derive(Clone, Default)]
pub struct Reading {
    /// In the order of the generic form.
    pub operands: Vec<Operand>,
    /// One entry for each result, or none.
    pub result_types: Vec<TypeClaim>,
    pub attributes: Vec<AttributeData>,
    /// Whether the op has patterns of its own, and none fits.
    pub is_misfit: bool,
    /// Tokens that declare an argument of a region, with its type.
    pub argument_types: Vec<(usize, Option<StringId>)>,
}

/// Reads op after op, with the same buffers.
#[derive(Default)]
pub struct OpReader {
    generic: GenericOp,
    custom: Scratch,
}

impl OpReader {
    /// If a generic op is faulty, it says why. What could be read is there all the same.
    pub fn read(&mut self, mut op: ReadOp<'_>, form: Form, tokens: &mut Vec<Token>) -> Result<(), Expected> {
        let ReadOp { input, has_regions, ref mut reading, .. } = op;
        reading.operands.clear();
        reading.result_types.clear();
        reading.attributes.clear();
        reading.argument_types.clear();
        reading.is_misfit = false;
        if form == Form::Generic {
            return super::generic::read(&mut op, tokens, &mut self.generic);
        }
        if !has_regions {
            custom::mark_declared_parameters(&op, tokens);
            custom::mark_elided_arguments(&op, tokens);
        }
        let has_pattern = custom::read(&mut op, tokens, &mut self.custom);
        if !has_pattern {
            structure::read(&mut op, tokens);
        }
        let tokens = OpTokens { text: input.source, list: tokens };
        if has_regions {
            custom::type_arguments(&mut op, tokens);
        }
        if !has_pattern {
            types::read_operand_types(&mut op, tokens);
        }
        if input.result_count > 0 && op.reading.result_types.iter().all(|ty| ty.text.is_none()) {
            types::read_result_types(&mut op, tokens);
        }
        if op.facts.patterns.is_empty() {
            custom::complete(&mut op, &mut self.custom);
        }
        let is_unlisted = op.facts.has_text_order && op.reading.operands.iter().any(|operand| operand.slot.is_none());
        op.reading.is_misfit =
            !has_pattern && (is_unlisted || op.facts.patterns.iter().any(|pattern| pattern.subject == Subject::Op));
        Ok(())
    }
}

/// One op while it is being read.
pub struct ReadOp<'a> {
    pub input: OpInput<'a>,
    /// These follow from the input's text and its parent.
    pub name: &'a str,
    pub facts: &'a Facts,
    pub has_regions: bool,
    pub registry: &'a Registry,
    pub strings: &'a mut Strings,
    /// What has been found so far.
    pub reading: &'a mut Reading,
}

impl ReadOp<'_> {
    pub fn intern(&mut self, span: Span) -> StringId {
        self.strings.get_or_intern(&self.input.source[span])
    }

    /// The type that starts at a token, and the index after it. A dialect's printer may leave the `!dialect.` out
    /// of its own types.
    pub fn type_at(&mut self, tokens: OpTokens<'_>, index: usize) -> Option<(StringId, usize)> {
        if let Some(end) = tokens.type_end(index) {
            return Some((self.intern(tokens.span(index, end)), end));
        }
        let text = &tokens.text[tokens.span(index, tokens.short_type_end(index)?)];
        let whole = dialect_of(self.name).map_or(text.into(), |dialect| format!("!{dialect}.{text}"));
        Some((self.strings.get_or_intern(whole), index + 2))
    }

    pub fn add_operand(&mut self, name: Span, slot: Option<Slot>) {
        self.reading.operands.push(Operand { mention: self.input.mention_at(name), slot, ty: TypeClaim::default() });
    }

    /// Takes every value among the tokens as an operand.
    pub fn add_all_operands(&mut self, tokens: &[Token]) {
        for token in tokens.iter().take_while(|token| token.kind != TokenKind::End) {
            if token.kind == TokenKind::Value {
                self.add_operand(token.span, None);
            }
        }
    }

    /// The text of an attribute that has been added.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let name = self.strings.get(name)?;
        let attribute = self.reading.attributes.iter().find(|attribute| attribute.name == name)?;
        Some(attribute.value.text(self.input.source, self.strings))
    }

    /// Does nothing if the op has one of that name.
    pub fn add_attribute(&mut self, name: &str, value: AttributeValue) {
        let name = self.strings.get_or_intern(name);
        if !self.reading.attributes.iter().take(MAX_COMPARED_ATTRIBUTES).any(|other| other.name == name) {
            self.reading.attributes.push(AttributeData { name, value });
        }
    }

    /// Adds the entries of `{...}` or `<{...}>`.
    pub fn add_dictionary(&mut self, span: Span) {
        let source = self.input.source;
        for (key, value) in dictionary(&source[span]) {
            self.add_attribute(&unquote(key), AttributeValue::Written(Span::of(value, source)));
        }
    }
}
