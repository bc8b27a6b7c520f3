//! Collects the symbols, aliases and resources that some text needs, and those that they need in turn.

use rustc_hash::{FxHashMap, FxHashSet};

use super::splice::Splicer;
use crate::base::{Sort, Span};
use crate::ir::{Ir, Op, OpId};
use crate::text::Reference;
use crate::text::references;
use crate::text::unquote;

pub struct Dependencies<'a, 's> {
    splicer: &'s Splicer,
    pub symbols: FxHashSet<OpId>,
    /// By the place of their definition.
    aliases: FxHashMap<Span, &'a str>,
    pub resources: FxHashSet<String>,
    /// Symbols that the file does not define, each with an op that refers to it.
    pub missing: FxHashMap<&'a str, Op<'a>>,
}

impl<'a, 's> Dependencies<'a, 's> {
    pub fn new(splicer: &'s Splicer) -> Self {
        let (symbols, aliases, resources, missing) = Default::default();
        Self { splicer, symbols, aliases, resources, missing }
    }

    pub fn alias_definitions(&self, ir: &Ir) -> String {
        let mut in_text_order = Vec::from_iter(&self.aliases);
        in_text_order.order_by(|(span, _)| span.start);
        let define = |(&span, name): (&Span, _)| format!("{name} = {}\n", self.splicer.text(ir.text(span)).concat());
        in_text_order.into_iter().map(define).collect()
    }

    /// `text` is that of `holder`, or of something that stands where it does.
    pub fn add(&mut self, holder: Op<'a>, text: &'a str) {
        // Most ops refer to nothing, which is quicker to see than to tokenise them.
        if memchr::memchr3(b'@', b'#', b'!', text.as_bytes()).is_none() && !text.contains("dense_resource") {
            return;
        }
        let ir = holder.ir;
        let mut todo = vec![(holder, text)];
        while let Some((holder, text)) = todo.pop() {
            for (kind, name) in self.splicer.text(text).into_iter().flat_map(references) {
                match kind {
                    Reference::Alias => {
                        let definition = holder
                            .chunk()
                            .aliases
                            .definition(name)
                            .filter(|&span| self.aliases.insert(span, name).is_none());
                        todo.extend(definition.map(|span| (holder, ir.text(span))));
                    }
                    Reference::Resource => _ = self.resources.insert(unquote(name).into_owned()),
                    Reference::Symbol => {
                        let user = ir.source().offset_of(name).and_then(|offset| ir.op_around(offset));
                        let user = user.filter(|&user| holder.contains(user)).unwrap_or(holder);
                        match user.resolve_root(name).or_else(|| holder.child_symbol(&unquote(name))) {
                            Some(target)
                                if holder.parent().is_some() && (target == holder || holder.contains(target)) => {}
                            Some(target) => {
                                todo.extend(self.symbols.insert(target.id).then(|| (target, target.text())))
                            }
                            None => _ = self.missing.entry(name).or_insert(user),
                        }
                    }
                    Reference::Value => {}
                }
            }
        }
    }
}
