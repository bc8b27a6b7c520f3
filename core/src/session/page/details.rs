//! What the inspector shows for an op, a value or a function.

use super::overview::named_query;
use super::value_links::{line_of, link_to, role_of, type_of};
use super::{Details, Entry, Session, Target, constant};
use crate::analysis::diff::Change;
use crate::analysis::weights::abridge;
use crate::base::clip;
use crate::dialects::Category;
use crate::ir::{Op, Value};
use crate::ir::{locations, resolve_alias};
use crate::text::attributes::Attribute;
use crate::views::{dataflow, symbol_path};

const FIRST_ENTRIES: usize = 100;
/// A list within a list is this many times as short.
const INNER_RATIO: usize = 8;
const MAX_TREE_DEPTH: usize = 6;
const MAX_TEXT: usize = 3000;

/// An op's own text, with its regions and its weights left out.
pub fn brief_text(op: Op<'_>, limit: usize) -> String {
    let parts: Vec<_> =
        op.own_spans().take(FIRST_ENTRIES).map(|span| clip(&abridge(op.ir.text(span)), limit).into_owned()).collect();
    if op.is_implicit() { op.name().into() } else { clip(parts.join("{…}").trim_end(), limit).into_owned() }
}

#[derive(Clone, Copy)]
pub struct Lister<'a> {
    /// How many items a list has at most.
    limit: usize,
    /// The keys of the calls by which the function was entered.
    pub callers: &'a [String],
}

impl Lister<'_> {
    /// The entries of the first items, and one that counts the other items.
    pub fn list<Item, Entries: IntoIterator<Item = Entry>>(
        self,
        mut items: impl Iterator<Item = Item>,
        entries: impl FnMut(Item) -> Entries,
    ) -> Vec<Entry> {
        let mut listed: Vec<_> = items.by_ref().take(self.limit).flat_map(entries).collect();
        listed.extend(Entry::more(items.count()));
        listed
    }

    /// A row for a value, with lists under it.
    fn value<const N: usize>(
        self,
        label: String,
        value: Value<'_>,
        lists: impl FnOnce(Self) -> [Vec<Entry>; N],
    ) -> Vec<Entry> {
        let own = Entry::new(label, type_of(value)).to(Target::Value(value.id));
        let links = lists(Self { limit: self.limit / INNER_RATIO, ..self })
            .into_iter()
            .flatten()
            .map(|entry| entry.at_depth(1));
        [own].into_iter().chain(links).collect()
    }

    fn with_users(self, value: Value<'_>) -> Vec<Entry> {
        self.value(value.name().into(), value, |inner| [inner.users(value), inner.further_users(value)])
    }

    fn operand(self, op: Op<'_>, index: usize, value: Value<'_>) -> Vec<Entry> {
        let label = op.operand_name(index).map_or(value.name().into(), |name| format!("{name}: {}", value.name()));
        let definition = Vec::from_iter(value.defining_op().map(|source| link_to(source, "←")));
        self.value(label, value, |inner| [definition, inner.sources(value), inner.takers(op, value)])
    }
}

