//! What an action selects, and where it leads.

use super::walk::Map;
use super::{Action, Search, Session, Target, callers};
use crate::base::EntityRef;
use crate::draw::NodeId;
use crate::input::Position;
use crate::ir::{Ir, Op, Value};
use crate::session::link::Bookmark;
use crate::views::{Detail, Focus, GroupKey, Picture, Subject, View, find_op, function_key, op_key};

/// The values that a key can name through an op.
fn values_of(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    op.results().chain(op.blocks().flat_map(|block| block.arguments())).chain(op.operands())
}

pub fn key(ir: &Ir, target: Target) -> String {
    match target {
        Target::Op(id) | Target::Function(id) => op_key(ir.op(id)),
        Target::Use(id, value) => {
            format!("{}.{}", op_key(ir.op(id)), ir.op(id).operands().position(|it| it.id == value).unwrap_or(0))
        }
        Target::Value(id) => {
            let holder = ir.value(id).context();
            format!("{}/{}", op_key(holder), values_of(holder).position(|value| value.id == id).unwrap_or(0))
        }
        Target::Group(id) => GroupKey::Open.of(ir, id),
        Target::Erased(index) => format!("x{index}"),
        Target::Line(line) => format!("l{line}"),
        Target::Dump(_) | Target::More => String::new(),
    }
}

fn find(ir: &Ir, key: &str) -> Option<Target> {
    if let Some(id) = GroupKey::Open.find(ir, key) {
        return Some(Target::Group(id));
    } else if let Some((op, index)) = key.split_once('/') {
        return Some(Target::Value(values_of(find_op(ir, op)?).nth(index.parse().ok()?)?.id));
    } else if let Some((op, index)) = key.split_once('.') {
        return find_op(ir, op).and_then(|op| Some(Target::Use(op.id, op.operand(index.parse().ok()?)?.id)));
    }
    match key.split_at_checked(1)? {
        ("x", index) => index.parse().ok().map(Target::Erased),
        ("l", line) => line.parse().ok().map(Target::Line),
        _ => Some(Target::Op(find_op(ir, key)?.id)),
    }
}

pub fn node(picture: &Picture, ir: &Ir, target: Target) -> Option<NodeId> {
    let subject = match target {
        Target::Op(id) => Subject::Op(id),
        Target::Use(op, value) => Subject::Use(op, value),
        Target::Value(id) => Subject::Value(id),
        Target::Erased(index) => Subject::Erased(index),
        Target::Group(id) => Subject::Group(id),
        _ => return None,
    };
    picture.node_of(ir, subject)
}

/// What a target means in this IR. The page may have sent an id of the one that it showed a moment ago.
fn resolved(ir: &Ir, target: Target) -> Option<Target> {
    match target {
        Target::Op(id) | Target::Function(id) => ir.try_op(id).map(|_| target),
        Target::Use(id, value) => {
            Some(if ir.try_op(id)?.operands().any(|it| it.id == value) { target } else { Target::Op(id) })
        }
        Target::Value(id) => (id.index() < ir.value_count()).then_some(target),
        Target::Line(line) => ir.op_at(Position { line, column: 1 }).map(|op| Target::Op(op.id)),
        Target::Group(id) => ir.try_op(id.op).map(|_| target),
        Target::Erased(_) => Some(target),
        Target::Dump(_) | Target::More => None,
    }
}

/// The op that shows a target, or one near it.
pub fn op_for(ir: &Ir, target: Target) -> Option<Op<'_>> {
    let id = match target {
        Target::Value(id) => id,
        Target::Group(id) => return Some(ir.op(id.op)),
        _ => return target.op().map(|id| ir.op(id)),
    };
    let value = ir.value(id);
    Some(value.defining_op().or_else(|| value.defining_block()?.ops().next()).unwrap_or(value.context()))
}

