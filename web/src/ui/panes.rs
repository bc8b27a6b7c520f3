//! The pane under the graph: the source, or a function before and after a pass.

use leptos::prelude::*;
use mlirscope_core::diff::Change;
use mlirscope_core::session::{Line, LinePair, Reply, Request, Target};

use super::widgets::{Icon, icon_button, long_list, when};
use crate::app::{App, Pane};

const LINE_HEIGHT: f64 = 18.0;

pub fn pane(app: App) -> AnyView {
    let tab = move |pane: Pane, label: &'static str| {
        view! { <button aria-pressed=move || (app.pane.get() == Some(pane)).to_string() on:click=move |_| app.pane.set(Some(pane))>{label}</button> }
    };
    let is_comparing = Memo::new(move |_| app.is_log() && app.pane.get() == Some(Pane::SideBySide));
    let frame = move || {
        view! {
            <section class="pane" aria-label="Text">
                <div class="tabs">
                    {tab(Pane::Source, "Source")}
                    {when(move || app.is_log(), move || tab(Pane::SideBySide, "Before and after"))}
                    {icon_button(Icon::Close, "Close the pane", move || app.pane.set(None))}
                </div>
                {move || if is_comparing.get() { untrack(|| side_by_side(app)) } else { untrack(|| source(app)) }}
            </section>
        }
    };
    when(move || app.is_open() && app.pane.get().is_some(), frame)
}

fn source(app: App) -> AnyView {
    let lines = Memo::new(move |_| {
        app.document
            .with(|document| document.as_ref().map_or((1, 0), |document| (document.first_line, document.last_line)))
    });
    let visible = RwSignal::new(0..0);
    let query = Memo::new(move |_| app.bookmark.with(|bookmark| bookmark.query.clone()));
    let reply = app.replies(move || {
        query.track();
        Some(visible.with(|range| Request::Lines(lines.get().0 + range.start as u32, range.len() as u32)))
    });
    let row = move |Line { number, pieces, is_root, is_member }: Line| {
        let pieces: Vec<_> =
            pieces.into_iter().map(|(class, text)| view! { <span class=class>{text}</span> }).collect();
        let on_click = move |_| {
            // Selecting text to copy is no click.
            if window().get_selection().ok().flatten().is_none_or(|selection| selection.is_collapsed()) {
                app.reveal(Target::Line(number));
            }
        };
        let sign = if is_root {
            "◆"
        } else if is_member {
            "•"
        } else {
            ""
        };
        view! {
            <div class="line" class:root=is_root class:member=is_member class:current=move || app.line.get() == number on:click=on_click>
                <span class="gutter">{sign} " " {number}</span>{pieces}
            </div>
        }
    };
    let rows = move || {
        let Reply::Lines(shown) = reply.get() else { return None };
        // Until the next lines arrive, the last ones stay where they belong.
        let first = shown.first()?.number;
        let lag = move || {
            format!(
                "translateY({}px)",
                (f64::from(first) - f64::from(lines.get().0) - visible.get().start as f64) * LINE_HEIGHT
            )
        };
        Some(view! { <div class="code" style:transform=lag>{shown.into_iter().map(row).collect::<Vec<_>>()}</div> })
    };
    let count = Signal::derive(move || (lines.get().1 + 1).saturating_sub(lines.get().0) as usize);
    let goal = Signal::derive(move || {
        Some(app.line.get())
            .filter(|&line| line <= lines.get().1)
            .map(|line| line.saturating_sub(lines.get().0) as usize)
    });
    long_list("Source text", LINE_HEIGHT, count, goal, visible, rows.into_any())
}

fn side_by_side(app: App) -> AnyView {
    let reply = app.replies(move || {
        app.function.track();
        Some(Request::SideBySide)
    });
    let row = move |LinePair { old, new, change, target }: LinePair| {
        let (class, sign) = match change {
            Change::Unchanged => ("", ""),
            Change::Inserted => ("inserted", "+"),
            Change::Modified => ("modified", "~"),
            Change::Erased => ("erased", "−"),
        };
        let side = |(line, text): (u32, String)| view! { <td class="gutter">{(line > 0).then_some(line)}</td> <td>{if target.is_some() { text } else { "⋯".into() }}</td> };
        view! { <tr class=class on:click=move |_| target.into_iter().for_each(|target| app.reveal(target))><td class="gutter">{sign}</td> {side(old)} {side(new)}</tr> }
    };
    let table = move || match reply.get() {
        Reply::Pairs(pairs) if pairs.iter().any(|pair| pair.target.is_some()) => {
            view! { <table class="code"><tbody>{pairs.into_iter().map(row).collect::<Vec<_>>()}</tbody></table> }
                .into_any()
        }
        _ => view! { <p class="hint">"This pass changed nothing in this function."</p> }.into_any(),
    };
    view! { <div class="scroll" tabindex="0" role="group" aria-label="The function before and after the pass">{table}</div> }.into_any()
}
