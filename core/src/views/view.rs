//! What the user has chosen to see. Ops are named by their place in the text, so a view can be kept in a link.

use serde::{Deserialize, Serialize};

use super::keys::{find_op, split_function_key, symbol_path};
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
    pub detail: Detail,
    /// The key of an odd copy that is compared with a usual one, or nothing.
    pub compared: String,
    pub options: Options,
}

/// A function with more ops or blocks than this, or a module with more symbols, opens as its overview.
const MAX_OPS: usize = 1000;
const MAX_BLOCKS: usize = 32;
const MAX_SYMBOLS: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Detail {
    /// By the size of the function.
    #[default]
    Default,
    Overview,
    AllOps,
    /// `regroup` in a link, until [`View::settle_by_scopes`] has read it.
    Regrouped,
}

impl Detail {
    /// Either `Overview` or `AllOps`.
    pub fn of(self, function: Op<'_>) -> Self {
        let is_large = || {
            let has_many_symbols = || function.children().filter(|op| op.symbol().is_some()).nth(MAX_SYMBOLS).is_some();
            function.own_op_count() > MAX_OPS || function.blocks().nth(MAX_BLOCKS).is_some() || has_many_symbols()
        };
        match self {
            Self::Overview | Self::AllOps => self,
            _ if is_large() => Self::Overview,
            _ => Self::AllOps,
        }
    }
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
}

impl View {
    pub fn toggle(&mut self, key: &str) {
        match self.toggled.iter().position(|other| other == key) {
            Some(index) => drop(self.toggled.remove(index)),
            None => self.toggled.push(key.into()),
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
