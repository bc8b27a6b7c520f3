//! Views that do not say whether they are an overview. In link format 1, such a view of a large function is grouped by
//! the scope names in its locations, `regroup` reverses that, and a group's key is a checksum of its path.

use super::keys::op_key;
use super::opening::Opening;
use super::view::{Detail, View};
use crate::analysis::outline::{Kind, Outlines, ScopeTree};
use crate::ir::Op;

/// A function with more ops in scopes than this is grouped.
const MAX_UNGROUPED: usize = 2000;

struct Scopes<'a> {
    tree: ScopeTree,
    /// For each scope, how many ops are in it and the first of them. The first entry is for all.
    ops: Vec<(usize, Op<'a>)>,
}

impl<'a> Scopes<'a> {
    fn of(function: Op<'a>) -> Self {
        let (mut tree, mut scope_of, mut ops) = (ScopeTree::default(), ScopeTree::reader(), vec![(0, function)]);
        for op in function.children().filter(|op| function.blocks().nth(1).is_none() && !op.is_terminator()) {
            let Some(innermost) = scope_of(&mut tree, op) else { continue };
            ops.resize(tree.scopes.len(), (0, op));
            for scope in tree.outwards(innermost).chain([0]) {
                let (count, first) = &mut ops[scope as usize];
                *count += 1;
                *first = if first.is_foldable() { op } else { *first };
            }
        }
        Self { tree, ops }
    }

    fn are_groups(&self, is_reversed: bool) -> bool {
        let sizes = self.tree.scopes.iter().zip(&self.ops).map(|(it, own)| (own.0, self.ops[it.parent as usize].0));
        sizes.into_iter().any(|(own, outer)| own > 1 && own < outer) && (self.ops[0].0 > MAX_UNGROUPED) != is_reversed
    }

    fn keys(&self) -> Vec<String> {
        let mut keys = vec![String::new()];
        for scope in &self.tree.scopes[1..] {
            let mut checksum = flate2::Crc::new();
            checksum.update(
                [&keys[scope.parent as usize], "/", scope.name.as_deref().unwrap_or_default()].concat().as_bytes(),
            );
            keys.push(format!("g{:08x}", checksum.sum()));
        }
        keys
    }
}

impl View {
    /// Makes it an overview if it is grouped by scope names, with the same groups and regions open, and else a view of
    /// all ops.
    pub fn settle_by_scopes(&mut self, outlines: &Outlines, function: Op<'_>) {
        let (scopes, ir) = (Scopes::of(function), function.ir);
        let is_grouped = scopes.are_groups(std::mem::replace(&mut self.detail, Detail::AllOps) == Detail::Regrouped);
        let old = self.clone();
        self.toggled.retain(|key| !key.starts_with('g'));
        if !is_grouped {
            return;
        }
        self.detail = Detail::Overview;
        let (before, now) = (Opening::new(outlines, function, &old), Opening::new(outlines, function, self));
        if !now.is_overview {
            return;
        }
        let open = |view: &mut Self, op: Op<'_>, name: Option<&str>| {
            let mut path = Vec::from_iter(outlines.around(op));
            let own = path.iter().position(|group| name.is_some() && group.name(ir).as_deref() == name);
            path.truncate(own.map_or(path.len(), |level| level + 1));
            // Several copies can only be seen together if their stack is unrolled.
            for stack in path.iter().filter(|group| group.kind == Kind::Stack) {
                now.set_unrolled(view, stack, true);
            }
            now.open_path(view, &path);
        };
        for (key, (scope, &(_, op))) in scopes.keys().iter().zip(scopes.tree.scopes.iter().zip(&scopes.ops)) {
            if old.toggled.contains(key) {
                open(self, op, scope.name.as_deref());
            }
        }
        for op in function.descendants().filter(|op| !op.is_scope() && op.descendants().any(|it| !it.is_implicit())) {
            let is_toggled = !old.toggled.is_empty() && old.toggled.contains(&op_key(op));
            if is_toggled || before.starts_open(op) != now.starts_open(op) {
                now.set_region_open(self, op, before.starts_open(op) != is_toggled);
            }
            if is_toggled {
                open(self, op, None);
            }
        }
    }
}
