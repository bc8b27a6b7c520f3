//! What changed between two states of the IR, by structure: value names, lines and locations play no part.
//!
//! Each function or module is compared with its counterpart on its own (`scopes`). Their ops get fingerprints
//! (`fingerprint`), are aligned as sequences (`align`), and then paired along the dataflow (`pairing`); `changes`
//! tells which pairs differ. `timeline` does this for every dump of a pass log.

mod align;
mod changes;
mod describe;
mod excerpts;
mod fingerprint;
mod pairing;
mod places;
mod scopes;
mod sequence;
mod timeline;
mod tokens;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use fingerprint::Fingerprint;
pub(super) use fingerprint::mix;
use rustc_hash::FxHashMap;
pub use timeline::{Census, Counted, Event, Row, Timeline, are_swapped, sort_by_passes};

use crate::base::EntityRef;
use crate::ir::{BlockId, Ir, Op, OpId, OpSet};
use crate::parse::NOT_AN_OP;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Change {
    #[default]
    Unchanged,
    Inserted,
    /// It has other attributes, types or producers, or it has moved.
    Modified,
    Erased,
}

#[derive(Clone, Copy)]
enum Move {
    ToOtherBlock,
    PastOtherEffects,
    /// It branches to other blocks.
    OfTargets,
}

/// For each resource of a log, the dumps in which its data is not what it was, each with a hash of that.
type ResourceHistory = Rc<RefCell<FxHashMap<String, Vec<(usize, u64)>>>>;

/// One state of the IR.
pub struct Snapshot {
    pub ir: Ir,
    /// Its place in a timeline.
    pub index: usize,
    /// `None` for a whole file, which has the data of its resources.
    resource_history: Option<ResourceHistory>,
    has_dialect_resources: bool,
    fingerprints: OnceCell<Vec<Fingerprint>>,
    ordered_ops: OnceCell<OpSet>,
}

impl Snapshot {
    pub fn new(ir: Ir, index: usize) -> Rc<Self> {
        Self::with_history(ir, index, None)
    }

    fn with_history(ir: Ir, index: usize, resource_history: Option<ResourceHistory>) -> Rc<Self> {
        let mut resources = ir.chunks().iter().flat_map(|chunk| &chunk.resources);
        let has_dialect_resources = resource_history.is_none()
            && resources.any(|it| ir.text(it.section) == "dialect_resources" && ir.text(it.owner) != "builtin");
        let (fingerprints, ordered_ops) = Default::default();
        Rc::new(Self { ir, index, resource_history, has_dialect_resources, fingerprints, ordered_ops })
    }

    fn fingerprints(&self) -> &[Fingerprint] {
        self.fingerprints.get_or_init(|| fingerprint::of_ops(self))
    }

    fn ordered_ops(&self) -> &OpSet {
        self.ordered_ops.get_or_init(|| crate::analysis::effects::ordered_ops(&self.ir))
    }

    /// A hash of what a key stands for near `op`. The dump of a function has no resources, so in a log that is the
    /// key and how often its data has changed.
    fn resource(&self, op: Op<'_>, key: &str) -> u64 {
        let Some(history) = &self.resource_history else {
            return mix(0, op.resource(key).map_or(key, |resource| self.ir.text(resource.value)));
        };
        let versions = history.borrow().get(key).map_or(0, |all| all.partition_point(|&(dump, _)| dump <= self.index));
        mix(versions.max(1) as u64, key)
    }

    /// The op that was dumped: the root, or the only op in an implicit root.
    pub fn subject(&self) -> Op<'_> {
        let root = self.ir.first_root();
        let only_child = root.children().next().filter(|child| child.subtree().len() + 1 == root.subtree().len());
        only_child.filter(|child| root.is_implicit() && child.is_scope()).unwrap_or(root)
    }
}

/// An op of some state.
#[derive(Clone)]
pub struct OpIn {
    pub snapshot: Rc<Snapshot>,
    pub id: OpId,
}

