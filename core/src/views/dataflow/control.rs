//! The words for where control goes: on branches, on the regions of an op, and on the arguments that they feed.

use crate::base::clip;
use crate::dialects::Words;
use crate::ir::{Op, Region, Value};
use crate::text::{TokenKind, lex};
use crate::views::spell_number;
use crate::views::spelling::MAX_CHARACTERS;

/// The case values of a switch that has this many ways to go, one of which is its default.
fn cases(op: Op<'_>, ways: usize) -> Option<Vec<String>> {
    let text = op.ir.registry().words().list(Words::CaseAttributes).find_map(|name| op.attribute(name))?;
    let numbers: Vec<_> = match op.elements_in(text) {
        Some(elements) => elements.stored().map(|number| spell_number(number, elements.scalar)).collect(),
        None => lex(text).filter(|&(kind, ..)| kind == TokenKind::Number).map(|(.., number)| number.into()).collect(),
    };
    (numbers.len() + 1 == ways).then(|| numbers.iter().map(|number| format!("case {number}")).collect())
}

/// For each block that a branch may go to: when it does, and with which values. `case 7 (%a, %b)`
pub fn branch_labels(op: Op<'_>) -> Vec<String> {
    let ways = op.successors().count();
    let mut conditions = op.ir.registry().words().list(Words::Conditions);
    let names = match cases(op, ways) {
        Some(cases) => [vec!["default".into()], cases].concat(),
        None if ways == 2 && conditions.any(|word| op.name().contains(word)) => vec!["true".into(), "false".into()],
        None => op.successors().map(|block| block.label().into()).collect(),
    };
    let mut passed = op.branch_operands().map(|(value, _)| value.name());
    let label = |(name, count): (String, usize)| match Vec::from_iter(passed.by_ref().take(count)).join(", ") {
        values if values.is_empty() => name,
        values => format!("{name} ({})", clip(&values, MAX_CHARACTERS)),
    };
    names.into_iter().zip(op.successors().map(|block| block.arguments().len())).map(label).collect()
}

/// For each of several regions of an op.
pub fn region_titles(op: Op<'_>, regions: &[Region<'_>]) -> Vec<String> {
    if let Some(cases) = cases(op, regions.len()) {
        // The generic form has the default first, and custom syntax last.
        let default = vec!["default".into()];
        return if op.is_generic() { [default, cases] } else { [cases, default] }.concat();
    }
    let title = |index: usize| match regions[index].keyword() {
        "" if index == 0 && regions[1].keyword() == "else" => "then".into(),
        "" => format!("region {index}"),
        keyword => keyword.into(),
    };
    (0..regions.len()).map(title).collect()
}

/// ` = %a or %b`, for an argument that branches feed.
pub fn received(argument: Value<'_>) -> Option<String> {
    argument.defining_block().filter(|block| !block.is_entry())?;
    let mut names = Vec::new();
    for name in argument.local_givers().map(|handover| handover.from.name()) {
        // Any more would be cut off with the row.
        if names.len() < MAX_CHARACTERS && !names.contains(&name) {
            names.push(name);
        }
    }
    (!names.is_empty()).then(|| format!(" = {}", names.join(" or ")))
}
