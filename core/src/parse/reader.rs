//! Reads documents. The reader joins a stream, the scopes and a builder; its work is in `regions` and `operation`.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Parser;
use super::line_cache::LineCache;
use super::op_names::{BareNames, Enclosing, OpNames};
use super::operation::OpBuffers;
use super::problems::Problems;
use super::recovery::endings::BracketVerdict;
use super::scopes::Scopes;
use super::statement::{Spare, Statement};
use super::stream::Stream;
use crate::base::Span;
use crate::dialects::MODULE;
use crate::input::{Document, OpenError, Source};
use crate::ir::{Aliases, Builder, Ir, Resource};
use crate::text::aliases::type_keyword;
use crate::text::metadata::Metadata;

/// Room for more ops than this is made only as they come.
const MAX_EXPECTED_OPS: usize = 2_000_000;

pub struct Outcome {
    pub ir: Ir,
    pub has_other_text: bool,
    pub late_operands: FxHashSet<u32>,
}

pub struct Reader<'a> {
    pub stream: Stream<'a>,
    pub scopes: Scopes<'a>,
    pub builder: Builder,
    pub problems: Problems,
    pub names: OpNames<'a>,
    pub cache: LineCache,
    pub buffers: OpBuffers,
    pub document: DocumentState,
}

#[derive(Default)]
pub struct DocumentState {
    pub aliases: Aliases,
    resources: Vec<Resource>,
    pub brackets: BracketVerdict,
    /// Whether it has text that is neither IR nor a comment.
    pub has_other_text: bool,
    /// Whether no such text has come since the last op.
    pub is_after_op: bool,
}

impl<'a> Reader<'a> {
    /// `known_operands` are the `late_operands` of an earlier pass.
    pub fn read(
        parser: &'a Parser,
        source: &'a Rc<Source>,
        documents: &[Document],
        known_operands: FxHashSet<u32>,
    ) -> Result<Outcome, OpenError> {
        // Most lines are one op with one result. Tables that grow by doubling would leave as much again behind.
        let lines = |span: Span| (source.line_at(span.end) - source.line_at(span.start)) as usize;
        let expected_ops = documents.iter().map(|document| lines(document.span)).sum::<usize>().min(MAX_EXPECTED_OPS);
        let mut reader = Self {
            stream: Stream::new("", Span::default(), &[]),
            scopes: Scopes::new(source.text(), known_operands),
            builder: Builder::new(Rc::clone(source), Rc::clone(&parser.registry), expected_ops),
            problems: Problems::default(),
            names: OpNames::new(&parser.registry),
            cache: LineCache::new(parser.uses_line_cache),
            buffers: OpBuffers::default(),
            document: DocumentState::default(),
        };
        let mut has_other_text = false;
        for document in documents {
            let DocumentSummary { has_only_aliases, has_prose } = reader.read_document(source, document.span, false)?;
            has_other_text = (has_other_text || has_prose) && !has_only_aliases;
        }
        if reader.builder.ir().op_count() == 0 {
            let start = documents.first().map_or(0, |document| document.span.start);
            reader.read_document(source, Span::empty_at(start), true)?;
        }
        Ok(Outcome {
            ir: reader.builder.finish(reader.problems.into_list()),
            has_other_text: has_other_text || !source.diagnostics().is_empty(),
            late_operands: reader.scopes.into_late_operands(),
        })
    }

    fn read_document(
        &mut self,
        source: &'a Source,
        span: Span,
        keeps_empty: bool,
    ) -> Result<DocumentSummary, OpenError> {
        self.stream = Stream::new(source.text(), span, source.diagnostics());
        self.cache.clear();
        let kind = self.names.kind(MODULE, &mut self.builder);
        let start = self.builder.start_chunk(kind, span.start);
        let facts = Rc::clone(self.builder.ir().facts_of(kind));
        self.read_regions(start.root, Enclosing { kind, facts, is_root: true, bare_names: BareNames::Implied })?;
        self.scopes.end_document(&mut self.builder, &mut self.problems);

        let DocumentState { aliases, resources, has_other_text, .. } = std::mem::take(&mut self.document);
        let is_empty = !self.builder.has_ops_in(start.root);
        let summary = DocumentSummary { has_only_aliases: is_empty && !aliases.is_empty(), has_prose: has_other_text };
        match is_empty && !keeps_empty {
            true => self.builder.discard_chunk(start),
            false => self.builder.end_chunk(start, span.end, aliases, resources),
        }
        Ok(summary)
    }

    /// The stream is after the `=`.
    pub fn read_alias(&mut self, name: &str, root: &Enclosing) {
        self.cache.clear();
        self.stream.skip_trivia();
        self.stream.eat(type_keyword);
        let mut statement = Statement::new(None, root.clone(), 0, 0, Spare::default());
        statement.collect(&mut self.stream, &self.names, &self.document.brackets, &mut self.problems);
        match statement.tokens.iter().map(|token| token.span).reduce(Span::to) {
            Some(value) => self.document.aliases.define(name, value, self.stream.text()),
            None => self.problems.add(self.stream.span_of(name), "this alias has no value"),
        }
    }

    pub fn add_metadata(&mut self, metadata: Metadata<'_>) {
        if !metadata.is_closed {
            self.problems.add_cut_off(self.stream.text(), "the resources");
        }
        for parts in metadata.resources() {
            let [section, owner, key, value] = parts.map(|part| self.stream.span_of(part));
            self.document.resources.push(Resource { section, owner, key, value });
        }
    }
}

struct DocumentSummary {
    has_only_aliases: bool,
    has_prose: bool,
}
