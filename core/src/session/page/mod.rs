//! What an interactive view asks of a program. The page's worker is a thin shell around this, so it can be tested
//! without a browser.
//!
//! The page keeps a [`Bookmark`](super::link::Bookmark) and sends it with each [`Action`]. The session recomputes
//! only what the bookmark's changes touch, and sends only that back.

mod callers;
mod carry;
mod constant;
mod details;
mod groups;
mod listing;
mod lists;
mod outline;
mod overview;
mod passes;
mod replies;
pub mod requests;
mod select;
mod sharing;
mod show;
mod uncover;
mod value_links;
mod walk;

pub use replies::*;
pub use requests::{AnyRequest, Bulk, Request};

use std::rc::Rc;

use super::{Answer, File, Program, Stage};
use crate::analysis::diff::Timeline;
use crate::dialects::{Registry, RuleFile};
use crate::draw::Scene;
use crate::ir::{Op, OpId};
use crate::parse::Parser;
use crate::views::{Picture, View};

/// The query that is in force.
struct Search {
    query: String,
    answer: Answer,
    /// The roots in text order, and the one that was last moved to.
    order: Vec<OpId>,
    current: usize,
    /// Whether a match has been selected since the query ran.
    has_stepped: bool,
    /// Whether the query is an error line or a place.
    is_place: bool,
    extract_name: Option<String>,
}

impl Search {
    /// Whether to select its first match. Of many that fit only in part, that would be a guess.
    fn points_at_op(&self) -> bool {
        self.is_place && (self.order.len() == 1 || self.answer.advice.is_none())
    }

    fn index_of(&self, target: Option<Target>) -> Option<usize> {
        self.order.binary_search(&target?.op()?).ok()
    }
}

pub struct Session {
    program: Program,
    stage: Stage,
    /// The dump and the baseline that `stage` is for, once it has been shown.
    shown_dump: Option<(usize, Option<usize>)>,
    search: Option<Search>,
    picture: Option<(View, Picture)>,
    selection: Option<Target>,
    /// The op that was last selected, with its dump.
    followed: Option<(usize, OpId)>,
    /// The line of the source by which the selection was made.
    line: Option<u32>,
    /// How often the inspector has been asked for more of its lists.
    extensions: u32,
    walk: walk::Walk,
    /// The list that was last asked for, if it takes a while to make.
    listed: Option<(List, Vec<Entry>)>,
    predecessor: Option<carry::Predecessor>,
    /// The latest edits of the file, oldest first.
    edits: Vec<Rc<carry::Edit>>,
    tally: passes::Tally,
}

impl Session {
    pub fn open(files: Vec<File>, rules: &[RuleFile]) -> Result<Self, String> {
        if files.is_empty() {
            return Err("There is no file to open.".into());
        }
        let parser = Parser::new(Registry::with_rules(rules).map_err(|error| format!("{error}."))?);
        let opened = Program::open_dropped(files, parser).and_then(|mut program| {
            let stage = match program.dump_count() {
                1 => program.whole()?,
                _ => program.check_files().and_then(|()| program.dump(0))?,
            };
            Ok((program, stage))
        });
        let (program, stage) = opened.map_err(|error| format!("{error}."))?;
        let (shown_dump, search, picture, selection, followed, line) = Default::default();
        let (extensions, walk, listed, predecessor, edits, tally) = Default::default();
        Ok(Self {
            program,
            stage,
            shown_dump,
            search,
            picture,
            selection,
            followed,
            line,
            extensions,
            walk,
            listed,
            predecessor,
            edits,
            tally,
        })
    }

    /// The scene of the last [`Shown`].
    pub fn scene(&self) -> Option<&Scene> {
        self.picture.as_ref().map(|(_, picture)| &picture.scene)
    }

    fn name(&self) -> String {
        match self.program.sources() {
            [only] => only.name().into(),
            sources => format!("{} files", sources.len()),
        }
    }

    fn function(&self) -> Option<Op<'_>> {
        self.picture.as_ref().map(|(view, _)| view.find_function(self.stage.ir()))
    }

    fn answer(&self) -> Option<&Answer> {
        self.search.as_ref().map(|search| &search.answer)
    }

    /// `None` for a plain file.
    fn timeline(&self) -> Option<&Timeline> {
        (self.program.dump_count() > 1).then_some(&self.program.timeline)
    }
}
