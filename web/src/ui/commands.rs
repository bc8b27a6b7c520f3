//! Every command with its keys. The keyboard, the View menu and the help page all come from this table.

use leptos::prelude::*;
use mlirscope_core::session::link::{Pane, Panel};
use mlirscope_core::session::page::{Action, Target};
use mlirscope_core::views::Focus;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, KeyboardEvent};

use super::graph::press_key;
use crate::canvas::ZOOM_STEP;
use crate::state::{App, Current, Dialog, Screen};

pub const FILE_INPUT: &str = "files";
pub const QUERY_INPUT: &str = "query";

pub struct Command {
    pub label: &'static str,
    /// Ctrl also stands for Command.
    pub keys: &'static [&'static str],
    pub run: fn(&App),
    /// For a command in the View menu that turns something on or off: whether it is on, or `None` if it does not apply.
    pub state: Option<fn(&App) -> Option<bool>>,
}

const fn command(label: &'static str, keys: &'static [&'static str], run: fn(&App)) -> Command {
    Command { label, keys, run, state: None }
}

macro_rules! option {
    ($label:literal, $keys:expr, $field:ident, $is_on:literal) => {
        Command {
            state: Some(|app| Some(app.current.bookmark.read().view.options.$field == $is_on)),
            ..command($label, $keys, |app| app.steps.edit_view(|view| view.options.$field ^= true))
        }
    };
}

pub static COMMANDS: &[Command] = &[
    option!("Attributes", &["Ctrl+D"], attributes, true),
    option!("Value names", &["Ctrl+U"], value_names, true),
    option!("Full op names", &[], full_names, true),
    option!("Fold constants", &["Ctrl+I"], unfolded_constants, false),
    option!("Left to right", &["Ctrl+K"], horizontal, true),
    Command {
        state: Some(|app| Some(app.current.is_overview())),
        ..command("Overview", &["g"], |app| app.steps.act(Action::Switch))
    },
    Command {
        state: Some(|app| app.current.matches.get().map(|_| app.current.bookmark.read().view.focus == Focus::Matches)),
        ..command("Only matches", &["o"], |app| toggle_focus(app, Focus::Matches))
    },
    Command {
        state: Some(|app| app.current.is_log().then(|| app.current.bookmark.read().view.focus == Focus::Changes)),
        ..command("Only changes", &["c"], |app| toggle_focus(app, Focus::Changes))
    },
    command("Open a file", &["Ctrl+O"], |_| pick_file()),
    command("Search or query", &["/", "Ctrl+F"], |_| _ = element(QUERY_INPUT).map(|input| input.focus())),
    command("Next match", &["n"], |app| app.steps.act(Action::Step(1))),
    command("Previous match", &["N"], |app| app.steps.act(Action::Step(-1))),
    command("Next dump", &["]"], |app| app.steps.step_dump(1)),
    command("Previous dump", &["["], |app| app.steps.step_dump(-1)),
    command("Zoom in", &["+", "=", "Shift+ArrowUp"], |app| app.viewport.zoom(ZOOM_STEP)),
    command("Zoom out", &["-", "Shift+ArrowDown"], |app| app.viewport.zoom(1.0 / ZOOM_STEP)),
    command("Actual size", &["0", "Shift+Backspace"], |app| app.viewport.actual_size()),
    command("Fit the graph", &["f"], |app| app.viewport.fit()),
    command("Inspect the function", &["Ctrl+Enter"], inspect_function),
    command("Source pane", &["s"], |app| toggle_source(app.screen)),
    command("Side panel", &["p"], |app| toggle_panel(app.screen, app.current)),
    command("Save as PNG", &["Ctrl+Shift+E"], save_png),
    command("Save as SVG", &["Ctrl+Alt+E"], save_svg),
    command("Close a menu or the inspector", &["Escape"], |app| {
        if app.screen.menu.write().take().is_none() {
            app.steps.clear_selection()
        }
    }),
    command("Help", &["?"], |app| app.screen.dialog.set(Some(Dialog::Help))),
];

fn toggle_focus(app: &App, wanted: Focus) {
    let is_on = app.current.bookmark.read_untracked().view.focus == wanted;
    app.steps.act(Action::Focus(if is_on { Focus::Everything } else { wanted }));
}

pub fn toggle_source(screen: Screen) {
    screen.pane.update(|pane| *pane = pane.xor(Some(Pane::Source)));
}

pub fn toggle_panel(screen: Screen, current: Current) {
    let first = if current.is_log() { Panel::Passes } else { Panel::Outline };
    screen.panel.update(|panel| *panel = if *panel == Panel::Closed { first } else { Panel::Closed });
}

pub fn inspect_function(app: &App) {
    if let Some(Target::Function(id)) = app.current.function.get_untracked().target {
        app.steps.act(Action::Select(Target::Function(id)));
    }
}

pub fn save_svg(app: &App) {
    app.screen.report(app.viewport.save_svg(&app.current.file_name(".svg")));
}

pub fn save_png(app: &App) {
    app.screen.report(app.viewport.save_png(app.current.file_name(".png")));
}

fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

pub fn pick_file() {
    element(FILE_INPUT).inspect(|input| input.click());
}

fn is_on(event: &Event, selector: &str) -> bool {
    event
        .target()
        .and_then(|target| target.dyn_into::<web_sys::Element>().ok())
        .is_some_and(|target| target.matches(selector) == Ok(true))
}

pub fn is_typing(event: &Event) -> bool {
    is_on(event, "input:not([type=checkbox]), textarea, select")
}

/// The keys of an event as the table spells them.
fn chord(event: &KeyboardEvent) -> String {
    let (key, has_control) = (event.key(), event.ctrl_key() || event.meta_key());
    let is_character = key.chars().count() == 1;
    // Many layouts need AltGr, which some systems report as Ctrl and Alt, for `[` and the like.
    if is_character && (!has_control || event.get_modifier_state("AltGraph")) {
        return key;
    }
    let held = [(has_control, "Ctrl+"), (event.alt_key(), "Alt+"), (event.shift_key(), "Shift+")];
    held.iter().filter(|(is_held, _)| *is_held).map(|(_, name)| *name).collect::<String>()
        + &if is_character { key.to_ascii_uppercase() } else { key }
}

pub fn listen(app: App) {
    window_event_listener(leptos::ev::keydown, move |event| {
        let chord = chord(&event);
        let is_for_text = is_typing(&event) && !matches!(&*chord, "Ctrl+O" | "Ctrl+F");
        let needs_file = !matches!(&*chord, "Ctrl+O" | "?");
        let closes_menu = chord == "Escape" && matches!(document().query_selector(":popover-open"), Ok(Some(_)));
        if is_for_text
            || closes_menu
            || app.screen.dialog.get_untracked().is_some()
            || (needs_file && !untrack(|| app.current.is_open()))
        {
            return;
        }
        let command =
            COMMANDS.iter().find(|command| command.keys.contains(&&*chord)).map(|command| (command.run)(&app));
        // The arrows go on walking after a click on anything that has no use for them.
        let walks = chord.starts_with("Arrow")
            && !is_on(&event, ".passes *, .splitter")
            && app.current.details.read_untracked().is_some();
        if command.is_some() || ((walks || is_on(&event, "body, canvas")) && press_key(app, &chord)) {
            event.prevent_default();
        }
    });
}
