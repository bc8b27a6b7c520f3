//! Drives a session as the page does.

// Each test file uses a part of this.
#![allow(dead_code)]

use mlirscope_core::session::File;
use mlirscope_core::session::link::Bookmark;
use mlirscope_core::session::page::requests::Show;
use mlirscope_core::session::page::{Action, Bulk, Entry, Request, Session, Shown, Target};

pub fn open(text: &str) -> Session {
    open_all(&[("a.mlir", text)])
}

pub fn open_all(files: &[(&str, &str)]) -> Session {
    Session::open(files.iter().map(|&(name, text)| File { name: name.into(), bytes: text.into() }).collect(), &[])
        .unwrap()
}

pub fn show(session: &mut Session, bookmark: Bookmark, action: Action) -> Shown {
    Show { bookmark, action }.answer(session, &mut Bulk::default()).unwrap()
}

pub fn labels(session: &Session) -> Vec<String> {
    let scene = session.scene().unwrap();
    scene.nodes.values().map(|node| scene.texts.get(node.label.get()).replace(['\n', '\t'], "|")).collect()
}

/// A session with what it last showed.
pub struct Page {
    pub session: Session,
    pub shown: Shown,
}

impl Page {
    pub fn new(mut session: Session) -> Self {
        Self { shown: show(&mut session, Bookmark::default(), Action::Restore), session }
    }

    pub fn at_line(text: &str, line: u32) -> Self {
        let mut page = Self::new(open(text));
        page.act(Action::Reveal(Target::Line(line)));
        page
    }

    pub fn act(&mut self, action: Action) -> &Shown {
        self.shown = show(&mut self.session, self.shown.bookmark.clone(), action);
        &self.shown
    }

    pub fn run(&mut self, query: &str) -> &Shown {
        self.shown.bookmark.query = query.into();
        self.act(Action::Run)
    }

    pub fn section(&self, title: &str) -> &[Entry] {
        let sections = &self.shown.details.as_ref().unwrap().sections;
        sections.iter().find(|(own, _)| own == title).map_or(&[], |(_, entries)| entries)
    }

    pub fn rows(&self, title: &str) -> Vec<String> {
        self.section(title).iter().map(|entry| format!("{} {}", entry.label, entry.detail)).collect()
    }

    /// Follows the first link in a section of the inspector whose label holds a text.
    pub fn click(&mut self, title: &str, label: &str) -> &Shown {
        let target = self.section(title).iter().find(|entry| entry.label.contains(label)).unwrap().target.unwrap();
        self.act(Action::Reveal(target))
    }

    pub fn callers(&self) -> Vec<&str> {
        self.shown.callers.iter().map(|caller| &*caller.label).collect()
    }
}
