//! The op loop: regions, their blocks, and the ops in them. They nest without recursion, as a browser gives a worker
//! little stack.

use std::mem;

use super::custom::find_arguments;
use super::op_names::Enclosing;
use super::operation::OpenOp;
use super::problems::MAY_BE_AN_OP;
use super::reader::Reader;
use super::recovery::starts::{is_doubtful, looks_like_damage, starts_op};
use super::scopes::Checkpoint;
use super::statement::Stop;
use crate::base::Span;
use crate::dialects::Trait;
use crate::input::{MAX_NESTING, OpenError};
use crate::ir::{BlockId, Form, Op, OpId, Origin, RegionId, TypeClaim, ValueId};
use crate::text::TokenKind;
use crate::text::blocks::{self, BlockHeader};
use crate::text::regions::{Item, document_item, region_item};
use crate::text::stream::{tokenize, tokens};
use crate::text::types::is_scalar_keyword;

struct OpenRegion {
    id: RegionId,
    op: OpId,
    owner: Enclosing,
    /// Whether the op's syntax may leave out terminators.
    is_custom: bool,
    checkpoint: Checkpoint,
    block: Option<BlockId>,
}

impl<'a> Reader<'a> {
    /// Reads the region of a root, and all that is nested in it.
    pub fn read_regions(&mut self, root: OpId, owner: Enclosing) -> Result<(), OpenError> {
        let mut outer: Vec<(OpenRegion, OpenOp)> = Vec::new();
        let id = self.builder.start_region(root, None, self.stream.offset(), Span::default());
        let checkpoint = self.scopes.open(owner.facts.has(Trait::Isolated));
        let mut region = OpenRegion { id, op: root, owner, is_custom: false, checkpoint, block: None };
        loop {
            let mut op = match self.next_op(&mut region) {
                Some(op) => op,
                None => {
                    let span = self.close_region(region);
                    let Some((around, mut op)) = outer.pop() else { return Ok(()) };
                    op.statement.add_region(span);
                    region = around;
                    op
                }
            };
            match op.statement.collect(&mut self.stream, &self.names, &self.document.brackets, &mut self.problems) {
                Stop::End => self.end_op(op),
                Stop::Region if outer.len() == MAX_NESTING => {
                    return Err(OpenError::TooDeep { line: self.builder.ir().source().line_at(self.stream.offset()) });
                }
                Stop::Region => {
                    let inner = self.open_region(&mut op);
                    outer.push((mem::replace(&mut region, inner), op));
                }
            }
        }
    }

    /// The stream is at its brace.
    fn open_region(&mut self, op: &mut OpenOp) -> OpenRegion {
        let is_custom = op.form == Form::Custom;
        let declared = match is_custom {
            true => find_arguments(&mut op.statement, &op.own, &self.stream, &mut self.scopes),
            false => Vec::new(),
        };
        let keyword = match op.statement.previous(self.stream.text()) {
            Some((TokenKind::Word, word)) if !is_scalar_keyword(word) => self.stream.span_of(word),
            _ => Span::default(),
        };
        let id = self.builder.start_region(op.id, op.last_region, self.stream.offset(), keyword);
        op.last_region = Some(id);
        self.stream.eat('{');
        let checkpoint = self.scopes.open(op.own.facts.has(Trait::Isolated));
        let block = (!declared.is_empty()).then(|| self.builder.start_block(id, None));
        for (index, block) in declared.into_iter().zip(block.into_iter().cycle()) {
            let token = &mut op.statement.tokens[index];
            let value = self.add_argument(block, token.span);
            if let Some(ending) = op.own.facts.twin_ending() {
                let twin = self.builder.add_values(Origin::Argument(block), Span::default(), 1);
                self.scopes.define_unwritten([&self.stream.text()[token.span], ending].concat(), twin);
            }
            match mem::replace(&mut token.kind, TokenKind::Argument) {
                TokenKind::Argument => op.shared_arguments.push((index, value)),
                _ => op.statement.arguments.push((index, value)),
            }
        }
        OpenRegion { id, op: op.id, owner: op.own.clone(), is_custom, checkpoint, block }
    }

