//! Buttons and fields.

use leptos::prelude::*;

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

#[component]
pub fn Picture(icon: Icon) -> impl IntoView {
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
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }
}

#[component]
pub fn IconButton(icon: Icon, label: &'static str, #[prop(into)] action: Callback<()>) -> impl IntoView {
    view! { <button class="plain" aria-label=label title=label on:click=move |_| action.run(())><Picture icon /></button> }
}

#[component]
pub fn Checkbox(label: &'static str, is_checked: RwSignal<bool>) -> impl IntoView {
    view! { <label class="check"><input type="checkbox" bind:checked=is_checked /> {label}</label> }
}

#[component]
pub fn FilterField(label: &'static str, text: RwSignal<String>) -> impl IntoView {
    view! { <input type="text" aria-label=label placeholder=label spellcheck="false" bind:value=text /> }
}

/// Anything but a whole number from 1 to `most` is marked as wrong, and gives way to the one in force on leaving the field.
#[component]
pub fn CountField(
    label: &'static str,
    #[prop(into)] value: Signal<Option<u32>>,
    #[prop(into)] most: Signal<u32>,
    #[prop(into)] on_change: Callback<(Option<u32>,)>,
    /// What it means if it is empty, where it may be.
    #[prop(optional)]
    if_empty: Option<&'static str>,
) -> impl IntoView {
    let text = move || value.get().map(|count| count.to_string()).unwrap_or_default();
    let field = NodeRef::<leptos::html::Input>::new();
    // Setting the text moves the caret, so it is left alone while it is being typed.
    Effect::new(move || {
        let text = text();
        if let Some(field) = field.get().filter(|field| field.matches(":focus") != Ok(true)) {
            field.set_value(&text);
        }
    });
    let on_input = move |event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        let count = input.value().parse().ok().filter(|count| (1..=most.get_untracked()).contains(count));
        if count.is_some() || (if_empty.is_some() && input.value().is_empty() && !input.validity().bad_input()) {
            on_change.run((count,));
        }
    };
    let on_blur =
        move |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).set_value(&untrack(text));
    view! {
        <label>
            {label}
            <input type="number" min="1" max=most placeholder=if_empty node_ref=field on:input=on_input on:blur=on_blur />
        </label>
    }
}
