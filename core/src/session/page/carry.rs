//! Rewrites a bookmark for another state of the IR, by following each op that it names.

use std::rc::Rc;

use super::select::key;
use super::{Session, Target};
use crate::analysis::diff::{Diff, Snapshot, Timeline};
use crate::analysis::query::with_places;
use crate::base::EntityRef;
use crate::ir::{Ir, Op, OpId};
use crate::session::Stage;
use crate::session::link::Bookmark;
use crate::views::{Focus, find_op, function_key, op_key};

/// What was shown of an earlier version of the file.
#[derive(Clone)]
pub struct Predecessor {
    snapshot: Rc<Snapshot>,
    bookmark: Bookmark,
    /// The op in the middle of the screen.
    anchor: Option<OpId>,
}

/// Follows the ops that a bookmark lists, and drops those that are gone.
fn follow_lists<'a>(bookmark: &mut Bookmark, from: &Ir, follow: &mut dyn FnMut(OpId) -> Option<Op<'a>>) {
    let view = &mut bookmark.view;
    for keys in [&mut view.toggled, &mut view.around, &mut bookmark.callers] {
        // The key of a group names no op.
        let moved = |key: String| find_op(from, &key).map_or(Some(key), |op| follow(op.id).map(op_key));
        *keys = std::mem::take(keys).into_iter().filter_map(moved).collect();
    }
    if view.focus == Focus::Neighbourhood && view.around.is_empty() {
        view.focus = Focus::Everything;
    }
}

/// From one dump of a log to another. `followed` is the op that was last selected; it is found again after dumps that
/// do not show it.
pub fn to_dump(
    bookmark: &mut Bookmark,
    followed: Option<(usize, OpId)>,
    timeline: &Timeline,
    from: &Snapshot,
    to: &Stage,
) {
    let ir = to.ir();
    let follow = |(dump, op): (usize, OpId)| Some(ir.op(timeline.follow(dump, op, to.snapshot.index)?));
    follow_lists(bookmark, &from.ir, &mut |op| follow((from.index, op)));
    let selected = followed.and_then(follow);
    let erased =
        to.diff.iter().flat_map(|diff| &diff.erased).position(|it| Some((it.snapshot.index, it.id)) == followed);
    bookmark.selection =
        selected.map(op_key).or(erased.map(|index| key(ir, Target::Erased(index)))).unwrap_or_default();

    // With nothing selected, the point of a step is to see what the pass did.
    let elsewhere = || {
        let changed = to.changed_scopes();
        let stays = erased.is_some() || changed.contains(bookmark.view.find_function(ir).id);
        ir.functions().find(|op| !stays && changed.contains(op.id))
    };
    if let Some(function) = selected.filter(|op| !op.is_scope()).map(Op::scope).or_else(elsewhere) {
        bookmark.view.function = function_key(function);
    }
}

impl Session {
    /// Lets the next [`Show`](super::requests::Show) go on from where `old` was, in an earlier version of the file.
    pub fn succeed(&mut self, old: &Self, bookmark: &Bookmark, anchor: Option<OpId>) {
        // The key of a line would not move with its op.
        let selection = old.selection.map(|target| key(old.stage.ir(), target)).unwrap_or_default();
        let bookmark = Bookmark { selection, ..bookmark.clone() };
        let last = || Predecessor { snapshot: Rc::clone(&old.stage.snapshot), bookmark, anchor };
        self.predecessor = Some(old.predecessor.clone().unwrap_or_else(last));
    }

    /// Returns what has become of the anchor. A file that is still being written lacks ops that will come, so the
    /// predecessor is kept until all are found or the user has moved on.
    pub(super) fn take_over(&mut self, predecessor: Predecessor, bookmark: &mut Bookmark) -> Option<OpId> {
        let (old, new) = (&predecessor.snapshot.ir, self.stage.ir());
        let diff = Diff::between(&predecessor.snapshot, &self.stage.snapshot);
        let mut successors = vec![None; old.op_count()];
        for (origin, op) in new.ops().filter_map(|op| Some((diff.origin(op.id)?.id, op))) {
            successors[origin.index()] = Some(op);
        }
        let mut is_whole = true;
        let mut follow = |op: OpId| {
            let found = successors.get(op.index()).copied().flatten();
            is_whole &= found.is_some();
            found
        };
        let before = &predecessor.bookmark;
        *bookmark = Bookmark { dump: bookmark.dump, baseline: bookmark.baseline, ..before.clone() };
        follow_lists(bookmark, old, &mut follow);
        bookmark.query = with_places(&before.query, |at| Some(follow(old.op_at(at)?.id)?.position()));
        if let Some(function) = follow(before.view.find_function(old).id) {
            bookmark.view.function = function_key(function);
        }
        let (op, part) = before.selection.split_at(before.selection.find(['/', '.']).unwrap_or(before.selection.len()));
        bookmark.selection =
            find_op(old, op).and_then(|op| follow(op.id)).map(|op| op_key(op) + part).unwrap_or_default();
        let anchor = predecessor.anchor.and_then(follow).map(|op| op.id);
        self.predecessor = (!is_whole).then_some(predecessor);
        anchor
    }
}
