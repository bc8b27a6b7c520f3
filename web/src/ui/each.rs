//! A list whose rows are keyed by their whole value.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use leptos::prelude::*;

/// A hash of its value, and what renders it.
type Row = (u64, Box<dyn FnOnce() -> AnyView + Send>);

/// Works as `<For key=Clone::clone>` does, which adds 2 kB to the download for each place that uses it.
#[component]
pub fn Each<Items, Item, Rendered>(
    of: impl Fn() -> Items + Send + 'static,
    children: impl Fn(Item) -> Rendered + Clone + Send + 'static,
) -> impl IntoView
where
    Items: IntoIterator<Item = Item>,
    Item: Hash + Send + 'static,
    Rendered: IntoView + 'static,
{
    keyed(Box::new(move || {
        let mut rows = Vec::<Row>::new();
        for item in of() {
            let (key, render) = (BuildHasherDefault::<DefaultHasher>::new().hash_one(&item), children.clone());
            rows.push((key, Box::new(move || render(item).into_any())));
        }
        rows
    }))
}

#[inline(never)]
fn keyed(rows: Box<dyn Fn() -> Vec<Row> + Send>) -> AnyView {
    view! { <For each=rows key=|row: &Row| row.0 children=|row: Row| row.1() /> }.into_any()
}
