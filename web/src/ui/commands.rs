//! Every command with its keys. The keyboard, the View menu and the help page all come from this table.

use leptos::prelude::*;
use mlirscope_core::graph::{Focus, Options};
use mlirscope_core::session::{Action, Target};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, KeyboardEvent};

use crate::app::{App, Dialog, Pane, Panel};
use crate::canvas;

pub const FILE_INPUT: &str = "files";
pub const QUERY_INPUT: &str = "query";

pub struct Command {
    pub label: &'static str,
    /// Ctrl also stands for Command.
    pub keys: &'static [&'static str],
    pub run: fn(App),
    /// For a command in the View menu that turns something on or off: whether it is on, or `None` if it does not apply.
    pub state: Option<fn(App) -> Option<bool>>,
}

const fn command(label: &'static str, keys: &'static [&'static str], run: fn(App)) -> Command {
    Command { label, keys, run, state: None }
}

macro_rules! option {
    ($label:literal, $keys:expr, $field:ident, $is_on:literal) => {
        Command {
            state: Some(|app| Some(options(app).$field == $is_on)),
            ..command($label, $keys, |app| app.edit_view(|view| view.options.$field ^= true))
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
        state: Some(|app| app.grouping.get()),
        ..command("Group by location", &["g"], |app| app.edit_view(|view| view.options.other_grouping ^= true))
    },
    Command {
        state: Some(|app| app.matches.get().map(|_| focus(app) == Focus::Matches)),
        ..command("Only matches", &["o"], |app| toggle_focus(app, Focus::Matches))
    },
    Command {
        state: Some(|app| app.is_log().then(|| focus(app) == Focus::Changes)),
        ..command("Only changes", &["c"], |app| toggle_focus(app, Focus::Changes))
    },
    command("Open a file", &["Ctrl+O"], |_| pick_file()),
    command("Search or query", &["/", "Ctrl+F"], |_| _ = element(QUERY_INPUT).map(|input| input.focus())),
    command("Next match", &["n"], |app| app.act(Action::Step(1))),
    command("Previous match", &["N"], |app| app.act(Action::Step(-1))),
    command("Next dump", &["]"], |app| app.step_dump(1)),
    command("Previous dump", &["["], |app| app.step_dump(-1)),
    command("Zoom in", &["+", "=", "Shift+ArrowUp"], |app| app.viewport.zoom(1.3)),
    command("Zoom out", &["-", "Shift+ArrowDown"], |app| app.viewport.zoom(1.0 / 1.3)),
    command("Actual size", &["0", "Shift+Backspace"], |app| app.viewport.actual_size()),
    command("Fit the graph", &["f"], |app| app.viewport.fit()),
    command("Inspect the function", &["Ctrl+Enter"], inspect_function),
    command("Source pane", &["s"], toggle_source),
    command("Side panel", &["p"], toggle_panel),
    command("Save as PNG", &["Ctrl+Shift+E"], canvas::save_png),
    command("Save as SVG", &["Ctrl+Alt+E"], canvas::save_svg),
    command("Close a menu or the inspector", &["Escape"], |app| {
        if app.menu.write().take().is_none() {
            app.clear_selection()
        }
    }),
    command("Help", &["?"], |app| app.dialog.set(Some(Dialog::Help))),
];

fn options(app: App) -> Options {
    app.bookmark.with(|bookmark| bookmark.view.options)
}

fn focus(app: App) -> Focus {
    app.bookmark.with(|bookmark| bookmark.view.focus)
}

pub fn set_focus(app: App, focus: Focus) {
    app.step(move |bookmark| {
        let around = (focus == Focus::Neighbourhood).then(|| bookmark.selection.clone());
        (bookmark.view.focus, bookmark.view.around) = (focus, around.into_iter().collect());
        if focus == Focus::Everything { Action::Restore } else { Action::Keep }
    });
}

fn toggle_focus(app: App, wanted: Focus) {
    set_focus(app, if untrack(|| focus(app)) == wanted { Focus::Everything } else { wanted });
}

pub fn toggle_source(app: App) {
    app.pane.update(|pane| *pane = pane.xor(Some(Pane::Source)));
}

pub fn toggle_panel(app: App) {
    let first = if untrack(|| app.is_log()) { Panel::Passes } else { Panel::Outline };
    app.panel.update(|panel| *panel = panel.xor(Some(first)));
}

pub fn inspect_function(app: App) {
    if let Some(Target::Function(id)) = app.function.with_untracked(|function| function.target) {
        app.act(Action::Select(Target::Op(id)));
    }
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
            || app.dialog.get_untracked().is_some()
            || (needs_file && !untrack(|| app.is_open()))
        {
            return;
        }
        let command = COMMANDS.iter().find(|command| command.keys.contains(&&*chord)).map(|command| (command.run)(app));
        if command.is_some() || (is_on(&event, "body, canvas") && canvas::press_key(app, &chord)) {
            event.prevent_default();
        }
    });
}
