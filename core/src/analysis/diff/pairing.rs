//! Pairs the ops of two versions of one function.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Snapshot;
use super::align::{Alignment, LAST_EXACT_LEVEL, align};
use super::fingerprint::{Fingerprint, mix};
use crate::base::EntityRef;
use crate::base::{Adjacency, Sort};
use crate::dialects::Trait;
use crate::ir::{Block, BlockId, Op, OpId, OpMap, Value};

/// The ops of one function or module in text order, without nested functions and modules.
pub struct Side<'a> {
    pub snapshot: &'a Snapshot,
    pub scope: Op<'a>,
    pub ops: Vec<Op<'a>>,
    places: OpMap<u32>,
    /// For each op, its operands. They are gone through many times, and this keeps them close together.
    inputs: Adjacency<u32, Input>,
    /// Whether it has only some ops of its function.
    is_excerpt: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Input {
    /// The index of the op that gives the value, if that is on this side.
    pub source: Option<u32>,
    /// The value's place among its op's results or its block's arguments.
    pub number: u32,
}

/// A named region that is a step of a computation, or takes values from it, is compared as part of that.
fn is_compared_alone(op: Op<'_>) -> bool {
    let is_declared =
        || op.has(Trait::Function) || op.has(Trait::SymbolTable) || op.parent().is_none_or(Op::holds_symbols);
    op.is_scope() && is_declared() && op.is_self_contained()
}

impl<'a> Side<'a> {
    /// Also returns the nested functions and modules.
    pub fn new(snapshot: &'a Snapshot, scope: Op<'a>) -> (Self, Vec<Op<'a>>) {
        let (mut ops, mut scopes) = (Vec::new(), Vec::new());
        scope.walk_in(crate::ir::Order::Pre, |op| {
            if op != scope && is_compared_alone(op) {
                scopes.push(op);
                return crate::ir::Walk::Skip;
            }
            ops.extend(Some(op).filter(|&op| op != scope && !op.is_implicit()));
            crate::ir::Walk::Advance
        });
        (Self::of_ops(snapshot, scope, ops, false), scopes)
    }

    pub fn of_excerpt(snapshot: &'a Snapshot, scope: Op<'a>, ops: Vec<Op<'a>>) -> Self {
        Self::of_ops(snapshot, scope, ops, true)
    }

    fn of_ops(snapshot: &'a Snapshot, scope: Op<'a>, ops: Vec<Op<'a>>, is_excerpt: bool) -> Self {
        let places = OpMap::of_indices(&ops);
        let mut side = Self { snapshot, scope, ops, places, inputs: Adjacency::default(), is_excerpt };
        let input = |value: Value<'_>| Input {
            source: value.defining_op().and_then(|op| side.index_of(op)),
            number: if side.leaves_out(value) { 0 } else { value.index() as u32 },
        };
        side.inputs = Adjacency::of_lists(side.ops.iter().map(|op| op.operands().map(input)));
        side
    }

    /// Whether a value comes from outside an excerpt.
    fn leaves_out(&self, value: Value<'_>) -> bool {
        self.is_excerpt && value.owner().and_then(|owner| self.index_of(owner)).is_none()
    }

    pub fn fingerprint(&self, op: Op<'_>) -> Fingerprint {
        self.snapshot.fingerprints()[op.id.index()]
    }

    pub fn index_of(&self, op: Op<'_>) -> Option<u32> {
        self.places.get(op)
    }

    pub fn inputs(&self, index: usize) -> &[Input] {
        self.inputs.of(index as u32)
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block<'a>> {
        [self.scope].into_iter().chain(self.ops.iter().copied()).flat_map(Op::blocks)
    }
}

