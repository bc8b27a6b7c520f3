//! One op, from its results to its place in the IR.

use std::mem;
use std::rc::Rc;

use super::line_cache::{Entry, Line, apparent_values};
use super::op_input::{Mention, OpInput};
use super::op_names::Enclosing;
use super::op_tokens::OpTokens;
use super::problems::{NOT_AN_OP, Problems};
use super::reader::Reader;
use super::reading::{OpReader, ReadOp, Reading};
use super::scopes::{EarlyUse, Scopes};
use super::statement::{Spare, Statement};
use crate::base::{IdRange, Sort, Span};
use crate::dialects::MODULE;
use crate::ir::{
    AttributeId, BlockId, Builder, Form, Ir, KindId, OpEnd, OpId, Origin, RegionId, Spelling, TypeClaim, ValueId,
};
use crate::text::operations::results;
use crate::text::{Expected, Token, TokenKind};

/// The name of the op that stands for an unreadable line which opens a region.
const UNREADABLE: &str = "unreadable";
/// Each result needs a type somewhere in the text, so beyond these the text bounds how many there can be.
const MAX_RESULTS_WITHOUT_TEXT: usize = 1000;

/// An op whose tokens are being collected.
pub struct OpenOp {
    pub id: OpId,
    pub own: Enclosing,
    pub form: Form,
    pub statement: Statement,
    pub last_region: Option<RegionId>,
    /// Tokens that declare an argument of an earlier region too, with the value in the later one.
    pub shared_arguments: Vec<(usize, ValueId)>,
    /// Where its own start in [`OpBuffers::results`].
    first_result: usize,
    /// Its line, if the cache may keep it, and how many problems there were before.
    line: Option<(Line, usize)>,
}

#[derive(Default)]
pub struct OpBuffers {
    /// The result names of the ops that are open, each with its count.
    results: Vec<(Span, u32)>,
    mentions: Vec<Mention>,
    reader: OpReader,
    reading: Reading,
    spare: Spare,
}

/// An op that has been read, on its way into the IR.
struct Finished<'a> {
    id: OpId,
    results: &'a [(Span, u32)],
    mentions: &'a [Mention],
    reading: &'a Reading,
    attributes: IdRange<AttributeId>,
    location: Span,
    spelling: Option<Spelling>,
}

fn count_of(results: &[(Span, u32)]) -> usize {
    results.iter().map(|&(_, count)| count as usize).sum()
}

fn mention(span: Span, text: &str, scopes: &Scopes<'_>, ir: &Ir) -> Mention {
    let value = scopes.lookup(&text[span]);
    Mention { span, value, ty: value.map(|value| ir.value(value).type_claim()).unwrap_or_default() }
}

