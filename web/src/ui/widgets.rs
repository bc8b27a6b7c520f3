//! Pieces that several components use.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use mlirscope_core::session::Entry;

use crate::app::App;
use crate::browser::thousands;

/// Browsers cap the height of an element, so a longer list scrolls by proportion.
const MAX_LIST_HEIGHT: f64 = 8e6;
const MAX_VISIBLE_ROWS: usize = 60;

#[derive(Clone, Copy)]
pub enum Icon {
    Panel,
    Code,
    Plus,
    Minus,
    Fit,
    Close,
    Up,
    Down,
    Left,
    Right,
    Help,
    Settings,
}

pub fn icon(icon: Icon) -> AnyView {
    let path = match icon {
        Icon::Panel => "M2 3h12v10H2zM6 3v10",
        Icon::Code => "M5 4L1.5 8 5 12M11 4l3.5 4L11 12M9 3L7 13",
        Icon::Plus => "M8 3v10M3 8h10",
        Icon::Minus => "M3 8h10",
        Icon::Fit => "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
        Icon::Close => "M4 4l8 8M12 4l-8 8",
        Icon::Up => "M4 10l4-4 4 4",
        Icon::Down => "M4 6l4 4 4-4",
        Icon::Left => "M10 4L6 8l4 4",
        Icon::Right => "M6 4l4 4-4 4",
        Icon::Help => "M5.5 5.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M8 12.5v.1",
        Icon::Settings => "M2 4h12M2 8h12M2 12h12M5 2.5v3M11 6.5v3M7 10.5v3",
    };
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }.into_any()
}

pub fn icon_button(picture: Icon, label: &'static str, action: impl Fn() + 'static) -> AnyView {
    fn build(picture: Icon, label: &'static str, action: Box<dyn Fn()>) -> AnyView {
        view! { <button class="plain" aria-label=label title=label on:click=move |_| action()>{icon(picture)}</button> }
            .into_any()
    }
    build(picture, label, Box::new(action))
}

pub fn button(label: impl Into<String>, action: impl Fn() + 'static) -> AnyView {
    fn build(label: String, action: Box<dyn Fn()>) -> AnyView {
        view! { <button on:click=move |_| action()>{label}</button> }.into_any()
    }
    build(label.into(), Box::new(action))
}

pub fn checkbox(label: &'static str, is_checked: RwSignal<bool>) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=is_checked on:change=move |event| is_checked.set(event_target_checked(&event)) />
            {label}
        </label>
    }
    .into_any()
}

pub fn filter_field(label: &'static str, text: RwSignal<String>) -> AnyView {
    view! { <input type="text" aria-label=label placeholder=label spellcheck="false" prop:value=text on:input=move |event| text.set(event_target_value(&event)) /> }.into_any()
}

/// Builds `content` when the condition becomes true, and not again while it stays so.
pub fn when<Content: IntoView + 'static>(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    content: impl Fn() -> Content + Send + 'static,
) -> AnyView {
    fn build(condition: Box<dyn Fn() -> bool + Send + Sync>, content: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        let condition = Memo::new(move |_| condition());
        (move || condition.get().then(|| untrack(&content))).into_any()
    }
    build(Box::new(condition), Box::new(move || content().into_any()))
}

/// A list whose entries go to their target or run their query. With `has_bars`, counts are drawn as bars.
pub fn entries(app: App, entries: Vec<Entry>, has_bars: bool) -> AnyView {
    let largest = entries.iter().map(|entry| entry.count).max().unwrap_or(0).max(1);
    let row = |Entry { depth, label, detail, count, target, query }: Entry| {
        let content = view! {
            {has_bars.then(|| view! { <span class="bar" style:width=format!("{}%", count * 100 / largest)></span> })}
            <span class="label">{label}</span>
            <span class="detail">{detail}</span>
            {(count > 0).then(|| view! { <span class="count">{thousands(count)}</span> })}
        };
        let row = match target.is_some() || !query.is_empty() {
            true => view! { <button class="entry" on:click=move |_| target.map_or_else(|| app.run_query(query.clone()), |target| app.reveal(target))>{content}</button> }.into_any(),
            false => view! { <div class="entry">{content}</div> }.into_any(),
        };
        view! { <li class:nested={depth > 0} style:margin-left=format!("{}px", 14 * u32::from(depth))>{row}</li> }
    };
    view! { <ul class="entries">{entries.into_iter().map(row).collect::<Vec<_>>()}</ul> }.into_any()
}

