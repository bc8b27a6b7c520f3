//! Changes to what is shown. Each is a step that edits the bookmark; the worker answers with what follows.

use std::collections::VecDeque;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::analysis::outline::GroupId;
use mlirscope_core::analysis::query::with_pick;
use mlirscope_core::draw::{Highlights, NodeId};
use mlirscope_core::ir::OpId;
use mlirscope_core::session::link::{Bookmark, Pane};
use mlirscope_core::session::page::requests::Show;
use mlirscope_core::session::page::{Action, Shown, Target};
use mlirscope_core::views::{Control, Focus, View};

use super::current::Latest;
use super::{Address, Backend, Current, Local, QueryText, Screen};
use crate::canvas::{Continuity, Redraw, Spot, Viewport};
use crate::worker::Response;

/// A step that has run for longer than this is abandoned for a new query.
const PATIENCE_MS: f64 = 1000.0;

const OUTDATED: &str =
    "The file has changed since this view. It is restored by line numbers, so other ops may be selected or open.";

type Step = Box<dyn FnOnce(&mut Bookmark) -> Action>;

#[derive(Clone, Copy)]
pub struct Steps {
    screen: Screen,
    viewport: Viewport,
    current: Current,
    query: QueryText,
    address: Address,
    backend: Backend,
    waiting: Local<VecDeque<Step>>,
    /// When the worker started on the step that it is working on.
    busy_since: StoredValue<Option<f64>>,
    pub(super) awaited_spot: StoredValue<Option<Spot>>,
}

impl Steps {
    pub(super) fn new() -> Self {
        Self {
            screen: expect_context(),
            viewport: expect_context(),
            current: expect_context(),
            query: expect_context(),
            address: expect_context(),
            backend: expect_context(),
            waiting: StoredValue::new_local(VecDeque::new()),
            busy_since: StoredValue::new(None),
            awaited_spot: StoredValue::new(None),
        }
    }

    /// Steps wait their turn, so that each starts from what the one before it left.
    pub fn step(self, step: impl FnOnce(&mut Bookmark) -> Action + 'static) {
        self.waiting.write_value().push_back(Box::new(step));
        self.resume();
    }

    pub fn act(self, action: Action) {
        self.step(move |_| action);
    }

    pub fn edit(self, edit: impl FnOnce(&mut Bookmark) + 'static) {
        self.step(|bookmark| {
            edit(bookmark);
            Action::Keep
        });
    }

    pub fn edit_view(self, edit: impl FnOnce(&mut View) + 'static) {
        self.edit(|bookmark| edit(&mut bookmark.view));
    }

    /// `spot` is where the camera was.
    pub(super) fn restore(self, bookmark: Bookmark, spot: Option<Spot>) {
        self.query.draft.set(bookmark.query.clone());
        self.step(move |current| {
            *current = bookmark;
            self.awaited_spot.set_value(spot);
            Action::Restore
        });
    }

    /// A move to what cannot be selected, which Back undoes like any other.
    pub fn move_to(self, node: NodeId) {
        self.address.leave_entry();
        self.address.write(true);
        self.viewport.reveal(node);
    }

    pub fn press(self, group: GroupId, control: Control) {
        self.act(Action::Press(group, control));
    }

    pub fn clear_selection(self) {
        self.edit(|bookmark| bookmark.selection.clear());
    }

    pub fn reveal(self, target: Target) {
        if let Target::Line(line) = target {
            self.screen.show_line(line);
        }
        self.act(Action::Reveal(target));
    }

    pub fn step_dump(self, by: isize) {
        self.step(move |bookmark| {
            bookmark.dump.map_or(Action::Keep, |dump| Action::Reveal(Target::Dump(dump.saturating_add_signed(by))))
        });
    }

    pub fn run_query(self, query: String) {
        self.screen.message.set(None);
        self.query.draft.set(query.clone());
        if self.has_run_longer_than(PATIENCE_MS) {
            self.backend.restart.get_value().run(None);
        }
        self.step(|bookmark| {
            bookmark.query = query;
            Action::Run
        });
    }

    /// Adds an op to the ones picked with the mouse, or takes it out. They are a query, so a link keeps them.
    pub fn pick(self, op: OpId) {
        let selected = move || self.current.details.get_untracked().filter(|it| it.op.is_some()).map(|it| it.query);
        let first = selected();
        self.act(Action::Select(Target::Op(op)));
        self.edit(move |bookmark| {
            bookmark.query = with_pick(&bookmark.query, first.as_deref(), &selected().unwrap_or_default());
            self.query.draft.set(bookmark.query.clone());
        });
    }

    pub(super) fn has_run_longer_than(self, milliseconds: f64) -> bool {
        self.busy_since.get_value().is_some_and(|since| js_sys::Date::now() - since > milliseconds)
    }

    /// The step that is running will get no answer.
    pub(super) fn abandon_running(self) {
        self.busy_since.set_value(None);
    }

    pub(super) fn drop_waiting(self) {
        self.waiting.write_value().clear();
    }

