//! The page before a file is open.

use leptos::prelude::*;
use mlirscope_core::session::link::Origin;

use super::commands::pick_file;
use super::intake::PASTED;
use super::rules::RuleChips;
use crate::state::{EXAMPLES, Example, Files, Wanted};

#[component]
pub fn StartPage() -> impl IntoView {
    let files = expect_context::<Files>();
    let example = |example: &'static Example| {
        view! { <button on:click=move |_| files.open_example(example)><strong>{example.title}</strong> <span>{example.about}</span></button> }
    };
    view! {
        <div class="start">
            <h2><span class="logo"></span> "mlirscope"</h2>
            <p>"See any MLIR file as a graph, query it, and extract a slice. Your files never leave the browser."</p>
            {move || files.wanted.get().map(|wanted| view! { <WantedFile wanted /> })}
            <div class="drop">
                <button class="primary" on:click=|_| pick_file()>"Open a file"</button>
                <span>"or drop one here, or paste IR"</span>
                <small>"Text or bytecode in any dialect, a pass log, two files to compare, or .rules for your dialect"</small>
            </div>
            <div class="chips"><RuleChips /></div>
            <div class="examples">{EXAMPLES.each_ref().map(example)}</div>
        </div>
    }
}

#[component]
fn WantedFile(wanted: Wanted) -> impl IntoView {
    let (files, Wanted { link, missing, is_mismatched, .. }) = (expect_context::<Files>(), wanted);
    let (names, them) = match &missing[..] {
        [only] => (only.clone(), "it"),
        [first, second] => (format!("{first} and {second}"), "them"),
        all => (
            format!("{} and {} more files", all.first().map_or("", String::as_str), all.len().saturating_sub(1)),
            "them",
        ),
    };
    let text = match link.origin {
        Origin::Named(_) if is_mismatched => {
            format!("That is a different file from those that this link was made for. Open {names}.")
        }
        Origin::Named(all) if all.len() > missing.len() => format!("This link also needs {names}. Open {them} too."),
        Origin::Named(_) => format!("This link is for {names}, too large to be in it. Open {them} to see the view."),
        _ if missing == [PASTED] => "The page keeps no IR. Paste yours again to return to your view.".into(),
        _ if !missing.is_empty() => format!("The page keeps no IR. Open {names} again to return to your view."),
        _ => format!("The address holds no IR. Open a file to run its query on it: {}", link.bookmark.query),
    };
    view! {
        <div class="notice" role="alert">
            <span>{text}</span>
            <Show when=move || is_mismatched><button on:click=move |_| files.open_anyway()>"Use it anyway"</button></Show>
            <button on:click=move |_| files.wanted.set(None)>"Dismiss"</button>
        </div>
    }
}