/// What a double-click on a function or module leads to. A mere wrapper, such as an executable, is passed through.
fn entered(op: Op<'_>) -> Op<'_> {
    let is_wrapper = op.holds_symbols() && op.ir.modules().all(|module| module != op);
    let inner = op.ir.functions().filter(|&function| is_wrapper && (function == op || op.contains(function)));
    inner.max_by_key(|function| function.own_op_count()).unwrap_or(op)
}

/// The function in which a goal is to be shown.
fn function_for<'a>(goal: Target, action: Action, view: &View, shown: Op<'a>) -> Option<Op<'a>> {
    let op = op_for(shown.ir, goal)?;
    Some(match (goal, action) {
        (_, Action::Restore) if view.is_complete() => shown,
        (Target::Value(id), _) => shown.ir.value(id).context().own_scope(),
        (Target::Group(_), _) => op.scope(),
        // A function that is walked to, or that was selected, is a node of its module.
        (_, Action::Restore | Action::Walk(_) | Action::Focus(_) | Action::Switch | Action::Press(..))
            if op.scope() == shown =>
        {
            shown
        }
        _ => op.own_scope(),
    })
}

impl Session {
    /// Updates the selection and the function. Returns what to bring into view.
    pub(super) fn apply(&mut self, action: Action, bookmark: &mut Bookmark, ir: &Ir) -> Option<Target> {
        let shown = bookmark.view.find_function(ir);
        let kept = find(ir, &bookmark.selection).map(|target| match target {
            Target::Op(id) if id == shown.id => Target::Function(id),
            target => target,
        });
        let (mut selection, goal) = self.choose(action, kept, bookmark, ir);
        let goal = goal.and_then(|goal| resolved(ir, goal));
        let function = goal.and_then(|goal| function_for(goal, action, &bookmark.view, shown)).unwrap_or(shown);
        if function != shown {
            let by = if let Action::Follow(id) = action { Some(Target::Op(id)) } else { kept };
            callers::update(
                &mut bookmark.callers,
                shown,
                function,
                by.and_then(|by| Some(ir.op(resolved(ir, by)?.op()?))),
            );
            selection = selection.filter(|&target| action != Action::Run || Some(target) == goal);
            bookmark.view.detail = Detail::Default;
            bookmark.view.compared.clear();
            if bookmark.view.focus == Focus::Neighbourhood {
                bookmark.view.focus = Focus::Everything;
                bookmark.view.around.clear();
            }
        }
        if matches!((action, goal), (Action::Reveal(_), Some(Target::Group(_)))) {
            (bookmark.view.detail, bookmark.view.focus) = (Detail::Overview, Focus::Everything);
        }
        bookmark.view.function = function_key(function);
        self.select(selection, action, bookmark, ir);
        goal
    }

