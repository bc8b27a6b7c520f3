//! All about the selected op, value or function.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::ir::OpId;
use mlirscope_core::session::page::requests::SaveConstant;
use mlirscope_core::session::page::{Action, Details, Entry, Statistics};
use mlirscope_core::views::Focus;

use super::charts::area_path;
use super::controls::{CountField, Icon, IconButton};
use super::each::Each;
use super::entries::{Entries, Sections};
use super::splitter::Splitter;
use crate::browser;
use crate::canvas::Viewport;
use crate::state::{Backend, Current, Screen, Steps};

const MAX_DEPTH: u32 = 1_000_000;

#[component]
pub fn Inspector() -> impl IntoView {
    let details = expect_context::<Current>().details;
    let announcement = move || details.read().as_ref().map(|it| format!("Selected {}, line {}", it.title, it.line));
    view! {
        <div class="unseen" aria-live="polite">{announcement}</div>
        <Show when=move || details.read().is_some()>
            <aside class="inspector" aria-label="Inspector">
                <Splitter name="inspector" label="Resize the inspector" />
                <div class="scroll"><Selection details=Memo::new(move |_| details.get().unwrap_or_default()) /></div>
            </aside>
        </Show>
    }
}

/// It changes in place, so that a link in it can be followed again and again from the keyboard.
#[component]
fn Selection(details: Memo<Details>) -> impl IntoView {
    let (screen, steps) = (expect_context::<Screen>(), expect_context::<Steps>());
    let line = move || details.read().line;
    let constant = Memo::new(move |_| details.with(|details| details.op.zip(details.statistics.clone())));
    view! {
        <div class="heading">
            <h2>{move || details.read().title.clone()}</h2>
            <IconButton icon=Icon::Close label="Close the inspector" action=move || steps.clear_selection() />
        </div>
        <p class="kind">
            {move || details.read().kind.clone()}
            <Show when=move || line() != 0>
                <button on:click=move |_| screen.show_line(line())>{move || format!("line {}", line())}</button>
            </Show>
        </p>
        <pre tabindex="0">{move || details.read().text.clone()}</pre>
        <Show when=move || details.read().op.is_some()><OpActions /></Show>
        <Show when=move || details.read().group.is_some()><GroupActions details /></Show>
        {move || constant.get().map(|(op, statistics)| view! { <Constant op statistics /> })}
        <Sections sections=Signal::derive(move || details.read().sections.clone()) />
    }
}

/// Each writes its query into the bar, so that it can be edited and shared.
#[component]
fn OpActions() -> impl IntoView {
    let (current, steps) = (expect_context::<Current>(), expect_context::<Steps>());
    let Screen { menu, trace_depth, .. } = expect_context();
    let run = move |query: fn(&Details, u32) -> String| {
        move |_| {
            if let Some(details) = current.details.get_untracked() {
                menu.set(None);
                steps.run_query(query(&details, trace_depth.get_untracked()));
            }
        }
    };
    let focus = move |_| {
        menu.set(None);
        steps.act(Action::Focus(Focus::Neighbourhood));
    };
    let on_depth = move |depth: Option<u32>| trace_depth.set(depth.unwrap_or(1));
    view! {
        <div class="actions">
            <button on:click=run(|op, depth| format!("traceBack({}, {depth})", op.query))>"What feeds this"</button>
            <button on:click=run(|op, depth| format!("traceForward({}, {depth})", op.query))>"What uses this"</button>
            <CountField label="Depth" value=Signal::derive(move || Some(trace_depth.get())) most=MAX_DEPTH on_change=on_depth />
            <button on:click=run(|op, _| op.kind_query.clone())>"All ops like this"</button>
            <button on:click=focus>"Only its neighbours"</button>
        </div>
    }
}

#[component]
fn GroupActions(details: Memo<Details>) -> impl IntoView {
    let (viewport, steps) = (expect_context::<Viewport>(), expect_context::<Steps>());
    let press = move |control| {
        viewport.selection().map(|(node, _)| viewport.hold(node));
        details.read_untracked().group.inspect(|&group| steps.press(group, control));
    };
    view! {
        <div class="actions">
            <Each of=move || details.read().controls.clone() let((control, label))>
                <button on:click=move |_| press(control)>{label}</button>
            </Each>
            <button on:click=move |_| steps.run_query(details.get_untracked().query)>"Query its ops"</button>
        </div>
    }
}

#[component]
pub fn NodeMenu() -> impl IntoView {
    let menu = expect_context::<Screen>().menu;
    let left = move || format!("min({}px, 100vw - 200px)", menu.get().unwrap_or_default().1[0]);
    let top = move || format!("min({}px, 100vh - 190px)", menu.get().unwrap_or_default().1[1]);
    view! {
        <Show when=move || menu.get().is_some()>
            <div class="menu node-menu" role="group" aria-label="Op menu" style:left=left style:top=top><OpActions /></div>
        </Show>
    }
}

#[component]
fn Constant(op: OpId, statistics: Statistics) -> impl IntoView {
    let (backend, screen) = (expect_context::<Backend>(), expect_context::<Screen>());
    let Statistics { name, values, figures, histogram } = statistics;
    let save = move |_| {
        let name = format!("{name}.npy");
        spawn_local(async move {
            match backend.ask(SaveConstant { op }).await {
                Ok(response) => browser::save(&name, "application/octet-stream", &response.bytes),
                Err(message) => screen.message.set(message),
            }
        });
    };
    let chart = histogram.iter().max().map(|&highest| {
        view! {
            <svg
                class="chart histogram"
                role="img"
                aria-label="Histogram from the minimum to the maximum"
                viewBox=format!("0 0 {} 1", histogram.len())
                preserveAspectRatio="none"
            >
                <path class="series" d=area_path(&histogram, &[], highest) />
            </svg>
        }
    });
    let entries: Vec<_> = figures.into_iter().map(|(name, figure)| Entry::new(name, figure)).collect();
    view! {
        <section>
            <h3>"Constant"</h3>
            <pre tabindex="0">{values}</pre>
            {chart}
            <Entries entries />
            <div class="actions"><button on:click=save>"Save as .npy"</button></div>
        </section>
    }
}
