//! Lists whose entries go to their target or run their query. Rows are keyed by their place and change in place, so
//! that the focus and the scroll position outlast a change of the list.

use leptos::either::Either;
use leptos::prelude::*;
use mlirscope_core::base::thousands;
use mlirscope_core::session::page::{Action, Entry};

use super::each::Each;
use crate::state::Steps;

const INDENT: u32 = 14;

#[component]
pub fn Entries(
    #[prop(into)] entries: Signal<Vec<Entry>>,
    /// Draws the counts as bars, of which this fills a row.
    #[prop(optional_no_strip)]
    largest: Option<Signal<usize>>,
    /// The index of one to mark.
    #[prop(optional, into)]
    current: Signal<Option<usize>>,
) -> impl IntoView {
    view! {
        <ul class="entries">
            <Each of=move || 0..entries.read().len() let(index)>
                <EntryRow entry=Memo::new(move |_| entries.read().get(index).cloned().unwrap_or_default()) largest is_current=Signal::derive(move || current.get() == Some(index)) />
            </Each>
        </ul>
    }
}

#[component]
fn EntryRow(entry: Memo<Entry>, largest: Option<Signal<usize>>, is_current: Signal<bool>) -> impl IntoView {
    let steps = expect_context::<Steps>();
    let go = move |_| match entry.get() {
        Entry { target: Some(target), callers: Some(callers), .. } => steps.step(move |bookmark| {
            bookmark.callers = callers;
            Action::Reveal(target)
        }),
        Entry { target: Some(target), .. } => steps.reveal(target),
        Entry { query, .. } => steps.run_query(query),
    };
    let row = move || {
        let Entry { label, detail, count, target, query, .. } = entry.get();
        let bar = |largest: Signal<usize>| view! { <span class="bar" style:width=format!("{}%", count * 100 / largest.get().max(1))></span> };
        let title = format!("{label} {detail}");
        let content = view! {
            {largest.map(bar)}
            <span class="label">{label}</span>
            <span class="detail">{detail}</span>
            {(count > 0).then(|| view! { <span class="count">{thousands(count)}</span> })}
        };
        if target.is_some() || !query.is_empty() {
            Either::Left(view! { <button class="entry" title=title on:click=go>{content}</button> })
        } else {
            Either::Right(view! { <div class="entry">{content}</div> })
        }
    };
    let (depth, is_nested) = (move || u32::from(entry.read().depth), move || entry.read().depth > 0);
    view! { <li class:nested=is_nested class:current=is_current style:margin-left=move || format!("{}px", INDENT * depth())>{row}</li> }
}

/// Lists under their titles. Empty ones are left out.
#[component]
pub fn Sections(#[prop(into)] sections: Signal<Vec<(String, Vec<Entry>)>>) -> impl IntoView {
    let filled =
        Memo::new(move |_| Vec::from_iter(sections.get().into_iter().filter(|(_, entries)| !entries.is_empty())));
    let section = move |index: usize| {
        let own = move || filled.read().get(index).cloned().unwrap_or_default();
        view! { <section><h3>{move || own().0}</h3> <Entries entries=Memo::new(move |_| own().1) /></section> }
    };
    view! { <Each of=move || 0..filled.read().len() children=section /> }
}
