//! The address bar and the history. Each entry notes which opening of a file it belongs to, so Back within a file only
//! changes the view, and Back past it, like Reload, opens the file again.

use std::time::Duration;

use leptos::prelude::*;
use mlirscope_core::session::link::{Link, Origin};
use serde::{Deserialize, Serialize};

use super::{Current, Screen};
use crate::canvas::{Spot, Viewport};

/// More than any browser keeps entries.
const MAX_SPOTS: usize = 200;
const RETRY_AFTER: Duration = Duration::from_secs(2);

/// Tells an opening of a file, or an entry, from all others, also from those of earlier visits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tag(u32);

impl Tag {
    pub(super) fn new() -> Self {
        Self((js_sys::Math::random() * f64::from(u32::MAX)) as u32)
    }
}

/// What the address does not say of the open files.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Opening {
    pub tag: Tag,
    pub names: Vec<String>,
    pub is_example: bool,
}

/// What the browser keeps with an entry. It is no part of a link.
#[derive(Serialize, Deserialize)]
struct Note {
    opening: Opening,
    entry: Tag,
    /// If the address is a link that opens something else than what was open, the fragment for that.
    own_fragment: Option<String>,
    edition: Option<u32>,
    spot: Option<Spot>,
}

/// An entry that the browser has gone to.
pub(super) struct Arrival {
    pub link: Link,
    /// `None` for an address that was typed or followed.
    pub opening: Option<Opening>,
    pub spot: Option<Spot>,
}

#[derive(Default)]
struct State {
    origin: Origin,
    opening: Opening,
    /// What the address names since the user made a link, and whether that holds all of the IR.
    published: Option<(Origin, bool)>,
    entry: Tag,
    /// Where the camera was when each entry was left.
    spots: Vec<(Tag, Spot)>,
    is_behind: bool,
}

#[derive(Clone, Copy)]
pub struct Address {
    current: Current,
    screen: Screen,
    viewport: Viewport,
    state: StoredValue<State>,
    /// Changes with each file that is opened.
    pub opening: RwSignal<Tag>,
}

fn read_note() -> Option<Note> {
    serde_wasm_bindgen::from_value(window().history().and_then(|history| history.state()).ok()?).ok()
}

fn read_fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').into()
}

impl Address {
    pub(super) fn new() -> Self {
        let (current, screen, viewport) = (expect_context(), expect_context(), expect_context());
        let address = Self { current, screen, viewport, state: StoredValue::default(), opening: RwSignal::default() };
        let panels = Memo::new(move |_| screen.panels());
        Effect::new(move || {
            panels.get();
            address.write(false);
        });
        window_event_listener(leptos::ev::beforeunload, move |_| address.note_spot());
        address
    }

    /// Where the open IR came from.
    pub fn origin(self) -> Origin {
        self.state.read_value().origin.clone()
    }

    /// What is shown, as a link to `origin`.
    pub fn link_to(self, origin: Origin) -> Link {
        Link {
            origin,
            bookmark: self.current.bookmark.get_untracked(),
            panels: untrack(|| self.screen.panels_in_link(self.current)),
        }
    }

    /// Reads the entry that the browser has gone to.
    pub(super) fn arrive(self) -> Result<Arrival, String> {
        self.leave_entry();
        let (note, mut state) = (read_note(), self.state.write_value());
        state.entry = note.as_ref().map_or_else(Tag::new, |note| note.entry);
        let own_fragment = note.as_ref().and_then(|note| note.own_fragment.clone());
        let mut link = Link::parse(&own_fragment.unwrap_or_else(read_fragment))?;
        // The text in a link never changes.
        link.bookmark.edition =
            note.as_ref().and_then(|note| note.edition).filter(|_| !matches!(link.origin, Origin::Packed { .. }));
        let spot = state.spots.iter().rfind(|(entry, _)| *entry == state.entry).map(|&(_, spot)| spot);
        Ok(Arrival {
            link,
            spot: spot.or(note.as_ref().and_then(|note| note.spot)),
            opening: note.map(|note| note.opening),
        })
    }

    /// Whether an entry is one of the open file. If so, any link that it holds stays in the address.
    pub(super) fn stays(self, arrival: &Arrival) -> bool {
        let (mut state, origin) = (self.state.write_value(), &arrival.link.origin);
        let is_named = *origin == state.origin || state.published.as_ref().is_some_and(|(other, _)| other == origin);
        let stays = arrival.opening.as_ref().map_or(is_named, |opening| opening.tag == state.opening.tag);
        if stays {
            let is_whole = arrival.opening.is_some() || state.published.as_ref().is_some_and(|&(_, is_whole)| is_whole);
            state.published =
                (![&state.origin, &Origin::Unshared].contains(&origin)).then(|| (origin.clone(), is_whole));
        }
        stays
    }