impl Reader<'_> {
    /// Reads up to the tokens after the name. `None` if the cache has dealt with those too.
    pub fn start_op(&mut self, block: BlockId, parent: &Enclosing) -> Option<OpenOp> {
        let (start, indent, first_result) = (self.stream.offset(), self.stream.indent(), self.buffers.results.len());
        self.read_result_names();
        let line = self.cache.own_line(&self.stream);
        if line.is_some_and(|line| self.repeat_line(line, block, parent, start, first_result)) {
            return None;
        }
        let name = self.stream.name_token();
        let text = &self.stream.text()[name.span];
        let (form, kind) = match name.kind {
            TokenKind::String => (Form::Generic, self.names.kind(&text[1..text.len() - 1], &mut self.builder)),
            _ if text.contains('.') => (Form::Custom, self.names.kind(text, &mut self.builder)),
            // A dialect's own modules have names.
            _ if MODULE.strip_prefix("builtin.") == Some(text)
                && [" {", " attributes"].iter().any(|it| self.stream.rest().starts_with(it)) =>
            {
                (Form::Custom, self.names.kind(MODULE, &mut self.builder))
            }
            _ => (Form::Custom, self.names.kind(&self.names.meaning(text, parent).name, &mut self.builder)),
        };
        let id = self.builder.start_op(kind, form, Some(block), start, name.span.start);
        let line = line.map(|line| (line, self.problems.count()));
        Some(OpenOp { line, ..self.open_op(id, (kind, form), parent, indent, first_result, name.span) })
    }

    /// Reports a line that is no op. If it opens a region, the ops in that are still read.
    pub fn skip_unreadable_line(&mut self, block: BlockId, parent: &Enclosing) -> Option<OpenOp> {
        let (indent, text) = (self.stream.indent(), self.stream.skip_line());
        let line = self.stream.span_of(text);
        self.problems.add(line, NOT_AN_OP);
        if !text.ends_with('{') || text.starts_with('}') {
            return None;
        }
        self.stream.skip_to(line.end - 1);
        let kind = self.names.kind(UNREADABLE, &mut self.builder);
        let id = self.builder.start_op(kind, Form::Custom, Some(block), line.start, line.start);
        Some(self.open_op(id, (kind, Form::Custom), parent, indent, self.buffers.results.len(), line))
    }

    fn read_result_names(&mut self) {
        let text = self.stream.text();
        let room = (text.len() + MAX_RESULTS_WITHOUT_TEXT).saturating_sub(self.builder.ir().value_count());
        self.stream.eat(results(|(name, digits)| {
            let count = digits.map_or(Some(1), |digits| digits.parse().ok());
            let count = count.filter(|&count: &u32| (1..=room).contains(&(count as usize)));
            if count.is_none() {
                self.problems.add(Span::of(name, text), "this number of results is impossible");
            }
            self.buffers.results.push((Span::of(name, text), count.unwrap_or(1)));
        }));
        self.stream.skip_trivia();
    }

    fn open_op(
        &mut self,
        id: OpId,
        (kind, form): (KindId, Form),
        parent: &Enclosing,
        indent: usize,
        first_result: usize,
        name: Span,
    ) -> OpenOp {
        let facts = Rc::clone(self.builder.ir().facts_of(kind));
        let own = Enclosing { kind, facts, is_root: false, bare_names: self.names.bare_names_in(kind, form, parent) };
        let (result_count, spare) =
            (count_of(&self.buffers.results[first_result..]), mem::take(&mut self.buffers.spare));
        let mut statement = Statement::new(Some((own.clone(), form)), parent.clone(), result_count, indent, spare);
        statement.name = name;
        let (last_region, shared_arguments, line) = (None, Vec::new(), None);
        OpenOp { id, own, form, statement, last_region, shared_arguments, first_result, line }
    }

    /// Returns whether the cache has the op of this line.
    fn repeat_line(&mut self, line: Line, block: BlockId, parent: &Enclosing, start: u32, first_result: usize) -> bool {
        let (source, OpBuffers { results, mentions, .. }) = (self.stream.text(), &mut self.buffers);
        mentions.clear();
        for name in apparent_values(&source[line.op]) {
            mentions.push(mention(Span::of(name, source), source, &self.scopes, self.builder.ir()));
        }
        let (result_count, aliases) = (count_of(&results[first_result..]), &self.document.aliases);
        let input = OpInput { source, span: line.op, parent, result_count, mentions, aliases };
        let Some(entry) = self.cache.get(&input) else { return false };
        let finished = Finished {
            id: self.builder.start_op(entry.kind, entry.form, Some(block), start, line.op.start),
            results: &results[first_result..],
            mentions,
            reading: &entry.reading,
            attributes: entry.attributes,
            location: line.location,
            spelling: Some(entry.spelling),
        };
        finished.add_to(&mut self.builder, &mut self.scopes, &mut self.problems);
        results.truncate(first_result);
        self.stream.skip_to(line.location.end);
        true
    }

    /// All its tokens have been collected.
    pub fn end_op(&mut self, mut op: OpenOp) {
        let (source, OpBuffers { results, mentions, reader, reading, .. }) = (self.stream.text(), &mut self.buffers);
        let Statement { name, tokens, parent, result_count, .. } = &mut op.statement;
        let end = tokens.last().map_or(name.end, |token| token.span.end);
        let location = tokens.pop_if(|last| last.kind == TokenKind::Location).map_or(Span::empty_at(end), |it| it.span);
        mentions.clear();
        let mut is_cacheable = op.last_region.is_none();
        for token in tokens.iter() {
            if matches!(token.kind, TokenKind::Value | TokenKind::Argument) {
                mentions.push(mention(token.span, source, &self.scopes, self.builder.ir()));
            } else if token.kind == TokenKind::Label {
                self.scopes.add_jump(op.id, token.span);
                is_cacheable = false;
            }
        }
        tokens.push(Token::new(TokenKind::End, Span::empty_at(end)));

        let span = Span { start: name.start, end: location.start };
        let input =
            OpInput { source, span, parent, result_count: *result_count, mentions, aliases: &self.document.aliases };
        let (facts, has_regions) = (&op.own.facts, op.last_region.is_some());
        let (registry, strings) = (self.names.registry, self.builder.strings());
        let read = ReadOp { input, name: self.names.name(op.own.kind), facts, has_regions, registry, strings, reading };
        match reader.read(read, op.form, tokens) {
            Ok(()) => {}
            Err(_) if self.stream.rest().is_empty() => self.problems.add_cut_off(source, "an operation"),
            Err(expected) => report_bad_generic(*name, tokens[0].span, expected, &mut self.problems),
        }
        let attributes = self.builder.add_attributes(&reading.attributes);
        let results_of_op = &results[op.first_result..];
        let finished =
            Finished { id: op.id, results: results_of_op, mentions, reading, attributes, location, spelling: None };
        finished.add_to(&mut self.builder, &mut self.scopes, &mut self.problems);
        results.truncate(op.first_result);

        let added = self.builder.ir().op(op.id);
        // Later ops share the attributes, which therefore must not name this op or its values.
        if is_cacheable
            && op.line == Some((Line { op: span, location }, self.problems.count()))
            && added.written_attributes().all(|it| it.name != "sym_name" && !it.value.contains('%'))
        {
            let (kind, form, spelling) = (op.own.kind, op.form, added.spelling());
            self.cache.insert(&input, Entry { kind, form, spelling, attributes, reading: reading.clone() });
        }
        if has_regions {
            op.finish_arguments(source, mentions, reading, &mut self.builder);
        }
        self.buffers.spare = op.statement.into_spare();
    }
}

