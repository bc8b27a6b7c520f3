//! Opens the regions and groups that hide what the user goes to.

use std::rc::Rc;

use super::{Action, Session, Target, groups, select};
use crate::draw::NodeKind;
use crate::ir::Op;
use crate::session::link::Bookmark;
use crate::views::{Focus, Opening, Picture, View, op_key};

/// The op that must be in sight for a goal to be, if it is not. What is folded or listed shows in a user.
fn hidden_op<'a>(picture: &Picture, goal: Target, op: Op<'a>) -> Option<Op<'a>> {
    let has_box =
        select::node(picture, op.ir, goal).is_some_and(|it| picture.scene.nodes[it].kind() == NodeKind::Input);
    let first = match goal {
        Target::Value(id) if picture.is_overview && op.ir.value(id).defining_op().is_none() => {
            op.ir.value(id).users().next()
        }
        _ => None,
    };
    let first = first.unwrap_or(op);
    let shown = std::iter::successors(Some(first), |op| op.users().next().filter(|_| op.is_foldable())).last()?;
    (!has_box && picture.hider(first).is_some()).then_some(shown)
}

impl Session {
    /// For a link that does not say whether it shows an overview. What it has selected stays in sight.
    pub(super) fn settle(&self, view: &mut View, goal: Option<Target>) {
        let (ir, outlines) = (self.stage.ir(), &self.stage.outlines);
        let function = view.find_function(ir);
        view.settle_by_scopes(outlines, function);
        let opening = Opening::new(outlines, function, view);
        if let Some(op) =
            goal.and(self.selection).and_then(|goal| select::op_for(ir, goal)).filter(|_| opening.is_overview)
        {
            opening.open_around(view, op);
        }
    }

    /// An overview stays as it is when it is switched to, and when a query has several matches, which its groups count.
    pub(super) fn opens_groups_for(&self, action: Action, bookmark: &Bookmark) -> bool {
        let has_several = self.search.as_ref().is_some_and(|search| search.order.len() > 1);
        let is_survey = match action {
            Action::Run => has_several,
            Action::Restore | Action::Focus(_) => has_several && bookmark.selection.is_empty(),
            _ => action == Action::Switch,
        };
        !is_survey || self.picture.as_ref().is_none_or(|(_, picture)| !picture.is_overview)
    }

    /// Returns whether there is a new scene.
    pub(super) fn uncover(&mut self, goal: Target, view: &mut View) -> bool {
        let snapshot = Rc::clone(&self.stage.snapshot);
        let (ir, Some(op)) = (&snapshot.ir, select::op_for(&snapshot.ir, goal)) else { return false };
        if view.focus != Focus::Everything {
            return self.uncover_in_focus(op, view);
        }
        let opening = Opening::new(&self.stage.outlines, view.find_function(ir), view);
        if let Target::Group(id) = goal {
            groups::uncover(&opening, ir, id, view);
        } else if let Some(hidden) = self.picture.as_ref().and_then(|(_, picture)| hidden_op(picture, goal, op)) {
            opening.open_around(view, hidden);
        }
        self.lay_out(view, false)
    }

    /// Under a focus, only the picture tells what is open.
    fn uncover_in_focus(&mut self, op: Op<'_>, view: &mut View) -> bool {
        let (mut has_scene, mut opened) = (false, Vec::new());
        while let Some((_, picture)) = &self.picture {
            let is_left_out = picture.nodes_of(op).next().is_none() && !op.is_scope();
            match picture.hider(op).map(String::from) {
                Some(key) if opened.contains(&key) => break,
                Some(key) => {
                    view.toggle(&key);
                    opened.push(key);
                }
                None if is_left_out && !has_scene => view.around.push(op_key(op)),
                None => break,
            }
            has_scene |= self.lay_out(view, false);
        }
        has_scene
    }
}