    /// Whether the address has led to a file from this origin, which then needs no entry of its own.
    pub(super) fn has_led_to(self, origin: &Origin) -> bool {
        let is_named = Link::parse(&read_fragment()).is_ok_and(|link| link.origin == *origin);
        is_named && (*origin != Origin::Unshared || !untrack(|| self.current.is_open()))
    }

    pub(super) fn turn_to(self, origin: Origin, opening: Opening) {
        self.opening.set(opening.tag);
        let mut state = self.state.write_value();
        (state.origin, state.opening, state.published) = (origin, opening, None);
    }

    /// A link that was made holds the version before.
    pub(super) fn note_edit(self) {
        self.state.write_value().published = None;
    }

    /// Notes where the camera is, for when the browser comes back to this entry.
    pub(super) fn leave_entry(self) {
        if untrack(|| self.current.is_open()) {
            let (spot, mut state) = (self.viewport.spot(), self.state.write_value());
            let entry = state.entry;
            state.spots.retain(|(other, _)| *other != entry);
            state.spots.push((entry, spot));
            let surplus = state.spots.len().saturating_sub(MAX_SPOTS);
            state.spots.drain(..surplus);
        }
    }

    /// The same, for when the page is loaded again.
    fn note_spot(self) {
        if let Some(note) = read_note().filter(|note| note.opening == self.state.read_value().opening) {
            put(&read_fragment(), &Note { spot: Some(self.viewport.spot()), ..note }, false);
        }
    }

    pub(super) fn write(self, is_new_entry: bool) {
        if untrack(|| self.current.is_open()) {
            let published = self.state.read_value().published.clone();
            let (origin, is_whole) = published.unwrap_or_else(|| (self.origin(), true));
            self.write_link(&self.link_to(origin), is_whole, is_new_entry);
        }
    }

    /// Puts a link in the address bar, and returns it. `is_whole` is false if it leaves out some of the IR.
    pub fn publish(self, link: Link, is_whole: bool, is_slice: bool) -> String {
        self.leave_entry();
        self.write_link(&link, is_whole, true);
        let page = window().location().href().unwrap_or_default();
        let url = format!("{}#{}", page.split('#').next().unwrap_or_default(), link.fragment());
        self.state.write_value().published = (!is_slice).then_some((link.origin, is_whole));
        url
    }

    /// Takes a published link out of the address bar again.
    pub fn withdraw(self) {
        self.state.write_value().published = None;
        self.write(false);
    }

    fn write_link(self, link: &Link, is_whole: bool, is_new_entry: bool) {
        // A local file need not be asked for again if the link has all of it.
        let origin = self.origin();
        let stands_in = is_whole && (link.origin == origin || origin == Origin::Unshared);
        let own_fragment = (!stands_in).then(|| self.link_to(origin).fragment());
        let mut state = self.state.write_value();
        if is_new_entry {
            state.entry = Tag::new();
        }
        let note = Note {
            opening: state.opening.clone(),
            entry: state.entry,
            own_fragment,
            edition: link.bookmark.edition,
            spot: None,
        };
        // Browsers ignore or refuse changes that come too often.
        if !put(&link.fragment(), &note, is_new_entry) && !std::mem::replace(&mut state.is_behind, true) {
            let catch_up = move || {
                self.state.write_value().is_behind = false;
                self.write(false);
            };
            set_timeout(catch_up, RETRY_AFTER);
        }
    }
}

/// Returns whether the address now has this fragment.
fn put(fragment: &str, note: &Note, is_new_entry: bool) -> bool {
    let (Ok(history), Ok(address)) = (window().history(), window().location().href()) else { return true };
    let page = address.split('#').next().unwrap_or_default();
    let url = if fragment.is_empty() { page.into() } else { format!("{page}#{fragment}") };
    let state = serde_wasm_bindgen::to_value(note).unwrap_or_default();
    _ = match is_new_entry {
        true => history.push_state_with_url(&state, "", Some(&url)),
        false => history.replace_state_with_url(&state, "", Some(&url)),
    };
    read_fragment() == fragment
}
