//! All about the selected op, value or function.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::graph::Focus;
use mlirscope_core::ir::OpId;
use mlirscope_core::session::{Details, Entry, Request, Statistics};

use super::commands::set_focus;
use super::widgets::{Icon, area_path, button, entries, icon_button, sections, when};
use crate::app::{App, Pane};
use crate::browser;

pub fn inspector(app: App) -> AnyView {
    let content = move || {
        let Details { title, kind, text, line, op, sections: lists, statistics, .. } = app.details.get()?;
        let show_line = move || {
            app.line.set(line);
            app.pane.set(Some(Pane::Source));
        };
        Some(view! {
            <div class="heading"><h2>{title}</h2> {icon_button(Icon::Close, "Close the inspector", move || app.clear_selection())}</div>
            <p class="kind">{kind} {(line > 0).then(|| button(format!("line {line}"), show_line))}</p>
            <pre tabindex="0">{text}</pre>
            {op.map(|_| op_actions(app))}
            {op.zip(statistics).map(|(op, statistics)| constant(app, op, statistics))}
            {sections(app, lists)}
        })
    };
    let announcement = move || {
        app.details.with(|details| {
            details.as_ref().map(|details| format!("Selected {}, line {}", details.title, details.line))
        })
    };
    view! {
        <div class="unseen" aria-live="polite">{announcement}</div>
        {when(move || app.details.with(Option::is_some), move || view! { <aside class="inspector" aria-label="Inspector">{content}</aside> })}
    }
    .into_any()
}

/// Each writes its query into the bar, so that it can be edited and shared.
fn op_actions(app: App) -> AnyView {
    let run = move |query: fn(&Details, u32) -> String| {
        move || {
            let Some(query) =
                app.details.with_untracked(|details| Some(query(details.as_ref()?, app.depth.get_untracked())))
            else {
                return;
            };
            app.menu.set(None);
            app.run_query(query);
        }
    };
    let focus = move || {
        app.menu.set(None);
        set_focus(app, Focus::Neighbourhood);
    };
    let on_depth = move |event| event_target_value(&event).parse().into_iter().for_each(|depth| app.depth.set(depth));
    view! {
        <div class="actions">
            {button("What feeds this", run(|op, depth| format!("traceBack({}, {depth})", op.query)))}
            {button("What uses this", run(|op, depth| format!("traceForward({}, {depth})", op.query)))}
            <label>"Depth" <input type="number" min="1" prop:value=move || app.depth.get().to_string() on:input=on_depth /></label>
            {button("All ops like this", run(|op, _| op.kind_query.clone()))}
            {button("Only its neighbours", focus)}
        </div>
    }
    .into_any()
}

pub fn node_menu(app: App) -> AnyView {
    let menu = move || {
        let (x, y) = app.menu.get()?;
        let (left, top) = (format!("min({x}px, 100vw - 200px)"), format!("min({y}px, 100vh - 190px)"));
        Some(
            view! { <div class="menu node-menu" role="group" aria-label="Op menu" style:left=left style:top=top>{op_actions(app)}</div> },
        )
    };
    menu.into_any()
}

fn constant(app: App, op: OpId, Statistics { values, figures, histogram }: Statistics) -> AnyView {
    let save = move || {
        spawn_local(async move {
            match app.try_ask(Request::Npy(op)).await {
                Ok(response) => {
                    browser::save(&app.file_name("-constant.npy"), "application/octet-stream", &response.bytes)
                }
                Err(message) => app.message.set(message),
            }
        });
    };
    let chart = histogram.iter().max().map(|&highest| {
        view! {
            <svg class="chart histogram" role="img" aria-label="Histogram from the minimum to the maximum" viewBox=format!("0 0 {} 1", histogram.len()) preserveAspectRatio="none">
                <path class="series" d=area_path(&histogram, &[], highest) />
            </svg>
        }
    });
    view! {
        <section>
            <h3>"Constant"</h3>
            <pre tabindex="0">{values}</pre>
            {chart}
            {entries(app, figures.into_iter().map(|(name, figure)| Entry::new(name, figure)).collect(), false)}
            <div class="actions">{button("Save as .npy", save)}</div>
        </section>
    }
    .into_any()
}
