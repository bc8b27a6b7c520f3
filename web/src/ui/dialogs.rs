//! The frame of all dialogs, and those for extraction and help.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::extract::{Extraction, Options};
use mlirscope_core::session::{Entry, Reply, Request};
use mlirscope_core::weights::{abridge, clip};

use super::commands::COMMANDS;
use super::share;
use super::widgets::{Icon, button, checkbox, icon_button, sections};
use crate::app::{App, Dialog};
use crate::browser;

const MAX_PREVIEW_CHARACTERS: usize = 60_000;
const MAX_NOTES: usize = 5;

pub fn dialog(app: App) -> AnyView {
    let open = Memo::new(move |_| app.dialog.get());
    let frame = move || {
        let kind = open.get()?;
        let (title, build): (_, fn(App) -> AnyView) = match kind {
            Dialog::Extract => ("The slice as a function", extraction),
            Dialog::Share => ("Make a link to this view", share::share),
            Dialog::Help => ("How to use mlirscope", help),
        };
        let element = NodeRef::<html::Dialog>::new();
        Effect::new(move |_| element.get().map(|dialog| dialog.show_modal()));
        // The browser reports a closed dialog only later, by when the next key may have been pressed.
        let close = move || {
            element.try_get_untracked().flatten().inspect(|dialog| dialog.close());
            app.dialog.update(|open| *open = open.filter(|&open| open != kind));
        };
        Some(view! {
            <dialog node_ref=element aria-labelledby="dialog-title" on:cancel=move |_: web_sys::Event| close() on:close=move |_| close()>
                <div class="heading"><h2 id="dialog-title">{title}</h2> {icon_button(Icon::Close, "Close", close)}</div>
                {untrack(|| build(app))}
            </dialog>
        })
    };
    frame.into_any()
}

/// A button that copies a text and says whether it did.
pub fn copy_button(text: impl Fn() -> String + 'static) -> AnyView {
    let label = RwSignal::new("Copy");
    let on_click = move |_| {
        let text = text();
        spawn_local(async move {
            _ = label.try_set(if browser::copy(&text).await { "Copied" } else { "The browser refused to copy" })
        });
    };
    view! { <button on:click=on_click>{label}</button> }.into_any()
}

fn extraction(app: App) -> AnyView {
    let (without_weights, returns_all) = (RwSignal::new(false), RwSignal::new(false));
    let result = RwSignal::new(None::<Result<Extraction, String>>);
    Effect::new(move || {
        let options = Options {
            without_weights: without_weights.get(),
            only_unused_results: !returns_all.get(),
            ..Options::default()
        };
        result.set(None);
        spawn_local(async move {
            match app.try_ask(Request::Extract(options)).await.map(|response| response.reply) {
                Ok(Reply::Extraction(extraction)) => _ = result.try_set(Some(Ok(extraction))),
                other => _ = result.try_set(other.err().flatten().map(Err)),
            }
        });
    });
    let text =
        move || result.with_untracked(|result| Some(result.as_ref()?.as_ref().ok()?.text.clone())).unwrap_or_default();
    let body = move || {
        result.with(|result| match result {
            None => view! { <p class="hint">"Working…"</p> }.into_any(),
            Some(Err(message)) => view! { <p class="notice error" role="alert">{message.clone()}</p> }.into_any(),
            Some(Ok(Extraction { text: whole, notes })) => {
                let more = if notes.len() > MAX_NOTES { " The text lists more." } else { "" };
                let notes = (!notes.is_empty()).then(|| view! { <p class="notice">{notes[..notes.len().min(MAX_NOTES)].join(" ")} {more}</p> });
                let preview = clip(&abridge(&clip(whole, 20 * MAX_PREVIEW_CHARACTERS)), MAX_PREVIEW_CHARACTERS).into_owned();
                view! {
                    {notes}
                    <pre class="extracted" tabindex="0">{preview}</pre>
                    <div class="actions">
                        {copy_button(text)}
                        {button("Download", move || browser::save(&app.file_name("-slice.mlir"), "text/plain", text().as_bytes()))}
                        {button("Open as graph", move || app.offer_text(&app.file_name("-slice.mlir"), &text()))}
                    </div>
                }
                .into_any()
            }
        })
    };
    view! {
        <div class="controls">
            {checkbox("Turn large constants into arguments", without_weights)} {checkbox("Return every result, not only the unused ones", returns_all)}
        </div>
        {body}
    }
    .into_any()
}

fn help(app: App) -> AnyView {
    let pointer = [
        ("Scroll or drag", "Pan"),
        ("Ctrl+scroll or pinch", "Zoom"),
        ("Click, right-click", "Inspect, trace"),
        ("Shift+click", "Pick several ops"),
        ("Double-click, Enter", "Open a region, follow a call"),
        ("Arrow keys", "Move along edges"),
    ];
    let keys = COMMANDS
        .iter()
        .filter(|command| !command.keys.is_empty())
        .map(|command| Entry::new(command.keys.join("  or  "), command.label));
    let searches = [("conv 3x3", "Ops that mention all these words"), ("120:8", "The op at this line and column")];
    let matchers = mlirscope_core::query::matchers()
        .iter()
        .map(|matcher| Entry::new(matcher.signature(), matcher.help.replace('`', "")));
    let entry = |(label, detail): (&str, &str)| Entry::new(label, detail);
    view! {
        <div class="help" tabindex="0" role="group" aria-label="Keys and matchers">
            <div>{sections(app, vec![("Pointer and keys".into(), pointer.map(entry).into_iter().chain(keys).collect())])}</div>
            <div class="stacked">{sections(app, vec![("What the search field takes".into(), searches.map(entry).into_iter().chain(matchers).collect())])}</div>
        </div>
    }
    .into_any()
}
