//! What the page is told, and the words in which it asks.

use serde::{Deserialize, Serialize};

use crate::analysis::diff::Change;
use crate::analysis::outline::GroupId;
use crate::analysis::query::{Advice, QueryError};
use crate::draw::{FlowId, NodeId};
use crate::ir::{OpId, ValueId};
use crate::session::link::{Bookmark, Origin};
use crate::views::{Control, Focus, Subject};

macro_rules! messages {
    ($($item:item)*) => { $(#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)] $item)* };
}

messages! {
    #[derive(Copy)]
    pub enum Target {
        Op(OpId),
        /// An op, reached by one of its operands.
        Use(OpId, ValueId),
        Value(ValueId),
        /// An index into the diff's erased ops.
        Erased(usize),
        Group(GroupId),
        /// A function or module, to be shown itself rather than as a node.
        Function(OpId),
        Line(u32),
        Dump(usize),
        /// The rows that the inspector leaves out.
        More,
    }

    /// Along the flow, or across it among what the last move chose from.
    #[derive(Copy)]
    pub enum Direction {
        Upstream,
        Downstream,
        Previous,
        Next,
    }

    #[derive(Copy)]
    pub enum Action {
        /// Shows the bookmark as it is.
        Keep,
        /// Like `Keep`, and moves to its selection or its first match.
        Restore,
        /// Moves to the query's first match.
        Run,
        /// Moves by this many matches.
        Step(i32),
        /// Selects what is in view already.
        Select(Target),
        /// Selects, opens what hides it, and moves there.
        Reveal(Target),
        Walk(Direction),
        /// Goes to the symbol that an op refers to.
        Follow(OpId),
        /// Under a focus, adds an op's neighbours.
        Grow(OpId),
        /// A neighbourhood is that of the selection, and on leaving it its centre is selected.
        Focus(Focus),
        /// Switches between the overview and all ops.
        Switch,
        Press(GroupId, Control),
    }

    pub struct Shown {
        /// As it now is.
        pub bookmark: Bookmark,
        /// If another IR is shown than before.
        pub file: Option<FileInfo>,
        pub function: Entry,
        /// Each leads to a call on the way to the function.
        pub callers: Vec<Entry>,
        pub has_highlights: bool,
        pub op_nodes: usize,
        pub boxes: usize,
        pub is_overview: bool,
        pub is_module: bool,
        /// In words, if the diff is that of an odd copy.
        pub comparison: Option<String>,
        pub matches: Option<MatchCount>,
        pub query_error: Option<QueryError>,
        /// Whether the bookmark was for another version of the file, whose ops could not be followed.
        pub is_outdated: bool,
        pub advice: Option<Advice>,
        /// Whether there is an earlier state of the function, so that what shows no change has none.
        pub is_compared: bool,
        pub selected_node: Option<NodeId>,
        /// The node to move to.
        pub revealed_node: Option<NodeId>,
        /// The centre of a neighbourhood.
        pub centre_node: Option<NodeId>,
        /// After an edit of the file, the node of the op that was in the middle of the screen.
        pub anchor_node: Option<NodeId>,
        /// The value that is selected, or by which the selected op was reached.
        pub followed: Option<FlowId>,
        /// For the source pane: the line to move to, and that of the selection; 0 for none.
        pub revealed_line: u32,
        pub selected_line: u32,
        pub details: Option<Details>,
    }

    #[derive(Copy)]
    pub struct MatchCount {
        pub roots: usize,
        pub members: usize,
        /// The one that is selected.
        pub current: Option<usize>,
    }

    #[derive(Default)]
    pub struct FileInfo {
        pub name: String,
        pub ops: usize,
        pub first_line: u32,
        pub last_line: u32,
        /// 0 unless it is a log.
        pub dumps: usize,
        /// Whether it is two files, which can be swapped.
        pub is_pair: bool,
        /// The largest.
        pub functions: Functions,
        pub problem_count: usize,
        /// Queries that fit the file.
        pub examples: Vec<Entry>,
    }

    /// In text order but for modules, which come last, each with whether it has changed.
    #[derive(Default)]
    pub struct Functions {
        pub listed: Vec<(Entry, bool)>,
        pub total: usize,
    }

    pub enum List {
        /// Modules, functions and globals, and the groups of one function.
        Outline { filter: String, function: Option<OpId> },
        /// Of the whole file, if of no function.
        Census { function: Option<OpId>, only_gaps: bool },
        Matches,
        Problems,
    }

    /// A part of a list.
    #[derive(Default)]
    pub struct Rows {
        pub first: usize,
        pub entries: Vec<Entry>,
        pub total: usize,
        /// The highest count in all of it.
        pub largest: usize,
    }

    /// A row of any list or tree.
    #[derive(Default)]
    pub struct Entry {
        pub depth: u8,
        pub label: String,
        pub detail: String,
        pub count: usize,
        /// What a click leads to, or else the query that it runs.
        pub target: Option<Target>,
        pub query: String,
        /// For a target in another function, the calls that lead there, if it matters which.
        pub callers: Option<Vec<String>>,
    }

    #[derive(Default)]
    pub struct Details {
        pub title: String,
        pub kind: String,
        pub text: String,
        pub line: u32,
        /// For an op: its id, a query for it alone, and one for all ops of its name.
        pub op: Option<OpId>,
        pub query: String,
        pub kind_query: String,
        /// For a group, whose ops `query` then matches: its id, and what can be done to it.
        pub group: Option<GroupId>,
        pub controls: Vec<(Control, String)>,
        pub sections: Vec<(String, Vec<Entry>)>,
        pub statistics: Option<Statistics>,
    }

    #[derive(Default)]
    pub struct Statistics {
        /// Of the constant, fit for a file.
        pub name: String,
        pub values: String,
        pub figures: Vec<(String, String)>,
        pub histogram: Vec<u32>,
    }

    pub struct Line {
        pub number: u32,
        /// Each piece of text with the name of its kind.
        pub pieces: Vec<(String, String)>,
        pub is_root: bool,
        pub is_member: bool,
    }

    /// What a link is to hold.
    #[derive(Copy, Default)]
    pub struct Sharing {
        pub only_slice: bool,
        pub without_weights: bool,
        /// For a slice; a whole file keeps them.
        pub with_locations: bool,
    }

    pub struct Packed {
        pub origin: Origin,
        /// The function of a slice.
        pub function: Option<String>,
    }

    #[derive(Default)]
    pub struct Counts {
        /// A query's matches in the whole program after each dump, as far as the dumps show it.
        pub totals: Vec<u32>,
        /// The first dump with a match, and the one after which none is left. That is known once all are counted.
        pub appears: Option<usize>,
        pub disappears: Option<usize>,
    }

    pub struct Comparison {
        pub rows: Vec<LinePair>,
        /// How many changed ops come after those.
        pub later_changes: usize,
    }

    /// An op before and after. A line of 0 means that it is not there; both, that unchanged ops are left out.
    pub struct LinePair {
        pub old: (u32, String),
        pub new: (u32, String),
        pub change: Change,
        pub target: Option<Target>,
    }

    /// Each series has a count for every analysed dump, over the whole program at that time.
    #[derive(Default)]
    pub struct Lowering {
        pub dialects: Vec<(String, Vec<u32>)>,
        pub illegal: Vec<u32>,
        /// At the dump that is shown: illegal ops, casts, and kinds of types with how the pass changed their counts.
        pub sections: Vec<(String, Vec<Entry>)>,
    }
}

impl From<Subject> for Target {
    fn from(subject: Subject) -> Self {
        match subject {
            Subject::Op(op) => Self::Op(op),
            Subject::Value(value) => Self::Value(value),
            Subject::Use(op, value) => Self::Use(op, value),
            Subject::Erased(index) => Self::Erased(index),
            Subject::Group(id) => Self::Group(id),
        }
    }
}

impl Target {
    pub fn op(self) -> Option<OpId> {
        match self {
            Self::Op(op) | Self::Use(op, _) | Self::Function(op) => Some(op),
            _ => None,
        }
    }
}

impl Entry {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), detail: detail.into(), ..Self::default() }
    }

    /// Stands for the entries that the inspector leaves out, if there are any.
    pub fn more(count: usize) -> Option<Self> {
        (count > 0).then(|| Self::new(format!("… {count} more"), "").to(Target::More))
    }

    pub fn to(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    pub fn at_depth(self, depth: usize) -> Self {
        Self { depth: depth.min(u8::MAX.into()) as u8, ..self }
    }
}
