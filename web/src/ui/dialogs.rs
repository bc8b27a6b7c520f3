//! The frame of all dialogs, and what several have.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::base::thousands;

use super::controls::{Icon, IconButton};
use super::extraction::ExtractionDialog;
use super::help::HelpDialog;
use super::share::ShareDialog;
use crate::browser;
use crate::state::{Dialog, Screen};

const MAX_PREVIEW_BYTES: usize = 60_000;

#[component]
pub fn Dialogs() -> impl IntoView {
    view! {
        <Modal kind=Dialog::Extract title="The slice as a function"><ExtractionDialog /></Modal>
        <Modal kind=Dialog::Share title="Make a link to this view"><ShareDialog /></Modal>
        <Modal kind=Dialog::Help title="How to use mlirscope"><HelpDialog /></Modal>
    }
}

#[component]
fn Modal(kind: Dialog, title: &'static str, children: ChildrenFn) -> impl IntoView {
    let open = expect_context::<Screen>().dialog;
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move |_| element.get().map(|dialog| dialog.show_modal()));
    // The browser reports a closed dialog only later, by when the next key may have been pressed.
    let close = move || {
        element.get_untracked().inspect(|dialog| dialog.close());
        open.update(|open| *open = open.filter(|&open| open != kind));
    };
    let on_closed = move |event: web_sys::Event| {
        if event_target::<web_sys::Element>(&event).is_connected() {
            close();
        }
    };
    view! {
        <Show when=move || open.get() == Some(kind)>
            <dialog node_ref=element aria-labelledby="dialog-title" on:cancel=on_closed on:close=on_closed>
                <div class="heading">
                    <h2 id="dialog-title">{title}</h2>
                    <IconButton icon=Icon::Close label="Close" action=close />
                </div>
                {children()}
            </dialog>
        </Show>
    }
}

/// Copies a text, and says whether it did.
#[component]
pub fn CopyButton(#[prop(into)] text: Signal<String>) -> impl IntoView {
    let (label, set_label) = signal("Copy");
    let on_click = move |_| {
        let text = text.get_untracked();
        spawn_local(async move {
            set_label.try_set(if browser::copy(&text).await { "Copied" } else { "The browser refused to copy" });
        });
    };
    view! { <button on:click=on_click>{label}</button> }
}

/// The start of a text that is about to leave the page, and how much more there is.
#[component]
pub fn Preview(label: &'static str, text: impl AsRef<str>) -> impl IntoView {
    let (start, rest) = text.as_ref().split_at(text.as_ref().floor_char_boundary(MAX_PREVIEW_BYTES));
    let more = format!("{} more bytes follow. Save the text to see all of it.", thousands(rest.len()));
    view! {
        <pre class="extracted" tabindex="0" role="group" aria-label=label>{start.to_owned()}</pre>
        {(!rest.is_empty()).then(|| view! { <p class="hint">{more}</p> })}
    }
}
