//! Follows the file of `mlirscope view --watch`.

use leptos::prelude::*;
use mlirscope_core::session::link::Link;

use super::Files;
use super::address::Tag;
use super::fetch::{head, version};
use super::files::Reason;
use crate::browser::sleep;

const INTERVAL_MS: i32 = 250;
const INTERVAL_WITHOUT_SERVER_MS: i32 = 2000;
/// The server's status for a file that it cannot read.
const GONE: u16 = 410;
const NO_FILE: &str = "The watched file is gone. This is its last version, until it is back.";
const NO_SERVER: &str =
    "The server of `mlirscope view` has stopped or cannot be reached, so this no longer follows the file.";
const EMPTY_FILE: &str = "The watched file is empty. This is its last version, until it has been written.";
/// A compiler empties its output before it starts, which is no news for this many looks.
const QUIET_LOOKS: u32 = 12;

impl Files {
    /// Opens the file again whenever it has a new version that has stopped changing, until something else is open.
    pub(super) async fn watch(self, url: &str, link: Link, mut opened: Option<String>) {
        let own = Tag::new();
        self.handles.write_value().watcher = own;
        let (mut seen, mut looks, mut trouble) = (opened.clone(), 0, None);
        loop {
            sleep(if trouble == Some(NO_SERVER) { INTERVAL_WITHOUT_SERVER_MS } else { INTERVAL_MS }).await;
            let response = head(url).await.ok();
            let is_wanted =
                self.handles.read_value().watcher == own && (self.address.origin() == link.origin || !self.is_open());
            if self.backend.is_opening.get_value() {
                continue;
            } else if !is_wanted {
                return;
            }
            let now = response.as_ref().and_then(version);
            looks = if now == seen { looks + 1 } else { 0 };
            seen = now;
            let is_empty =
                response.as_ref().is_some_and(|it| it.headers().get("Content-Length") == Ok(Some("0".into())));
            let news = match response.map(|response| response.status()) {
                Some(200) => (is_empty && looks > QUIET_LOOKS).then_some(EMPTY_FILE),
                Some(GONE) => (looks > 1).then_some(NO_FILE),
                _ => Some(NO_SERVER),
            };
            if std::mem::replace(&mut trouble, news) != news {
                self.screen.message.set(news.map(String::from));
            }
            if seen.is_some()
                && seen != opened
                && looks > 0
                && !is_empty
                && let Some((file, version)) = self.download(url).await
            {
                opened = version;
                self.screen.message.set(None);
                match self.is_open() && self.address.origin() == link.origin {
                    true => self.reopen(vec![file], Reason::Edit),
                    false => self.open(vec![file], link.clone(), Reason::NewFile),
                }
            }
        }
    }
}
