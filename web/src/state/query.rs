//! What is in the query bar, run or not.

use leptos::prelude::*;
use mlirscope_core::analysis::query::{Advice, QueryError};

const MAX_HISTORY: usize = 30;

#[derive(Clone, Copy)]
pub struct QueryText {
    pub draft: RwSignal<String>,
    pub error: RwSignal<Option<QueryError>>,
    pub advice: RwSignal<Option<Advice>>,
    /// The latest first.
    pub history: ReadSignal<Vec<String>>,
    set_history: WriteSignal<Vec<String>>,
}

impl QueryText {
    pub(super) fn new() -> Self {
        let (history, set_history) = signal(Vec::new());
        Self {
            draft: RwSignal::default(),
            error: RwSignal::default(),
            advice: RwSignal::default(),
            history,
            set_history,
        }
    }

    /// The mistake in what was there before is gone with it.
    pub fn replace(self, draft: String) {
        self.draft.set(draft);
        self.error.set(None);
        self.advice.set(None);
    }

    pub(super) fn remember(self, query: &str) {
        let mut history = self.set_history.write();
        history.retain(|old| old != query);
        history.insert(0, query.into());
        history.truncate(MAX_HISTORY);
    }
}
