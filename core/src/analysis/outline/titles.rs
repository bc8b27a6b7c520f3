//! What a group is called. A name comes from the file or from counting, and is never a guess.

use std::cmp::Reverse;

use super::steps::Unit;
use super::{Group, Kind};
use crate::base::{EntityRef, clip, counted, thousands};
use crate::dialects::{Category, Trait};
use crate::ir::{Ir, Op};

/// A second and a third name are listed only if all fit in this.
const MAX_LIST_BYTES: [usize; 3] = [usize::MAX, 42, 36];
const MAX_NAME_CHARACTERS: usize = 40;
/// Those that say the most about a group come first.
const RANKING: [Category; 11] = {
    use Category::*;
    [Layer, Pool, Control, Activation, Other, Normalization, Memory, Tensor, Quantization, Shape, Data]
};

pub struct Contents {
    text: String,
    category: Category,
    has_effects: bool,
}

/// `layer0…11` for `layer0` and `layer11`.
fn name_range(first: &str, last: &str) -> String {
    let is_shared = |&(a, b): &(char, char)| a == b;
    let prefix: usize = first.chars().zip(last.chars()).take_while(is_shared).map(|(c, _)| c.len_utf8()).sum();
    let prefix = first[..prefix].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let number = |name: &str| prefix + name[prefix..].bytes().take_while(u8::is_ascii_digit).count();
    match () {
        () if first == last => first.into(),
        () if first[number(first)..] == last[number(last)..] => {
            [&first[..number(first)], "…", &last[prefix..]].concat()
        }
        () => format!("{first} … {last}"),
    }
}

impl Group {
    fn count_contents(&self, ir: &Ir) -> Contents {
        let ops = self.range.clone().flat_map(|step| self.steps.members.of(step));
        let mut counts = vec![None::<(Op<'_>, u32)>; ir.op_names().len()];
        for op in ops.map(|&id| ir.op(id)) {
            counts[op.kind().index()].get_or_insert((op, 0)).1 += 1;
        }
        let rank = |&(op, count): &(Op<'_>, u32)| {
            let is_end = op.has(Trait::Terminator) || op.successors().next().is_some();
            (is_end, RANKING.iter().position(|&it| it == op.facts().category()), Reverse(count))
        };
        let has_effects = self.steps.unit == Unit::Op && counts.iter().flatten().any(|(op, _)| op.results().len() == 0);
        let (mut text, mut category) = (String::new(), None);
        for (index, room) in MAX_LIST_BYTES.into_iter().enumerate() {
            let best = counts.iter_mut().filter(|entry| entry.is_some()).min_by_key(|entry| entry.as_ref().map(rank));
            let Some((op, count)) = best.and_then(Option::take) else { break };
            let item = format!("{}{count} {}", if index == 0 { "" } else { ", " }, op.title_name());
            if text.len() + item.len() > room {
                break;
            }
            text += &item;
            category.get_or_insert(op.facts().category());
        }
        Contents { text, category: category.unwrap_or_default(), has_effects }
    }

    fn counted(&self, ir: &Ir) -> &Contents {
        let one = self.usual_copy(ir).map_or(self, |copy| copy);
        one.contents.get_or_init(|| one.count_contents(ir))
    }

    /// Such as `2 dot_general, 3 reduce`; for a stack, of one copy.
    pub fn contents(&self, ir: &Ir) -> &str {
        &self.counted(ir).text
    }

    /// That of the first op in [`Self::contents`].
    pub fn category(&self, ir: &Ir) -> Category {
        self.counted(ir).category
    }

    /// Whether it is a run of ops of which one has no results, and so must act in another way.
    pub fn has_effects(&self, ir: &Ir) -> bool {
        self.counted(ir).has_effects
    }

    /// What the file calls it, or the first and the last of what is in it.
    pub fn name(&self, ir: &Ir) -> Option<String> {
        let steps = &self.steps;
        let own = |step: u32| {
            let op = ir.op(steps.main_op(step));
            match steps.unit {
                Unit::Block => Some(op.block()?.title().into()),
                Unit::Symbol => Some(format!("@{}", op.symbol()?)),
                Unit::Op => None,
            }
        };
        let name = match (self.kind, steps.scope_at(&self.range).map(|scope| &scope.name)) {
            (Kind::Loop, _) => format!("loop {}", own(self.range.start)?),
            (Kind::Stack, _) if steps.unit == Unit::Op => {
                let mut names = self.groups(ir).map(|copy| steps.scope_at(&copy.range)?.name.as_deref());
                name_range(names.next()??, names.next_back()??)
            }
            (_, Some(name)) if steps.unit != Unit::Block => name.as_deref()?.into(),
            _ if steps.unit != Unit::Op => name_range(&own(self.range.start)?, &own(self.range.end - 1)?),
            _ => {
                let scopes = steps.scopes_in(&self.range);
                let covered: usize = scopes.iter().map(|scope| scope.steps.len()).sum();
                let [first, last] =
                    [scopes.first(), scopes.last()].map(|scope| scope.and_then(|it| it.name.as_deref()));
                (scopes.len() > 1 && 3 * covered >= 2 * self.range.len()).then_some(name_range(first?, last?))?
            }
        };
        Some(clip(&name, MAX_NAME_CHARACTERS).into())
    }

    /// Its name or else its contents, without the number of its copies.
    pub fn label(&self, ir: &Ir) -> String {
        self.name(ir).unwrap_or_else(|| self.contents(ir).into())
    }

    pub fn title(&self, ir: &Ir) -> String {
        match (self.kind, self.name(ir)) {
            (Kind::Stack, Some(name)) => format!("{} × {name}", thousands(self.repeats(ir))),
            (Kind::Stack, None) => format!("{} × ({})", thousands(self.repeats(ir)), self.contents(ir)),
            _ => self.label(ir),
        }
    }

    /// For the copy of this index in its stack: its name, or else its number.
    pub fn copy_name(&self, ir: &Ir, index: usize) -> String {
        self.name(ir).unwrap_or_else(|| format!("copy {}", thousands(index + 1)))
    }

    /// Whether it has this title or name. `jvp(layer2)` also goes by `layer2`.
    pub fn is_called(&self, ir: &Ir, name: &str) -> bool {
        self.title(ir) == name
            || self.label(ir) == name
            || self.name(ir).is_some_and(|own| {
                !name.is_empty() && own.rsplit('(').next().is_some_and(|core| core.trim_end_matches(')') == name)
            })
    }

    /// Such as `3 blocks, 120 ops`; for a stack, `120 ops each`.
    pub fn extent(&self, ir: &Ir) -> String {
        let ops = counted(self.op_count(), "op", "ops");
        match self.usual_copy(ir) {
            Some(copy) => format!("{} each", copy.extent(ir)),
            None if self.holds_blocks() && self.range.len() > 1 => {
                let loops = self.steps.scopes_in(&self.range).len();
                let loops = if loops > 0 { format!("{}, ", counted(loops, "loop", "loops")) } else { String::new() };
                format!("{loops}{}, {ops}", counted(self.range.len(), "block", "blocks"))
            }
            None => ops,
        }
    }
}
