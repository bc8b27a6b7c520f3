//! From afar, the titles of groups, regions and blocks are written over the picture at a size that can be read.

use super::paint::{Look, Surface, toggle_sign};
use super::{Colour, Finder, Font, Highlight, NodeId, NodeKind, Rect};
use crate::base::thousands;

/// Below this scale, titles in the picture are hard to read.
pub const MAX_CAPTION_SCALE: f32 = 0.62;
const MAX_CAPTIONS: usize = 120;
const MAX_CANDIDATES: usize = 3000;
/// In screen pixels. A container that is smaller both ways gets none.
const MIN_CONTAINER_SIZE: i32 = 24;
const HEIGHT: i32 = 16;
const PADDING: i32 = 5;
const SIGN_WIDTH: i32 = 11;
/// Above its node, so that it leaves the first row free.
const RISE: i32 = 3;
const MAX_COVERED_WIDTH: i32 = 220;

/// `area` is stretched over a surface of `size`. Outer containers come first, and no caption covers another.
pub fn paint_captions(finder: &Finder, area: Rect, size: [f64; 2], look: Look<'_>, surface: &mut dyn Surface) {
    let (scene, mut taken) = (&finder.scene, Vec::<Rect>::new());
    let on_screen = |rect: Rect| {
        let x = |x: i32| (f64::from(x.clamp(area.x, area.right()) - area.x) * size[0] / f64::from(area.width)) as i32;
        let y = |y: i32| (f64::from(y.clamp(area.y, area.bottom()) - area.y) * size[1] / f64::from(area.height)) as i32;
        Rect { x: x(rect.x), y: y(rect.y), width: x(rect.right()) - x(rect.x), height: y(rect.bottom()) - y(rect.y) }
    };
    let is_large = |&id: &NodeId| {
        let rect = on_screen(scene.nodes[id].rect);
        rect.width.max(rect.height) >= MIN_CONTAINER_SIZE
    };
    let closed = || finder.nodes(area, MAX_CANDIDATES).filter(|&id| scene.nodes[id].kind() == NodeKind::ClosedGroup);
    let stacks = closed().filter(|&id| scene.nodes[id].sheets_behind > 0);
    for id in stacks.chain(finder.containers(area).filter(is_large).take(MAX_CANDIDATES)).chain(closed()) {
        let (node, rect) = (&scene.nodes[id], on_screen(scene.nodes[id].rect));
        let title = match look.highlights.count(id) {
            0 => scene.title(node).into(),
            count => format!("{} · {} found", scene.title(node), thousands(count as usize)),
        };
        // It covers the title in the picture, where that is on screen.
        let (sign, header) = (if node.can_toggle() { SIGN_WIDTH } else { 0 }, on_screen(node.text_rect(area)));
        let width = (Font::Title.width(&title) + sign + 2 * PADDING).max(header.width.min(MAX_COVERED_WIDTH));
        let caption = Rect { x: rect.x, y: (rect.y - RISE).max(0), width, height: HEIGHT };
        if taken.iter().any(|other| other.touches(caption)) {
            continue;
        }
        let shade = |colour| look.shade(colour, look.is(id, Highlight::Dimmed));
        let hue = if node.kind() == NodeKind::Frame { look.theme.branch } else { look.theme.hue(node.hue()) };
        let place = [caption.x, caption.y, width, HEIGHT].map(|length| length as f32);
        surface.rect(place, [4.0; 2], Some(shade(hue)), None);
        let (left, white) = (place[0] + PADDING as f32, shade(Colour(0xffffff)));
        surface.text(&title, [left + sign as f32, place[1] + 12.0], Font::Title, white);
        if node.can_toggle() {
            toggle_sign(surface, [left + 3.0, place[1] + 8.0], node.kind().is_container(), white);
        }
        taken.push(caption);
        if taken.len() == MAX_CAPTIONS {
            return;
        }
    }
}
