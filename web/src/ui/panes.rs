//! The pane under the graph: the source, or a function before and after a pass.

use leptos::prelude::*;
use mlirscope_core::analysis::diff::Change;
use mlirscope_core::base::counted;
use mlirscope_core::session::link::Pane;
use mlirscope_core::session::page::requests::{Compare, ListLines};
use mlirscope_core::session::page::{Line, LinePair, Target};

use super::controls::{Icon, IconButton};
use super::each::Each;
use super::long_list::LongList;
use super::splitter::Splitter;
use crate::state::{Backend, Current, Screen, Steps};

const LINE_HEIGHT: f64 = 18.0;
/// Of "Before and after", until more are asked for.
const FIRST_ROWS: usize = 1500;

#[component]
pub fn TextPane() -> impl IntoView {
    let (current, pane) = (expect_context::<Current>(), expect_context::<Screen>().pane);
    view! {
        <Show when=move || current.is_open() && pane.get().is_some()>
            <section class="pane" aria-label="Text">
                <Splitter name="pane" label="Resize the pane" />
                <div class="tabs">
                    <PaneTab own=Pane::Source label="Source" />
                    <Show when=move || current.has_two_states()><PaneTab own=Pane::SideBySide label="Before and after" /></Show>
                    <IconButton icon=Icon::Close label="Close the pane" action=move || pane.set(None) />
                </div>
                <Show when=move || current.has_two_states() && pane.get() == Some(Pane::SideBySide) fallback=SourceText>
                    <SideBySide />
                </Show>
            </section>
        </Show>
    }
}

#[component]
fn PaneTab(own: Pane, label: &'static str) -> impl IntoView {
    let pane = expect_context::<Screen>().pane;
    view! {
        <button aria-pressed=move || (pane.get() == Some(own)).to_string() on:click=move |_| pane.set(Some(own))>{label}</button>
    }
}

#[component]
fn SourceText() -> impl IntoView {
    let (current, line) = (expect_context::<Current>(), expect_context::<Screen>().line);
    let first = Memo::new(move |_| current.of_file(|file| file.first_line));
    let last = Memo::new(move |_| current.of_file(|file| file.last_line));
    let visible = RwSignal::new(0..0);
    let reply = expect_context::<Backend>().resource(move || {
        current.query.get();
        Some(visible.with(|range| ListLines { first: first.get() + range.start as u32, count: range.len() as u32 }))
    });
    let shown = Signal::derive(move || {
        reply.read().iter().flatten().next().map_or(0, |line| line.number.saturating_sub(first.get()) as usize)
    });
    let count = Signal::derive(move || (last.get() + 1).saturating_sub(first.get()) as usize);
    let goal =
        Signal::derive(move || (line.get() <= last.get()).then(|| line.get().saturating_sub(first.get()) as usize));
    view! {
        <LongList label="Source text" row_height=LINE_HEIGHT count goal visible shown>
            <div class="code">
                <Each of=move || reply.get().unwrap_or_default() let(line)><SourceLine line /></Each>
            </div>
        </LongList>
    }
}

#[component]
fn SourceLine(line: Line) -> impl IntoView {
    let (steps, current_line) = (expect_context::<Steps>(), expect_context::<Current>().selected_line);
    let Line { number, pieces, is_root, is_member } = line;
    let on_click = move |_| {
        // Selecting text to copy is no click.
        if window().get_selection().ok().flatten().is_none_or(|selection| selection.is_collapsed()) {
            steps.reveal(Target::Line(number));
        }
    };
    let sign = match (is_root, is_member) {
        (true, _) => "◆",
        (_, true) => "•",
        _ => "",
    };
    let is_current = move || current_line.get() == number;
    view! {
        <div class="line" class:root=is_root class:member=is_member class:current=is_current on:click=on_click>
            <span class="gutter">{sign} " " {number}</span>
            {pieces.into_iter().map(|(class, text)| view! { <span class=class>{text}</span> }).collect_view()}
        </div>
    }
}

#[component]
fn SideBySide() -> impl IntoView {
    let current = expect_context::<Current>();
    let shown = Memo::new(move |_| {
        (current.function.get(), current.dump.get(), current.bookmark.read().baseline, current.comparison())
    });
    // How many rows are wanted, of which function and dumps.
    let (wanted, set_wanted) = signal(None);
    let limit = move || wanted.get().filter(|(of, _)| *of == shown.get()).map_or(FIRST_ROWS, |(_, rows)| rows);
    let reply = expect_context::<Backend>().resource(move || {
        shown.get();
        Some(Compare { rows: limit() })
    });
    let show_more = move |_| set_wanted.set(Some((shown.get_untracked(), 2 * untrack(limit))));
    let rows = move || reply.get().flatten().into_iter().flat_map(|comparison| comparison.rows).enumerate();
    let later_changes = move || reply.read().iter().flatten().next().map_or(0, |comparison| comparison.later_changes);
    let why_empty = move || match reply.read().as_ref() {
        None => Some(""),
        Some(None) => Some("There is no earlier state of this function to compare it with."),
        Some(Some(comparison)) if comparison.rows.iter().any(|pair| pair.target.is_some()) => None,
        Some(Some(_)) => Some("This pass changed nothing in this function."),
    };
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label="The function before and after the pass">
            <Show when=move || why_empty().is_none() fallback=move || view! { <p class="hint">{why_empty}</p> }>
                <table class="code">
                    <tbody><Each of=rows let((_, pair))><PairRow pair /></Each></tbody>
                </table>
                <Show when=move || later_changes() != 0>
                    <p class="hint">
                        {move || counted(later_changes(), "more change follows.", "more changes follow.")} " "
                        <button on:click=show_more>"Show more"</button>
                    </p>
                </Show>
            </Show>
        </div>
    }
}

#[component]
fn PairRow(pair: LinePair) -> impl IntoView {
    let (steps, LinePair { old, new, change, target }) = (expect_context::<Steps>(), pair);
    let (class, sign) = match change {
        Change::Unchanged => ("", ""),
        Change::Inserted => ("inserted", "+"),
        Change::Modified => ("modified", "~"),
        Change::Erased => ("erased", "−"),
    };
    let side = |(line, text): (u32, String)| {
        view! { <td class="gutter">{(line > 0).then_some(line)}</td> <td>{if target.is_some() { text } else { "⋯".into() }}</td> }
    };
    let on_click = move |_| {
        if let Some(target) = target {
            steps.reveal(target);
        }
    };
    view! { <tr class=class on:click=on_click><td class="gutter">{sign}</td> {side(old)} {side(new)}</tr> }
}
