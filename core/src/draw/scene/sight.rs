//! What there is to look at in a node that may be larger than the screen.

use super::Scene;
use crate::draw::{Node, NodeId, NodeKind, Rect};

/// A label's texts are narrower than this, so a wider node has room for them to move in.
const LEGIBLE_WIDTH: i32 = 440;

impl Node {
    /// Where its texts are drawn if `area` is on screen. Those of a wide node stay in view.
    pub fn text_rect(&self, area: Rect) -> Rect {
        let rect = self.label_rect();
        let least = rect.width.min(LEGIBLE_WIDTH);
        let x = area.x.clamp(rect.x, rect.right() - least);
        Rect { x, width: area.right().clamp(x + least, rect.right()) - x, ..rect }
    }
}

impl Scene {
    /// The part of a node to bring on screen: its title and, in a container, the first of its contents. Of a wide node
    /// it is the part that is nearest to `x`.
    pub fn focal_rect(&self, id: NodeId, x: i32) -> Rect {
        let label = self.nodes[id].label_rect();
        let is_inside = |node: &&Node| node.parent.get().is_some_and(|parent| parent >= id) && !node.kind().is_port();
        let contents = self.nodes.as_values_slice()[id.as_u32() as usize + 1..]
            .iter()
            .filter(|node| is_inside(node) && !node.kind().is_container() && self.nodes[id].rect.touches(node.rect));
        let is_container = self.nodes[id].kind().is_container();
        let first = is_container.then(|| {
            contents.min_by_key(|node| {
                (
                    !node.kind().is_step() && node.kind() != NodeKind::ClosedGroup,
                    node.rect.y,
                    node.rect.centre().x.abs_diff(x),
                )
            })
        });
        let shown = first.flatten().map_or(label, Node::label_rect);
        let width = shown.width.min(LEGIBLE_WIDTH);
        let x = (x - width / 2).clamp(shown.x, shown.right() - width);
        // A tall node without rows has its title in the middle.
        let title = match self.nodes[id].label_height() {
            height if self.nodes[id].rows == 0 && !is_container => {
                Rect { y: label.centre().y - height / 2, height, ..label }
            }
            height => Rect { height, ..label },
        };
        let title = Rect { x, width, ..title };
        if is_container { title.union(Rect { x, width, ..shown }) } else { title }
    }
}
