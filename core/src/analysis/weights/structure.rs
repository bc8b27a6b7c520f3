//! Which long lists and strings are part of a program's structure, such as the cases of a switch.

use crate::base::Sort;
use crate::dialects::{Registry, Trait, Words};
use crate::ir::Op;

/// A name alone vouches for no longer list than this.
pub const MAX_HINTED_ITEMS: usize = 64;

pub fn names_indices(registry: &Registry, key: &str) -> bool {
    registry.words().has_word_of(Words::IndexAttributes, key)
}

pub fn names_words(registry: &Registry, key: &str) -> bool {
    registry.words().has_word_of(Words::WordAttributes, key)
}

/// Whether the items are all the same, or are 0 to N in some order.
pub fn is_trivial<'a, Items: Iterator<Item = &'a str>>(items: impl Fn() -> Items) -> bool {
    let first = items().next();
    let is_permutation = || {
        let mut numbers = items().map(|item| item.parse::<u32>().ok()).collect::<Option<Vec<_>>>()?;
        numbers.order_by(Clone::clone);
        Some(numbers.into_iter().zip(0..).all(|(number, place)| number == place))
    };
    items().all(|item| Some(item) == first) || is_permutation() == Some(true)
}

/// Whether the integers and names that follow the word `key` in an op say how it works. An op with no operands is
/// there to hold data, and so may be any attribute that an op's definition does not have.
pub fn is_setting_of(op: Op<'_>, key: &str) -> bool {
    let is_declaration = op.has(Trait::Function) || op.has(Trait::SymbolTable);
    let has_body = op.regions().next().is_some() && op.symbol().is_none();
    let facts = op.facts();
    let is_own = key.is_empty() || facts.declares(key) || facts.patterns.iter().any(|pattern| pattern.has_literal(key));
    (op.operands().len() > 0 || is_declaration || has_body) && facts.is_described() && is_own
}

/// Whether the op is a constant that gives a shape, a permutation or the like to all its users.
pub fn gives_settings(op: Op<'_>) -> bool {
    let takes_as_setting = |user: Op<'_>| {
        let mut places = user.operands().enumerate().filter(|(_, value)| value.defining_op() == Some(op));
        places.all(|(index, _)| {
            user.operand_name(index)
                .is_some_and(|name| user.facts().is_fixed(name) && names_indices(op.ir.registry(), name))
        })
    };
    op.users().next().is_some() && op.users().all(takes_as_setting)
}

/// Whether the string is an attribute of the op whose name says that it holds words.
pub fn is_words_of(op: Op<'_>, string: &str) -> bool {
    op.written_attributes().any(|attribute| attribute.value == string && names_words(op.ir.registry(), attribute.name))
}
