//! The Share dialog. No IR gets into the address bar before the user asks for the link.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::link::{Bookmark, Link, Origin};
use mlirscope_core::session::{Reply, Request};

use super::dialogs::copy_button;
use super::widgets::{checkbox, when};
use crate::app::App;
use crate::browser::thousands;

/// Many chat and issue systems cut off a longer link.
const LONG_LINK: usize = 8000;

async fn prepare(app: App, slice: bool, without_weights: bool, embeds: bool) -> Result<Link, Option<String>> {
    let mut bookmark = app.bookmark.get_untracked();
    if !embeds && !slice && !without_weights {
        return Ok(Link { origin: app.origin.get_untracked(), bookmark });
    }
    let Reply::Packed(packed) = app.try_ask(Request::Pack { slice, without_weights }).await?.reply else {
        return Err(None);
    };
    if slice {
        bookmark = Bookmark {
            view: mlirscope_core::graph::View { options: bookmark.view.options, ..Default::default() },
            ..Bookmark::default()
        };
    }
    let name = if slice {
        "slice.mlir".into()
    } else {
        app.document.get_untracked().map(|document| document.name).unwrap_or_default()
    };
    let origin = match packed {
        Some(ir) => Origin::Packed { name, ir },
        None if slice => return Err(Some("Even this slice is too large for a link.".into())),
        None => app.named_origin().await.ok_or(Some("The file can no longer be read. Open it again.".to_owned()))?,
    };
    Ok(Link { origin, bookmark })
}

fn describe(link: &Link, slice: bool, without_weights: bool) -> String {
    let length = window().location().href().unwrap_or_default().split('#').next().map_or(0, str::len)
        + 1
        + link.fragment().len();
    let content = match &link.origin {
        Origin::Packed { .. } => {
            let (part, weights) = (
                if slice { "the extracted slice" } else { "the whole file" },
                if without_weights { ", without its weights" } else { "" },
            );
            format!("The link holds the IR itself: {part}{weights}. Anyone who has the link can read it.")
        }
        Origin::Named { name, .. } => format!(
            "This IR is too large for a link. The link holds only the name and the hash of {name}, and asks its reader for that file."
        ),
        Origin::Address { url, .. } => format!("The link holds no IR. It loads it from {url}."),
        Origin::Unshared => String::new(),
    };
    let warning = if length > LONG_LINK { " Some chat tools cut off a link that long." } else { "" };
    format!("{content} It is {} characters long.{warning}", thousands(length))
}

pub fn share(app: App) -> AnyView {
    // An address on the page's own server, as that of `mlirscope view`, is of no use to anyone else.
    let is_local =
        |url: &str| window().location().origin().is_ok_and(|own| url.starts_with(&own)) && url.contains("/file/");
    let has_address =
        app.origin.with_untracked(|origin| matches!(origin, Origin::Address { url, .. } if !is_local(url)));
    let (slice, without_weights, embeds) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(!has_address));
    let (prepared, created) = (RwSignal::new(None::<Result<Link, String>>), RwSignal::new(None::<String>));
    let choice = Memo::new(move |_| (slice.get(), without_weights.get(), embeds.get()));
    Effect::new(move || {
        let chosen = choice.get();
        prepared.set(None);
        created.set(None);
        spawn_local(async move {
            let link = prepare(app, chosen.0, chosen.1, chosen.2).await;
            if choice.try_get_untracked() == Some(chosen) {
                prepared.set(link.map_or_else(|message| message.map(Err), |link| Some(Ok(link))));
            }
        });
    });
    let summary = move || match prepared.get() {
        Some(Ok(link)) => describe(&link, slice.get_untracked(), without_weights.get_untracked()),
        Some(Err(message)) => message,
        None => "Measuring the link…".into(),
    };
    let create = move |_| {
        created.set(prepared.get_untracked().and_then(Result::ok).map(|link| app.publish(link, !slice.get_untracked())))
    };
    let result = move || {
        let url = created.get()?;
        let select_all = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
        Some(
            view! { <input type="text" readonly aria-label="The link" prop:value=url.clone() on:focus=select_all /> {copy_button(move || url.clone())} },
        )
    };
    let has_slice = move || app.matches.get().is_some_and(|count| count.members > 0);
    view! {
        <div class="share">
            <p role="status">{summary}</p>
            {has_address.then(|| checkbox("Put the IR itself in the link", embeds))}
            {when(has_slice, move || checkbox("Only the extracted slice", slice))}
            {checkbox("Leave out the weights", without_weights)}
            <div class="actions">
                <button class="primary" disabled=move || !prepared.with(|link| matches!(link, Some(Ok(_)))) on:click=create>"Create link"</button>
                {result}
            </div>
        </div>
    }
    .into_any()
}
