//! What the buttons of a group do, and what the inspector shows for one.

use std::rc::Rc;

use super::details::Lister;
use super::value_links::type_of;
use super::{Details, Entry, Session, Target, overview};
use crate::analysis::diff::Change;
use crate::analysis::outline::{Group, GroupId, Kind};
use crate::base::counted;
use crate::ir::{Ir, Op};
use crate::views::{Control, GroupKey, Opening, View};

/// When a copy is compared, the groups around this many of its changes are opened.
const MAX_UNCOVERED: usize = 50;

/// The groups of its region from the outermost down to this one.
fn path(opening: &Opening<'_>, ir: &Ir, id: GroupId) -> Option<Vec<Rc<Group>>> {
    let path = Vec::from_iter(opening.outlines.around(ir.try_op(id.op)?).take(usize::from(id.level) + 1));
    (id.level > 0 && path.len() > id.level.into()).then_some(path)
}

/// Opens what is around a group.
pub fn uncover(opening: &Opening<'_>, ir: &Ir, id: GroupId, view: &mut View) -> Option<()> {
    let path = path(opening, ir, id)?;
    let [.., outer, _] = &path[..] else { return None };
    opening.open_outside_region(view, ir.op(id.op));
    // A stack that is rolled up has a box only for the copy that it shows.
    let is_rolled = outer.kind == Kind::Stack && !opening.is_unrolled(view, outer);
    opening.open_path(view, &path[..path.len() - usize::from(!is_rolled)]);
    Some(())
}

