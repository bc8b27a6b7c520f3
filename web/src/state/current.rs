//! What the worker last said is shown. Components only read it.

use std::sync::Arc;

use leptos::prelude::*;
use mlirscope_core::session::link::Bookmark;
use mlirscope_core::session::page::{Details, Entry, FileInfo, MatchCount};

#[derive(Default)]
pub(super) struct Latest {
    pub bookmark: Bookmark,
    pub file: Option<Arc<FileInfo>>,
    pub version: u32,
    pub function: Entry,
    pub callers: Vec<Entry>,
    pub selected_line: u32,
    pub is_blank: bool,
    pub is_compared: bool,
    pub is_overview: bool,
    pub comparison: Option<String>,
    pub matches: Option<MatchCount>,
    pub details: Option<Details>,
}

#[derive(Clone, Copy)]
pub struct Current {
    pub(super) latest: RwSignal<Latest>,
    pub bookmark: Memo<Bookmark>,
    pub file: Memo<Option<Arc<FileInfo>>>,
    /// Changes whenever another IR is shown, however like the last.
    pub version: Memo<u32>,
    pub function: Memo<Entry>,
    /// The calls through which the function was entered, outermost first.
    pub callers: Memo<Vec<Entry>>,
    /// 0 if nothing is selected.
    pub selected_line: Memo<u32>,
    pub matches: Memo<Option<MatchCount>>,
    pub details: Memo<Option<Details>>,
    /// The query that is in force.
    pub query: Memo<String>,
    /// 0 unless it is a log.
    pub dump: Memo<usize>,
}

impl Current {
    pub(super) fn new() -> Self {
        let latest = RwSignal::<Latest>::default();
        Self {
            latest,
            bookmark: part(latest, |latest| latest.bookmark.clone()),
            file: part(latest, |latest| latest.file.clone()),
            version: part(latest, |latest| latest.version),
            function: part(latest, |latest| latest.function.clone()),
            callers: part(latest, |latest| latest.callers.clone()),
            selected_line: part(latest, |latest| latest.selected_line),
            matches: part(latest, |latest| latest.matches),
            details: part(latest, |latest| latest.details.clone()),
            query: part(latest, |latest| latest.bookmark.query.clone()),
            dump: part(latest, |latest| latest.bookmark.dump.unwrap_or(0)),
        }
    }

    /// Something about the open file; the default if there is none.
    pub fn of_file<T: Default>(self, get: impl FnOnce(&FileInfo) -> T) -> T {
        self.file.get().as_deref().map(get).unwrap_or_default()
    }

    pub fn is_open(self) -> bool {
        self.of_file(|_| true)
    }

    pub fn is_log(self) -> bool {
        self.of_file(|file| file.dumps > 0)
    }

    /// Whether the view has no node at all.
    pub fn is_blank(self) -> bool {
        self.latest.read().is_blank
    }

    /// Whether there is an earlier state of the function.
    pub fn is_compared(self) -> bool {
        self.latest.read().is_compared
    }

    pub fn is_overview(self) -> bool {
        self.latest.read().is_overview
    }

    /// In words, if the changes that are shown are those of an odd copy.
    pub fn comparison(self) -> Option<String> {
        self.latest.read().comparison.clone()
    }

    /// Whether there can be two states to show side by side.
    pub fn has_two_states(self) -> bool {
        self.is_log() || self.comparison().is_some()
    }

    /// A name for a download, from that of the file.
    pub fn file_name(self, ending: &str) -> String {
        untrack(|| self.of_file(|file| format!("{}{ending}", file.name.split('.').next().unwrap_or_default())))
    }
}

fn part<T: PartialEq + Send + Sync + 'static>(latest: RwSignal<Latest>, get: fn(&Latest) -> T) -> Memo<T> {
    Memo::new(move |_| latest.with(get))
}
