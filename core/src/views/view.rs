//! What the user has chosen to see. Ops are named by their place in the text, so a view can be kept in a link.

use serde::{Deserialize, Serialize};

use super::keys::{find_op, op_key, split_function_key, symbol_path};
use crate::dialects::Category;
use crate::ir::{Ir, Op};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct View {
    /// A [`function_key`](super::function_key); empty for the largest function.
    pub function: String,
    /// The keys of the regions and groups that are open if closed by default, and the other way round.
    pub toggled: Vec<String>,
    pub focus: Focus,
    /// Under a focus, the keys of ops that are shown too, with their neighbours.
    pub around: Vec<String>,
    pub options: Options,
}

/// Which ops are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Focus {
    #[default]
    Everything,
    Matches,
    /// What the pass changed, with its neighbours.
    Changes,
    /// Only what [`View::around`] lists. The first of those is the centre.
    Neighbourhood,
}

/// All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Options {
    pub horizontal: bool,
    pub attributes: bool,
    pub value_names: bool,
    pub full_names: bool,
    pub unfolded_constants: bool,
    /// Groups from locations are on for large functions and off for others, unless this is set.
    pub other_grouping: bool,
}

impl View {
    pub fn toggle(&mut self, key: &str) {
        match self.toggled.iter().position(|other| other == key) {
            Some(index) => drop(self.toggled.remove(index)),
            None => self.toggled.push(key.into()),
        }
    }

    /// Opens all regions around an op at once, in a view with no focus.
    pub fn open_around(&mut self, op: Op<'_>) {
        let function = self.find_function(op.ir);
        let opens_regions = opens_regions(function);
        for outer in op.ancestors().take_while(|&outer| outer != function && function.contains(op)) {
            let key = op_key(outer);
            if !outer.is_scope() && self.toggled.contains(&key) == (opens_regions && is_structure(outer)) {
                self.toggle(&key);
            }
        }
    }

    /// Whether the page wrote it, so that it says all that is shown. One that is typed has no place for its function.
    pub fn is_complete(&self) -> bool {
        !split_function_key(&self.function).1.is_empty()
    }

    /// The op whose neighbourhood is shown.
    pub fn centre<'a>(&self, ir: &'a Ir) -> Option<Op<'a>> {
        find_op(ir, self.around.first().filter(|_| self.focus == Focus::Neighbourhood)?)
    }

    /// The function that the view names, or the largest if there is no such function.
    pub fn find_function<'a>(&self, ir: &'a Ir) -> Op<'a> {
        let (path, place) = split_function_key(&self.function);
        let is_named = |op: &Op<'_>| op.is_scope() && (path.is_empty() || symbol_path(*op) == path);
        let at_place = find_op(ir, place).into_iter().flat_map(Op::ancestors_and_self).find(is_named);
        let by_name = || ir.ops().filter(|_| !path.is_empty()).find(is_named);
        at_place.or_else(by_name).unwrap_or_else(|| ir.largest_function())
    }
}

/// Whether the loops and branches of a function start open.
pub(super) fn opens_regions(function: Op<'_>) -> bool {
    const MAX_OPS: usize = 1500;
    function.own_op_count() <= MAX_OPS
}

/// The small body of a reduction or an elementwise op reads better as one node.
pub(super) fn is_structure(op: Op<'_>) -> bool {
    op.facts().category() == Category::Control || (op.subtree().len() > 12 && op.facts().category() != Category::Layer)
}
