//! Opens files, from the user and from the address. What is open stays until its successor has been laid out.

use std::collections::VecDeque;

use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::session::link::{Bookmark, Link, Origin, Panels};
use mlirscope_core::session::page::requests::Show;
use mlirscope_core::session::page::{Action, Shown, Target};
use mlirscope_core::views::{Subject, View};
use web_sys::File;

use super::address::{Arrival, Opening, Tag};
use super::{Address, Backend, Current, EXAMPLES, Example, Local, Passes, QueryText, Rules, Screen, Steps, Wanted};
use crate::browser;
use crate::canvas::{Spot, Viewport};
use crate::worker::{Client, Edit, Failure, Response};

const INTERRUPTED: &str = "Earlier work failed while the file was waiting. Open it again.";
/// A worker never gives memory back, so a file this large gets a fresh one.
const LARGE_BYTES: f64 = 200e6;
/// So does a file that would have to wait for a step that has run this long.
const PATIENCE_MS: f64 = 200.0;
/// Of both versions of a watched file, which are in memory together.
const MAX_FOLLOWED_BYTES: f64 = 800e6;
const MAX_RECENT_FILES: usize = 8;

#[derive(Clone, PartialEq)]
pub(super) enum Reason {
    NewFile,
    Example,
    /// Back, Forward or Reload to the file of an earlier opening, with where the camera was.
    Return(Opening, Option<Spot>),
    /// The same file again, after the worker was replaced. The view stays.
    Restart,
    /// A new version of the same file. The view follows its ops.
    Edit,
}

impl Reason {
    fn keeps_view(&self) -> bool {
        matches!(self, Self::Restart | Self::Edit)
    }
}

#[derive(Default)]
pub(super) struct Handles {
    open: Vec<File>,
    /// Those that Back and Forward may return to.
    recent: VecDeque<(Tag, Vec<File>)>,
    /// Of the files that are wanted, those that have come.
    pub gathered: Vec<Option<File>>,
    pub last_offered: Vec<File>,
    /// Changes whenever the address does. What is being loaded for an earlier one is dropped.
    pub errand: Tag,
    /// The loop that may watch a file. Any other is from an earlier opening.
    pub watcher: Tag,
}

#[derive(Clone, Copy)]
pub struct Files {
    pub(super) screen: Screen,
    current: Current,
    viewport: Viewport,
    query: QueryText,
    pub(super) address: Address,
    pub(super) backend: Backend,
    passes: Passes,
    pub(super) rules: Rules,
    steps: Steps,
    pub wanted: RwSignal<Option<Wanted>>,
    pub(super) handles: Local<Handles>,
}

fn file_of(example: &Example) -> File {
    browser::file(example.name, &example.text.into())
}

impl Files {
    pub(super) fn new() -> Self {
        Self {
            screen: expect_context(),
            current: expect_context(),
            viewport: expect_context(),
            query: expect_context(),
            address: expect_context(),
            backend: expect_context(),
            passes: expect_context(),
            rules: expect_context(),
            steps: expect_context(),
            wanted: RwSignal::new(None),
            handles: StoredValue::new_local(Handles::default()),
        }
    }

    pub(super) fn start(self) {
        let restart = move |crash: Option<String>| crash.map_or_else(|| self.cancel(), |message| self.recover(message));
        self.backend.restart.set_value(Callback::new(restart));
        if window().location().hash().unwrap_or_default().is_empty() {
            self.backend.client.with_value(Client::warm_up);
        }
        self.follow_address();
        window_event_listener(leptos::ev::popstate, move |_| self.follow_address());
    }

    pub fn open_example(self, example: &Example) {
        self.open(vec![file_of(example)], self.fresh_link(""), Reason::Example);
    }

    /// `function` is the one to show, if not the largest.
    pub fn offer_text(self, name: &str, text: &str, function: &str) {
        self.open_alike(vec![browser::file(name, &text.into())], self.fresh_link(function), Reason::NewFile);
    }

    /// Compares two files the other way round.
    pub fn swap(self) {
        let mut link = self.fresh_link("");
        link.bookmark.query = self.current.query.get_untracked();
        self.open_alike(self.open_files().into_iter().rev().collect(), link, Reason::NewFile);
    }

    /// Stops whatever is being waited for, and goes back to what was shown.
    pub fn cancel(self) {
        self.steps.drop_waiting();
        self.steps.abandon_running();
        self.backend.client.update_value(Client::restart);
        self.backend.begin_attempt();
        self.backend.is_opening.set_value(false);
        self.backend.activity.set(String::new());
        if self.is_open() {
            self.reopen(self.open_files(), Reason::Restart);
        }
    }

