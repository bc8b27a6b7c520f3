//! Rules as text, indexed by the names that they are for.

use rustc_hash::FxHashMap;
use string_interner::Symbol;

use super::macros::Macros;
use super::vocabulary::Vocabulary;
use crate::base::{Adjacency, Span, Strings};
use crate::text::dialect_of;

/// A rule whose name holds a star.
struct Starred {
    name: Span,
    body: Span,
}

pub struct RuleSet {
    /// The rules, one to a line.
    pub text: String,
    pub macros: Macros,
    /// The names that rules spell out, and for each what follows the names in those rules.
    names: Strings,
    bodies: Adjacency<u32, Span>,
    /// By dialect.
    starred: FxHashMap<String, Vec<Starred>>,
}

pub fn dialect(name: &str) -> &str {
    dialect_of(name).unwrap_or_default()
}

/// Whether a name with a star covers another.
fn covers(starred: &str, name: &str) -> bool {
    let parts = starred.split_once('*');
    parts.is_some_and(|(before, after)| name.strip_prefix(before).is_some_and(|rest| rest.ends_with(after)))
}

impl RuleSet {
    /// Lists of words go to `vocabulary`. An error has the index of its rule.
    pub fn new(text: String, vocabulary: &mut Vocabulary) -> Result<Self, (usize, String)> {
        let (mut names, mut bodies) = (Strings::new(), Vec::new());
        let (mut macros, mut starred) = (Macros::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, rule) in text.lines().enumerate() {
            let (own_names, body) =
                rule.split_once(';').ok_or_else(|| (index, "this rule has no `;` after its names".into()))?;
            for name in own_names.split_ascii_whitespace() {
                if let Some(head) = name.strip_prefix('&') {
                    macros.define(head, body);
                } else if let Some(list) = name.strip_prefix('@') {
                    vocabulary.add(list, body).map_err(|cause| (index, cause))?;
                } else if name.contains('*') {
                    let rule = Starred { name: Span::of(name, &text), body: Span::of(body, &text) };
                    starred.entry(dialect(name).to_owned()).or_default().push(rule);
                } else {
                    bodies.push((names.get_or_intern(name).to_usize() as u32, Span::of(body, &text)));
                }
            }
        }
        let bodies = Adjacency::new(names.len(), bodies.iter().copied());
        Ok(Self { text, macros, names, bodies, starred })
    }

    /// With and without a star.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let starred = self.starred.values().flatten().map(|rule| &self.text.as_str()[rule.name]);
        self.names.iter().map(|(_, name)| name).chain(starred)
    }

    pub fn lists(&self, name: &str) -> bool {
        self.names.get(name).is_some()
    }

    /// What follows the names in the rules that spell this one out.
    pub fn listed(&self, name: &str) -> impl Iterator<Item = &str> {
        let bodies = self.names.get(name).map_or(&[][..], |id| self.bodies.of(id.to_usize() as u32));
        bodies.iter().map(|&body| &self.text.as_str()[body])
    }

    /// The same for the rules whose star covers it.
    pub fn starred(&self, name: &str) -> impl Iterator<Item = &str> {
        let (text, rules) = (self.text.as_str(), self.starred.get(dialect(name)).into_iter().flatten());
        rules.filter(move |rule| covers(&text[rule.name], name)).map(move |rule| &text[rule.body])
    }
}