pub struct Pairing<'a> {
    pub old: &'a Side<'a>,
    pub new: &'a Side<'a>,
    /// By index in the sides.
    old_of: Vec<Option<u32>>,
    new_of: Vec<Option<u32>>,
    /// From new to old.
    blocks: FxHashMap<BlockId, BlockId>,
    taken_blocks: rustc_hash::FxHashSet<BlockId>,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &'a Side<'a>, new: &'a Side<'a>) -> Self {
        let (old_of, new_of) = (vec![None; new.ops.len()], vec![None; old.ops.len()]);
        let mut pairing =
            Self { old, new, old_of, new_of, blocks: FxHashMap::default(), taken_blocks: Default::default() };
        let alignment = align(old, new);
        pairing.pair_entry_blocks(old.scope, new.scope);
        pairing.pair_along_dataflow(&alignment);
        pairing.pair_moved();
        pairing.untangle_twins();
        if [old, new].iter().any(|side| side.blocks().any(|block| !block.is_entry())) {
            pairing.pair_later_blocks();
            pairing.untangle_blocks();
        }
        pairing
    }

    pub fn old_op(&self, new: Op<'_>) -> Option<Op<'a>> {
        Some(self.old.ops[self.old_of[self.new.index_of(new)? as usize]? as usize])
    }

    pub fn old_block(&self, new: Block<'_>) -> Option<Block<'a>> {
        self.blocks.get(&new.id).map(|&old| self.old.snapshot.ir.block(old))
    }

    pub fn erased(&self) -> impl Iterator<Item = Op<'a>> {
        self.old.ops.iter().zip(&self.new_of).filter(|(_, new)| new.is_none()).map(|(&op, _)| op)
    }

    /// Whether two paired ops have the same fingerprint, producers and parent.
    pub fn is_wired_alike(&self, old: Op<'_>, new: Op<'_>) -> bool {
        self.identity(new, true) == self.identity(old, false)
    }

    fn pairs(&self) -> impl Iterator<Item = (Op<'a>, Op<'a>)> {
        self.new.ops.iter().filter_map(|&new| Some((self.old_op(new)?, new)))
    }

    fn repair(&mut self, old: u32, new: u32) {
        let (rival, former) = (self.new_of[old as usize], self.old_of[new as usize]);
        if let Some(rival) = rival {
            self.old_of[rival as usize] = former;
        }
        if let Some(former) = former {
            self.new_of[former as usize] = rival;
        }
        self.old_of[new as usize] = Some(old);
        self.new_of[old as usize] = Some(new);
    }

    fn pair(&mut self, old: u32, new: usize) {
        self.old_of[new] = Some(old);
        self.new_of[old as usize] = Some(new as u32);
        let (old, new) = (self.old.ops[old as usize], self.new.ops[new]);
        self.pair_entry_blocks(old, new);
        if let (Some(old), Some(new)) = (old.block(), new.block()) {
            self.pair_blocks(old, new);
        }
    }

    /// Blocks go by most of the ops in them, or swapped branch targets would pass unseen. Only one that has kept no op
    /// goes by the branch to it.
    fn pair_later_blocks(&mut self) {
        let (old_ir, new_ir) = (&self.old.snapshot.ir, &self.new.snapshot.ir);
        self.blocks.retain(|&new, _| new_ir.block(new).is_entry());
        self.taken_blocks = self.blocks.values().copied().collect();
        let mut votes: FxHashMap<(BlockId, BlockId), u32> = FxHashMap::default();
        for (old, new) in self.pairs() {
            // An op that ends a block cannot have moved by itself.
            let weight = if new.is_known_terminator() { 3 } else { 2 };
            if let Some((old, new)) = old.block().zip(new.block()) {
                *votes.entry((old.id, new.id)).or_default() += weight;
            }
            for (old, new) in old.successors().zip(new.successors()) {
                votes.entry((old.id, new.id)).or_default();
            }
        }
        let mut votes = Vec::from_iter(votes);
        votes.order_by(|&(blocks, count)| (std::cmp::Reverse(count), blocks));
        for ((old, new), _) in votes {
            self.pair_blocks(old_ir.block(old), new_ir.block(new));
        }
    }

    /// Like ops with no users, such as the returns of several blocks, can be paired crosswise; their blocks tell.
    fn untangle_blocks(&mut self) {
        let is_loose = |op: Op<'_>| op.subtree().len() == 1 && op.users().next().is_none();
        let is_at_home = |old: Op<'_>, new: Op<'_>| new.block().and_then(|block| self.old_block(block)) == old.block();
        let mut strays: FxHashMap<_, VecDeque<u32>> = FxHashMap::default();
        for (index, &old) in self.old.ops.iter().enumerate().filter(|&(_, &old)| is_loose(old)) {
            if self.new_of[index].is_none_or(|new| !is_at_home(old, self.new.ops[new as usize])) {
                strays
                    .entry((self.identity(old, false), old.block().map(|block| block.id)))
                    .or_default()
                    .push_back(index as u32);
            }
        }
        let is_stray = |new: Op<'_>| is_loose(new) && self.old_op(new).is_none_or(|old| !is_at_home(old, new));
        let twin = |(new, &op): (u32, &Op<'_>)| {
            let home = op.block().and_then(|block| self.blocks.get(&block.id).copied());
            Some((strays.get_mut(&(self.identity(op, true), home))?.pop_front()?, new))
        };
        let twins: Vec<_> = (0..).zip(&self.new.ops).filter(|&(_, &op)| is_stray(op)).filter_map(twin).collect();
        for (old, new) in twins {
            self.repair(old, new);
        }
    }

    fn pair_entry_blocks(&mut self, old: Op<'_>, new: Op<'_>) {
        let entries =
            old.regions().zip(new.regions()).filter_map(|(old, new)| old.blocks().next().zip(new.blocks().next()));
        for (old, new) in entries {
            self.pair_blocks(old, new);
        }
    }

    fn pair_blocks(&mut self, old: Block<'_>, new: Block<'_>) {
        if old.is_entry() == new.is_entry()
            && !self.blocks.contains_key(&new.id)
            && self.is_same_op(old.parent(), new.parent())
            && self.taken_blocks.insert(old.id)
        {
            self.blocks.insert(new.id, old.id);
        }
    }

    /// What a new op was, if it is paired. An op outside the function stands for any such op.
    fn earlier(&self, new: Op<'_>) -> Option<OpId> {
        match self.new.index_of(new) {
            Some(index) => self.old_of[index as usize].map(|old| self.old.ops[old as usize].id),
            None => Some(self.old.scope.id),
        }
    }

    fn is_same_op(&self, old: Op<'_>, new: Op<'_>) -> bool {
        self.earlier(new) == Some(if self.old.index_of(old).is_some() { old.id } else { self.old.scope.id })
    }

    /// A hash of an op with its inputs and its place, in terms of the old state: equal for an unchanged op.
    fn identity(&self, op: Op<'_>, is_new: bool) -> Option<u64> {
        let side = if is_new { self.new } else { self.old };
        let of_op = |op: Op<'_>| {
            if is_new { self.earlier(op) } else { Some(side.index_of(op).map_or(side.scope.id, |_| op.id)) }
        };
        let of_block = |block: Block<'_>| if is_new { self.blocks.get(&block.id).copied() } else { Some(block.id) };
        let of_value = |value: Value<'_>| match value.defining_block() {
            _ if side.leaves_out(value) => Some((0, 0, 0)),
            // Nothing but its name tells one undefined value from another.
            _ if !value.is_defined_in(side.scope) => Some((0, 0, mix(0, value.name()))),
            Some(block) => Some((1, of_block(block)?.as_u32(), value.index() as u64)),
            None => Some((2, of_op(value.defining_op()?)?.as_u32(), value.index() as u64)),
        };
        let place = mix(side.fingerprint(op).key, (of_op(op.parent()?)?, op.block()?.region().index()));
        op.operands().try_fold(place, |hash, value| Some(mix(hash, of_value(value)?)))
    }

    /// In text order, so that an op's inputs are paired before it is. An op with the same identity is taken
    /// wherever it stands, unless the alignment has it elsewhere; failing that, the aligned op is.
    fn pair_along_dataflow(&mut self, alignment: &Alignment) {
        let mut is_spoken_for = vec![false; self.old.ops.len()];
        let exact = alignment.iter().flatten().filter(|&&(_, level)| usize::from(level) <= LAST_EXACT_LEVEL);
        for &(old, _) in exact {
            is_spoken_for[old as usize] = true;
        }
        let mut free: FxHashMap<u64, VecDeque<u32>> = FxHashMap::default();
        for (index, &op) in self.old.ops.iter().enumerate().filter(|&(index, _)| !is_spoken_for[index]) {
            free.entry(self.identity(op, false).unwrap_or_default()).or_default().push_back(index as u32);
        }
        for (new, aligned) in alignment.iter().enumerate() {
            let aligned = aligned.filter(|&(old, _)| self.new_of[old as usize].is_none());
            let identity = if free.is_empty() { None } else { self.identity(self.new.ops[new], true) };
            let is_sure = aligned.is_some_and(|(old, _)| {
                identity.is_none() || identity == self.identity(self.old.ops[old as usize], false)
            });
            let twins = identity.filter(|_| !is_sure).and_then(|identity| free.get_mut(&identity));
            let twin = twins.and_then(|twins| {
                std::iter::from_fn(|| twins.pop_front()).find(|&old| self.new_of[old as usize].is_none())
            });
            if let Some(old) = twin.or(aligned.map(|(old, _)| old)) {
                self.pair(old, new);
            }
        }
    }

    /// Pairs what is left where a user of each is paired and takes it in the same position, or an op in each is paired.
    fn pair_moved(&mut self) {
        for new in (0..self.new.ops.len()).rev() {
            let parent = |side: &Side<'_>, index: usize| side.index_of(side.ops[index].parent()?);
            let parents = self.old_of[new].and_then(|old| parent(self.old, old as usize).zip(parent(self.new, new)));
            for (old_source, new_source) in self.producers(new).chain(parents) {
                let is_free = self.new_of[old_source as usize].is_none() && self.old_of[new_source as usize].is_none();
                if is_free && self.old.ops[old_source as usize].name() == self.new.ops[new_source as usize].name() {
                    self.pair(old_source, new_source as usize);
                }
            }
        }
    }

    /// The old and the new producer of each operand of a paired op.
    fn producers(&self, new: usize) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let old = self.old_of[new].map_or(&[][..], |old| self.old.inputs(old as usize));
        old.iter().zip(self.new.inputs(new)).filter_map(|(old, new)| old.source.zip(new.source))
    }

    /// Ops that compute the same, such as equal constants, can be paired crosswise; their users tell which is which.
    fn untangle_twins(&mut self) {
        let mut is_settled = vec![false; self.new.ops.len()];
        let (old_values, new_values) = (value_numbers(self.old), value_numbers(self.new));
        for new in (0..self.new.ops.len()).rev() {
            for (old_source, new_source) in self.producers(new) {
                let (rival, former) = (self.new_of[old_source as usize], self.old_of[new_source as usize]);
                let is_open = !is_settled[new_source as usize] && rival.is_none_or(|rival| !is_settled[rival as usize]);
                let are_twins = old_values[old_source as usize] == new_values[new_source as usize];
                if is_open
                    && are_twins
                    && former != Some(old_source)
                    && self.new.ops[new_source as usize].subtree().len() == 1
                {
                    self.repair(old_source, new_source);
                }
                is_settled[new_source as usize] |= self.old_of[new_source as usize] == Some(old_source);
            }
        }
    }
}

/// For each op, a hash of it and of all that it is computed from.
fn value_numbers(side: &Side<'_>) -> Vec<u64> {
    let mut numbers = vec![0; side.ops.len()];
    for (index, &op) in side.ops.iter().enumerate() {
        let own = mix(
            side.fingerprint(op).key,
            op.parent().filter(|&parent| parent != side.scope).map(|parent| side.fingerprint(parent).key),
        );
        numbers[index] = side
            .inputs(index)
            .iter()
            .fold(own, |hash, input| mix(hash, (input.source.map(|source| numbers[source as usize]), input.number)));
    }
    numbers
}