fn attribute_tree(op: Op<'_>, name: &str, text: &str, depth: usize, limit: usize, out: &mut Vec<Entry>) {
    let text = resolve_alias(op, text);
    let is_flat = depth == MAX_TREE_DEPTH || out.len() > 5 * limit || text.len() <= 40;
    let numbered = |items: Vec<&str>| {
        items.into_iter().enumerate().map(|(index, item)| (index.to_string(), item.to_owned())).collect()
    };
    let parameter = |(index, item): (usize, &str)| match item
        .split_once('=')
        .filter(|(key, _)| !key.contains(['<', '[', '{', '(', '"']))
    {
        Some((key, value)) => (key.trim().to_owned(), value.trim().to_owned()),
        None => (index.to_string(), item.to_owned()),
    };
    let (summary, children): (String, Vec<(String, String)>) = match Attribute::parse(text).ok().filter(|_| !is_flat) {
        Some(Attribute::Array(items)) if text.contains(['<', '{', '#']) => {
            (format!("{} items", items.len()), numbered(items))
        }
        Some(Attribute::Dictionary(entries)) => {
            (String::new(), entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
        }
        Some(Attribute::Named { name, parameters, .. }) if parameters.len() > 1 => {
            (name.into(), parameters.into_iter().enumerate().map(parameter).collect())
        }
        _ => (clip(&abridge(text), 600).into(), Vec::new()),
    };
    let target = text.starts_with('@').then(|| op.resolve(text)).flatten().filter(|&target| target != op);
    out.push(Entry { target: target.map(|target| Target::Op(target.id)), ..Entry::new(name, summary).at_depth(depth) });
    for (name, text) in children.iter().take(limit) {
        attribute_tree(op, name, text, depth + 1, limit, out);
    }
    out.extend(Entry::more(children.len().saturating_sub(limit)).map(|more| more.at_depth(depth + 1)));
}

fn attributes(op: Op<'_>, Lister { limit, .. }: Lister<'_>) -> Vec<Entry> {
    // These only say how the operands are grouped, which their names show.
    let is_grouping = |name: &str| name.ends_with("SegmentSizes") || name.ends_with("_operand_segments");
    let mut entries = Vec::new();
    let mut shown = op.attributes().filter(|attribute| !is_grouping(attribute.name));
    for attribute in shown.by_ref().take(limit) {
        let text = match attribute.value {
            "" if op.attribute(attribute.name).is_none() => "(default)",
            "" if attribute.is_implied => "(as in the op's text)",
            text => text,
        };
        attribute_tree(op, attribute.name, text, 0, limit, &mut entries);
    }
    entries.extend(Entry::more(shown.count()));
    entries
}

fn op_details(op: Op<'_>, lister: Lister<'_>) -> Details {
    let arguments = || op.regions().filter_map(|region| region.blocks().next()).flat_map(|block| block.arguments());
    let referred = op.symbol_references().filter_map(|name| Some((name, op.resolve(name)?)));
    let referred = referred.map(|(name, target)| {
        Entry::new(name, target.name()).to(if target.is_scope() {
            Target::Function(target.id)
        } else {
            Target::Op(target.id)
        })
    });
    let successors = op.successors().zip(dataflow::branch_labels(op)).filter_map(|(block, label)| {
        let entry = Entry::new(block.label(), label.trim_start_matches(block.label()));
        Some(entry.to(Target::Op(block.ops().next()?.id)))
    });
    let sections = [
        ("Operands", lister.list(op.operands().enumerate(), |(index, value)| lister.operand(op, index, value))),
        ("Results", lister.list(op.results(), |value| lister.with_users(value))),
        ("Arguments", lister.list(arguments(), |value| lister.with_users(value))),
        ("Successors", lister.list(successors, Some)),
        ("Refers to", lister.list(referred, Some)),
        ("Used by", lister.list(op.referrers().into_iter(), |user| [link_to(user, "←")])),
        ("Attributes", attributes(op, lister)),
        ("Location", lister.list(locations::frames(op).into_iter(), |frame| [Entry::new(frame.name, frame.place)])),
    ];
    Details {
        title: if op.is_scope() && op.symbol().is_some() { symbol_path(op) } else { op.name().into() },
        kind: if op.is_scope() {
            format!("{}, {} ops", op.name(), op.descendants().len())
        } else {
            Some(op.facts().category())
                .filter(|&category| category != Category::Other)
                .map_or("op", Category::name)
                .into()
        },
        text: brief_text(op, MAX_TEXT),
        line: op.position().line,
        op: Some(op.id),
        query: format!("isOpAt({}, {})", op.position().line, op.position().column),
        kind_query: named_query(op.name()),
        sections: named(sections),
        statistics: constant::statistics(op),
        ..Details::default()
    }
}

pub fn named<const N: usize>(sections: [(&str, Vec<Entry>); N]) -> Vec<(String, Vec<Entry>)> {
    sections
        .into_iter()
        .filter(|(_, entries)| !entries.is_empty())
        .map(|(title, entries)| (title.into(), entries))
        .collect()
}

fn value_details(value: Value<'_>, lister: Lister<'_>) -> Details {
    let owner = value.owner().filter(|_| value.defining_block().is_none_or(|block| block.is_entry()));
    Details {
        title: value.title().into(),
        kind: value.given_name().map_or(role_of(value), |_| format!("{}, {}", value.name(), role_of(value))),
        text: type_of(value),
        line: line_of(value),
        sections: named([
            ("Defined by", owner.map(|op| link_to(op, "←")).into_iter().collect()),
            ("Fed by", lister.givers(value)),
            ("Made by", lister.sources(value)),
            ("Users", [lister.users(value), lister.further_users(value)].concat()),
        ]),
        ..Details::default()
    }
}

impl Session {
    pub(super) fn details(&self, target: Target, callers: &[String]) -> Option<Details> {
        let lister =
            Lister { limit: FIRST_ENTRIES.saturating_mul(INNER_RATIO.saturating_pow(self.extensions)), callers };
        let [erased, changed] = match self.stage.compared_copy() {
            Some(_) => ["missing from this copy", "Differs from the usual copy"],
            None => ["erased by this pass", "Changed by this pass"],
        };
        let (mut details, dump, id) = match target {
            Target::Op(id) | Target::Use(id, _) | Target::Function(id) => {
                (op_details(self.stage.ir().op(id), lister), self.stage.snapshot.index, id)
            }
            Target::Value(id) => return Some(value_details(self.stage.ir().value(id), lister)),
            Target::Group(id) => return self.group_details(id, lister),
            Target::Erased(index) => {
                let old = self.stage.diff.as_ref()?.erased.get(index)?;
                let Details { title, text, .. } = op_details(old.op(), lister);
                (Details { title, text, kind: erased.into(), ..Details::default() }, old.snapshot.index, old.id)
            }
            Target::Line(_) | Target::Dump(_) | Target::More => return None,
        };
        if let Target::Use(_, value) = target
            && let (op, value) = (self.stage.ir().op(id), self.stage.ir().value(value))
            && let Some(index) = op.operands().position(|operand| operand == value)
            && op.operands().len() > 1
            && !op.handovers_of(value, None).is_empty()
        {
            details.sections.insert(0, (format!("Following operand {index}"), lister.operand(op, index, value)));
        }
        if let Some(diff) =
            self.stage.diff.as_ref().filter(|diff| details.op.is_some() && diff.change(id) == Change::Modified)
        {
            let mut changes =
                lister.list(diff.describe(&self.stage.snapshot, id).into_iter(), |line| [Entry::new("", line)]);
            changes.extend(diff.origin(id).map(|old| Entry::new("was", brief_text(old.op(), 600))));
            details.sections.insert(0, (changed.into(), changes));
        }
        details.sections.extend(named([(
            "Inside",
            details.op.map(|id| self.groups_around(self.stage.ir().op(id))).unwrap_or_default(),
        )]));
        if let Some(timeline) = self.timeline() {
            let event = |event: crate::analysis::diff::Event| {
                let change = match event.change {
                    Change::Unchanged => "Unchanged",
                    Change::Inserted => "Inserted",
                    Change::Modified => "Modified",
                    Change::Erased => "Erased",
                };
                let label = format!("{change} by {}", timeline.rows()[event.dump].pass);
                Entry::new(label, format!("dump {}", event.dump + 1)).to(Target::Dump(event.dump))
            };
            details
                .sections
                .extend(named([("History", lister.list(timeline.history(dump, id).into_iter().map(event), Some))]));
        }
        Some(details)
    }
}
