//! The dominator tree of a graph, by the Semi-NCA method.

use super::Adjacency;
use crate::base::Sort;

/// The nodes of the graph and one more, the top, which leads to its roots.
pub struct Dominators {
    parents: Vec<u32>,
    depths: Vec<u32>,
}

impl Dominators {
    /// Each of `roots` that no earlier one reaches becomes a root. Together they must reach all nodes.
    pub fn new(graph: &Adjacency, roots: impl Iterator<Item = u32>) -> Self {
        let top = graph.key_count() as u32;
        // From here on nodes go by their number in a depth-first search, which is 0 only for the top.
        let (mut nodes, mut numbers, mut above) = (vec![top], vec![0; top as usize], vec![0]);
        for root in roots {
            let mut todo = vec![(root, 0)];
            while let Some((node, parent)) = todo.pop() {
                if numbers[node as usize] == 0 {
                    numbers[node as usize] = nodes.len() as u32;
                    todo.extend(graph.of(node).iter().map(|&next| (next, nodes.len())));
                    nodes.push(node);
                    above.push(parent);
                }
            }
        }
        let semi = semidominators(&above, &graph.reversed(), &nodes, &numbers);
        let mut tree = Self { parents: vec![top; nodes.len()], depths: vec![0; nodes.len()] };
        for own in 1..nodes.len() {
            while above[own] > semi[own] {
                above[own] = above[above[own]];
            }
            let (node, parent) = (nodes[own] as usize, nodes[above[own]]);
            tree.parents[node] = parent;
            tree.depths[node] = tree.depths[parent as usize] + 1;
        }
        tree
    }

    /// The top is its own.
    pub fn parent(&self, node: u32) -> u32 {
        self.parents[node as usize]
    }

    /// That of the top is 0.
    pub fn depth(&self, node: u32) -> u32 {
        self.depths[node as usize]
    }

    /// The node and those that dominate it, nearest first, without the top.
    pub fn chain(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(node), |&node| Some(self.parent(node))).take_while(|&node| self.depth(node) > 0)
    }

    /// For each node, the nearest in its chain that passes a test.
    pub fn nearest(&self, test: impl Fn(u32) -> bool) -> Vec<Option<u32>> {
        let mut downward = Vec::from_iter(0..self.parents.len() as u32 - 1);
        downward.order_by(|&node| self.depth(node));
        let mut nearest = vec![None; self.parents.len()];
        for node in downward {
            nearest[node as usize] = if test(node) { Some(node) } else { nearest[self.parent(node) as usize] };
        }
        nearest
    }

    /// The nearest node that dominates all of `nodes`, unless only the top does.
    pub fn common(&self, mut nodes: impl Iterator<Item = u32>) -> Option<u32> {
        let mut common = nodes.next()?;
        let mut is_below = vec![false; self.parents.len()];
        for mut node in nodes {
            while node != common && !is_below[node as usize] {
                let deeper = if self.depth(node) >= self.depth(common) { &mut node } else { &mut common };
                is_below[*deeper as usize] = true;
                *deeper = self.parent(*deeper);
            }
        }
        self.chain(common).next()
    }
}

fn semidominators(parents: &[usize], predecessors: &Adjacency, nodes: &[u32], numbers: &[u32]) -> Vec<usize> {
    // The nodes after `own` form a forest, whose paths are shortened as they are walked.
    let (mut semi, mut ancestor, mut least) = (parents.to_vec(), parents.to_vec(), parents.to_vec());
    let mut path = Vec::new();
    for own in (1..nodes.len()).rev() {
        for from in predecessors.of(nodes[own]).iter().map(|&node| numbers[node as usize] as usize) {
            path.extend(
                std::iter::successors(Some(from), |&at| Some(ancestor[at])).take_while(|&at| ancestor[at] > own),
            );
            while let Some(at) = path.pop() {
                least[at] = least[at].min(least[ancestor[at]]);
                ancestor[at] = ancestor[ancestor[at]];
            }
            semi[own] = semi[own].min(if from > own { least[from] } else { from });
        }
        least[own] = semi[own];
    }
    semi
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_dominator_is_on_every_path(edges in prop::collection::vec((0..9_u32, 0..9_u32), 0..20)) {
            // The spine makes every node reachable.
            let edges: Vec<_> = edges.into_iter().chain((1..9).map(|node| (node / 2, node))).collect();
            let graph = Adjacency::new(9, edges.iter().copied());
            let tree = Dominators::new(&graph, 0..9);
            for barred in 0..9 {
                let (mut seen, mut reached) = ([false; 9], Vec::new());
                graph.post_order(0, |node| node != barred && !std::mem::replace(&mut seen[node as usize], true), &mut reached);
                for node in 0..9 {
                    prop_assert_eq!(tree.chain(node).any(|other| other == barred), !reached.contains(&node));
                }
            }
            let shared = tree.chain(8).find(|&node| [5, 7].iter().all(|&own| tree.chain(own).any(|other| other == node)));
            prop_assert_eq!(tree.common([8, 5, 7].into_iter()), shared);
        }
    }
}