    pub(super) fn is_open(self) -> bool {
        untrack(|| self.current.is_open())
    }

    pub(super) fn open_files(self) -> Vec<File> {
        self.handles.read_value().open.clone()
    }

    /// For another file, only the options and the panes stay.
    pub(super) fn fresh_link(self, function: &str) -> Link {
        let options = self.current.bookmark.read_untracked().view.options;
        let view = View { function: function.into(), options, ..View::default() };
        let panels = Panels { below: self.screen.pane.get_untracked(), ..Panels::default() };
        Link { origin: Origin::Unshared, bookmark: Bookmark { view, ..Bookmark::default() }, panels }
    }

    fn follow_address(self) {
        self.handles.write_value().errand = Tag::new();
        let arrival = match self.address.arrive() {
            Ok(arrival) => arrival,
            Err(message) => return self.screen.message.set(Some(message)),
        };
        let stays = self.is_open() && self.address.stays(&arrival);
        let Arrival { link, opening, spot } = arrival;
        self.wanted.set(None);
        if stays {
            // Back leaves the panels as they are, while an address that was typed says which are open.
            if let Some(file) = self.current.file.get_untracked().filter(|_| opening.is_none()) {
                self.screen.open_panels(link.panels, &file, !link.bookmark.view.compared.is_empty());
            }
            // The browser has come back before another file had opened.
            if self.backend.is_opening.get_value() {
                self.cancel();
            }
            return self.steps.restore(link.bookmark, spot);
        }
        let at_hand = opening.as_ref().and_then(|opening| self.at_hand(opening));
        let reason = opening.map_or(Reason::NewFile, |opening| Reason::Return(opening, spot));
        match (link.origin.clone(), at_hand) {
            (Origin::Address { url, watch: watch @ true, .. }, _) | (Origin::Address { url, watch, .. }, None) => {
                spawn_local(self.fetch(url, watch, link, reason));
            }
            (_, Some(files)) => self.open(files, link, reason),
            (Origin::Packed { name, ir, parts, .. }, _) => spawn_local(self.unpack(name, ir, parts, link, reason)),
            // Nothing says which file the places were in, so only the query is kept for the next.
            (Origin::Unshared, _) if reason == Reason::NewFile => {
                if !link.bookmark.query.is_empty() {
                    self.ask_for(
                        Link { bookmark: Bookmark { query: link.bookmark.query, ..Bookmark::default() }, ..link },
                        reason,
                    );
                }
            }
            (Origin::Unshared | Origin::Named(_), _) => self.ask_for(link, reason),
        }
    }

    /// The files of an earlier opening, if the page still has them.
    fn at_hand(self, opening: &Opening) -> Option<Vec<File>> {
        let example = EXAMPLES.iter().find(|example| opening.is_example && opening.names == [example.name]);
        let recent = self.handles.read_value().recent.iter().find(|(tag, _)| *tag == opening.tag).cloned();
        recent.map(|(_, files)| files).or(example.map(|example| vec![file_of(example)]))
    }

    async fn unpack(self, name: String, ir: String, parts: String, link: Link, reason: Reason) {
        let errand = self.handles.read_value().errand;
        match self.backend.client.with_value(|client| client.unpack(ir, parts)).await {
            Ok(_) if errand != self.handles.read_value().errand => {}
            Ok(Response { reply: mut parts, bytes, .. }) => {
                if parts.is_empty() {
                    parts.push((if name.is_empty() { "link.mlir".into() } else { name }, 0..bytes.len()));
                }
                let files = parts.into_iter().map(|(name, part)| browser::file(&name, &Uint8Array::from(&bytes[part])));
                self.open(files.collect(), link, reason);
            }
            Err(Failure::Refused(message)) => self.screen.message.set(Some(message)),
            Err(Failure::Crashed(message)) => self.recover(message),
            Err(Failure::Cancelled) => {}
        }
    }

    pub(super) fn open(self, files: Vec<File>, link: Link, reason: Reason) {
        let rules = link.origin.rules().into();
        self.open_with(rules, files, link, reason);
    }

    /// For files that are made of the open ones, and so need any rules that those came with.
    fn open_alike(self, files: Vec<File>, link: Link, reason: Reason) {
        self.open_with(self.rules.of_link.get_untracked(), files, link, reason);
    }