pub fn sections(app: App, sections: Vec<(String, Vec<Entry>)>) -> AnyView {
    let section =
        |(title, list): (String, Vec<Entry>)| view! { <section><h3>{title}</h3> {entries(app, list, false)}</section> };
    sections.into_iter().filter(|(_, list)| !list.is_empty()).map(section).collect::<Vec<_>>().into_any()
}

/// A scrolling list of rows of one height, of which only those in `visible` exist. It keeps row `goal` in view.
pub fn long_list(
    label: &'static str,
    row_height: f64,
    count: Signal<usize>,
    goal: Signal<Option<usize>>,
    visible: RwSignal<Range<usize>>,
    rows: AnyView,
) -> AnyView {
    let element = NodeRef::<Div>::new();
    let height = move || (count.get() as f64 * row_height).min(MAX_LIST_HEIGHT);
    let offset = RwSignal::new(0.0);
    // Rows for each pixel of scrolling, and rows on a page.
    let measure = move |list: &web_sys::HtmlDivElement| {
        let page = f64::from(list.client_height());
        ((count.get() as f64 - page / row_height).max(0.0) / (height() - page).max(1.0), page / row_height)
    };
    let follow = move || {
        let Some(list) = element.get() else { return };
        let top = list.scroll_top() as f64;
        let first = top * measure(&list).0;
        offset.set(top - first.fract() * row_height);
        let range = first as usize..(first as usize + MAX_VISIBLE_ROWS).min(count.get());
        if visible.get_untracked() != range {
            visible.set(range);
        }
    };
    Effect::new(move || {
        if let Some((list, goal)) = element.get().zip(goal.get()) {
            let (rate, page) = measure(&list);
            let first = list.scroll_top() as f64 * rate;
            if rate > 0.0 && !(first..first + page - 1.0).contains(&(goal as f64)) {
                list.set_scroll_top(((goal as f64 - page / 3.0) / rate) as _);
            }
        }
        follow();
    });
    view! {
        <div class="long-list" node_ref=element tabindex="0" role="group" aria-label=label on:scroll=move |_| untrack(follow)>
            <div style:height=move || format!("{}px", height())>
                <div style:transform=move || format!("translateY({}px)", offset.get())>{rows}</div>
            </div>
        </div>
    }
    .into_any()
}

/// The outline of a series as steps, in a box as wide as the series is long and one unit high, and back along `floor`.
pub fn area_path(tops: &[u32], floor: &[u32], highest: u32) -> String {
    let y = |value: u32| 1.0 - (f64::from(value) / f64::from(highest.max(1)) * 1000.0).round() / 1000.0;
    let steps = |values: &[u32]| {
        let changes = (0..values.len()).filter(|&index| index == 0 || values[index] != values[index - 1]);
        changes.map(|index| (index, y(values[index]))).collect::<Vec<_>>()
    };
    let forth: String = steps(tops).iter().map(|(x, y)| format!("H{x}V{y}")).collect();
    let back: String = steps(floor).iter().rev().map(|(x, y)| format!("V{y}H{x}")).collect();
    format!("M0 1{forth}H{}{}Z", tops.len(), if floor.is_empty() { "V1".into() } else { back })
}

/// A chart with a column for each dump. A click goes to that dump.
pub fn dump_chart(app: App, label: &'static str, shapes: AnyView) -> AnyView {
    let count = Memo::new(move |_| app.rows.with(Vec::len).max(1));
    let on_click = move |event: web_sys::MouseEvent| {
        let Some(chart) = event_target::<web_sys::Element>(&event).closest("svg").ok().flatten() else { return };
        let bounds = chart.get_bounding_client_rect();
        let share = (event.client_x() as f64 - bounds.x()) / bounds.width();
        app.reveal(mlirscope_core::session::Target::Dump((share * count.get_untracked() as f64) as usize));
    };
    let cursor = move || format!("M{}.5 0V1", app.bookmark.with(|bookmark| bookmark.dump.unwrap_or(0)));
    view! {
        <svg class="chart" role="img" aria-label=label viewBox=move || format!("0 0 {} 1", count.get()) preserveAspectRatio="none" on:click=on_click>
            {shapes} <path class="cursor" d=cursor />
        </svg>
    }
    .into_any()
}
