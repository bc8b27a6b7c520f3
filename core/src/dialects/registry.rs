//! The rules of all dialects, indexed by op name. A rule is compiled when an op that it names is first met.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Facts;
use super::own::{self, RuleError, RuleFile};
use super::pattern::Subject;
use super::rule_set::{RuleSet, dialect};
use super::vocabulary::Vocabulary;

/// The files of `rules/`, with the generated ones last, and one rule to a line.
const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/all.rules"));

/// All that is known about ops and types. Reading a file takes one.
pub struct Registry {
    /// The user's rules, which come before the built-in ones.
    pub(super) own: RuleSet,
    pub(super) built_in: RuleSet,
    vocabulary: Vocabulary,
    dialects: OnceCell<FxHashSet<String>>,
    compiled: RefCell<FxHashMap<Box<str>, Rc<Facts>>>,
}

impl Registry {
    pub fn built_in() -> Rc<Self> {
        Self::with_rules(&[]).expect("a test reads the built-in rules")
    }

    /// Of rules for the same op, that of the earlier file wins.
    pub fn with_rules(files: &[RuleFile]) -> Result<Rc<Self>, RuleError> {
        let (own_rules, mut vocabulary) = (own::rules_of(files)?, Vocabulary::default());
        let built_in = RuleSet::new(BUILT_IN.into(), &mut vocabulary).expect("a test reads the built-in rules");
        let text = own_rules.iter().flat_map(|rule| [&*rule.text, "\n"]).collect();
        let own = RuleSet::new(text, &mut vocabulary).map_err(|(index, cause)| own_rules[index].error(cause))?;
        let (dialects, compiled) = Default::default();
        let registry = Self { own, built_in, vocabulary, dialects, compiled };
        own::check(&own_rules, &registry)?;
        Ok(Rc::new(registry))
    }

    /// All of the user's rules, with no comments.
    pub fn own_rules(&self) -> &str {
        &self.own.text
    }

    /// As few of the user's rules as read this text in the same way, with no comments.
    pub fn own_rules_for(&self, text: &str) -> String {
        own::needed(&self.own, text)
    }

    fn sets(&self) -> [&RuleSet; 2] {
        [&self.own, &self.built_in]
    }

    /// Whether a rule spells out this op name. A star also covers names that are no op.
    pub fn is_listed(&self, name: &str) -> bool {
        self.sets().iter().any(|set| set.lists(name))
    }

    /// Whether a rule spells out this op name, or one with a star describes such ops or gives their syntax.
    pub fn is_known(&self, name: &str) -> bool {
        let mut starred = self.sets().into_iter().flat_map(|set| set.starred(name));
        self.is_listed(name) || starred.any(|rule| rule.contains("described") || rule.contains(';'))
    }

    /// Whether it is known, or any of the user's rules covers it.
    pub fn has_rule_for(&self, name: &str) -> bool {
        self.is_known(name) || self.own.starred(name).next().is_some()
    }

    pub fn has_macro(&self, name: &str) -> bool {
        self.sets().iter().any(|set| set.macros.has(name))
    }

    pub fn is_known_dialect(&self, name: &str) -> bool {
        let all = || {
            let names = self.sets().into_iter().flat_map(RuleSet::names);
            FxHashSet::from_iter(names.map(dialect)).into_iter().map(String::from).collect()
        };
        self.dialects.get_or_init(all).contains(name)
    }

    pub(crate) fn words(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// `name` is that of an op, or with its `!` that of a type.
    pub fn facts(&self, name: &str) -> Rc<Facts> {
        if let Some(facts) = self.compiled.borrow().get(name) {
            return Rc::clone(facts);
        }
        let facts = Rc::new(self.compile(name).expect("every rule has been compiled, by a test or on loading"));
        self.compiled.borrow_mut().insert(name.into(), Rc::clone(&facts));
        facts
    }

    fn compile(&self, name: &str) -> Result<Facts, String> {
        let mut facts = Facts::new(self.vocabulary.hinted_traits(name), self.vocabulary.category(name));
        let Self { own, built_in, .. } = self;
        for rule in own.listed(name).chain(own.starred(name)) {
            let had_operands = facts.operands().is_some();
            facts.add_rule(rule, Subject::Op, &[&own.macros, &built_in.macros])?;
            facts.has_text_order |= !had_operands && facts.operands().is_some() && !rule.contains("described");
        }
        let starred = if built_in.lists(name) { Subject::Family } else { Subject::UnseenOp };
        let listed = built_in.listed(name).map(|rule| (rule, Subject::Op));
        for (rule, subject) in listed.chain(built_in.starred(name).map(|rule| (rule, starred))) {
            facts.add_rule(rule, subject, &[&built_in.macros])?;
        }
        Ok(facts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_compiles() {
        let registry = Registry::built_in();
        let names: Vec<_> = registry.built_in.names().map(|name| name.replace('*', "x")).collect();
        assert!(names.len() > 10);
        let fault = |name: &String| registry.compile(name).and_then(|facts| facts.check_size()).err();
        let errors: Vec<_> = names.iter().filter_map(|name| Some(format!("{name}: {}", fault(name)?))).collect();
        assert_eq!(errors, [""; 0]);
    }
}
