//! The Share dialog. No IR gets into the address bar before the user asks for the link.

use std::sync::Arc;

use leptos::prelude::*;
use mlirscope_core::base::thousands;
use mlirscope_core::session::link::{Bookmark, Link, Origin};
use mlirscope_core::session::page::requests::Pack;
use mlirscope_core::session::page::{Packed, Sharing};
use mlirscope_core::views::View;

use super::controls::Checkbox;
use super::dialogs::{CopyButton, Preview};
use crate::browser;
use crate::state::App;
use crate::worker::Response;

/// Many chat and issue systems cut off a longer link.
const LONG_LINK: usize = 8000;

#[derive(Clone)]
struct Prepared {
    link: Link,
    /// The IR in the link, if it holds any.
    text: Option<Arc<str>>,
}

async fn prepare(app: App, choice: Sharing, embeds: bool) -> Result<Prepared, Option<String>> {
    let whole = |origin| app.address.link_to(origin);
    if !embeds && !choice.only_slice && !choice.without_weights {
        return Ok(Prepared { link: whole(app.address.origin()), text: None });
    }
    let Response { reply: packed, bytes, .. } = app.backend.ask(Pack { choice }).await?;
    let link = match packed {
        None if choice.only_slice => return Err(Some("Even this slice is too large for a link.".into())),
        None => {
            let origin =
                app.files.named_origin().await.ok_or(Some("The file can no longer be read. Open it again.".into()))?;
            return Ok(Prepared { link: whole(origin), text: None });
        }
        Some(Packed { origin, function }) if choice.only_slice => {
            let options = app.current.bookmark.read_untracked().view.options;
            let view = View { function: function.unwrap_or_default(), options, ..View::default() };
            Link { origin, bookmark: Bookmark { view, ..Bookmark::default() }, ..Link::default() }
        }
        Some(packed) => whole(packed.origin),
    };
    Ok(Prepared { link, text: Some(String::from_utf8_lossy(&bytes).into()) })
}

fn describe(Prepared { link, text }: &Prepared, Sharing { only_slice, without_weights, .. }: Sharing) -> String {
    let length = window().location().href().unwrap_or_default().split('#').next().map_or(0, str::len)
        + 1
        + link.fragment().len();
    let content = match &link.origin {
        Origin::Packed { name, parts, rules, .. } => {
            let (part, weights) = (
                match () {
                    () if only_slice => "the extracted slice".into(),
                    () if parts.is_empty() => "the whole file".into(),
                    () => format!("all {name} with their names"),
                },
                if without_weights { ", without its weights" } else { "" },
            );
            let has_locations = text.as_ref().is_some_and(|text| text.contains("loc(\""));
            let paths = if has_locations { " Its locations may name private paths." } else { "" };
            let rules = if rules.is_empty() { "" } else { ", and those of your rules that it needs" };
            format!("The link holds the IR itself: {part}{weights}{rules}. Anyone who has the link can read it.{paths}")
        }
        Origin::Named(files) => {
            let names =
                if let [(only, _)] = &files[..] { only.clone() } else { format!("each of {} files", files.len()) };
            format!(
                "This IR is too large for a link. The link holds only the name and the hash of {names}, and asks its reader for the IR."
            )
        }
        Origin::Address { url, .. } => format!("The link holds no IR. It loads it from {url}."),
        Origin::Unshared => String::new(),
    };
    let warning = if length > LONG_LINK { " Some chat tools cut off a link that long." } else { "" };
    format!("{content} It is {} characters long.{warning}", thousands(length))
}

/// Whether the file was loaded from an address that others can reach. One of `mlirscope view` is none.
fn has_public_address(origin: &Origin) -> bool {
    matches!(origin, Origin::Address { url, .. } if !url.starts_with("./file/"))
}

#[component]
pub fn ShareDialog() -> impl IntoView {
    let app @ App { current, address, .. } = expect_context();
    let has_address = has_public_address(&address.origin());
    let [slice, without_weights, with_locations, embeds] = [false, false, false, !has_address].map(RwSignal::new);
    let choice = Memo::new(move |_| {
        let (only_slice, without_weights, with_locations) = (slice.get(), without_weights.get(), with_locations.get());
        (Sharing { only_slice, without_weights, with_locations }, embeds.get())
    });
    let (created, set_created) = signal(None::<String>);
    let resource = LocalResource::new(move || {
        let chosen = choice.get();
        // The address must not hold more than the dialog shows.
        if created.read_untracked().is_some() {
            address.withdraw();
            set_created.set(None);
        }
        async move { (chosen, prepare(app, chosen.0, chosen.1).await) }
    });
    // A link that was prepared for another choice must not be on offer meanwhile.
    let outcome = move || resource.get().filter(|(chosen, _)| *chosen == choice.get()).map(|(_, outcome)| outcome);
    let prepared = move || outcome()?.ok();
    let summary = move || match outcome() {
        Some(Ok(prepared)) => describe(&prepared, choice.get().0),
        Some(Err(Some(message))) => message,
        _ => "Measuring the link…".into(),
    };
    let text = move || prepared()?.text;
    let save = move |_| {
        if let Some(text) = text() {
            browser::save(&current.file_name("-shared.mlir"), "text/plain", text.as_bytes());
        }
    };
    let publish = move |Prepared { link, text }| {
        address.publish(link, text.is_some() && !slice.get() && !without_weights.get(), slice.get())
    };
    let create = move |_| set_created.set(prepared().map(publish));
    let select_all = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let url = Signal::derive(move || created.get().unwrap_or_default());
    view! {
        <div class="share">
            <p role="status">{summary}</p>
            <div class="controls">
                <Show when=move || has_address><Checkbox label="Put the IR itself in the link" is_checked=embeds /></Show>
                <Checkbox label="Leave out the weights" is_checked=without_weights />
                <Show when=move || current.matches.get().is_some_and(|count| count.members != 0)>
                    <Checkbox label="Only the extracted slice" is_checked=slice />
                </Show>
                <Show when=move || slice.get()><Checkbox label="Keep locations" is_checked=with_locations /></Show>
            </div>
            {move || text().map(|text| view! { <Preview label="The text that the link holds" text /> })}
            <div class="actions">
                <button class="primary" disabled=move || prepared().is_none() on:click=create>"Create link"</button>
                <Show when=move || text().is_some()><button on:click=save>"Save the text"</button></Show>
                <Show when=move || created.read().is_some()>
                    <input type="text" readonly aria-label="The link" prop:value=url on:focus=select_all />
                    <CopyButton text=url />
                </Show>
            </div>
        </div>
    }
}