    fn open_with(self, rules_of_link: String, files: Vec<File>, link: Link, reason: Reason) {
        let size = files.iter().chain(&self.open_files()).map(|file| file.size()).sum::<f64>();
        let is_busy = self.backend.is_opening.get_value() || self.steps.has_run_longer_than(PATIENCE_MS);
        // The worker that has the version before an edit is the one that can follow its ops.
        let is_fresh_worker =
            if reason == Reason::Edit { size > MAX_FOLLOWED_BYTES } else { is_busy || size > LARGE_BYTES };
        if is_fresh_worker {
            self.backend.client.update_value(Client::restart);
        }
        let attempt = self.backend.begin_attempt();
        self.steps.abandon_running();
        self.backend.is_opening.set_value(true);
        self.backend.activity.set("Reading".into());
        let action = if reason.keeps_view() { Action::Keep } else { Action::Restore };
        let show = Show { bookmark: link.bookmark.clone(), action };
        let central = || Target::from(Subject::of(&self.viewport.hold_central()?)?).op();
        let edit = (reason == Reason::Edit).then(|| Edit { anchor: central() });
        let opened =
            self.backend.client.with_value(|client| client.open(&files, show, edit, self.rules.in_use(&rules_of_link)));
        spawn_local(async move {
            let result = opened.await;
            if attempt != self.backend.attempt() {
                return;
            }
            self.backend.is_opening.set_value(false);
            self.backend.activity.set(String::new());
            match result {
                Ok(response) => {
                    self.rules.of_link.set(rules_of_link);
                    self.enter(files, link, reason, response, action);
                }
                Err(Failure::Refused(message)) if reason == Reason::Restart || !is_fresh_worker => {
                    self.screen.message.set(Some(message));
                    self.passes.resume();
                }
                Err(Failure::Crashed(message)) if reason.keeps_view() => {
                    self.backend.client.update_value(Client::restart);
                    self.current.latest.write().file = None;
                    self.screen.message.set(Some(message));
                }
                Err(Failure::Refused(message) | Failure::Crashed(message)) => self.recover(message),
                Err(Failure::Cancelled) => self.recover(INTERRUPTED.into()),
            }
            self.steps.resume();
        });
    }

    /// Shows a file that the worker has opened.
    fn enter(self, files: Vec<File>, link: Link, reason: Reason, response: Response<Shown>, action: Action) {
        self.handles.write_value().open = files.clone();
        let (is_other_file, query) = (!reason.keeps_view(), &response.reply.bookmark.query);
        let is_new_entry =
            matches!(reason, Reason::NewFile | Reason::Example) && !self.address.has_led_to(&link.origin);
        if is_new_entry {
            self.address.leave_entry();
        } else if reason == Reason::Edit {
            self.address.note_edit();
        }
        if is_other_file {
            self.turn_to(files, &link, reason);
        } else if self.query.draft.get_untracked() == self.current.query.get_untracked() {
            // The places in it may have moved.
            self.query.draft.set(query.clone());
        }
        self.steps.show(response, action, is_other_file);
        self.passes.start_over();
        let Some(file) = self.current.file.get_untracked() else { return };
        document().set_title(&format!("{} – mlirscope", file.name));
        if is_other_file {
            self.screen.open_panels(link.panels, &file, !link.bookmark.view.compared.is_empty());
        }
        self.address.write(is_new_entry);
    }

    /// Leaves all that belongs to the file before.
    fn turn_to(self, files: Vec<File>, link: &Link, reason: Reason) {
        let (opening, spot) = match reason {
            Reason::Return(opening, spot) => (opening, spot),
            _ => (
                Opening {
                    tag: Tag::new(),
                    names: files.iter().map(File::name).collect(),
                    is_example: reason == Reason::Example,
                },
                None,
            ),
        };
        let recent = &mut self.handles.write_value().recent;
        recent.retain(|(tag, _)| *tag != opening.tag);
        recent.push_front((opening.tag, files));
        recent.truncate(MAX_RECENT_FILES);
        self.address.turn_to(link.origin.clone(), opening);
        self.steps.awaited_spot.set_value(spot);
        self.steps.drop_waiting();
        self.query.replace(link.bookmark.query.clone());
        self.wanted.set(None);
        self.screen.message.set(None);
        self.screen.dialog.set(None);
        self.screen.line.set(0);
    }

    pub(super) fn reopen(self, files: Vec<File>, reason: Reason) {
        self.open_alike(files, self.address.link_to(Origin::Unshared), reason);
    }

    pub(super) fn recover(self, message: String) {
        self.screen.dialog.set(None);
        self.cancel();
        self.screen.message.set(Some(message));
    }
}
