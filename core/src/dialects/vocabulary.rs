//! The lists of words among the rules, which hold for names that no rule spells out.

use rustc_hash::FxHashMap;

use super::{Category, Trait};

/// `rules/words.rules` says what each list is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Words {
    Continuations,
    Introducers,
    InlineOps,
    Operators,
    Exits,
    ImpliedDialects,
    Pointers,
    ValueAttributes,
    TypeAttributes,
    IndexAttributes,
    WordAttributes,
    FlagProperties,
    OptionalIntegerProperties,
    UnitProperties,
    TitlePrefixes,
    TitleCalls,
    TitleAttributes,
    HiddenAttributes,
    Conditions,
    CaseAttributes,
    NameAttributes,
}

const LISTS: [(&str, Words); 21] = [
    ("continuations", Words::Continuations),
    ("introducers", Words::Introducers),
    ("inline-ops", Words::InlineOps),
    ("operators", Words::Operators),
    ("exits", Words::Exits),
    ("implied-dialects", Words::ImpliedDialects),
    ("pointers", Words::Pointers),
    ("value-attributes", Words::ValueAttributes),
    ("type-attributes", Words::TypeAttributes),
    ("indices-attributes", Words::IndexAttributes),
    ("words-attributes", Words::WordAttributes),
    ("flag-properties", Words::FlagProperties),
    ("optional-integer-properties", Words::OptionalIntegerProperties),
    ("unit-properties", Words::UnitProperties),
    ("title-prefixes", Words::TitlePrefixes),
    ("title-calls", Words::TitleCalls),
    ("title-attributes", Words::TitleAttributes),
    ("hidden-attributes", Words::HiddenAttributes),
    ("conditions", Words::Conditions),
    ("case-attributes", Words::CaseAttributes),
    ("name-attributes", Words::NameAttributes),
];

/// A word that gives a trait to the ops, or else to the types, that have it in their name.
struct Hint {
    word: String,
    is_for_types: bool,
    property: Trait,
}

#[derive(Default)]
pub struct Vocabulary {
    lists: [Vec<String>; LISTS.len()],
    hints: Vec<Hint>,
    categories: FxHashMap<String, Category>,
}

/// Splits `spirv.AtomicStore` or `tile_sizes` into its words.
pub fn words_of(name: &str) -> impl Iterator<Item = &[u8]> {
    let parts = name.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    parts.flat_map(|part| part.chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())))
}

fn has_word(name: &str, word: &str) -> bool {
    words_of(name).any(|own| own.eq_ignore_ascii_case(word.as_bytes()))
}

fn without_dialect(name: &str) -> &str {
    name.split_once('.').map_or(name, |(_, short)| short)
}

impl Vocabulary {
    pub(super) fn add(&mut self, list: &str, words: &str) -> Result<(), String> {
        let words = words.split_ascii_whitespace().map(String::from);
        match list.split_once('.') {
            Some(("hint", name)) => {
                let (is_for_types, property) = (name.starts_with('!'), Trait::named(name.trim_start_matches('!'))?);
                self.hints.extend(words.map(|word| Hint { word, is_for_types, property }));
            }
            Some(("category", name)) => {
                let category = Category::named(name)?;
                self.categories.extend(words.map(|word| (word, category)));
            }
            _ => {
                let &(_, known) =
                    LISTS.iter().find(|(name, _)| *name == list).ok_or(format!("there is no list `{list}`"))?;
                self.lists[known as usize].extend(words);
            }
        }
        Ok(())
    }

    pub fn list(&self, list: Words) -> impl Iterator<Item = &str> {
        self.lists[list as usize].iter().map(String::as_str)
    }

    pub fn has(&self, list: Words, word: &str) -> bool {
        self.list(list).any(|listed| listed == word)
    }

    /// Whether one of the words that a name consists of is listed.
    pub fn has_word_of(&self, list: Words, name: &str) -> bool {
        self.list(list).any(|listed| has_word(name, listed))
    }

    /// `name` is that of an op, or with its `!` that of a type.
    pub(super) fn hinted_traits(&self, name: &str) -> impl Iterator<Item = Trait> {
        let own_words = Vec::from_iter(words_of(without_dialect(name)));
        let applies = move |hint: &&Hint| {
            hint.is_for_types == name.starts_with('!')
                && own_words.iter().any(|own| own.eq_ignore_ascii_case(hint.word.as_bytes()))
        };
        self.hints.iter().filter(applies).map(|hint| hint.property)
    }

    pub(super) fn category(&self, op_name: &str) -> Category {
        const STEM_LENGTHS: std::ops::RangeInclusive<usize> = 3..=16;
        let find = |part: &str| {
            let word = part.to_ascii_lowercase().replace('_', "");
            let mut stems = STEM_LENGTHS.rev().filter_map(|length| word.get(..length));
            let by_stem = || stems.find_map(|stem| self.categories.get(&format!("{stem}*")));
            self.categories.get(&word).or_else(by_stem).copied()
        };
        let short = without_dialect(op_name);
        short.split('.').rev().chain(short.split(['.', '_'])).find_map(find).unwrap_or_default()
    }
}
