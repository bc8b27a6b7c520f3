//! The user's rules that are in use.

use leptos::prelude::*;

use crate::state::{Files, Rules};

/// One chip for each file.
#[component]
pub fn RuleChips() -> impl IntoView {
    let (rules, files) = (expect_context::<Rules>(), expect_context::<Files>());
    let chip = move |name: String| {
        let (text, label) = (format!("Rules: {name}"), format!("Forget {name}"));
        view! { <div>{text} <button aria-label=label on:click=move |_| files.forget_rules(&name)>"Forget"</button></div> }
    };
    move || {
        let of_link = (!rules.of_link.read().is_empty()).then(|| view! { <div>"Rules came with the link"</div> });
        (of_link, rules.kept.read().iter().map(|file| chip(file.name.clone())).collect_view())
    }
}
