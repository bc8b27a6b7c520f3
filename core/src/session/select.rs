//! What an action selects, and where it leads.

use super::{Action, Session, Target};
use crate::diff::{Change, Diff, State, Timeline};
use crate::graph::{Focus, Picture, find_op, function_key, op_key};
use crate::input::Position;
use crate::ir::{Ir, Op, Value};
use crate::link::Bookmark;
use crate::scene::NodeKind;

/// The values that a key can name through an op.
fn values_of(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    op.results().chain(op.blocks().flat_map(|block| block.arguments())).chain(op.operands())
}

fn key(ir: &Ir, target: Target) -> String {
    match target {
        Target::Op(id) | Target::Function(id) => op_key(ir.op(id)),
        Target::Value(id) => {
            let holder = ir.value(id).context();
            format!("{}/{}", op_key(holder), values_of(holder).position(|value| value.id == id).unwrap_or(0))
        }
        Target::Ghost(index) => format!("x{index}"),
        Target::Line(_) | Target::Dump(_) => String::new(),
    }
}

fn find(ir: &Ir, key: &str) -> Option<Target> {
    match (key.strip_prefix('x'), key.split_once('/')) {
        (Some(index), _) => index.parse().ok().map(Target::Ghost),
        (_, Some((op, index))) => Some(Target::Value(values_of(find_op(ir, op)?).nth(index.parse().ok()?)?.id)),
        _ => Some(Target::Op(find_op(ir, key)?.id)),
    }
}

pub fn node(picture: &Picture, ir: &Ir, target: Target) -> Option<u32> {
    let position =
        |test: &dyn Fn(&crate::scene::Node) -> bool| picture.scene.nodes.iter().position(test).map(|node| node as u32);
    match target {
        Target::Op(id) => picture.nodes_of(ir.op(id)).next(),
        Target::Value(id) => match ir.value(id).defining_op() {
            Some(op) => picture.nodes_of(op).next(),
            None => position(&|node| node.value == id.0 && node.kind() == NodeKind::Input),
        },
        Target::Ghost(index) => position(&|node| node.op == index && node.change() == Change::Erased),
        _ => None,
    }
}

/// Rewrites a bookmark of one dump for another, following each op that it names.
pub fn carry_over(bookmark: &mut Bookmark, timeline: &Timeline, from: &State, to: &State, diff: &Diff) {
    let follow = |key: &str| Some(to.ir.op(timeline.follow(from.index, find_op(&from.ir, key)?.id, to.index)?));
    let follow_all = |keys: &[String]| {
        keys.iter()
            .filter_map(|key| if key.starts_with('g') { Some(key.clone()) } else { follow(key).map(op_key) })
            .collect()
    };
    (bookmark.view.toggled, bookmark.view.around) =
        (follow_all(&bookmark.view.toggled), follow_all(&bookmark.view.around));
    let selected = follow(&bookmark.selection);
    let old = find_op(&from.ir, &bookmark.selection).map(|op| op.id);
    let ghost = diff.erased.iter().position(|erased| erased.state.index == from.index && Some(erased.id) == old);
    bookmark.selection =
        selected.map(op_key).or(ghost.map(|index| key(&to.ir, Target::Ghost(index as u32)))).unwrap_or_default();
    if let Some(op) = selected.filter(|op| !op.is_scope()) {
        bookmark.view.function = function_key(op.scope());
    }
    if bookmark.view.focus == Focus::Neighbourhood && bookmark.view.around.is_empty() {
        bookmark.view.focus = Focus::Everything;
    }
}

impl Session {
    /// Updates the selection and the function. Returns the op to bring into view.
    pub(super) fn apply<'a>(&mut self, action: Action, bookmark: &mut Bookmark, ir: &'a Ir) -> Option<Op<'a>> {
        let kept = find(ir, &bookmark.selection);
        let op = |id: crate::ir::OpId| ir.ops().nth(id.index());
        let (selection, goal) = match action {
            Action::Keep | Action::Reveal(Target::Dump(_)) => (kept, None),
            Action::Restore if kept.is_some() => (kept, kept),
            Action::Restore | Action::Run => (kept, self.first_match(bookmark, ir, action == Action::Run)),
            Action::Step(by) => {
                let stepped = self.answer.as_mut().filter(|answer| !answer.order.is_empty()).map(|answer| {
                    answer.current =
                        (answer.current as i64 + i64::from(by)).rem_euclid(answer.order.len() as i64) as usize;
                    Target::Op(answer.order[answer.current])
                });
                (stepped.or(kept), stepped)
            }
            Action::Select(target) => (Some(target), None),
            Action::Reveal(Target::Line(line)) => {
                let found = ir.op_at(Position { line, column: 1 }).map(|op| Target::Op(op.id));
                (found, found)
            }
            Action::Reveal(target) => (Some(target), Some(target)),
            Action::Follow(id) => {
                let referred = op(id).and_then(|op| {
                    op.symbol_references().find_map(|name| op.resolve(name)).or(Some(op).filter(|op| op.is_scope()))
                });
                let target = referred.map(|op| if op.is_scope() { Target::Function(op.id) } else { Target::Op(op.id) });
                (target.map_or(kept, |target| Some(target).filter(|target| matches!(target, Target::Op(_)))), target)
            }
            Action::Grow(id) => {
                bookmark.view.around.extend(op(id).map(op_key));
                (Some(Target::Op(id)), None)
            }
        };
        // The page may have sent an id of the IR that it showed a moment ago.
        let exists = |target: &Target| match *target {
            Target::Op(id) | Target::Function(id) => id.index() < ir.op_count(),
            Target::Value(id) => id.index() < ir.value_count(),
            _ => true,
        };
        self.selection = selection.filter(exists);
        bookmark.selection = self.selection.map(|target| key(ir, target)).unwrap_or_default();
        if let (Some(answer), Some(Target::Op(id))) =
            (&mut self.answer, self.selection.filter(|_| action != Action::Run))
        {
            answer.current = answer.order.binary_search(&id).unwrap_or(answer.current);
        }

        let (function, op) = match goal.filter(exists)? {
            Target::Function(id) => (ir.op(id), None),
            Target::Op(id) if ir.op(id).is_scope() => (ir.op(id), None),
            Target::Op(id) => (ir.op(id).scope(), Some(ir.op(id))),
            Target::Value(id) => {
                let value = ir.value(id);
                let near =
                    value.defining_op().or_else(|| value.defining_block()?.ops().next()).unwrap_or(value.context());
                (near.scope(), Some(near))
            }
            _ => return None,
        };
        if function != bookmark.view.find_function(ir) && bookmark.view.focus == Focus::Neighbourhood {
            (bookmark.view.focus, bookmark.view.around) = (Focus::Everything, Vec::new());
        }
        bookmark.view.function = function_key(function);
        op
    }

    /// The selected op if it is a match; else the first in the function that is shown; else the first of all.
    fn first_match(&mut self, bookmark: &Bookmark, ir: &Ir, may_leave: bool) -> Option<Target> {
        let answer = self.answer.as_mut()?;
        let function = bookmark.view.find_function(ir);
        let selected = find_op(ir, &bookmark.selection).and_then(|op| answer.order.binary_search(&op.id).ok());
        let here = selected.or_else(|| answer.order.iter().position(|&id| ir.op(id).scope() == function));
        answer.current = here.or((may_leave || bookmark.view.function.is_empty()).then_some(0))?;
        answer.order.get(answer.current).map(|&id| Target::Op(id))
    }
}
