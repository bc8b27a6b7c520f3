//! Rewrites a bookmark for another state of the IR, by following each op that it names.

use std::rc::Rc;

use super::select::key;
use super::{Session, Target};
use crate::analysis::diff::{Diff, Snapshot, Timeline};
use crate::analysis::query::with_places;
use crate::base::EntityRef;
use crate::input::Position;
use crate::ir::{Op, OpId};
use crate::session::Stage;
use crate::session::link::Bookmark;
use crate::views::{Detail, function_key, op_key, split_function_key, symbol_path};

/// A view from before more edits than this keeps its line numbers.
const MAX_EDITS: usize = 16;

/// What was shown of an earlier version of the file.
#[derive(Clone)]
pub struct Predecessor {
    snapshot: Rc<Snapshot>,
    bookmark: Bookmark,
    /// The op in the middle of the screen.
    anchor: Option<OpId>,
}

/// Where the ops of one edition of a file are in a later one.
pub struct Edit {
    editions: [u32; 2],
    /// For each op in text order, its place before and after.
    places: Vec<(Position, Option<Position>)>,
}

impl Edit {
    /// Of several ops on a line, it means the last that starts by the column, or else the first.
    fn follow(&self, at: Position) -> Option<Position> {
        let later = &self.places[self.places.partition_point(|(old, _)| old.line < at.line)..];
        let on_line = later.iter().take_while(|(old, _)| old.line == at.line);
        on_line.enumerate().take_while(|&(index, (old, _))| index == 0 || *old <= at).last()?.1.1
    }
}

/// Gives where the op at a place has gone.
type Follow<'a> = &'a mut dyn FnMut(Position) -> Option<Position>;

/// A key that names no op stays as it is.
fn moved_key(key: &str, follow: Follow<'_>) -> Option<String> {
    if let Some(line) = key.strip_prefix('l') {
        return Some(format!("l{}", follow(Position { line: line.parse().ok()?, column: 1 })?.line));
    }
    let (place, part) = key.split_at(key.find(['/', '.']).unwrap_or(key.len()));
    let Some((line, column)) = place.split_once(':').filter(|&(_, column)| column != "0") else {
        return Some(key.into());
    };
    let Position { line, column } = follow(Position { line: line.parse().ok()?, column: column.parse().ok()? })?;
    Some(format!("{line}:{column}{part}"))
}

/// Follows the ops that a bookmark lists, and drops those that are gone.
fn move_lists(bookmark: &mut Bookmark, follow: Follow<'_>) {
    let view = &mut bookmark.view;
    view.compared.clear();
    for keys in [&mut view.toggled, &mut view.around, &mut bookmark.callers] {
        *keys = keys.iter().filter_map(|key| moved_key(key, follow)).collect();
    }
}

fn move_all(bookmark: &mut Bookmark, follow: Follow<'_>) {
    move_lists(bookmark, follow);
    // A place that was typed alone is about the op that was there.
    if let Some((line, column)) =
        bookmark.query.split_once(':').filter(|parts| [parts.0, parts.1].iter().all(|it| it.parse::<u32>().is_ok()))
    {
        bookmark.query = format!("isOpAt({line}, {column})");
    }
    bookmark.query = with_places(&bookmark.query, &mut *follow);
    bookmark.selection = moved_key(&bookmark.selection, follow).unwrap_or_default();
    let (path, place) = split_function_key(&bookmark.view.function);
    bookmark.view.function = moved_key(place, follow).filter(|place| !place.is_empty()).unwrap_or(path.into());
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
    move_lists(bookmark, &mut |at| Some(follow((from.index, from.ir.op_at(at)?.id))?.position()));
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
        if split_function_key(&bookmark.view.function).0 != symbol_path(function) {
            bookmark.view.detail = Detail::Default;
        }
        bookmark.view.function = function_key(function);
    }
}

impl Session {
    /// Lets the next [`Show`](super::requests::Show) go on from where `old` was, in an earlier version of the file.
    pub fn succeed(&mut self, old: &Self, bookmark: &Bookmark, anchor: Option<OpId>) {
        let last = || Predecessor { snapshot: Rc::clone(&old.stage.snapshot), bookmark: bookmark.clone(), anchor };
        self.predecessor = Some(old.predecessor.clone().unwrap_or_else(last));
        self.edits = old.edits[old.edits.len().saturating_sub(MAX_EDITS - 1)..].to_vec();
    }

    /// Returns what has become of the anchor. A file that is still being written lacks ops that will come, so the
    /// predecessor is kept until all are found or the user has moved on.
    pub(super) fn take_over(&mut self, predecessor: Predecessor, bookmark: &mut Bookmark) -> Option<OpId> {
        let (old, new, before) = (&predecessor.snapshot.ir, self.stage.ir(), &predecessor.bookmark);
        let diff = Diff::between(&predecessor.snapshot, &self.stage.snapshot);
        let mut successors = vec![None; old.op_count()];
        for (origin, op) in new.ops().filter_map(|op| Some((diff.origin(op.id)?.id, op))) {
            successors[origin.index()] = Some(op);
        }
        let successor = |op: OpId| successors.get(op.index()).copied().flatten();
        let anchor = predecessor.anchor.and_then(successor).map(|op| op.id);
        // One that has been found is on screen, and the user may move away from it.
        let lost_anchor = predecessor.anchor.filter(|_| anchor.is_none());
        let mut is_whole = lost_anchor.is_none();
        let edition = self.program.edition();
        *bookmark =
            Bookmark { dump: bookmark.dump, baseline: bookmark.baseline, edition: Some(edition), ..before.clone() };
        move_all(bookmark, &mut |at| {
            let found = old.op_at(at).and_then(|op| successor(op.id));
            is_whole &= found.is_some();
            found.map(Op::position)
        });
        let places =
            old.ops().filter(|op| !op.is_implicit()).map(|op| (op.position(), successor(op.id).map(Op::position)));
        self.edits
            .extend(before.edition.map(|from| Rc::new(Edit { editions: [from, edition], places: places.collect() })));
        self.predecessor = (!is_whole).then_some(Predecessor { anchor: lost_anchor, ..predecessor });
        anchor
    }

    /// Brings a bookmark from before some edits up to date. Returns whether that could not be done.
    pub(super) fn catch_up(&self, bookmark: &mut Bookmark) -> bool {
        // Backwards from now, as an edit may have led to a half-written version and no further.
        let (mut edition, mut path) = (self.program.edition(), Vec::new());
        let wanted = bookmark.edition.replace(edition).unwrap_or(edition);
        for edit in self.edits.iter().rev() {
            if edition != wanted && edit.editions[1] == edition {
                edition = edit.editions[0];
                path.push(edit);
            }
        }
        for edit in path.iter().rev().filter(|_| edition == wanted) {
            move_all(bookmark, &mut |at| edit.follow(at));
        }
        edition != wanted
    }
}