    /// Starts the next step, unless other work is under way.
    pub(super) fn resume(self) {
        if self.busy_since.get_value().is_some() || self.backend.is_opening.get_value() {
            return;
        }
        let Some(step) = self.waiting.write_value().pop_front() else { return };
        let mut bookmark = self.current.bookmark.get_untracked();
        let action = step(&mut bookmark);
        self.busy_since.set_value(Some(js_sys::Date::now()));
        self.backend.activity.set("Working".into());
        let attempt = self.backend.attempt();
        spawn_local(async move {
            let result = self.backend.ask(Show { bookmark, action }).await;
            if attempt != self.backend.attempt() {
                return;
            }
            match result {
                Ok(response) => {
                    let is_jump =
                        self.current.bookmark.with_untracked(|before| is_jump(action, before, &response.reply));
                    if is_jump {
                        self.address.leave_entry();
                    }
                    self.show(response, action, false);
                    // By now, the browser may have gone on to the entry of a step that is waiting.
                    if action != Action::Restore || self.waiting.read_value().is_empty() {
                        self.address.write(is_jump);
                    }
                }
                Err(message) => self.screen.message.set(message),
            }
            self.busy_since.set_value(None);
            self.backend.activity.set(String::new());
            self.resume();
        });
    }

    pub(super) fn show(self, response: Response<Shown>, action: Action, is_new_file: bool) {
        let Response { reply: shown, bytes, scene } = response;
        let has_run = action == Action::Run || (action == Action::Restore && shown.matches.is_some());
        let is_answered = has_run && shown.query_error.is_none();
        let is_blank = scene.as_ref().map(|scene| scene.nodes.is_empty());
        self.viewport.update(Redraw {
            scene,
            highlights: shown.has_highlights.then(|| Highlights::from_bytes(&bytes)),
            selected: shown.selected_node,
            revealed: shown.revealed_node,
            centre: shown.centre_node,
            anchor: shown.anchor_node,
            followed: shown.followed,
            continuity: self.current.latest.with_untracked(|before| continuity(before, &shown, is_new_file)),
            op_nodes: shown.op_nodes,
            boxes: shown.boxes,
            is_overview: shown.is_overview,
            is_module: shown.is_module,
            matches: is_answered.then(|| shown.matches.map_or(0, |count| count.roots)),
        });
        self.viewport.return_to(self.awaited_spot.write_value().take());
        if is_answered && action == Action::Run && !shown.bookmark.query.trim().is_empty() {
            self.query.remember(&shown.bookmark.query);
        }
        if has_run || shown.query_error.is_some() {
            self.query.error.set(shown.query_error.clone());
        }
        if matches!(action, Action::Press(_, Control::Compare)) {
            self.screen.pane.set(Some(Pane::SideBySide));
        } else if shown.comparison.is_none()
            && untrack(|| self.current.comparison().is_some() && !self.current.is_log())
        {
            self.screen.pane.update(|pane| *pane = pane.filter(|&pane| pane != Pane::SideBySide));
        }
        if shown.is_outdated {
            self.screen.message.set(Some(OUTDATED.into()));
        }
        if action == Action::Restore && shown.query_error.is_none() {
            self.query.draft.set(shown.bookmark.query.clone());
        }
        if has_run || shown.advice.is_none() {
            self.query.advice.set(shown.advice);
        }
        if shown.revealed_line != 0
            && (action != Action::Keep || shown.revealed_line != self.screen.line.get_untracked())
        {
            self.screen.line.set(shown.revealed_line);
        }

        let mut latest = self.current.latest.write();
        let is_same_function = shown.file.is_none() && shown.function == latest.function;
        let selected = shown.details.as_ref().and_then(|details| details.op).filter(|_| is_same_function);
        self.screen.menu.update(|menu| *menu = menu.filter(|&(op, _)| Some(op) == selected));
        *latest = Latest {
            version: latest.version + u32::from(shown.file.is_some()),
            file: shown.file.map(Arc::new).or(latest.file.take()),
            callers: shown.callers,
            selected_line: shown.selected_line,
            is_blank: is_blank.unwrap_or(latest.is_blank),
            bookmark: shown.bookmark,
            function: shown.function,
            is_compared: shown.is_compared,
            is_overview: shown.is_overview,
            comparison: shown.comparison,
            matches: shown.matches,
            details: shown.details,
        };
    }
}

fn continuity(before: &Latest, now: &Shown, is_new_file: bool) -> Continuity {
    let (old, new, is_other_ir) = (&before.bookmark, &now.bookmark, now.file.is_some());
    let is_same_function =
        now.function == before.function || (is_other_ir && now.function.label == before.function.label);
    let has_other_focus =
        new.view.focus != old.view.focus || (new.view.focus == Focus::Matches && new.query != old.query);
    if is_new_file || !is_same_function || has_other_focus || (now.is_overview != before.is_overview && !is_other_ir) {
        Continuity::None
    } else if is_other_ir {
        Continuity::SameFunction
    } else {
        Continuity::SameOps
    }
}

/// Whether Back should return to the view before a step.
fn is_jump(action: Action, before: &Bookmark, now: &Shown) -> bool {
    let is_elsewhere = before.view.function != now.bookmark.view.function || before.query != now.bookmark.query;
    match action {
        Action::Restore => false,
        Action::Press(_, Control::Compare) | Action::Switch => *before != now.bookmark,
        Action::Keep | Action::Select(_) | Action::Walk(_) | Action::Grow(_) | Action::Press(..) => is_elsewhere,
        Action::Run | Action::Step(_) | Action::Reveal(_) | Action::Follow(_) | Action::Focus(_) => {
            *before != now.bookmark
        }
    }
}