impl OpIn {
    pub fn op(&self) -> Op<'_> {
        self.snapshot.ir.op(self.id)
    }

    fn place(&self) -> (usize, OpId) {
        (self.snapshot.index, self.id)
    }
}

/// The changes that lead to one state. In a log, its functions may come from different earlier states.
#[derive(Default)]
pub struct Diff {
    /// By op of the new state; empty if there is no earlier state.
    changes: Vec<Change>,
    /// By op of the new state: an index into `earlier`, and the op there.
    origins: Vec<Option<(u32, OpId)>>,
    earlier: Vec<Rc<Snapshot>>,
    blocks: Vec<(BlockId, Change)>,
    moves: FxHashMap<OpId, Move>,
    pub erased: Vec<OpIn>,
    /// Whether the lines differ that could not be read as ops.
    pub has_other_damage: bool,
    /// Each function or module of the new state that has a counterpart, with it.
    pub scopes: Vec<(OpId, OpIn)>,
}

impl Diff {
    /// Compares two files, chunk by chunk.
    pub fn between(old: &Rc<Snapshot>, new: &Snapshot) -> Self {
        let roots = old.ir.roots().map(|root| OpIn { snapshot: Rc::clone(old), id: root.id });
        let pairs = scopes::pair_up(roots.collect(), new.ir.roots().collect(), new);
        fn unread(ir: &Ir) -> impl Iterator<Item = &str> {
            ir.problems().iter().filter(|problem| problem.message == NOT_AN_OP).map(|problem| ir.text(problem.span))
        }
        Self {
            has_other_damage: !unread(&old.ir).eq(unread(&new.ir)),
            ..scopes::compare(pairs, new, &mut |scope| scope)
        }
    }

    pub fn change(&self, op: OpId) -> Change {
        self.changes.get(op.index()).copied().unwrap_or_default()
    }

    /// Whether no earlier state shows the place where the op is, so that it may or may not have changed.
    pub fn is_unknown(&self, op: Op<'_>) -> bool {
        let has_origin = self.origins.get(op.id.index()).is_some_and(Option::is_some);
        !has_origin && self.change(op.id) == Change::Unchanged && !op.is_implicit()
    }

    pub fn block_change(&self, block: BlockId) -> Change {
        self.blocks.binary_search_by_key(&block, |&(id, _)| id).map_or(Change::Unchanged, |found| self.blocks[found].1)
    }

    /// What an op of the new state was before.
    pub fn origin(&self, op: OpId) -> Option<OpIn> {
        let (snapshot, id) = (*self.origins.get(op.index())?)?;
        Some(OpIn { snapshot: Rc::clone(&self.earlier[snapshot as usize]), id })
    }

    /// The ops that a function or module of the new state has lost, each with its index in [`Self::erased`].
    pub fn erased_from(&self, scope: OpId) -> Vec<(usize, &OpIn)> {
        let Some((_, before)) = self.scopes.iter().find(|(new, _)| *new == scope) else { return Vec::new() };
        let was_there = |old: &OpIn| {
            Rc::ptr_eq(&old.snapshot, &before.snapshot) && old.op().scope().id == before.id && old.id != before.id
        };
        (0..).zip(&self.erased).filter(|(_, old)| was_there(old)).collect()
    }

    /// The ops of the new state with this change, in text order. Ops that the text leaves out are not counted.
    pub fn ops(&self, change: Change) -> impl Iterator<Item = OpId> {
        self.changes.iter().enumerate().filter(move |&(_, &own)| own == change).map(|(index, _)| OpId::new(index))
    }

    pub fn is_empty(&self) -> bool {
        self.erased.is_empty()
            && !self.has_other_damage
            && self.changes.iter().all(|&change| change == Change::Unchanged)
    }

    /// In words, how a modified op differs from what it was.
    pub fn describe(&self, snapshot: &Snapshot, id: OpId) -> Vec<String> {
        self.origin(id).map_or(Vec::new(), |old| describe::describe(self, &old, snapshot, id))
    }
}