impl Session {
    /// Returns what to move to.
    pub(super) fn press(&mut self, id: GroupId, control: Control, view: &mut View) -> Option<Target> {
        let (ir, function) = (self.stage.ir(), view.find_function(self.stage.ir()));
        let opening = Opening::new(&self.stage.outlines, function, view);
        let path = path(&opening, ir, id)?;
        let [.., outer, group] = &path[..] else { return None };
        let stack = [group, outer].into_iter().find(|group| group.kind == Kind::Stack);
        let Some(stack) = stack.filter(|&stack| control != Control::Toggle || !Rc::ptr_eq(stack, group)) else {
            opening.set_open(view, group, opening.is_open(view, group) != (control == Control::Toggle));
            // A stack opens on a copy with a match or a change, unless the user has been at another.
            let is_marked = |op: Op<'_>| {
                self.answer().is_some_and(|answer| answer.roots.contains(op.id))
                    || self.stage.diff.as_ref().is_some_and(|diff| diff.change(op.id) != Change::Unchanged)
            };
            let has_marks = self.search.is_some() || self.stage.diff.is_some();
            if has_marks
                && group.kind == Kind::Stack
                && opening.is_open(view, group)
                && opening.shown_copy(view, group) == 0
            {
                opening.show_copy(view, group, group.groups(ir).find(|copy| copy.ops(ir).any(is_marked))?);
            }
            return None;
        };
        let (copies, shown) = (Vec::from_iter(stack.groups(ir)), opening.shown_copy(view, stack));
        let own = copies.iter().position(|copy| Rc::ptr_eq(copy, group));
        let wanted = match control {
            Control::Toggle if opening.is_unrolled(view, stack) => {
                opening.set_open(view, group, !opening.is_open(view, group));
                return None;
            }
            Control::Toggle if own == Some(shown) => {
                opening.set_open(view, stack, false);
                return None;
            }
            Control::Unroll => {
                opening.set_unrolled(view, stack, !opening.is_unrolled(view, stack));
                opening.set_open(view, stack, true);
                return None;
            }
            Control::Toggle => own?,
            Control::Previous => (shown + copies.len() - 1) % copies.len(),
            Control::Next => (shown + 1) % copies.len(),
            Control::Compare => {
                let first = own.unwrap_or(shown + usize::from(view.compared == opening.key(copies[shown])));
                (first..copies.len()).chain(0..first).find(|&index| copies[index].is_odd)?
            }
        };
        if wanted != shown && !opening.is_unrolled(view, stack) {
            opening.move_open_parts(view, copies[shown], copies[wanted]);
        }
        opening.show_copy(view, stack, copies[wanted]);
        view.compared = if control == Control::Compare { opening.key(copies[wanted]) } else { String::new() };
        self.compare_copies(view);
        self.uncover_changes(view).filter(|_| control == Control::Compare)
    }

    /// Makes the diff that of the copy which the view compares, or again that of the pass.
    pub(super) fn compare_copies(&mut self, view: &mut View) {
        if self.stage.compare_copy(GroupKey::Open.find(self.stage.ir(), &view.compared)) {
            (self.search, self.picture) = (None, None);
        }
        let compared = self.stage.compared_copy().map(|id| GroupKey::Open.of(self.stage.ir(), id));
        view.compared = compared.unwrap_or_default();
    }

    /// Returns the first.
    fn uncover_changes(&self, view: &mut View) -> Option<Target> {
        let (ir, copy) = (self.stage.ir(), self.stage.compared_copy()?);
        let opening = Opening::new(&self.stage.outlines, view.find_function(ir), view);
        let changes = self.stage.diff.as_ref()?.placed_changes(ir.op(copy.op).scope());
        for &(op, _) in changes.iter().take(MAX_UNCOVERED).rev() {
            opening.open_around(view, op);
        }
        let first = changes.iter().find(|&&(op, change)| change != Change::Modified && !op.is_foldable());
        Some(first.or(changes.first()).map_or(Target::Group(copy), |(op, _)| Target::Op(op.id)))
    }

    /// What the diff is of, if it is that of two copies.
    pub(super) fn comparison(&self) -> Option<String> {
        let (ir, id, diff) = (self.stage.ir(), self.stage.compared_copy()?, self.stage.diff.as_ref()?);
        let stack = self.stage.outlines.find(ir, GroupId { level: id.level - 1, ..id })?;
        let name = |is_it: &dyn Fn(&Group) -> bool| {
            stack.groups(ir).zip(0..).find(|(copy, _)| is_it(copy)).map(|(copy, index)| copy.copy_name(ir, index))
        };
        let (own, usual) = (name(&|copy| copy.id(ir) == id)?, name(&|copy| !copy.is_odd)?);
        let [more, other] = [Change::Inserted, Change::Modified].map(|change| diff.ops(change).count());
        let (more, fewer) = (counted(more, "extra op", "extra ops"), diff.erased.len());
        Some(format!("{own} against {usual}: {more}, {fewer} missing, {other} different"))
    }

    /// In an overview, the groups around an op, outermost first.
    pub(super) fn groups_around(&self, op: Op<'_>) -> Vec<Entry> {
        let (ir, mut entries) = (op.ir, Vec::new());
        let function = self.picture.as_ref().filter(|(_, picture)| picture.is_overview).and(self.function());
        for op in op.ancestors_and_self().take_while(|&op| function.is_some_and(|function| function.contains(op))) {
            for [outer, group] in Vec::from_iter(self.stage.outlines.around(op)).array_windows().rev() {
                let index = outer.groups(ir).position(|it| Rc::ptr_eq(it, group)).filter(|_| outer.kind == Kind::Stack);
                let title = index.map_or_else(|| group.title(ir), |index| group.copy_name(ir, index));
                entries.push(Entry::new(title, "").to(Target::Group(group.id(ir))));
            }
        }
        entries.reverse();
        entries
    }

    pub(super) fn group_details(&self, id: GroupId, lister: Lister<'_>) -> Option<Details> {
        let (ir, (view, _)) = (self.stage.ir(), self.picture.as_ref()?);
        let (group, opening) =
            (self.stage.outlines.find(ir, id)?, Opening::new(&self.stage.outlines, self.function()?, view));
        let copies = group.usual_copy(ir).into_iter().flat_map(|_| group.groups(ir).zip(0..));
        let copy = |(copy, index): (&Rc<Group>, usize)| {
            let detail = format!("{}{}", copy.extent(ir), if copy.is_odd { ", differs" } else { "" });
            [Entry::new(copy.copy_name(ir, index), detail).to(Target::Group(copy.id(ir)))]
        };
        let values = group.intake(ir).all().map(|value| ir.value(value));
        let at = group.first_op(ir).position();
        let query = format!("groupOf(isOpAt({}, {}), {})", at.line, at.column, id.level);
        let count = |(op, count): (Op<'_>, usize)| {
            let query = format!("allOf({query}, {})", overview::named_query(op.name()));
            [Entry { count, query, ..Entry::new(op.name(), "") }]
        };
        let sections = [
            ("Copies", lister.list(copies.clone(), copy)),
            ("Ops", lister.list(overview::counts(ir, group.ops(ir)).into_iter(), count)),
            ("Takes", lister.list(values, |it| [Entry::new(it.title(), type_of(it)).to(Target::Value(it.id))])),
        ];
        let (is_stack, is_unrolled) = (group.kind == Kind::Stack, opening.is_unrolled(view, &group));
        let steps = is_stack && !is_unrolled && opening.is_open(view, &group);
        let controls = [
            (Control::Toggle, "Open or close", true),
            (Control::Previous, "Previous copy", steps),
            (Control::Next, "Next copy", steps),
            (Control::Unroll, if is_unrolled { "Roll up" } else { "Unroll" }, is_stack),
            (Control::Compare, "Show the difference", group.is_odd || copies.clone().any(|(copy, _)| copy.is_odd)),
        ];
        let kind = match group.kind {
            Kind::Stretch => "group",
            Kind::Stack => "stack",
            Kind::Loop => "loop",
            Kind::Block => "block",
        };
        Some(Details {
            title: group.title(ir),
            kind: format!("{kind}, {}", group.extent(ir)),
            text: group.contents(ir).into(),
            line: at.line,
            group: Some(id),
            controls: controls
                .into_iter()
                .filter(|it| it.2)
                .map(|(control, label, _)| (control, label.into()))
                .collect(),
            sections: super::details::named(sections),
            query,
            ..Details::default()
        })
    }
}