fn report_bad_generic(name: Span, next: Span, expected: Expected, problems: &mut Problems) {
    let message = format!("this operation has no function type that fits its operands and results: {expected}");
    problems.add(Span { start: name.start, end: next.start }, message);
}

impl Finished<'_> {
    fn add_to(self, builder: &mut Builder, scopes: &mut Scopes<'_>, problems: &mut Problems) {
        let Self { id, results, mentions, reading, attributes, location, spelling } = self;
        let (first_operand, first_result) = (builder.next_operand(), builder.next_value());
        for read in &reading.operands {
            let Mention { span, value, .. } = mentions[read.mention];
            let operand = builder.add_operand(value, read.slot);
            match value {
                Some(value) => {
                    builder.claim_type(value, read.ty);
                    builder.name_if_unnamed(value, span);
                }
                None => scopes.resolve_later(EarlyUse { operand, user: id, span, ty: read.ty }),
            }
        }
        for &(name, count) in results {
            scopes.define(name, builder.add_values(Origin::Result(id), name, count), count, problems);
        }
        if results.is_empty() {
            // MLIR lets the text leave results unnamed.
            for _ in &reading.result_types {
                builder.add_values(Origin::Result(id), Span::default(), 1);
            }
        }
        let values = IdRange { start: first_result, end: builder.next_value() };
        for (value, &ty) in values.iter().zip(&reading.result_types) {
            builder.claim_type(value, ty);
        }
        builder.end_op(
            id,
            OpEnd { first_operand, first_result, attributes, location, spelling, is_misfit: reading.is_misfit },
        );
    }
}

impl OpenOp {
    /// Gives the arguments of its regions their types, and the operands that they start as.
    fn finish_arguments(&mut self, source: &str, mentions: &[Mention], reading: &Reading, builder: &mut Builder) {
        self.statement.arguments.order_by(Clone::clone);
        let (tokens, arguments) = (self.statement.view(source), &self.statement.arguments);
        let declared_by =
            |token| arguments.binary_search_by_key(&token, |&(own, _)| own).ok().map(|at| arguments[at].1);
        for &(token, ty) in &reading.argument_types {
            if let Some(value) = declared_by(token) {
                builder.claim_type(value, TypeClaim::stated(ty));
            }
        }
        for &(token, copy) in &self.shared_arguments {
            let ty = declared_by(token).map(|first| builder.ir().value(first).type_claim());
            builder.claim_type(copy, ty.unwrap_or_default());
        }

        let mut by_place: Vec<_> = reading.operands.iter().map(|it| mentions[it.mention].span).zip(0..).collect();
        by_place.order_by(Clone::clone);
        for &(token, argument) in arguments.iter().chain(&self.shared_arguments) {
            let source = initial_value(tokens, token).and_then(|source| tokens.list.get(source));
            if let Some(found) = source.and_then(|it| by_place.binary_search_by_key(&it.span, |&(span, _)| span).ok()) {
                builder.bind(argument, by_place[found].1);
            }
        }

        let entry = builder.ir().op(self.id).entry_arguments().map(|it| it.id);
        let in_slot = |&slot| (0..reading.operands.len()).filter(move |&at| reading.operands[at].slot == Some(slot));
        for (argument, operand) in entry.zip(self.own.facts.feeders.iter().flat_map(in_slot)).collect::<Vec<_>>() {
            builder.bind(argument, operand);
        }
    }
}

/// The token of the operand in `%argument = %operand`, `%operand as %argument` or `%operand -> %argument`.
fn initial_value(tokens: OpTokens<'_>, argument: usize) -> Option<usize> {
    if tokens.is(argument + 1, "=") && !tokens.is(argument + 3, "to") {
        Some(argument + 2)
    } else {
        argument.checked_sub(2).filter(|_| tokens.follows(argument, "as") || tokens.follows(argument, "->"))
    }
}
