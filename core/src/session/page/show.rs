//! Brings the session up to a bookmark: its dump, its query, its picture.

use std::cmp::Reverse;
use std::rc::Rc;

use super::{Action, Bulk, FileInfo, MatchCount, Search, Session, Shown, Target, callers, carry, overview, select};
use crate::analysis::diff::Timeline;
use crate::analysis::query::{self, QueryError};
use crate::ir::Op;
use crate::session::link::Bookmark;
use crate::views::{Detail, Focus, GroupKey, View, find_op, function_key, op_key};

impl Session {
    pub(super) fn show(&mut self, mut bookmark: Bookmark, action: Action, bulk: &mut Bulk) -> Result<Shown, String> {
        let predecessor = self.predecessor.take().filter(|_| self.shown_dump.is_none());
        let file = self.load_dump(&mut bookmark, action)?;
        let anchor = predecessor.and_then(|predecessor| self.take_over(predecessor, &mut bookmark));
        let is_outdated = self.catch_up(&mut bookmark);
        let snapshot = Rc::clone(&self.stage.snapshot);
        let ir = &snapshot.ir;
        self.compare_copies(&mut bookmark.view);
        let (mut is_new_answer, query_error) = self.run_query(&mut bookmark);
        let view = &mut bookmark.view;
        // What was grown around one query's matches has nothing to do with the next one's.
        if is_new_answer && view.focus == Focus::Matches && file.is_none() && action != Action::Restore {
            view.around.clear();
        }
        self.drop_empty_focus(view);
        let is_complete = action == Action::Restore && view.is_complete();
        if view.function.is_empty() && self.search.is_none() {
            view.function = self.largest_change().map(function_key).unwrap_or_default();
        }
        let is_unsettled = view.detail == Detail::Default && (is_complete || !view.toggled.is_empty());
        let needs_settling = action == Action::Restore && (is_unsettled || view.detail == Detail::Regrouped);
        let goal = self.apply(action, &mut bookmark, ir);
        if needs_settling {
            self.settle(&mut bookmark.view, goal);
        }
        // The action may have begun or ended a comparison, which a query can ask about.
        self.compare_copies(&mut bookmark.view);
        is_new_answer |= self.run_query(&mut bookmark).0;
        let goal_op = goal.and_then(|goal| select::op_for(ir, goal));
        let is_stale = is_new_answer && bookmark.view.focus == Focus::Matches;
        bulk.has_scene = self.lay_out(&mut bookmark.view, is_stale);
        if let Some(goal) = goal.filter(|_| !is_complete && self.opens_groups_for(action, &bookmark)) {
            bulk.has_scene |= self.uncover(goal, &mut bookmark.view);
        }
        let Some((_, picture)) = &self.picture else { unreachable!("it has just been laid out") };
        let has_highlights = bulk.has_scene || is_new_answer;
        if has_highlights {
            let highlights = self.stage.highlights(picture, self.answer());
            // A place is where the user starts to look around.
            let is_place = self.search.as_ref().is_some_and(|search| search.is_place);
            bulk.bytes = if is_place { highlights.undimmed() } else { highlights }.to_bytes();
        }
        let function = bookmark.view.find_function(ir);
        let node = |target: Option<Target>| select::node(picture, ir, target?);
        let details = self.selection.and_then(|target| self.details(target, &bookmark.callers));
        let selected_line = self.line.or(details.as_ref().map(|details| details.line)).unwrap_or(0);
        Ok(Shown {
            file,
            function: overview::function_entry(function),
            callers: callers::entries(&mut bookmark.callers, ir, function),
            has_highlights,
            op_nodes: if bulk.has_scene { picture.op_node_count() } else { 0 },
            boxes: if bulk.has_scene { picture.box_count() } else { 0 },
            is_overview: picture.is_overview,
            is_module: function.holds_only_symbols(),
            comparison: self.comparison(),
            matches: self.search.as_ref().map(|search| MatchCount {
                roots: search.order.len(),
                members: search.answer.members.len(),
                current: search.index_of(self.selection),
            }),
            query_error,
            is_outdated,
            advice: self.answer().and_then(|answer| answer.advice.clone()),
            is_compared: self.stage.diff.as_ref().is_some_and(|diff| !diff.is_unknown(function)),
            selected_node: node(self.selection),
            revealed_node: node(goal).or(node(goal_op.map(|op| Target::Op(op.id)))),
            centre_node: node(bookmark.view.centre(ir).map(|op| Target::Op(op.id))),
            anchor_node: node(anchor.map(Target::Op)),
            followed: match self.selection {
                Some(Target::Value(value) | Target::Use(_, value)) => Some(value.into()),
                _ => None,
            },
            revealed_line: goal_op.filter(|_| goal != self.selection).map_or(selected_line, |op| op.position().line),
            selected_line,
            details,
            bookmark,
        })
    }

