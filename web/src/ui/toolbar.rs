//! The bar at the top.

use leptos::prelude::*;
use mlirscope_core::base::{counted, thousands};
use mlirscope_core::session::page::requests::ListFunctions;
use mlirscope_core::session::page::{Action, Entry, Functions};

use super::commands::{self, COMMANDS, Command};
use super::controls::{Icon, IconButton, Picture};
use super::each::Each;
use super::query_bar::QueryBar;
use crate::state::{App, Backend, Current, Dialog, Steps};

#[component]
pub fn Toolbar() -> impl IntoView {
    let current = expect_context::<Current>();
    // It keeps its height while empty, so the canvas has its final size before the first graph.
    view! {
        <header class:empty=move || !current.is_open()>
            <h1 class="unseen">"mlirscope"</h1>
            <Show when=move || current.is_open()><Tools /></Show>
        </header>
    }
}

#[component]
fn Tools() -> impl IntoView {
    let App { current, screen, query, .. } = expect_context();
    let can_extract = move || {
        let has_op =
            current.details.read().as_ref().is_some_and(|details| details.op.is_some() || details.group.is_some());
        query.error.read().is_none() && current.matches.get().map_or(has_op, |count| count.members > 0)
    };
    let open = move |dialog| screen.dialog.set(Some(dialog));
    view! {
        <IconButton icon=Icon::Panel label="Side panel" action=move || commands::toggle_panel(screen, current) />
        <button class="file" title="Open another file (Ctrl+O)" on:click=|_| commands::pick_file()>
            {move || current.of_file(|file| file.name.clone())}
        </button>
        <FunctionPicker />
        <div class="search"><QueryBar /> <MatchStepper /></div>
        <button class="primary" disabled=move || !can_extract() on:click=move |_| open(Dialog::Extract)>"Extract"</button>
        <button on:click=move |_| open(Dialog::Share)>"Share"</button>
        <IconButton icon=Icon::Code label="Source pane" action=move || commands::toggle_source(screen) />
        <ViewMenu />
        <IconButton icon=Icon::Help label="Help" action=move || open(Dialog::Help) />
    }
}

#[component]
fn FunctionPicker() -> impl IntoView {
    let (current, steps) = (expect_context::<Current>(), expect_context::<Steps>());
    // A long list is filled only once the user turns to it.
    let (is_approached, set_approached) = signal(false);
    let is_long = move || current.of_file(|file| file.functions.total > file.functions.listed.len());
    let all =
        expect_context::<Backend>().resource(move || (is_long() && is_approached.get()).then_some(ListFunctions {}));
    let functions = Memo::new(move |_| {
        let (first, shown) = (current.of_file(|file| file.functions.clone()), current.function.get());
        let is_of_this_file = |all: &Functions| all.total == first.total && is_long();
        let Functions { mut listed, total } = all.get().filter(is_of_this_file).unwrap_or(first);
        listed.extend(Entry::more(total - listed.len()).map(|more| (Entry { target: None, ..more }, false)));
        if !listed.iter().any(|(function, _)| *function == shown) {
            listed.insert(0, (shown, false));
        }
        listed
    });
    let on_change = move |event| {
        let index = event_target_value(&event).parse::<usize>().ok();
        if let Some(target) = index.and_then(|index| functions.read_untracked().get(index)?.0.target) {
            steps.reveal(target);
        }
    };
    let option = move |(index, (function, has_changed)): (usize, (Entry, bool))| {
        let (size, is_filler) = (counted(function.count, "op", "ops"), function.target.is_none());
        let text = if is_filler {
            function.label.clone()
        } else {
            format!("{}  ·  {size}{}", function.label, if has_changed { "  ·  changed" } else { "" })
        };
        view! { <option value=index disabled=is_filler prop:selected=move || *current.function.read() == function>{text}</option> }
    };
    view! {
        <select aria-label="Function" on:change=on_change on:pointerenter=move |_| set_approached.set(true) on:focus=move |_| set_approached.set(true)>
            <Each of=move || functions.get().into_iter().enumerate() children=option />
        </select>
    }
}

#[component]
fn MatchStepper() -> impl IntoView {
    let (matches, steps) = (expect_context::<Current>().matches, expect_context::<Steps>());
    let text = move || {
        matches.get().map(|count| match count.current.filter(|_| count.roots > 1) {
            Some(index) => format!("{} of {} matches", thousands(index + 1), thousands(count.roots)),
            None => counted(count.roots, "match", "matches"),
        })
    };
    view! {
        <div class="stepper">
            <span role="status">{text}</span>
            <Show when=move || matches.get().is_some_and(|count| count.roots != 0)>
                <IconButton icon=Icon::Up label="Previous match" action=move || steps.act(Action::Step(-1)) />
                <IconButton icon=Icon::Down label="Next match" action=move || steps.act(Action::Step(1)) />
            </Show>
        </div>
    }
}

#[component]
fn ViewMenu() -> impl IntoView {
    let app = expect_context::<App>();
    let menu = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        app.current.version.get();
        app.current.function.get();
        menu.get_untracked().map(|menu| menu.hide_popover());
    });
    let toggle = move |command: &'static Command| {
        let state = command.state?;
        Some(view! {
            <label class="check" hidden=move || state(&app).is_none()>
                <input type="checkbox" prop:checked=move || state(&app) == Some(true) on:change=move |_| (command.run)(&app) />
                {command.label}
                <kbd aria-hidden="true">{command.keys.first().copied()}</kbd>
            </label>
        })
    };
    view! {
        <button class="plain" popovertarget="view-menu" aria-label="View options" title="View options">
            <Picture icon=Icon::Settings />
        </button>
        <div node_ref=menu id="view-menu" class="menu" popover="auto">
            {COMMANDS.iter().filter_map(toggle).collect_view()}
            <hr />
            <button on:click=move |_| commands::inspect_function(&app)>"Inspect the function"</button>
            <button on:click=move |_| commands::save_svg(&app)>"Save as SVG"</button>
            <button on:click=move |_| commands::save_png(&app)>"Save as PNG"</button>
        </div>
    }
}
