//! What is open: one file, a pass log, or several files that are states of one program.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::{error, fmt};

use rustc_hash::FxBuildHasher;

use super::Stage;
use super::link::{self, Origin, Part};
use crate::analysis::diff::{Diff, Snapshot, Timeline, sort_by_passes};
use crate::analysis::weights;
use crate::input::{OpenError, Source};
use crate::parse::Parser;

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct FileError {
    pub name: String,
    pub cause: OpenError,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.cause)
    }
}

impl error::Error for FileError {}

fn in_file(source: &Source) -> impl FnOnce(OpenError) -> FileError {
    |cause| FileError { name: source.name().into(), cause }
}

/// Nothing is parsed until a stage is asked for.
pub struct Program {
    parser: Parser,
    /// At least one.
    sources: Vec<Rc<Source>>,
    /// A file that is no log is one dump.
    pub timeline: Timeline,
    edition: u32,
}

impl Program {
    /// The groups keep their order. Within one, such as a folder, the files are put in the order of their passes.
    ///
    /// # Panics
    /// If there is no file.
    pub fn open(groups: Vec<Vec<File>>, parser: Parser) -> Result<Self, FileError> {
        let mut sources = Vec::new();
        for files in groups {
            let mut group = read(files, &parser)?;
            sort_by_passes(&mut group, &parser);
            sources.extend(group);
        }
        Ok(Self::new(parser, sources))
    }

    /// For files that come with no word on their order. Two keep theirs, unless they are dumps from a folder.
    pub fn open_dropped(files: Vec<File>, parser: Parser) -> Result<Self, FileError> {
        let mut sources = read(files, &parser)?;
        if sources.len() > 2 || sources.iter().any(|source| source.name().contains('/') && Timeline::is_log(source)) {
            sort_by_passes(&mut sources, &parser);
        }
        Ok(Self::new(parser, sources))
    }

    fn new(parser: Parser, sources: Vec<Rc<Source>>) -> Self {
        assert!(!sources.is_empty(), "a program has a file");
        let edition = FxBuildHasher.hash_one(Vec::from_iter(sources.iter().map(|source| source.line_starts()))) as u32;
        Self { timeline: Timeline::new(&sources, parser.clone()), parser, sources, edition }
    }

    pub fn sources(&self) -> &[Rc<Source>] {
        &self.sources
    }

    /// Tells versions of the files apart as far as their places may differ.
    pub fn edition(&self) -> u32 {
        self.edition
    }

    pub fn dump_count(&self) -> usize {
        self.timeline.rows().len()
    }

    /// Refuses the first file that is neither a log nor MLIR.
    pub fn check_files(&mut self) -> Result<(), FileError> {
        for dump in 0..self.dump_count() {
            if !Timeline::is_log(self.timeline.source(dump)) {
                self.dump(dump)?;
            }
        }
        Ok(())
    }

    /// All of the first file, even if it is a log.
    pub fn whole(&self) -> Result<Stage, FileError> {
        let source = &self.sources[0];
        Ok(Stage::new(Snapshot::new(self.parser.parse(source).map_err(in_file(source))?, 0), None))
    }

    /// One dump, counted from 0.
    pub fn dump(&mut self, index: usize) -> Result<Stage, FileError> {
        let snapshot = self.timeline.snapshot(index);
        Ok(Stage::new(snapshot.map_err(in_file(self.timeline.source(index)))?, None))
    }

    /// A dump with what changed since `baseline`, or else with what its pass changed.
    pub fn dump_with_changes(&mut self, index: usize, baseline: Option<usize>) -> Result<Stage, FileError> {
        let diff = match baseline {
            Some(baseline) => self.timeline.diff_from(baseline, index),
            None => self.timeline.diff(index),
        };
        // Comparing reads the dumps in turn, so a faulty one is the first that has not been analysed.
        let failed = self.timeline.analysed().min(self.dump_count() - 1);
        let diff: Diff = diff.map_err(in_file(self.timeline.source(failed)))?;
        Ok(Stage::new(self.dump(index)?.snapshot, Some(diff).filter(|diff| !diff.scopes.is_empty())))
    }

    /// A link's hold on all of it, and the text in that; `None` if it is too large.
    pub fn pack(&self, name: String, without_weights: bool) -> Option<(Origin, Cow<'_, str>)> {
        let (text, parts) = self.shared_text(without_weights)?;
        Some((self.packed(name, &text, &parts)?, text))
    }

    /// A link's hold on a text of this program, with the user's rules that it needs.
    pub fn packed(&self, name: String, text: &str, parts: &[Part]) -> Option<Origin> {
        let (ir, parts) = (link::pack(text)?, link::pack_parts(parts)?);
        let rules = link::pack_rules(&self.parser.registry().own_rules_for(text))?;
        (ir.len() + rules.len() <= link::MAX_PACKED_CHARACTERS).then_some(Origin::Packed { name, ir, parts, rules })
    }

    /// Several files become one log, in which each is a part.
    fn shared_text(&self, without_weights: bool) -> Option<(Cow<'_, str>, Vec<Part>)> {
        let (mut log, mut parts) = (String::new(), Vec::new());
        for source in &self.sources {
            let text = match without_weights {
                true => weights::elide(source, &self.parser),
                false if source.text().len() > link::MAX_UNPACKED_BYTES => return None,
                false => source.text().into(),
            };
            let text = if let Cow::Owned(filled) = source.with_weights(&text) { filled.into() } else { text };
            if self.sources.len() == 1 {
                return Some((text, parts));
            }
            let name = source.name().replace(char::is_control, " ");
            if !Timeline::is_log(source) {
                // Its ending tells a file from a pass.
                let ending = if name.contains('.') { "" } else { ".mlir" };
                log += &format!("// -----// IR Dump After {name}{ending} //----- //\n");
            }
            parts.push((name, log.len()..log.len() + text.len()));
            log.extend([&text, "\n"]);
        }
        Some((log.into(), parts))
    }
}

fn read(files: Vec<File>, parser: &Parser) -> Result<Vec<Rc<Source>>, FileError> {
    let source = |File { name, bytes }| match Source::new(&*name, bytes, parser.registry()) {
        Ok(source) => Ok(Rc::new(source)),
        Err(cause) => Err(FileError { name, cause }),
    };
    files.into_iter().map(source).collect()
}