    /// Reads on to the next op whose tokens must be collected, or to the region's end.
    fn next_op(&mut self, region: &mut OpenRegion) -> Option<OpenOp> {
        let is_root = region.owner.is_root;
        loop {
            self.stream.skip_trivia();
            if self.stream.rest().is_empty() {
                if !is_root {
                    self.problems.add_cut_off(self.stream.text(), "a region");
                }
                return None;
            }
            match if is_root { self.stream.eat(document_item) } else { self.stream.eat(region_item) } {
                Some(Item::Close) => return None,
                Some(Item::BlockHeader(header)) => self.start_labelled_block(region, header),
                Some(Item::Alias(name)) => self.read_alias(name, &region.owner),
                Some(Item::Metadata(metadata)) => self.add_metadata(metadata),
                None => {
                    if let Some(op) = self.op_or_other_line(region) {
                        return Some(op);
                    }
                }
            }
        }
    }

    fn op_or_other_line(&mut self, region: &mut OpenRegion) -> Option<OpenOp> {
        let follows_ops = self.builder.has_ops_in(region.op);
        let is_op = starts_op(&self.stream, &self.names, &region.owner, follows_ops);
        if !is_op && region.owner.is_root && !(follows_ops && looks_like_damage(self.stream.rest())) {
            let is_doubtful = is_doubtful(self.stream.rest(), &self.names, mem::take(&mut self.document.is_after_op));
            let line = self.stream.skip_line();
            if is_doubtful {
                self.problems.add(self.stream.span_of(line), MAY_BE_AN_OP);
            }
            self.document.has_other_text = true;
            return None;
        }
        self.document.is_after_op = true;
        let block = *region.block.get_or_insert_with(|| self.builder.start_block(region.id, None));
        if is_op { self.start_op(block, &region.owner) } else { self.skip_unreadable_line(block, &region.owner) }
    }

    /// Returns its text.
    fn close_region(&mut self, mut region: OpenRegion) -> Span {
        if region.block.is_none() && region.is_custom && region.owner.facts.implicit_terminator().is_some() {
            region.block = Some(self.builder.start_block(region.id, None));
        }
        self.end_block(&region, self.stream.offset());
        self.scopes.close(region.checkpoint, &mut self.builder, &mut self.problems);
        self.builder.end_region(region.id, self.stream.offset());
        self.builder.ir().region(region.id).span()
    }

    fn start_labelled_block(&mut self, region: &mut OpenRegion, header: BlockHeader<'a>) {
        let label = self.stream.span_of(header.label);
        let block = region.block.filter(|&block| self.builder.is_blank(block)).unwrap_or_else(|| {
            self.end_block(region, label.start);
            self.builder.start_block(region.id, region.block)
        });
        region.block = Some(block);
        self.builder.label_block(block, label);
        self.scopes.add_label(header.label, block);

        let (text, mut list) = (self.stream.text(), Vec::new());
        tokenize(text, header.arguments.map(|list| self.stream.span_of(list)).unwrap_or_default(), &mut list);
        _ = blocks::arguments(&mut tokens(&list, text), |name, ty| {
            let (value, ty) =
                (self.add_argument(block, name), ty.map(|ty| self.builder.strings().get_or_intern(&text[ty])));
            self.builder.claim_type(value, TypeClaim::stated(ty));
        });
    }

    fn add_argument(&mut self, block: BlockId, name: Span) -> ValueId {
        let value = self.builder.add_values(Origin::Argument(block), name, 1);
        self.scopes.define(name, value, 1, &mut self.problems);
        value
    }

    /// Adds the terminator that the text may leave out, just before `end`.
    fn end_block(&mut self, region: &OpenRegion, end: u32) {
        let Some(block) = region.block else { return };
        self.builder.end_block(block);
        let Some(name) = region.owner.facts.implicit_terminator().filter(|_| region.is_custom) else { return };
        let ends_block =
            |op: Op<'_>| op.name() == name || op.has(Trait::Terminator) || op.successors().next().is_some();
        if !self.builder.ir().block(block).last_op().is_some_and(ends_block) {
            let kind = self.names.kind(name, &mut self.builder);
            let start = self.stream.text().floor_char_boundary(end as usize - 1) as u32;
            self.builder.start_op(
                kind,
                Form::Implicit,
                Some(block),
                start,
                self.builder.ir().op(region.op).name_offset(),
            );
            self.builder.end_block(block);
        }
    }
}
