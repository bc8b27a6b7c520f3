//! The dumps of a pass log: as a list, and as a strip above the graph.

use leptos::prelude::*;
use mlirscope_core::analysis::diff::Row;
use mlirscope_core::base::thousands;
use mlirscope_core::session::link::Pane;
use mlirscope_core::session::page::{Action, Target};

use super::charts::{DumpChart, series_path};
use super::controls::{Checkbox, CountField, FilterField, Icon, IconButton};
use super::each::Each;
use super::long_list::LongList;
use crate::state::{Current, Files, Passes, Screen, Steps};

const ROW_HEIGHT: f64 = 40.0;

fn change_count(row: &Row) -> u32 {
    row.inserted + row.erased + row.modified
}

fn is_idle(row: &Row) -> bool {
    change_count(row) == 0 && row.unknown == 0 && !row.is_first && !row.failed
}

fn title(row: &Row) -> String {
    format!("{}{}{}", if row.is_before { "before " } else { "" }, row.pass, if row.failed { " failed" } else { "" })
}

#[component]
fn Changes(row: Row) -> impl IntoView {
    const UNKNOWN: &str = "Ops that no earlier dump shows, and that the pass may have changed";
    let figures = [
        (Some("inserted"), "+", row.inserted),
        (Some("erased"), "−", row.erased),
        (Some("modified"), "~", row.modified),
        (None, "?", if row.is_first { 0 } else { row.unknown }),
    ];
    let figures = figures.into_iter().filter(|&(.., count)| count > 0).map(|(class, sign, count)| {
        view! { <span class=class title=class.unwrap_or(UNKNOWN)>{format!("{sign}{}", thousands(count as usize))}</span> }
    });
    view! { <span class="changes">{row.is_first.then_some("first dump")} {figures.collect_view()}</span> }
}

#[component]
pub fn PassesPanel() -> impl IntoView {
    let (passes, steps, dump) =
        (expect_context::<Passes>(), expect_context::<Steps>(), expect_context::<Current>().dump);
    let (filter, hides_idle) = (RwSignal::new(String::new()), RwSignal::new(false));
    let shown = Memo::new(move |_| {
        let (filter, hides_idle, analysed) =
            (filter.get().to_ascii_lowercase(), hides_idle.get(), passes.analysed.get());
        let holds_filter = |text: &&String| filter.is_empty() || text.to_ascii_lowercase().contains(&filter);
        let is_shown = |&(index, row): &(usize, &Row)| {
            [&row.pass, &row.argument, &row.scope].iter().any(holds_filter)
                && !(hides_idle && index < analysed && is_idle(row))
        };
        passes.rows.read().iter().enumerate().filter(is_shown).map(|(index, _)| index).collect::<Vec<_>>()
    });
    let visible = RwSignal::new(0..0);
    let in_view = move || {
        let row = |&index: &usize| Some((index, passes.rows.read().get(index)?.clone(), index < passes.analysed.get()));
        shown.read().iter().skip(visible.get().start).take(visible.get().len()).filter_map(row).collect::<Vec<_>>()
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let next = shown.with_untracked(|shown| match &*event.key() {
            "ArrowDown" => shown.iter().find(|&&index| index > dump.get_untracked()).copied(),
            "ArrowUp" => shown.iter().rfind(|&&index| index < dump.get_untracked()).copied(),
            _ => None,
        });
        if let Some(index) = next {
            event.prevent_default();
            steps.reveal(Target::Dump(index));
        }
    };
    let count = Memo::new(move |_| shown.read().len());
    let goal = Memo::new(move |_| shown.read().binary_search(&dump.get()).ok());
    view! {
        <div class="controls">
            <FilterField label="Filter by pass or function" text=filter />
            <Checkbox label="Hide passes that changed nothing" is_checked=hides_idle />
        </div>
        <div class="stacked passes" on:keydown=on_key>
            <LongList label="Dumps. Up and down step through them." row_height=ROW_HEIGHT count goal visible>
                <Each of=in_view let((index, row, is_analysed))><PassRow index row is_analysed /></Each>
            </LongList>
        </div>
    }
}

