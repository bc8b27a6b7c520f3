//! Which parts of the page are open.

use leptos::prelude::*;
use mlirscope_core::ir::OpId;
use mlirscope_core::session::link::{Pane, Panel, Panels};
use mlirscope_core::session::page::FileInfo;

use super::Current;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialog {
    Extract,
    Share,
    Help,
}

const FIRST_TRACE_DEPTH: u32 = 5;

#[derive(Clone, Copy)]
pub struct Screen {
    pub panel: RwSignal<Panel>,
    pub pane: RwSignal<Option<Pane>>,
    /// The target of a lowering: its legal dialects, and the ops that are exceptions.
    pub legal: RwSignal<Vec<String>>,
    pub dialog: RwSignal<Option<Dialog>>,
    /// The op whose menu is open, and where.
    pub menu: RwSignal<Option<(OpId, [i32; 2])>>,
    /// The line that the source pane moves to.
    pub line: RwSignal<u32>,
    /// How far the traces of a node's menu go.
    pub trace_depth: RwSignal<u32>,
    /// What went wrong last.
    pub message: RwSignal<Option<String>>,
}

/// The panel that a file opens with, if it needs one.
fn first_panel(file: &FileInfo) -> Option<Panel> {
    (file.dumps > 0).then_some(Panel::Passes).or((file.problem_count > 0).then_some(Panel::Problems))
}

impl Screen {
    pub(super) fn new() -> Self {
        let (pane, legal, dialog, menu, line, message) = Default::default();
        let (panel, trace_depth) = (RwSignal::new(Panel::Closed), RwSignal::new(FIRST_TRACE_DEPTH));
        Self { panel, pane, legal, dialog, menu, line, trace_depth, message }
    }

    pub(super) fn panels(self) -> Panels {
        Panels { side: Some(self.panel.get()), below: self.pane.get(), legal: self.legal.get() }
    }

    /// A link says that the side is closed only where it would open by itself.
    pub(super) fn panels_in_link(self, current: Current) -> Panels {
        let panels = self.panels();
        Panels {
            side: panels.side.filter(|&side| side != Panel::Closed || current.of_file(first_panel).is_some()),
            ..panels
        }
    }

    pub(super) fn open_panels(self, panels: Panels, file: &FileInfo, compares_copies: bool) {
        let fits = |panel: &Panel| match panel {
            Panel::Passes | Panel::Lowering => file.dumps > 0,
            Panel::Problems => file.dumps > 0 || file.problem_count > 0,
            _ => true,
        };
        let side = [panels.side, first_panel(file), Some(self.panel.get_untracked())].into_iter().flatten().find(fits);
        self.panel.set(side.unwrap_or(Panel::Closed));
        self.pane.set(panels.below.map(|pane| if file.dumps > 0 || compares_copies { pane } else { Pane::Source }));
        self.legal.set(panels.legal);
    }

    pub fn show_line(self, line: u32) {
        self.line.set(line);
        self.pane.set(Some(Pane::Source));
    }

    pub fn report(self, result: Result<(), String>) {
        if let Err(message) = result {
            self.message.set(Some(message));
        }
    }
}
