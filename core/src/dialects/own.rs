//! The rules that a user brings. They are checked in full before any is used.

use std::{error, fmt};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::lines::rule_lines;
use super::pattern::Subject;
use super::rule_set::{RuleSet, dialect};
use super::{Facts, Registry, Trait, Words};
use crate::base::{clip, thousands};

/// These bound the time that any rules can take to compile.
const MAX_BYTES: usize = 2_000_000;
const MAX_STEPS: usize = 2_000_000;
const MAX_RULE_BYTES: usize = 50_000;
const MAX_STARS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RuleFile {
    pub name: String,
    pub text: String,
}

impl RuleFile {
    pub const ENDING: &str = ".rules";

    pub fn new(name: String, bytes: &[u8]) -> Self {
        Self { name, text: encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n") }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleError {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, clip(&self.cause, 300))
    }
}

impl error::Error for RuleError {}

/// One rule, and where it comes from.
pub struct OwnRule<'a> {
    pub text: String,
    file: &'a str,
    /// The index of each of its lines, and where that starts in `text`.
    lines: Vec<(usize, usize)>,
}

impl OwnRule<'_> {
    /// It points at the line that has the word which the cause quotes.
    pub fn error(&self, cause: String) -> RuleError {
        let word = cause.split('`').nth(1).unwrap_or_default();
        let is_apart = |&(at, _): &(usize, &str)| {
            !self.text[..at].ends_with(is_in_word) && !self.text[at + word.len()..].starts_with(is_in_word)
        };
        let at = self.text.match_indices(word).find(is_apart).map_or(0, |(at, _)| at);
        let line = self.lines.iter().rfind(|&&(_, start)| start <= at).map_or(0, |&(line, _)| line);
        RuleError { file: self.file.into(), line: line + 1, cause }
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.$".contains(character)
}

pub fn rules_of(files: &[RuleFile]) -> Result<Vec<OwnRule<'_>>, RuleError> {
    let (mut rules, mut bytes) = (Vec::<OwnRule<'_>>::new(), 0);
    for RuleFile { name, text } in files {
        let error = |index: usize, cause: String| RuleError { file: name.clone(), line: index + 1, cause };
        let first = rules.len();
        for (index, is_first, line) in rule_lines(text) {
            // Rules that were pasted from an indented block start further in.
            if is_first || rules.len() == first || (starts_rule(line) && rules[rules.len() - 1].text.contains(';')) {
                rules.push(OwnRule { text: String::new(), file: name, lines: Vec::new() });
            }
            let rule = rules.last_mut().expect("one has been added");
            let line = line.split(" # ").next().unwrap_or(line).replace(char::is_whitespace, " ");
            rule.lines.push((index, rule.text.len()));
            rule.text.extend([&line, " "]);
            bytes += line.len();
            for (size, limit, what) in
                [(bytes, MAX_BYTES, "the rules are"), (rule.text.len(), MAX_RULE_BYTES, "this rule is")]
            {
                if size > limit {
                    return Err(error(index, format!("{what} longer than the limit of {} bytes", thousands(limit))));
                }
            }
        }
        if let Some(rule) = rules[first..].iter().find(|rule| rule.text.contains('\0')) {
            return Err(rule.error("this is a binary file".into()));
        }
    }
    Ok(rules)
}

/// Whether an indented line that follows a rule is clearly the start of another.
fn starts_rule(line: &str) -> bool {
    let is_name = |word: &str| {
        word.trim_start_matches('!').starts_with(|first: char| first.is_ascii_alphabetic())
            && word.contains('.')
            && !word.contains('=')
    };
    line.split_once(';').is_some_and(|(names, _)| !names.is_empty() && names.split_whitespace().all(is_name))
}

