//! Buttons in a row of a label. The view gives their numbers a meaning.

use super::node::ROW_HEIGHT;
use super::{Font, HEADER_HEIGHT, Node, Point, Rect, Scene, TEXT_INSET};

/// Starts each cell of such a row. A digit follows for a button, and a blank for plain text.
const CELL: char = '\u{1f}';
const PADDING: i32 = 7;
const GAP: i32 = 4;

pub struct Cell<'a> {
    pub button: Option<u8>,
    pub text: &'a str,
    /// From the corner of the label.
    pub rect: Rect,
}

impl Cell<'_> {
    pub const PADDING: i32 = PADDING;

    /// `text` must have no control character.
    pub fn write(label: &mut String, button: Option<u8>, text: &str) {
        label.extend([CELL, button.map_or(' ', |number| char::from(b'0' + number))]);
        *label += text;
    }
}

/// Those in the row of this number, counted from 1; none in a row of text.
pub fn cells(row: &str, number: i32) -> impl Iterator<Item = Cell<'_>> {
    let mut x = TEXT_INSET;
    row.split(CELL).skip(1).map(move |cell| {
        let (button, text) = (cell.as_bytes()[0].checked_sub(b'0'), &cell[1..]);
        let (y, width) = (HEADER_HEIGHT + (number - 1) * ROW_HEIGHT + 3, Font::Row.width(text) + 2 * PADDING);
        x += width + GAP;
        Cell { button, text, rect: Rect { x: x - width - GAP, y, width, height: ROW_HEIGHT - 1 } }
    })
}

impl Scene {
    /// The button of a node at a point, if `area` is on screen.
    pub fn button_at(&self, node: &Node, area: Rect, point: Point) -> Option<u8> {
        let (label, rows) = (node.text_rect(area), self.texts.get(node.label.get()).split('\n'));
        let within = Rect::at(Point { x: point.x - label.x, y: point.y - label.y });
        rows.zip(0..)
            .flat_map(|(row, number)| cells(row, number))
            .find(|cell| cell.rect.grown(1).touches(within))?
            .button
    }
}
