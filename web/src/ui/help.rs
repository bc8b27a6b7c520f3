//! The help dialog.

use leptos::prelude::*;
use mlirscope_core::analysis::query::matchers;
use mlirscope_core::session::page::Entry;

use super::commands::COMMANDS;
use super::entries::Sections;

const POINTER: [(&str, &str); 6] = [
    ("Scroll or drag", "Pan"),
    ("Ctrl+scroll or pinch", "Zoom"),
    ("Click, right-click", "Inspect, trace"),
    ("Shift+click", "Pick several ops"),
    ("Double-click, Enter", "Open a group or region, follow a call"),
    ("Arrow keys", "Follow a value"),
];
const SEARCHES: [(&str, &str); 3] = [
    ("conv 1×64×128", "Ops that mention all these words and shapes"),
    ("120:8", "The op at this line and column"),
    ("model.py:7:3: error: …", "The op that a compiler's error is about"),
];

#[component]
pub fn HelpDialog() -> impl IntoView {
    let entry = |(label, detail): (&str, &str)| Entry::new(label, detail);
    let commands = COMMANDS.iter().filter(|command| !command.keys.is_empty());
    let commands = commands.map(|command| Entry::new(command.keys.join("  or  "), command.label));
    let matchers = matchers().iter().map(|matcher| Entry::new(matcher.signature(), matcher.help.replace('`', "")));
    let keys = vec![("Pointer and keys".into(), POINTER.map(entry).into_iter().chain(commands).collect())];
    let queries =
        vec![("What the search field takes".into(), SEARCHES.map(entry).into_iter().chain(matchers).collect())];
    view! {
        <div class="help" tabindex="0" role="group" aria-label="Keys and matchers">
            <div><Sections sections=Signal::stored(keys) /></div>
            <div class="stacked"><Sections sections=Signal::stored(queries) /></div>
        </div>
    }
}
