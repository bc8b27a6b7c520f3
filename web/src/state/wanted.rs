//! Files that the page has to ask the user for: those that a link names, and those that were open before a reload.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::analysis::diff::are_swapped;
use mlirscope_core::session::link::{Link, Origin};
use web_sys::File;

use super::Files;
use super::files::Reason;
use super::rules::is_rule_file;

/// A view that waits for its files.
#[derive(Clone, PartialEq)]
pub struct Wanted {
    pub link: Link,
    pub(super) reason: Reason,
    /// The names of those that have yet to come. There are none if any file will do.
    pub missing: Vec<String>,
    /// Whether what was picked is none of them.
    pub is_mismatched: bool,
}

impl Wanted {
    /// For each file its name, and what it is known by: its hash, or else that name.
    fn files(&self) -> Vec<(String, String)> {
        match (&self.link.origin, &self.reason) {
            (Origin::Named(files), _) => files.clone(),
            (_, Reason::Return(opening, _)) => opening.names.iter().map(|name| (name.clone(), name.clone())).collect(),
            _ => Vec::new(),
        }
    }
}

impl Files {
    pub(super) fn ask_for(self, link: Link, reason: Reason) {
        let mut wanted = Wanted { link, reason, missing: Vec::new(), is_mismatched: false };
        wanted.missing = wanted.files().into_iter().map(|(name, _)| name).collect();
        self.handles.write_value().gathered = vec![None; wanted.missing.len()];
        self.wanted.set(Some(wanted));
    }

    /// Opens what the user has picked, dropped or pasted.
    pub fn offer(self, files: Vec<File>) {
        let (rules, mut files): (Vec<_>, Vec<_>) = files.into_iter().partition(is_rule_file);
        if !rules.is_empty() {
            return spawn_local(self.add_rules(rules, files));
        }
        if let [first, second] = &mut files[..]
            && are_swapped(&first.name(), &second.name())
        {
            std::mem::swap(first, second);
        }
        match self.wanted.get_untracked() {
            _ if files.is_empty() => {}
            Some(wanted) if wanted.missing.is_empty() => self.open(files, wanted.link, Reason::NewFile),
            Some(wanted) => spawn_local(self.gather(files, wanted)),
            None => self.open(files, self.fresh_link(""), Reason::NewFile),
        }
    }

    /// The files may come one by one, and in any order.
    async fn gather(self, offered: Vec<File>, mut wanted: Wanted) {
        let (files, has_hashes) = (wanted.files(), matches!(wanted.link.origin, Origin::Named(_)));
        let keys = if has_hashes {
            self.hashes(&offered).await.unwrap_or_default()
        } else {
            offered.iter().map(File::name).collect()
        };
        if self.wanted.get_untracked().as_ref() != Some(&wanted) {
            return;
        }
        let mut gathered = self.handles.read_value().gathered.clone();
        wanted.is_mismatched = !keys.iter().any(|key| files.iter().any(|(_, own)| own == key));
        for (file, key) in offered.iter().zip(keys) {
            if let Some(index) = (0..files.len()).find(|&index| gathered[index].is_none() && files[index].1 == key) {
                gathered[index] = Some(file.clone());
            }
        }
        wanted.missing =
            files.into_iter().zip(&gathered).filter(|(_, file)| file.is_none()).map(|((name, _), _)| name).collect();
        match gathered.iter().cloned().collect() {
            Some(all) => self.open(all, wanted.link, wanted.reason),
            // After a reload, another file is just another file.
            None if wanted.is_mismatched && !has_hashes => self.open(offered, self.fresh_link(""), Reason::NewFile),
            None => {
                let mut handles = self.handles.write_value();
                (handles.gathered, handles.last_offered) = (gathered, offered);
                self.wanted.set(Some(wanted));
            }
        }
    }

    /// Opens files that are not the ones that the link names.
    pub fn open_anyway(self) {
        let Some(Wanted { link, .. }) = self.wanted.get_untracked() else { return };
        let handles = self.handles.read_value();
        let mut offered = handles.last_offered.clone().into_iter();
        let mut files =
            Vec::from_iter(handles.gathered.iter().filter_map(|file| file.clone().or_else(|| offered.next())));
        files.extend(offered);
        drop(handles);
        self.open(files, Link { origin: Origin::Unshared, ..link }, Reason::NewFile);
    }

    /// An origin that names the open files, for a link that cannot hold them.
    pub async fn named_origin(self) -> Option<Origin> {
        let files = self.open_files();
        let hashes = self.hashes(&files).await?;
        Some(Origin::Named(files.iter().map(File::name).zip(hashes).collect()))
    }

    async fn hashes(self, files: &[File]) -> Option<Vec<String>> {
        self.backend.activity.set("Reading".into());
        let response = self.backend.client.with_value(|client| client.hash(files)).await;
        self.backend.activity.set(String::new());
        Some(response.ok()?.reply)
    }
}