#[component]
fn PassRow(index: usize, row: Row, is_analysed: bool) -> impl IntoView {
    let (steps, dump) = (expect_context::<Steps>(), expect_context::<Current>().dump);
    let size = if is_analysed { format!("{} ops", thousands(row.ops as usize)) } else { "…".into() };
    view! {
        <button
            class="pass"
            class:idle=is_analysed && is_idle(&row)
            class:failed=row.failed
            tabindex="-1"
            title=row.argument.clone()
            aria-current=move || (dump.get() == index).to_string()
            on:click=move |_| steps.reveal(Target::Dump(index))
        >
            <span class="label">{index + 1} ". " {title(&row)}</span>
            <Changes row=row.clone() />
            <span class="detail">{row.scope.clone()}</span>
            <span class="count">{size}</span>
        </button>
    }
}

#[component]
pub fn TimelineStrip() -> impl IntoView {
    let (current, passes, steps) = (expect_context::<Current>(), expect_context::<Passes>(), expect_context::<Steps>());
    let (files, pane) = (expect_context::<Files>(), expect_context::<Screen>().pane);
    let row = Memo::new(move |_| passes.rows.read().get(current.dump.get()).cloned().unwrap_or_default());
    let heading = move || format!("{} of {}: {}", current.dump.get() + 1, passes.count(), row.with(title));
    let has_query = Memo::new(move |_| !passes.counts.read().totals.is_empty());
    // With a query, its matches; else how much each pass changed, on a square-root scale.
    let series = move || {
        let sizes = || passes.rows.read().iter().map(|row| (change_count(row) * 100).isqrt()).collect();
        series_path(&if has_query.get() { passes.counts.get().totals } else { sizes() })
    };
    let turns = move || {
        let counts = passes.counts.read();
        [("First appears", counts.appears), ("Disappears", counts.disappears)]
            .into_iter()
            .filter_map(|(label, dump)| Some((label, dump?)))
    };
    let go_to_matches = move |dump| {
        steps.reveal(Target::Dump(dump));
        steps.act(Action::Run);
    };
    let baseline = Memo::new(move |_| current.bookmark.read().baseline);
    let on_baseline =
        move |number: Option<u32>| steps.edit(move |it| it.baseline = number.map(|number| number as usize - 1));
    let baseline_number = Signal::derive(move || baseline.get().map(|index| index as u32 + 1));
    let last_number = Signal::derive(move || passes.count() as u32);
    view! {
        <section class="strip" aria-label="Timeline">
            <div>
                <IconButton icon=Icon::Left label="Previous dump" action=move || steps.step_dump(-1) />
                <IconButton icon=Icon::Right label="Next dump" action=move || steps.step_dump(1) />
                <strong class:failed=move || row.read().failed title=heading>{heading}</strong>
                {move || baseline.get().is_none().then(|| view! { <Changes row=row.get() /> })}
                <Show when=move || !current.is_compared()><span class="unknown">"No earlier state of this function"</span></Show>
                <span class="spacer"></span>
                <Show when=move || current.of_file(|file| file.is_pair)>
                    <button on:click=move |_| files.swap()>"Swap the files"</button>
                </Show>
                <Each of=turns let((label, dump))>
                    <button on:click=move |_| go_to_matches(dump)>{format!("{label}: {}", dump + 1)}</button>
                </Each>
                <CountField label="Compare with" value=baseline_number most=last_number if_empty="last" on_change=on_baseline />
                <button on:click=move |_| pane.set(Some(Pane::SideBySide))>"Diff as text"</button>
            </div>
            <DumpChart label="Matches, or else changes, in each dump">
                <path class="series" class:matches=has_query d=series />
            </DumpChart>
        </section>
    }
}
