//! What changed between two states of the IR, by structure: value names, lines and locations play no part.
//!
//! Each function or module is compared with its counterpart on its own (`scopes`). Their ops get fingerprints
//! (`fingerprint`), are aligned as sequences (`align`), and then paired along the dataflow (`pairing`).
//! `timeline` does this for every dump of a pass log.

mod align;
mod describe;
mod fingerprint;
mod pairing;
mod scopes;
mod sequence;
mod timeline;

use std::cell::OnceCell;
use std::rc::Rc;

pub use timeline::{Census, Counted, Event, Row, Timeline};

use crate::ir::{BlockId, Ir, Op, OpId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Change {
    #[default]
    Unchanged,
    Inserted,
    /// It has other attributes, types, producers or another parent.
    Modified,
    Erased,
}

/// One state of the IR.
pub struct State {
    pub ir: Ir,
    /// Its place in a timeline.
    pub index: usize,
    fingerprints: OnceCell<Vec<u64>>,
}

impl State {
    pub fn new(ir: Ir, index: usize) -> Rc<Self> {
        Rc::new(Self { ir, index, fingerprints: OnceCell::new() })
    }

    fn fingerprints(&self) -> &[u64] {
        self.fingerprints.get_or_init(|| fingerprint::of_ops(&self.ir))
    }

    /// The op that was dumped: the root, or the only op in an implicit root.
    pub fn subject(&self) -> Op<'_> {
        let root = self.ir.op(OpId(0));
        let only_child = root.children().next().filter(|child| child.subtree().len() + 1 == root.subtree().len());
        only_child.filter(|child| root.is_implicit() && child.is_scope()).unwrap_or(root)
    }
}

/// An op of some state.
#[derive(Clone)]
pub struct OpIn {
    pub state: Rc<State>,
    pub id: OpId,
}

impl OpIn {
    pub fn op(&self) -> Op<'_> {
        self.state.ir.op(self.id)
    }
}

/// The changes that lead to one state. In a log, its functions may come from different earlier states.
#[derive(Default)]
pub struct Diff {
    /// By op of the new state; empty if there is no earlier state.
    changes: Vec<Change>,
    /// By op of the new state: an index into `earlier`, and the op there.
    origins: Vec<Option<(u32, OpId)>>,
    earlier: Vec<Rc<State>>,
    blocks: Vec<(BlockId, Change)>,
    pub erased: Vec<OpIn>,
    /// Each function or module of the new state that has a counterpart, with it.
    pub scopes: Vec<(OpId, OpIn)>,
}

impl Diff {
    /// Compares two files, chunk by chunk.
    pub fn between(old: &Rc<State>, new: &State) -> Self {
        let roots = old.ir.roots().map(|root| OpIn { state: Rc::clone(old), id: root.id });
        scopes::compare(roots.collect(), new, new.ir.roots().collect(), &mut |scope| scope)
    }

    pub fn change(&self, op: OpId) -> Change {
        self.changes.get(op.index()).copied().unwrap_or_default()
    }

    pub fn block_change(&self, block: BlockId) -> Change {
        self.blocks.binary_search_by_key(&block, |&(id, _)| id).map_or(Change::Unchanged, |found| self.blocks[found].1)
    }

    /// What an op of the new state was before.
    pub fn origin(&self, op: OpId) -> Option<OpIn> {
        let (state, id) = (*self.origins.get(op.index())?)?;
        Some(OpIn { state: Rc::clone(&self.earlier[state as usize]), id })
    }

    /// The ops that a function or module of the new state has lost, each with its index in [`Self::erased`].
    pub fn erased_from(&self, scope: OpId) -> Vec<(u32, &OpIn)> {
        let Some((_, before)) = self.scopes.iter().find(|(new, _)| *new == scope) else { return Vec::new() };
        let was_there = |old: &OpIn| {
            Rc::ptr_eq(&old.state, &before.state) && old.op().scope().id == before.id && old.id != before.id
        };
        (0..).zip(&self.erased).filter(|(_, old)| was_there(old)).collect()
    }

    /// The ops of the new state with this change, in text order. Ops that the text leaves out are not counted.
    pub fn ops(&self, change: Change) -> impl Iterator<Item = OpId> {
        self.changes.iter().enumerate().filter(move |&(_, &own)| own == change).map(|(index, _)| OpId::from(index))
    }

    pub fn is_empty(&self) -> bool {
        self.erased.is_empty() && self.changes.iter().all(|&change| change == Change::Unchanged)
    }

    /// In words, how a modified op differs from what it was.
    pub fn describe(&self, state: &State, id: OpId) -> Vec<String> {
        self.origin(id).map_or(Vec::new(), |old| describe::describe(self, &old, state, id))
    }
}
