//! Finds the one of some groups that an op is in.

use std::rc::Rc;

use super::Group;
use crate::ir::Op;

/// Something for each of some groups, of which none is in another.
pub struct GroupMap<T> {
    /// For each list of steps, its groups in their order.
    lists: Vec<Vec<(Rc<Group>, T)>>,
}

impl<T> Default for GroupMap<T> {
    fn default() -> Self {
        Self { lists: Vec::new() }
    }
}

impl<T: Copy> GroupMap<T> {
    /// The groups of a region must come in their order.
    pub fn insert(&mut self, group: &Rc<Group>, value: T) {
        let entry = (Rc::clone(group), value);
        match self.lists.iter_mut().rfind(|list| Rc::ptr_eq(&list[0].0.steps, &group.steps)) {
            Some(list) => list.push(entry),
            None => self.lists.push(vec![entry]),
        }
    }

    pub fn get(&self, op: Op<'_>) -> Option<T> {
        self.lists.iter().find_map(|list| {
            let step = list[0].0.steps.step_of.get(op)?;
            let (group, value) = list.get(list.partition_point(|(group, _)| group.range.end <= step))?;
            group.range.contains(&step).then_some(*value)
        })
    }
}
