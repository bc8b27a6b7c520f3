//! The user's rules for dialects, which the browser keeps from visit to visit.

use js_sys::JSON;
use leptos::prelude::*;
use mlirscope_core::dialects::RuleFile;
use serde::{Deserialize, Serialize};
use web_sys::{File, Storage};

use super::Files;
use super::files::Reason;
use crate::worker::{Failure, RulesInUse};

/// `docs/dialects.md` describes the format, which every later release must read.
const KEY: &str = "mlirscope.rules";
const VERSION: u32 = 1;
const NOT_SAVED: &str = "The browser would not store the rules, so they last only until the page is closed.";

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    files: Vec<RuleFile>,
}

#[derive(Clone, Copy)]
pub struct Rules {
    /// The latest first.
    pub kept: RwSignal<Vec<RuleFile>>,
    /// Those that came with the open IR, packed. They are not kept.
    pub of_link: RwSignal<String>,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn load() -> Option<Vec<RuleFile>> {
    let saved: Saved = serde_wasm_bindgen::from_value(JSON::parse(&storage()?.get_item(KEY).ok()??).ok()?).ok()?;
    (saved.version == VERSION).then_some(saved.files)
}

fn save(files: Vec<RuleFile>) -> Option<()> {
    if files.is_empty() {
        return storage().map_or(Some(()), |storage| storage.remove_item(KEY).ok());
    }
    let json = JSON::stringify(&serde_wasm_bindgen::to_value(&Saved { version: VERSION, files }).ok()?).ok()?;
    storage()?.set_item(KEY, &String::from(json)).ok()
}

pub fn is_rule_file(file: &File) -> bool {
    file.name().ends_with(RuleFile::ENDING)
}

impl Rules {
    pub(super) fn new() -> Self {
        let kept = RwSignal::new(load().unwrap_or_default());
        // Another tab has changed them. Saving here must not undo that.
        window_event_listener_untyped("storage", move |_| kept.set(load().unwrap_or_default()));
        Self { kept, of_link: RwSignal::default() }
    }

    pub(super) fn in_use(self, of_link: &str) -> RulesInUse {
        RulesInUse { of_link: of_link.into(), kept: self.kept.get_untracked() }
    }
}

impl Files {
    /// Then opens the `others`, which came with the rules.
    pub(super) async fn add_rules(self, files: Vec<File>, others: Vec<File>) {
        let kept = self.rules.kept.get_untracked();
        match self.backend.client.with_value(|client| client.add_rules(&files, kept)).await {
            Ok(response) => self.replace_rules(response.reply, others),
            Err(Failure::Refused(message)) => self.screen.message.set(Some(message)),
            Err(Failure::Crashed(message)) => self.recover(message),
            Err(Failure::Cancelled) => {}
        }
    }

    pub fn forget_rules(self, name: &str) {
        let mut kept = self.rules.kept.get_untracked();
        kept.retain(|file| file.name != name);
        self.replace_rules(kept, Vec::new());
    }

    fn replace_rules(self, kept: Vec<RuleFile>, to_open: Vec<File>) {
        self.rules.kept.set(kept.clone());
        self.screen.message.set(save(kept).is_none().then(|| NOT_SAVED.into()));
        if !to_open.is_empty() {
            self.offer(to_open);
        } else if self.is_open() {
            self.reopen(self.open_files(), Reason::Restart);
        }
    }
}
