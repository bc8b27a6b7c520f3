//! Hands the types of an op's slots to its operands, its results and the arguments of its regions.

use super::SlotTypes;
use super::interpreter::Capture;
use super::trust::Trust;
use crate::base::StringId;
use crate::dialects::{Arity, Declared, TypeRule};
use crate::ir::TypeClaim;
use crate::parse::reading::ReadOp;

/// The type at `index` of a list of `count` values. One type given for all of them is the type of each.
fn type_at(types: &[Option<StringId>], index: usize, count: usize) -> Option<StringId> {
    match types {
        _ if types.len() == count => types[index],
        [only] => *only,
        _ => None,
    }
}

/// Gives each operand's slot its part of the types that `!_in` captured.
pub fn share_out_operand_types(op: &mut ReadOp<'_>, types: &mut SlotTypes) {
    let Some(all) = op.facts.all_operands.filter(|&all| types[all].len() == op.reading.operands.len()) else { return };
    for (index, operand) in op.reading.operands.iter_mut().enumerate() {
        operand.ty.text = types[all][index];
        if let Some(slot) = operand.slot.filter(|&slot| slot != all) {
            types[slot].push(operand.ty.text);
        }
    }
}

pub fn assign_result_types(op: &mut ReadOp<'_>, types: &SlotTypes, trust: &Trust<'_>) {
    let (facts, count) = (op.facts, op.input.result_count);
    let all = facts.all_results.filter(|&slot| count > 0 && !types[slot].is_empty());
    let all = all.map(|slot| [Declared { slot, arity: Arity::Many }]);
    let single =
        facts.results().filter(|declared| matches!(declared, [only] if only.arity == Arity::One) && count <= 1);
    let Some(declared) = single.or(all.as_ref().map(|one| &one[..])).or(facts.results()) else { return };
    if count == 0 {
        if declared.iter().all(|result| result.arity == Arity::One && !types[result.slot].is_empty()) {
            op.reading.result_types.extend(declared.iter().map(|result| trust.claim(types[result.slot][0])));
        }
        return;
    }
    // A result with a fixed type may be absent or repeated; the count tells.
    let is_fixed =
        |own| facts.type_rules.iter().any(|rule| matches!(*rule, TypeRule::Fixed { slot, .. } if slot == own));
    let varying = declared.iter().filter(|result| result.arity != Arity::One).count();
    let is_elastic = |result: &Declared| result.arity != Arity::One && (varying == 1 || is_fixed(result.slot));
    let size = |result: &Declared| if result.arity == Arity::One { 1 } else { types[result.slot].len() };
    let rigid: usize = declared.iter().filter(|result| !is_elastic(result)).map(size).sum();
    let elastic = declared.iter().filter(|result| is_elastic(result)).count();
    let Some(spare) = count.checked_sub(rigid).filter(|&spare| spare == 0 || elastic == 1) else { return };
    for result in declared {
        let (types, size) = (&types[result.slot], if is_elastic(result) { spare } else { size(result) });
        match result.arity {
            Arity::One => op.reading.result_types.push(trust.claim(types.first().copied().flatten())),
            _ => op.reading.result_types.extend((0..size).map(|index| trust.claim(type_at(types, index, size)))),
        }
    }
}

pub fn assign_operand_types(op: &mut ReadOp<'_>, types: &SlotTypes, trust: &Trust<'_>) {
    for group in op.reading.operands.chunk_by_mut(|a, b| a.slot == b.slot) {
        let (slot, count) = (group[0].slot.filter(|&slot| !op.facts.is_unnamed(slot)), group.len());
        for (index, operand) in group.iter_mut().enumerate() {
            let claim = trust.claim(operand.ty.text.or_else(|| type_at(&types[slot?], index, count)));
            // The op that defines a value is the better place to guess at.
            operand.ty = TypeClaim::new(claim.exact(), claim.certainty);
        }
    }
}

pub fn assign_argument_types(op: &mut ReadOp<'_>, types: &SlotTypes, captures: &[Capture]) {
    if !op.has_regions {
        return;
    }
    for slot in op.facts.slots().filter(|&slot| !op.facts.is_unnamed(slot)) {
        let tokens = captures.iter().filter_map(|capture| match *capture {
            Capture::Argument(own, token) if own == slot => Some(token),
            _ => None,
        });
        let count = tokens.clone().count();
        let typed = tokens.enumerate().map(|(index, token)| (token, type_at(&types[slot], index, count)));
        op.reading.argument_types.extend(typed);
    }
}