pub fn check(rules: &[OwnRule<'_>], registry: &Registry) -> Result<(), RuleError> {
    let (mut steps, mut stars) = (0, 0);
    let mut compiled = Vec::new();
    for rule in rules {
        let (names, body) = rule.text.split_once(';').unwrap_or_default();
        let names = Vec::from_iter(names.split_ascii_whitespace().filter(|name| !name.starts_with(['&', '@'])));
        stars += names.iter().filter(|name| name.contains('*')).count();
        let mut facts = Facts::default();
        let mut check = || {
            if rule.text.trim_start().starts_with(';') {
                return Err("this rule names no op".into());
            }
            if !names.is_empty() {
                names.iter().try_for_each(|name| check_name(name))?;
                let macros = [&registry.own.macros, &registry.built_in.macros];
                steps += names.len() * facts.add_rule(body, Subject::Op, &macros)?;
            }
            if let Some(name) = names.iter().find(|name| !name.starts_with('!'))
                && (facts.has(Trait::Buffer) || facts.has(Trait::PlainValue))
            {
                return Err(format!("`{name}` has a trait of types, so it needs a ! before it"));
            }
            match () {
                () if stars > MAX_STARS => Err(format!("more than {MAX_STARS} names have a star")),
                () if steps > MAX_STEPS => Err(format!("the rules expand to over {} words", thousands(MAX_STEPS))),
                () => facts.check_size(),
            }
        };
        check().map_err(|cause| rule.error(cause))?;
        compiled.push((rule, names, facts));
    }
    for (rule, names, own) in compiled {
        for name in names.iter().filter(|name| !name.contains('*')) {
            let all = registry.facts(name);
            let is_attribute = |slot: &str| registry.words().has(Words::ValueAttributes, slot);
            all.check_size().and_then(|()| own.check_names(&all, is_attribute)).map_err(|cause| rule.error(cause))?;
        }
    }
    Ok(())
}

fn check_name(name: &str) -> Result<(), String> {
    let (bare, dialect) = (name.strip_prefix('!').unwrap_or(name), dialect(name));
    let is_sound = bare.replacen('*', "", 1).chars().all(|it| is_in_word(it) || it == '-')
        && !dialect.is_empty()
        && !dialect.contains('*');
    let advice = "write dialect.name, with at most one * after the dot, and a ; after the last name";
    is_sound.then_some(()).ok_or_else(|| format!("`{name}` is no name of an op or a type: {advice}"))
}

/// The rules that name something in `text`, or in another rule that does.
pub fn needed(rules: &RuleSet, text: &str) -> String {
    let mut lines =
        Vec::from_iter(rules.text.lines().filter_map(|rule| rule.split_once(';')).map(|rule| (rule, String::new())));
    let (mut words, mut dialects) = (FxHashSet::default(), FxHashSet::default());
    let mut unread = Vec::from_iter((!lines.is_empty()).then_some(text));
    while !unread.is_empty() {
        for word in unread.drain(..).flat_map(|text| text.split(|character| !is_in_word(character))) {
            if !word.starts_with(|first: char| first.is_ascii_digit()) && words.insert(word) {
                dialects.insert(dialect(word));
            }
        }
        for ((names, body), kept) in &mut lines {
            let is_needed = |name: &&str| {
                let name = name.trim_start_matches(['!', '&']).split(['(', '-']).next().unwrap_or_default();
                // The text may leave the dialect out of a name.
                let (dialect, short) = name.split_once('.').unwrap_or(("", name));
                name.starts_with('@')
                    || words.contains(name)
                    || (dialects.contains(dialect) && (short.contains('*') || words.contains(short)))
            };
            let names = Vec::from_iter(names.split_ascii_whitespace().filter(is_needed)).join(" ");
            unread.extend((kept.is_empty() && !names.is_empty()).then_some(*body));
            *kept = names;
        }
    }
    let kept = lines.iter().filter(|(_, names)| !names.is_empty());
    kept.map(|((_, body), names)| format!("{names} ;{}\n", body.trim_end())).collect()
}
