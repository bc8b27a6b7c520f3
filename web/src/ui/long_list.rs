//! A scrolling list of rows of one height, of which only those on screen exist.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;

/// Browsers cap the height of an element, so a longer list scrolls by proportion.
const MAX_LIST_HEIGHT: f64 = 8e6;
/// Enough for a list that is made taller before it is next scrolled.
const MIN_ROWS: usize = 60;

#[component]
pub fn LongList(
    label: &'static str,
    row_height: f64,
    #[prop(into)] count: Signal<usize>,
    /// The row to keep in view.
    #[prop(into)]
    goal: Signal<Option<usize>>,
    /// It sets this to the rows that `children` are to show, which may reach past the end.
    visible: RwSignal<Range<usize>>,
    /// The first row that they do show, if they lag behind. Until the next ones arrive, they stay where they belong.
    #[prop(optional, into)]
    shown: Option<Signal<usize>>,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<Div>::new();
    let height = move || (count.get() as f64 * row_height).min(MAX_LIST_HEIGHT);
    let (offset, set_offset) = signal(0.0);
    // Rows for each pixel of scrolling, and rows on a page.
    let measure = move |list: &web_sys::HtmlDivElement| {
        let page = f64::from(list.client_height());
        ((count.get() as f64 - page / row_height).max(0.0) / (height() - page).max(1.0), page / row_height)
    };
    let follow = move || {
        let Some(list) = element.get() else { return };
        let top = list.scroll_top() as f64;
        let first = top * measure(&list).0;
        set_offset.set(top - first.fract() * row_height);
        let range = first as usize..first as usize + MIN_ROWS.max(measure(&list).1 as usize + 2);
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
    let lag = move || shown.map_or(0.0, |shown| (shown.get() as f64 - visible.get().start as f64) * row_height);
    view! {
        <div class="long-list" node_ref=element tabindex="0" role="group" aria-label=label on:scroll=move |_| untrack(follow)>
            <div style:height=move || format!("{}px", height())>
                <div style:transform=move || format!("translateY({}px)", offset.get() + lag())>{children()}</div>
            </div>
        </div>
    }
}