    pub(super) fn drop_empty_focus(&self, view: &mut View) {
        let is_empty = match view.focus {
            Focus::Everything => false,
            Focus::Matches => self.search.is_none(),
            Focus::Changes => self.stage.diff.is_none(),
            Focus::Neighbourhood => view.around.is_empty(),
        };
        if is_empty {
            view.focus = Focus::Everything;
        }
    }

    /// The largest of the functions that have changed.
    fn largest_change(&self) -> Option<Op<'_>> {
        let changed = self.stage.diff.as_ref().map(|_| self.stage.changed_scopes())?;
        self.stage.ir().functions().filter(|op| changed.contains(op.id)).min_by_key(|op| Reverse(op.own_op_count()))
    }

    /// Returns a description of the IR if it is not the one that was last shown.
    fn load_dump(&mut self, bookmark: &mut Bookmark, action: Action) -> Result<Option<FileInfo>, String> {
        if let Action::Reveal(Target::Dump(index)) = action {
            bookmark.dump = Some(index);
        }
        let last = self.timeline().map(|timeline| timeline.rows().len() - 1);
        // Of two files the point is their difference, which shows on the second.
        let default = if last == Some(1) && self.program.sources().len() == 2 { 1 } else { 0 };
        bookmark.dump = last.map(|last| bookmark.dump.unwrap_or(default).min(last));
        bookmark.baseline = bookmark.baseline.zip(last).map(|(baseline, last)| baseline.min(last));
        let wanted = Some((bookmark.dump.unwrap_or(0), bookmark.baseline));
        if self.shown_dump == wanted {
            return Ok(None);
        }
        let mut lines = 1..=self.stage.ir().source().line_count();
        if let Some(dump) = bookmark.dump {
            let stage = self.program.dump_with_changes(dump, bookmark.baseline).map_err(|error| error.to_string())?;
            if matches!(action, Action::Reveal(Target::Dump(_))) {
                carry::to_dump(bookmark, self.followed, &self.program.timeline, &self.stage.snapshot, &stage);
            }
            lines = self.program.timeline.lines(dump);
            self.stage = stage;
        }
        self.shown_dump = wanted;
        (self.search, self.picture, self.listed, self.walk) = Default::default();
        let sources = self.program.sources();
        let is_pair = sources.len() == 2 && !sources.iter().any(|source| Timeline::is_log(source));
        let file = overview::file_info(&self.stage, self.name(), lines, last.map_or(0, |last| last + 1));
        Ok(Some(FileInfo { is_pair, ..file }))
    }

    /// Returns whether the answer changed. A query with a mistake has none.
    fn run_query(&mut self, bookmark: &mut Bookmark) -> (bool, Option<QueryError>) {
        if bookmark.query.trim().is_empty() {
            return (self.search.take().is_some(), None);
        } else if self.search.as_ref().is_some_and(|last| last.query == bookmark.query) {
            return (false, None);
        }
        match query::parse_search(&bookmark.query) {
            Ok(query) => {
                let answer = self.stage.answer(&query);
                self.search = Some(Search {
                    query: bookmark.query.clone(),
                    order: answer.roots.iter().collect(),
                    answer,
                    current: 0,
                    has_stepped: false,
                    is_place: query.is_place(),
                    extract_name: query.extract,
                });
                (true, None)
            }
            Err(error) => {
                bookmark.query.clear();
                (self.search.take().is_some(), Some(error))
            }
        }
    }

    /// Returns whether there is a new scene.
    pub(super) fn lay_out(&mut self, view: &mut View, is_stale: bool) -> bool {
        let ir = self.stage.ir();
        let function = view.find_function(ir);
        view.function = function_key(function);
        // A link holds the text without its timestamps and colour codes, so the columns in its keys may be off.
        // And after an edit or a pass, a group may begin with another op.
        let mut keys = Vec::new();
        for key in &view.toggled {
            let of_group =
                |kind: GroupKey| Some(kind.of(ir, self.stage.outlines.find(ir, kind.find(ir, key)?)?.id(ir)));
            let key = find_op(ir, key)
                .map(op_key)
                .or_else(|| [GroupKey::Open, GroupKey::Unrolled].into_iter().find_map(of_group));
            keys.extend(key.filter(|key| !keys.contains(key)));
        }
        view.toggled = keys;
        // A link names the detail unless it is all ops of a small function.
        let (own, usual) = (view.detail.of(function), Detail::Default.of(function));
        view.detail = if [own, usual] == [Detail::AllOps; 2] { Detail::Default } else { own };
        if !is_stale && self.picture.as_ref().is_some_and(|(last, _)| last == view) {
            return false;
        }
        // The old picture goes first, so that two large ones are never in memory together.
        self.picture = None;
        self.picture = Some((view.clone(), self.stage.picture(function, view, self.answer())));
        true
    }
}
