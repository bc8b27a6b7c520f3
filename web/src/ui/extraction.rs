//! The Extract dialog.

use std::sync::Arc;

use leptos::either::EitherOf3;
use leptos::prelude::*;
use mlirscope_core::analysis::extract::{Extraction, Options};
use mlirscope_core::analysis::weights::abridge;
use mlirscope_core::base::thousands;
use mlirscope_core::session::page::requests::Extract;

use super::controls::Checkbox;
use super::dialogs::{CopyButton, Preview};
use crate::browser;
use crate::state::{Backend, Current, Files};

const MAX_NOTES: usize = 12;

#[component]
pub fn ExtractionDialog() -> impl IntoView {
    let backend = expect_context::<Backend>();
    let [without_weights, returns_all, with_locations] = [false; 3].map(RwSignal::new);
    let options = move || Options {
        without_weights: without_weights.get(),
        only_unused_results: !returns_all.get(),
        with_locations: with_locations.get(),
        ..Options::default()
    };
    let extracted = LocalResource::new(move || {
        let options = options();
        async move { (options.clone(), backend.ask(Extract { options }).await.map(|it| Arc::new(it.reply))) }
    });
    // What was made with other options must not be on offer meanwhile.
    let body = move || match extracted.get().filter(|(used, _)| *used == options()) {
        Some((_, Ok(extraction))) => EitherOf3::A(view! { <Extracted extraction /> }),
        Some((_, Err(Some(message)))) => EitherOf3::B(view! { <p class="notice error" role="alert">{message}</p> }),
        _ => EitherOf3::C(view! { <p class="hint">"Working…"</p> }),
    };
    view! {
        <div class="controls">
            <Checkbox label="Turn large constants into arguments" is_checked=without_weights />
            <Checkbox label="Return every result, not only the unused ones" is_checked=returns_all />
            <Checkbox label="Keep locations" is_checked=with_locations />
        </div>
        {body}
    }
}

#[component]
fn Extracted(extraction: Arc<Extraction>) -> impl IntoView {
    let (files, name) = (expect_context::<Files>(), expect_context::<Current>().file_name("-slice.mlir"));
    let more = extraction.notes.len().checked_sub(MAX_NOTES).filter(|&more| more > 0);
    let more = more.map(|more| format!("The text has {} more notes.", thousands(more)));
    let notes = extraction.notes.iter().take(MAX_NOTES).cloned().chain(more).map(|note| view! { <li>{note}</li> });
    let notes = (!extraction.notes.is_empty())
        .then(|| view! { <ul class="notice notes" aria-label="Notes">{notes.collect_view()}</ul> });
    let shown = abridge(&extraction.text).into_owned();
    let saved = StoredValue::new((name, extraction));
    let download = move |_| saved.with_value(|(name, it)| browser::save(name, "text/plain", it.text.as_bytes()));
    let open =
        move |_| saved.with_value(|(name, it)| files.offer_text(name, &it.text, it.function.as_deref().unwrap_or("")));
    view! {
        {notes}
        <Preview label="The extracted text" text=shown />
        <div class="actions">
            <CopyButton text=Signal::derive(move || saved.read_value().1.text.clone()) />
            <button on:click=download>"Download"</button>
            <button on:click=open>"Open as graph"</button>
        </div>
    }
}
