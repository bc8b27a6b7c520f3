//! What floats over the graph.

use std::time::Duration;

use leptos::prelude::*;
use mlirscope_core::analysis::query::Advice;
use mlirscope_core::session::page::{Action, Entry};
use mlirscope_core::views::Focus;

use super::controls::{Icon, IconButton};
use super::each::Each;
use super::query_bar::DidYouMean;
use super::rules::RuleChips;
use crate::canvas::{Viewport, ZOOM_STEP};
use crate::state::{Backend, Current, Files, QueryText, Screen, Steps};

/// Work that is done sooner shows no progress, which would flash and hold up the frame with the result.
const QUICK_WORK: Duration = Duration::from_millis(300);
const NEAREST_CALLERS: usize = 3;

#[component]
pub fn Overlays() -> impl IntoView {
    let (current, viewport) = (expect_context::<Current>(), expect_context::<Viewport>());
    view! {
        <div class="chips"><Breadcrumbs /> <FocusChip /> <OverviewChip /> <RuleChips /></div>
        <p class="hint blank" hidden=move || !current.is_blank()>"There are no ops to show here."</p>
        <div class="zoom">
            <IconButton icon=Icon::Plus label="Zoom in" action=move || viewport.zoom(ZOOM_STEP) />
            <IconButton icon=Icon::Minus label="Zoom out" action=move || viewport.zoom(1.0 / ZOOM_STEP) />
            <IconButton icon=Icon::Fit label="Fit the graph" action=move || viewport.fit() />
        </div>
    }
}

#[component]
fn Breadcrumbs() -> impl IntoView {
    let (current, steps) = (expect_context::<Current>(), expect_context::<Steps>());
    // Of a long trail, the first caller and the nearest are shown.
    let crumbs = move || {
        let mut callers = current.callers.get();
        if let Some(first_near) = callers.len().checked_sub(NEAREST_CALLERS).filter(|&first| first > 1) {
            callers.drain(1..first_near - 1);
            callers[1].label = "…".into();
        }
        callers.into_iter().enumerate()
    };
    view! {
        <Show when=move || !current.callers.read().is_empty()>
            <nav aria-label="Callers">
                <Each of=crumbs let((_, Entry { label, detail, target, .. }))>
                    <button title=detail on:click=move |_| if let Some(call) = target { steps.reveal(call) }>{label}</button>
                    <span aria-hidden="true">"›"</span>
                </Each>
                <strong>{move || current.function.get().label}</strong>
            </nav>
        </Show>
    }
}

#[component]
fn FocusChip() -> impl IntoView {
    let (current, steps) = (expect_context::<Current>(), expect_context::<Steps>());
    let part = move || match current.bookmark.read().view.focus {
        Focus::Everything => None,
        Focus::Matches => Some("the matches"),
        Focus::Changes => Some("the changes"),
        Focus::Neighbourhood => Some("a neighbourhood"),
    };
    view! {
        <Show when=move || part().is_some()>
            <div>"Showing only " {part} <button on:click=move |_| steps.act(Action::Focus(Focus::Everything))>"Show all"</button></div>
        </Show>
    }
}

#[component]
fn OverviewChip() -> impl IntoView {
    let (current, steps) = (expect_context::<Current>(), expect_context::<Steps>());
    let stop = move |_| steps.edit_view(|view| view.compared.clear());
    view! {
        <Show when=move || current.is_overview()>
            <div>"Overview" <button on:click=move |_| steps.act(Action::Switch)>"Show all ops"</button></div>
        </Show>
        <Show when=move || current.comparison().is_some()>
            <div>{move || current.comparison()} <button on:click=stop>"Stop comparing"</button></div>
        </Show>
    }
}

#[component]
pub fn Notices() -> impl IntoView {
    let (message, backend) = (expect_context::<Screen>().message, expect_context::<Backend>());
    let (files, advice) = (expect_context::<Files>(), expect_context::<QueryText>().advice);
    let (is_busy, (is_slow, set_slow)) = (Memo::new(move |_| backend.is_busy()), signal(false));
    Effect::new(move |timer: Option<Option<TimeoutHandle>>| {
        if let Some(timer) = timer.flatten() {
            timer.clear();
        }
        set_slow.set(false);
        is_busy.get().then(|| set_timeout_with_handle(move || set_slow.set(true), QUICK_WORK).ok()).flatten()
    });
    view! {
        <div class="notices">
            <Show when=move || message.read().is_some()>
                <div class="notice error" role="alert">
                    <span>{move || message.get()}</span>
                    <IconButton icon=Icon::Close label="Dismiss" action=move || message.set(None) />
                </div>
            </Show>
            {move || advice.get().map(|Advice { message, instead }| view! {
                <div class="notice advice" role="note">
                    <span>{message} <DidYouMean instead /></span>
                    <IconButton icon=Icon::Close label="Dismiss the note" action=move || advice.set(None) />
                </div>
            })}
            <Show when=move || is_slow.get()>
                <div class="notice progress">
                    <span class="spinner"></span>
                    <span>{move || backend.activity()} "…"</span>
                    <button on:click=move |_| files.cancel()>"Cancel"</button>
                </div>
            </Show>
        </div>
    }
}
