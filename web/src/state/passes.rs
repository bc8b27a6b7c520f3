//! Background work on a pass log: the changes of each pass, and the query's matches after each.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::analysis::diff::Row;
use mlirscope_core::session::page::Counts;
use mlirscope_core::session::page::requests::{AnalysePasses, CountMatches, ListPasses};

use super::{Backend, Current};
use crate::browser;

#[derive(Clone, Copy)]
pub struct Passes {
    current: Current,
    backend: Backend,
    pub rows: ReadSignal<Vec<Row>>,
    /// How many rows have their counts.
    pub analysed: ReadSignal<usize>,
    pub counts: ReadSignal<Counts>,
    set_rows: WriteSignal<Vec<Row>>,
    set_analysed: WriteSignal<usize>,
    set_counts: WriteSignal<Counts>,
}

impl Passes {
    pub(super) fn new() -> Self {
        let ((rows, set_rows), (analysed, set_analysed)) = (signal(Vec::new()), signal(0));
        let (counts, set_counts) = signal(Counts::default());
        let (current, backend) = (expect_context(), expect_context());
        let passes = Self { current, backend, rows, analysed, counts, set_rows, set_analysed, set_counts };
        let job = Memo::new(move |_| (current.query.get(), passes.count()));
        Effect::new(move || {
            let (query, dumps) = job.get();
            set_counts.set(Counts::default());
            spawn_local(passes.count_matches(query, dumps));
        });
        passes
    }

    pub fn count(self) -> usize {
        self.rows.read().len()
    }

    pub(super) fn start_over(self) {
        self.set_rows.set(Vec::new());
        self.set_analysed.set(0);
        self.resume();
    }

    pub(super) fn resume(self) {
        if untrack(|| self.current.is_log()) {
            spawn_local(async move { _ = self.analyse().await });
        }
    }

    async fn analyse(self) -> Option<()> {
        if self.rows.read_untracked().is_empty() {
            self.set_rows.set(self.backend.ask(ListPasses {}).await.ok()?.reply);
        }
        while let from = self.analysed.get_untracked()
            && from < self.rows.with_untracked(Vec::len)
        {
            let rows = self.backend.ask(AnalysePasses { from }).await.ok()?.reply;
            self.set_analysed.set(from + rows.len());
            self.set_rows.write().splice(from..from + rows.len(), rows);
        }
        browser::mark("mlirscope:passes-analysed", &[("dumps", self.analysed.get_untracked())]);
        Some(())
    }

    async fn count_matches(self, query: String, dumps: usize) {
        let counted = || self.counts.with_untracked(|counts| counts.totals.len());
        while let from = counted()
            && from < dumps
            && !query.trim().is_empty()
        {
            let response = self.backend.ask(CountMatches { query: query.clone(), from }).await;
            let is_current = self.current.query.get_untracked() == query && counted() == from;
            let Some(more) = response.ok().filter(|_| is_current).map(|response| response.reply) else { return };
            let mut counts = self.set_counts.write();
            counts.totals.extend(more.totals);
            counts.appears = more.appears;
            counts.disappears = more.disappears;
        }
    }
}
