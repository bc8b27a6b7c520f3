//! A checked call, and what its matcher's code is handed.

use super::matches::Matches;
use super::pattern::Pattern;
use super::registry::{Matcher, Section};
use super::relation::LinkCache;
use crate::analysis::diff::Diff;
use crate::analysis::outline::Outlines;
use crate::ir::{Ir, Op, OpSet};

pub struct Call {
    pub matcher: &'static Matcher,
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    Call(Call),
    Text(String),
    Regex(Box<Pattern>),
    Count(u32),
    Flag(bool),
}

/// What one run of a query works on.
pub struct Context<'a> {
    pub ir: &'a Ir,
    pub diff: Option<&'a Diff>,
    pub relation: LinkCache<'a>,
    pub outlines: Outlines,
}

impl<'a> Context<'a> {
    pub fn new(ir: &'a Ir, diff: Option<&'a Diff>) -> Self {
        Self { ir, diff, relation: LinkCache::new(ir), outlines: Outlines::default() }
    }
}

impl Call {
    pub fn run(&self, context: &Context<'_>) -> Matches {
        (self.matcher.code)(Args { context, ir: context.ir, list: &self.arguments })
    }

    pub fn uses(&self, section: Section) -> bool {
        let uses = |argument: &Argument| matches!(argument, Argument::Call(call) if call.uses(section));
        self.matcher.section == section || self.arguments.iter().any(uses)
    }
}

/// The arguments of a call. The parser has checked them, so each accessor finds the kind that it expects.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub context: &'a Context<'a>,
    pub ir: &'a Ir,
    list: &'a [Argument],
}

macro_rules! accessor {
    ($name:ident, $variant:ident($value:pat) => $result:expr, $ty:ty) => {
        pub fn $name(self, index: usize) -> $ty {
            let Argument::$variant($value) = &self.list[index] else { unreachable!("the signature says otherwise") };
            $result
        }
    };
}

impl<'a> Args<'a> {
    accessor!(text, Text(text) => text, &'a str);
    accessor!(regex, Regex(regex) => regex, &'a Pattern);
    accessor!(count, Count(count) => *count, u32);
    accessor!(flag, Flag(flag) => *flag, bool);
    accessor!(call, Call(call) => call, &'a Call);

    pub fn matches(self, index: usize) -> Matches {
        self.call(index).run(self.context)
    }

    pub fn all_matches(self) -> impl Iterator<Item = Matches> {
        (0..self.list.len()).map(move |index| self.matches(index))
    }

    /// The ops that a matcher argument matches; for a slice, its roots.
    pub fn ops(self, index: usize) -> OpSet {
        self.matches(index).roots()
    }

    /// Matches each op that passes a test.
    pub fn select(self, test: impl FnMut(Op<'a>) -> bool) -> Matches {
        OpSet::select(self.ir, test).into()
    }
}
