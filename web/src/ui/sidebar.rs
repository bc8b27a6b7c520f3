//! The panel at the left: outline, census, matches, problems and, for a log, its passes.

use leptos::prelude::*;
use mlirscope_core::base::thousands;
use mlirscope_core::session::link::Panel;
use mlirscope_core::session::page::requests::ListRows;
use mlirscope_core::session::page::{List, Rows, Target};

use super::controls::{Checkbox, FilterField};
use super::each::Each;
use super::entries::Entries;
use super::long_list::LongList;
use super::lowering::LoweringPanel;
use super::splitter::Splitter;
use super::timeline::PassesPanel;
use crate::state::{Address, Backend, Current, Screen};

/// Of rows with one line and with two, as in the style sheet.
const ROW_HEIGHT: f64 = 24.0;
const TALL_ROW_HEIGHT: f64 = 44.0;

#[component]
pub fn Sidebar() -> impl IntoView {
    let (current, open) = (expect_context::<Current>(), expect_context::<Screen>().panel);
    let address = expect_context::<Address>();
    view! {
        <Show when=move || current.is_open() && open.get() != Panel::Closed>
            <aside class="sidebar" aria-label="Side panel">
                <Splitter name="sidebar" label="Resize the panel" />
                <div class="tabs">
                    <Each of=move || tabs(current) let((panel, label))>
                        <button aria-pressed=move || (open.get() == panel).to_string() on:click=move |_| open.set(panel)>
                            {label}
                        </button>
                    </Each>
                </div>
                // Keyed by the file too, so that a new one gets fresh filters.
                <Each of=move || [(open.get(), address.opening.get())] let((panel, _))>
                    <Content panel />
                </Each>
            </aside>
        </Show>
    }
}

fn tabs(current: Current) -> Vec<(Panel, String)> {
    let for_logs = [(Panel::Passes, "Passes"), (Panel::Lowering, "Lowering")].into_iter().filter(|_| current.is_log());
    let always = [(Panel::Outline, "Outline"), (Panel::Census, "Census"), (Panel::Matches, "Matches")];
    let problems = current.of_file(|file| file.problem_count);
    let problems = (problems > 0).then(|| (Panel::Problems, format!("Problems ({})", thousands(problems))));
    for_logs.chain(always).map(|(panel, label)| (panel, label.into())).chain(problems).collect()
}

#[component]
fn Content(panel: Panel) -> impl IntoView {
    match panel {
        Panel::Closed => ().into_any(),
        Panel::Passes => view! { <PassesPanel /> }.into_any(),
        Panel::Lowering => view! { <LoweringPanel /> }.into_any(),
        Panel::Outline => view! { <OutlinePanel /> }.into_any(),
        Panel::Census => view! { <CensusPanel /> }.into_any(),
        Panel::Matches => view! { <MatchesPanel /> }.into_any(),
        Panel::Problems => {
            view! { <Listing label="Problems" list=|| List::Problems if_empty="No problems." is_tall=true /> }
                .into_any()
        }
    }
}

/// A list of any length. It is asked for again when a signal that `list` reads changes.
#[component]
fn Listing(
    label: &'static str,
    #[prop(into)] list: Callback<(), List>,
    if_empty: &'static str,
    #[prop(optional)] is_tall: bool,
    #[prop(optional)] has_bars: bool,
    /// The row to mark and to keep in view.
    #[prop(optional, into)]
    goal: Signal<Option<usize>>,
) -> impl IntoView {
    let visible = RwSignal::new(0..0);
    let reply = expect_context::<Backend>().resource(move || {
        Some(visible.with(|rows| ListRows { list: list.run(()), first: rows.start, count: rows.len() }))
    });
    let part = move |get: fn(&Rows) -> usize| Signal::from(Memo::new(move |_| reply.read().as_ref().map_or(0, get)));
    let (count, shown, largest) = (part(|rows| rows.total), part(|rows| rows.first), part(|rows| rows.largest));
    let entries = Signal::derive(move || reply.get().unwrap_or_default().entries);
    let current = Signal::derive(move || goal.get()?.checked_sub(shown.get()));
    view! {
        <div class="rows" class:stacked=is_tall>
            <Show when=move || reply.read().is_some() && count.get() == 0><p class="hint">{if_empty}</p></Show>
            <LongList label row_height=if is_tall { TALL_ROW_HEIGHT } else { ROW_HEIGHT } count goal visible shown>
                <Entries entries largest=has_bars.then_some(largest) current />
            </LongList>
        </div>
    }
}

#[component]
fn OutlinePanel() -> impl IntoView {
    let (current, filter) = (expect_context::<Current>(), RwSignal::new(String::new()));
    let list =
        move || List::Outline { filter: filter.get(), function: current.function.get().target.and_then(Target::op) };
    view! {
        <div class="controls"><FilterField label="Filter by name" text=filter /></div>
        <Listing label="Outline" list if_empty="No module, function, global or group." />
    }
}

#[component]
fn CensusPanel() -> impl IntoView {
    let (current, whole_file) = (expect_context::<Current>(), RwSignal::new(true));
    let only_gaps = RwSignal::new(false);
    let list = move || List::Census {
        only_gaps: only_gaps.get(),
        function: current.function.get().target.and_then(Target::op).filter(|_| !whole_file.get()),
    };
    view! {
        <div class="controls">
            <Checkbox label="The whole file, not only this function" is_checked=whole_file />
            <Checkbox label="Only ops with no rule or no exact type" is_checked=only_gaps />
        </div>
        <Listing label="Census" list if_empty="No ops." has_bars=true />
    }
}

#[component]
fn MatchesPanel() -> impl IntoView {
    let current = expect_context::<Current>();
    let list = move || current.query.with(|_| List::Matches);
    let goal = Memo::new(move |_| current.matches.get()?.current);
    view! { <Listing label="Matches" list if_empty="No matches." is_tall=true goal /> }
}
