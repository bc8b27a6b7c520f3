//! What the arrow keys need to know of the picture.

use mlirscope_core::draw::{Node, NodeId};
use mlirscope_core::session::page::Direction;

use super::Viewport;

const MAX_CANDIDATES: usize = 5000;

impl Viewport {
    pub fn direction_of(self, key: &str) -> Option<Direction> {
        use Direction::*;
        let (down, across) = match key {
            "ArrowUp" => (Upstream, Previous),
            "ArrowDown" => (Downstream, Next),
            "ArrowLeft" => (Previous, Upstream),
            "ArrowRight" => (Next, Downstream),
            _ => return None,
        };
        Some(if self.read(|board| board.scene().is_horizontal()) { across } else { down })
    }

    pub fn selection(self) -> Option<(NodeId, Node)> {
        self.read(|board| board.selected.zip(board.node(board.selected).copied()))
    }

    pub fn node(self, id: NodeId) -> Option<Node> {
        self.read(|board| board.node(Some(id)).copied())
    }

    /// Where a walk begins: at the start of the graph if that is on screen, or else at any node that is.
    pub fn first_node(self) -> Option<Node> {
        self.read(|board| {
            let area = board.camera.area();
            let start = board.node(board.scene().header.start.get()).filter(|node| node.rect.touches(area));
            let on_screen = board.finder.nodes(area, MAX_CANDIDATES).map(|id| &board.scene().nodes[id]);
            let stands_for_something = |node: &&Node| node.subject.get().is_some() || node.flow.get().is_some();
            start.into_iter().chain(on_screen).find(stands_for_something).copied()
        })
    }
}
