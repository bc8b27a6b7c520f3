//! Sorts the picked ops by function, and decides which functions give their ops to the new one.
//!
//! A function that the slice calls stays a function: lifting its ops would run them once, on other values. So does
//! one that a trace only reached through memory, since nothing says when it runs.

use rustc_hash::FxHashMap;

use super::dependencies::Dependencies;
use super::keep::Context;
use super::splice::Splicer;
use crate::base::Sort;
use crate::ir::{Op, OpId};

#[derive(Default)]
pub struct Functions<'a> {
    /// Each with its picked ops, in text order.
    pub lifted: Vec<(Op<'a>, Vec<Op<'a>>)>,
    /// Picked functions and globals.
    pub symbols: Vec<Op<'a>>,
    /// These hold picked ops, and are copied as they are.
    pub whole: Vec<Op<'a>>,
}

/// Remembers the answer for each named op with regions, as it takes a look at all that is in it.
#[derive(Default)]
struct Units(FxHashMap<OpId, bool>);

impl Units {
    fn is_unit(&mut self, op: Op<'_>) -> bool {
        op.is_scope() && *self.0.entry(op.id).or_insert_with(|| op.is_self_contained())
    }

    fn around<'a>(&mut self, op: Op<'a>) -> Op<'a> {
        op.ancestors().find(|&outer| self.is_unit(outer)).unwrap_or(op)
    }
}

impl<'a> Functions<'a> {
    /// `picked` is in text order.
    pub fn new(picked: &[Op<'a>], context: &Context<'a>) -> Self {
        let (mut all, mut units) = (Self::default(), Units::default());
        let mut groups: Vec<(Op<'a>, Vec<Op<'a>>)> = Vec::new();
        let mut places = FxHashMap::default();
        for (index, &op) in picked.iter().enumerate() {
            // A slice of a function's body is wanted as a slice, even if the function matched too.
            if units.is_unit(op) && picked.get(index + 1).is_some_and(|&next| op.contains(next)) {
                continue;
            }
            let contents = op.children().take_while(|_| op.parent().is_none());
            for op in op.parent().map(|_| op).into_iter().chain(contents) {
                let is_global =
                    op.results().len() == 0 && op.symbol().is_some() && op.parent().is_some_and(Op::holds_symbols);
                if units.is_unit(op) || (is_global && !op.is_scope()) {
                    all.symbols.push(op);
                    continue;
                }
                let function = units.around(op);
                let place = *places.entry(function.id).or_insert_with(|| {
                    groups.push((function, Vec::new()));
                    groups.len() - 1
                });
                groups[place].1.push(op);
            }
        }
        if groups.len() > 1 {
            (groups, all.whole) = choose(groups, context);
        }
        Self { lifted: groups, ..all }
    }
}

type Group<'a> = (Op<'a>, Vec<Op<'a>>);

/// Returns the groups to lift, and the functions of the others.
fn choose<'a>(groups: Vec<Group<'a>>, context: &Context<'a>) -> (Vec<Group<'a>>, Vec<Op<'a>>) {
    let leads_on = |(function, ops): &Group<'a>| {
        function.parent().is_none()
            || function.descendants().any(|op| context.roots.contains(op.id))
            || ops.iter().any(|op| context.calls_of_roots().contains(op.id))
    };
    let has_any = groups.iter().any(leads_on);
    let (leading, others): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| !has_any || leads_on(group));
    let refer = |needs: &mut Dependencies<'a, '_>, (_, ops): &Group<'a>| {
        for (index, &op) in ops.iter().enumerate() {
            match ops.get(index + 1).is_some_and(|&next| op.contains(next)) {
                true => {
                    for span in op.own_spans() {
                        needs.add(op, op.ir.text(span));
                    }
                }
                false => needs.add(op, op.text()),
            }
        }
    };
    let is_needed = |needs: &Dependencies<'_, '_>, function: Op<'_>| {
        function.ancestors_and_self().any(|op| needs.symbols.contains(&op.id))
    };
    let splicer = Splicer::new(false);
    let (mut by_any, mut by_lifted) = (Dependencies::new(&splicer), Dependencies::new(&splicer));
    for group in leading.iter() {
        refer(&mut by_any, group);
    }
    // Those that nothing calls go first. Of functions that call each other, the first in the text is lifted.
    let (called, uncalled): (Vec<_>, Vec<_>) = leading.into_iter().partition(|group| is_needed(&by_any, group.0));
    let (mut lifted, mut whole) = (Vec::new(), Vec::from_iter(others.iter().map(|group| group.0)));
    for group in uncalled.into_iter().chain(called) {
        if is_needed(&by_lifted, group.0) {
            whole.push(group.0);
        } else {
            refer(&mut by_lifted, &group);
            lifted.push(group);
        }
    }
    lifted.order_by(|(_, ops)| ops[0].id);
    (lifted, whole)
}
