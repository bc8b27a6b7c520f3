//! Scopes: the names in locations, such as `jit(step)/layer3/attention/add`, or the loops among blocks.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::steps::Steps;
use crate::base::Sort;
use crate::ir::{Op, locations};
use crate::text::unquote;

const MAX_DEPTH: usize = 32;
const ROOT: u32 = 0;

pub struct Scope {
    pub steps: Range<u32>,
    pub name: Option<Rc<str>>,
}

/// Each scope comes after its parent. The first stands for none.
pub struct ScopeTree {
    pub scopes: Vec<Branch>,
}

pub struct Branch {
    pub parent: u32,
    pub name: Option<Rc<str>>,
    depth: usize,
}

impl Default for ScopeTree {
    fn default() -> Self {
        Self { scopes: vec![Branch { parent: ROOT, name: None, depth: 0 }] }
    }
}

/// The scopes in an op's name, which is itself the last part and no scope.
fn scopes_in(name: &str) -> impl Iterator<Item = &str> {
    // TensorFlow joins the names of fused ops with `;`. PyTorch's module paths have dots.
    let name = name.split(';').next().unwrap_or(name);
    let is_dotted = !name.contains(['/', '<', ' ']) && !name.ends_with(".py");
    let separator = if is_dotted { '.' } else { '/' };
    let path = name.rsplit_once(separator).map_or("", |(path, _)| path);
    path.split(separator).filter(|part| !part.is_empty()).take(MAX_DEPTH)
}

impl ScopeTree {
    /// One that would lie too deep is its parent.
    pub(super) fn add(&mut self, parent: u32, name: Option<Rc<str>>) -> u32 {
        let depth = self.scopes[parent as usize].depth + 1;
        if depth > MAX_DEPTH {
            return parent;
        }
        self.scopes.push(Branch { parent, name, depth });
        self.scopes.len() as u32 - 1
    }

    /// Gives for op after op the innermost scope that its location names, and adds that to a tree.
    pub fn reader<'a>() -> impl FnMut(&mut Self, Op<'a>) -> Option<u32> {
        let (mut by_location, mut first_names) = (FxHashMap::default(), locations::first_names());
        let mut by_name = FxHashMap::<(u32, Rc<str>), u32>::default();
        move |tree, op| {
            let location = Some(op.location_span()).filter(|span| !span.is_empty())?;
            *by_location.entry(op.ir.text(location)).or_insert_with(|| {
                let name = first_names(op, op.ir.text(location))
                    .into_iter()
                    .map(unquote)
                    .find(|name| scopes_in(name).next().is_some())?;
                Some(scopes_in(&name).map(Rc::<str>::from).fold(ROOT, |parent, name| {
                    *by_name.entry((parent, Rc::clone(&name))).or_insert_with(|| tree.add(parent, Some(name)))
                }))
            })
        }
    }

    /// A scope and those around it, innermost first.
    pub fn outwards(&self, scope: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(scope), |&it| Some(self.scopes[it as usize].parent)).take_while(|&it| it != ROOT)
    }

    fn common(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.scopes[*later as usize].parent;
        }
        a
    }

    /// A step with no name belongs to the scope that the named ones on both sides of it share.
    pub(super) fn adopt(&self, named: &[Option<u32>]) -> Vec<u32> {
        let mut scopes = Vec::with_capacity(named.len());
        for run in named.chunk_by(|a, b| a == b) {
            let neighbours = [scopes.last().copied(), named.get(scopes.len() + run.len()).copied().flatten()];
            let scope = run[0].or(neighbours[0].zip(neighbours[1]).map(|(a, b)| self.common(a, b)));
            scopes.resize(scopes.len() + run.len(), scope.unwrap_or(ROOT));
        }
        scopes
    }
}

/// One stay of the steps in a scope.
#[derive(Default)]
struct Visit {
    scope: u32,
    parent: usize,
    first_step: u32,
    /// Where the latest of its own steps and inner visits began.
    latest: u32,
    size: u32,
    /// The place of its next step.
    next: u32,
}

/// For each step of the body, its innermost visit. A step rejoins an earlier visit only if it goes on from there and
/// needs nothing that came later. So branches that are interleaved are sorted out, and a name that every layer uses is
/// not one group.
fn visits(steps: &Steps, tree: &ScopeTree, scopes: &[u32]) -> (Vec<Visit>, Vec<usize>) {
    let (mut visits, mut visit_of) = (vec![Visit::default()], Vec::<usize>::new());
    let (mut last_visits, mut path) = (FxHashMap::<_, usize>::default(), Vec::new());
    for (step, &innermost) in steps.body.clone().zip(scopes) {
        let mut outer = 0;
        path.extend(tree.outwards(innermost));
        while let Some(scope) = path.pop() {
            let start_in_outer = |source: u32| {
                let (mut visit, mut start) = (visit_of[(source - steps.body.start) as usize], source);
                while visit > outer {
                    start = visits[visit].first_step;
                    visit = visits[visit].parent;
                }
                (visit == outer).then_some(start)
            };
            let goes_on = |&visit: &usize| {
                let first = visits[visit].first_step;
                first == visits[outer].latest
                    || steps.sources(step, steps.body.start).filter_map(start_in_outer).max() == Some(first)
            };
            outer = last_visits.get(&(outer, scope)).copied().filter(goes_on).unwrap_or_else(|| {
                visits[outer].latest = step;
                visits.push(Visit { scope, parent: outer, first_step: step, ..Visit::default() });
                last_visits.insert((outer, scope), visits.len() - 1);
                visits.len() - 1
            });
            visits[outer].size += 1;
        }
        visits[outer].latest = step;
        visit_of.push(outer);
    }
    (visits, visit_of)
}

/// Given the scope of each step of the body, returns a place for each step that makes scopes contiguous, and those.
pub fn gather(steps: &Steps, tree: &ScopeTree, scopes: &[u32]) -> (Vec<u32>, Vec<Scope>) {
    let (mut visits, visit_of) = visits(steps, tree, scopes);
    (visits[0].next, visits[0].size) = (steps.body.start, steps.body.len() as u32);
    let (mut places, mut found, mut started) = (Vec::from_iter(0..steps.count()), Vec::new(), 1);
    for (step, visit) in steps.body.clone().zip(visit_of) {
        while started <= visit {
            let Visit { scope, parent, size, .. } = visits[started];
            let start = visits[parent].next;
            visits[parent].next += size;
            visits[started].next = start;
            // A box around one step, or around all that its parent has, says nothing.
            if size > 1 && size < visits[parent].size {
                found.push(Scope { steps: start..start + size, name: tree.scopes[scope as usize].name.clone() });
            }
            started += 1;
        }
        places[step as usize] = visits[visit].next;
        visits[visit].next += 1;
    }
    found.order_by(|scope| scope.steps.start);
    (places, found)
}

pub fn reorder(items: &[u32], places: &[u32]) -> Vec<u32> {
    let mut reordered = vec![0; items.len()];
    for (&item, &place) in items.iter().zip(places) {
        reordered[place as usize] = item;
    }
    reordered
}