    /// What is to be selected, and what to move to.
    fn choose(
        &mut self,
        action: Action,
        kept: Option<Target>,
        bookmark: &mut Bookmark,
        ir: &Ir,
    ) -> (Option<Target>, Option<Target>) {
        let moving_to = |target: Option<Target>| (target.or(kept), target);
        match action {
            Action::Keep | Action::Reveal(Target::Dump(_) | Target::More) => (kept, None),
            Action::Restore if kept.is_some() => (kept, kept),
            Action::Restore => (None, self.first_match(bookmark, kept, ir, false)),
            Action::Run if self.search.as_ref().is_some_and(Search::points_at_op) => {
                moving_to(self.first_match(bookmark, kept, ir, true))
            }
            Action::Run => (kept, self.first_match(bookmark, kept, ir, true)),
            Action::Step(by) => moving_to(self.step(by)),
            Action::Select(target) => (Some(target), None),
            Action::Reveal(target) => moving_to(Some(target)),
            Action::Walk(direction) => {
                let call = bookmark.callers.last().and_then(|key| find_op(ir, key));
                let map = self.picture.as_ref().map(|(_, picture)| Map { ir, picture, call });
                let from = kept.and_then(|kept| resolved(ir, kept));
                moving_to(from.zip(map).and_then(|(from, map)| self.walk.next(from, direction, &map)))
            }
            Action::Follow(id) => {
                let referred = ir.try_op(id).and_then(|op| {
                    op.symbol_references().find_map(|name| op.resolve(name)).or(op.is_scope().then(|| entered(op)))
                });
                moving_to(referred.map(|op| if op.is_scope() { Target::Function(op.id) } else { Target::Op(op.id) }))
            }
            Action::Grow(id) => {
                bookmark.view.around.extend(ir.try_op(id).map(op_key));
                (kept.or(Some(Target::Op(id))), None)
            }
            Action::Switch => {
                let was_overview = self.picture.as_ref().is_some_and(|(_, picture)| picture.is_overview);
                bookmark.view.detail = if was_overview { Detail::AllOps } else { Detail::Overview };
                bookmark.view.focus = Focus::Everything;
                match kept {
                    Some(Target::Group(id)) => moving_to(Some(Target::Op(id.op))),
                    Some(Target::Function(_)) => (kept, None),
                    _ => (kept, kept),
                }
            }
            Action::Press(id, control) => (kept, self.press(id, control, &mut bookmark.view)),
            Action::Focus(focus) => {
                let (view, centre) = (&mut bookmark.view, kept.and_then(|kept| op_for(ir, resolved(ir, kept)?)));
                let left = view.centre(ir).map(|op| Target::Op(op.id));
                view.around = Vec::from_iter(centre.filter(|_| focus == Focus::Neighbourhood).map(op_key));
                view.focus = focus;
                self.drop_empty_focus(view);
                match (focus, left.or(kept)) {
                    (Focus::Everything, None) => (None, self.first_match(bookmark, None, ir, false)),
                    (Focus::Everything, target) => moving_to(target),
                    (Focus::Neighbourhood, _) => moving_to(kept),
                    _ => (kept, None),
                }
            }
        }
    }

    fn select(&mut self, chosen: Option<Target>, action: Action, bookmark: &mut Bookmark, ir: &Ir) {
        let selection = chosen.and_then(|target| match resolved(ir, target)? {
            Target::Group(id) => Some(Target::Group(self.stage.outlines.find(ir, id)?.id(ir))),
            target => Some(target),
        });
        // A line stays the selection's key, so that it is the one that is marked.
        self.line = if let Some(Target::Line(line)) = chosen { Some(line) } else { None };
        bookmark.selection =
            self.line.map(Target::Line).or(selection).map(|target| key(ir, target)).unwrap_or_default();
        if action == Action::Reveal(Target::More) {
            self.extensions += 1;
        } else if selection != self.selection {
            self.extensions = 0;
        }
        self.selection = selection;
        let op = selection.filter(|target| !matches!(target, Target::Function(_))).and_then(Target::op);
        if let Some(search) = &mut self.search
            && let Some(index) = search.index_of(selection)
        {
            search.current = index;
            search.has_stepped = true;
        }
        if op.is_some() || !matches!(action, Action::Reveal(Target::Dump(_))) {
            self.followed = op.map(|id| (self.stage.snapshot.index, id));
        }
    }

    fn step(&mut self, by: i32) -> Option<Target> {
        let search = self.search.as_mut().filter(|search| !search.order.is_empty())?;
        // The first step after a query selects the match that it has moved to.
        let by = if search.has_stepped || by < 0 { by } else { by - 1 };
        search.current = (search.current as i64 + i64::from(by)).rem_euclid(search.order.len() as i64) as usize;
        Some(Target::Op(search.order[search.current]))
    }

    /// The selected op if it is a match; else the first in the function that is shown; else the first of all.
    fn first_match(
        &mut self,
        bookmark: &Bookmark,
        selected: Option<Target>,
        ir: &Ir,
        may_leave: bool,
    ) -> Option<Target> {
        let search = self.search.as_mut()?;
        let function = bookmark.view.find_function(ir);
        let may_leave = may_leave || bookmark.view.function.is_empty();
        let is_here = |op: Op<'_>| op.scope() == function && (may_leave || !op.is_scope());
        let here = search.index_of(selected).or_else(|| search.order.iter().position(|&id| is_here(ir.op(id))));
        search.current = here.or(may_leave.then_some(0))?;
        search.order.get(search.current).map(|&id| Target::Op(id))
    }
}
