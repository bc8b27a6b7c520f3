//! Boxes, with their texts, badges and rings.

use super::*;
use crate::draw::node::ROW_HEIGHT;

const CORNER: f32 = 5.0;
const SHEET_OFFSET: i32 = 4;
const WHITE: Colour = Colour(0xffffff);

/// A triangle around a point.
pub fn toggle_sign(surface: &mut dyn Surface, [x, y]: [f32; 2], is_open: bool, colour: Colour) {
    let corners =
        if is_open { [[-4.0, -2.0], [4.0, -2.0], [0.0, 3.0]] } else { [[-2.0, -4.0], [-2.0, 4.0], [3.0, 0.0]] };
    let [a, b, c] = corners.map(|[dx, dy]| [x + dx, y + dy]);
    surface.path(&[Stroke::Move(a), Stroke::Line(b), Stroke::Line(c)], Some(colour), None);
}

impl Painter<'_> {
    pub(super) fn container(&mut self, id: NodeId) {
        let (node, theme) = (&self.scene.nodes[id], self.look.theme);
        let tint = if node.kind() == NodeKind::Frame { theme.branch } else { theme.hue(node.hue()) };
        let fill = if node.kind() == NodeKind::Lane {
            theme.background
        } else {
            theme.background.towards(tint, if theme.is_dark { 12 } else { 5 })
        };
        let border = if node.kind() == NodeKind::Lane { theme.input.towards(theme.border, 30) } else { tint };
        let border = self.look.shade(border, self.look.is(id, Highlight::Dimmed));
        self.surface.rect(self.place(node.rect), [CORNER; 2], Some(fill), Some(pen(border, 1.0)));
    }

    /// They go under the edges, whose arrows they would hide.
    pub(super) fn sheets(&mut self, id: NodeId) {
        let (node, look) = (&self.scene.nodes[id], self.look);
        for offset in (1..=i32::from(node.sheets_behind)).rev().map(|sheet| sheet * SHEET_OFFSET) {
            let sheet = Rect { x: node.rect.x + offset, y: node.rect.y - offset, ..node.rect };
            let shade = |share| {
                look.shade(look.theme.body.towards(look.header_colour(node), share), look.is(id, Highlight::Dimmed))
            };
            self.surface.rect(self.place(sheet), [CORNER; 2], Some(shade(25)), Some(pen(shade(100), 1.0)));
        }
    }

    pub(super) fn node(&mut self, id: NodeId) {
        let (node, look, theme) = (&self.scene.nodes[id], self.look, self.look.theme);
        let (kind, rect) = (node.kind(), node.label_rect());
        self.rings(id, node);
        if !rect.touches(self.area.grown(12)) {
            return;
        }
        let shade = |colour| look.shade(colour, look.is(id, Highlight::Dimmed));
        let header = look.header_colour(node);
        if look.scale < MIN_SCALE_FOR_TITLES {
            let colour = if header == theme.background || header == theme.input {
                theme.input.towards(theme.border, 30)
            } else {
                header
            };
            let erased = theme.badge(node.badge()).filter(|_| node.badge() == Badge::Removed);
            let colour = erased.map_or(colour, |(colour, _)| colour);
            return self.surface.rect(self.place(rect), [0.0; 2], Some(shade(colour)), None);
        }
        let is_pill = kind.is_pill();
        let is_filled = header != theme.background && header != theme.input;
        let top = if is_pill { rect.height as f32 / 2.0 } else { CORNER };
        let bottom = if kind.is_container() { 0.0 } else { top };
        let border = match kind {
            _ if is_filled && !theme.is_dark => header,
            NodeKind::Stub | NodeKind::More | NodeKind::Lane => theme.input.towards(theme.border, 45),
            NodeKind::Frame => theme.branch,
            _ => theme.border,
        };
        let border = if look.is_lit(node.flow) { theme.selection } else { shade(border) };
        let outline = Some(Pen {
            colour: border,
            width: 1.0,
            is_dashed: kind == NodeKind::More || node.badge() == Badge::Removed,
        });
        if node.rows == 0 {
            self.surface.rect(self.place(rect), [top, bottom], Some(shade(header)), outline);
        } else {
            self.surface.rect(self.place(rect), [top, bottom], Some(shade(theme.body)), outline);
            self.surface.rect(
                self.place(Rect { height: HEADER_HEIGHT, ..rect }),
                [top, 0.0],
                Some(shade(header)),
                outline,
            );
        }
        let title_colour = shade(if is_filled {
            WHITE
        } else if is_pill || node.badge() == Badge::Removed {
            theme.faint_text
        } else {
            theme.text
        });
        self.texts(node, title_colour, shade(theme.text));
        if let Some((colour, sign)) = theme.badge(node.badge()) {
            let badge = Rect { x: rect.x - 7, y: rect.y - 7, width: 13, height: 13 };
            self.surface.rect(self.place(badge), [6.5; 2], Some(colour), None);
            self.surface.text(sign, self.at(badge.x + 3, badge.y + 11), Font::Title, WHITE);
        }
        if let count @ 1.. = look.highlights.count(id) {
            let text = crate::base::thousands(count as usize);
            let width = Font::RowName.width(&text) + 8;
            let badge = Rect { x: rect.right() - width + 8, y: rect.y - 9, width, height: 14 };
            self.surface.rect(self.place(badge), [7.0; 2], Some(theme.root), None);
            self.surface.text(&text, self.at(badge.x + 5, badge.y + 11), Font::RowName, Theme::LIGHT.text);
        }
    }

    fn texts(&mut self, node: &Node, title_colour: Colour, row_colour: Colour) {
        let (kind, rect) = (node.kind(), node.text_rect(self.area));
        let scene = self.scene;
        let mut lines = scene.texts.get(node.label.get()).split('\n');
        let title = lines.next().unwrap_or_default();
        let font = if kind.is_pill() { Font::Row } else { Font::Title };
        let baseline =
            rect.y + if node.rows == 0 { rect.height / 2 } else { HEADER_HEIGHT / 2 } + font.size() * 2 / 5 + 1;
        let is_centred = node.rows == 0 && !kind.is_container() && !node.can_toggle();
        let mut left = rect.x + if is_centred { (rect.width - font.width(title)) / 2 + 1 } else { TEXT_INSET };
        if node.can_toggle() {
            let [x, y] = self.at(left + 4, rect.y + HEADER_HEIGHT / 2).map(|coordinate| coordinate + 0.5);
            toggle_sign(self.surface, [x, y], kind.is_container(), title_colour);
            left += TOGGLE_WIDTH - 3;
        }
        self.surface.text(title, self.at(left, baseline), font, title_colour);
        let has_rows = self.look.scale >= MIN_SCALE_FOR_ROWS;
        for (row, index) in lines.zip(1..).filter(|_| has_rows) {
            let (left, baseline) = (rect.x + TEXT_INSET, rect.y + HEADER_HEIGHT + index * ROW_HEIGHT);
            for cell in buttons::cells(row, index) {
                self.cell(&cell, rect, baseline, row_colour);
            }
            let Some((name, value)) = row.split_once('\t') else { continue };
            if !name.is_empty() {
                self.surface.text(name, self.at(left, baseline), Font::RowName, row_colour);
            }
            self.surface.text(value, self.at(left + Font::RowName.width(name) - 1, baseline), Font::Row, row_colour);
        }
    }

    fn cell(&mut self, cell: &Cell<'_>, label: Rect, baseline: i32, colour: Colour) {
        let (rect, theme) = (Rect { x: label.x + cell.rect.x, y: label.y + cell.rect.y, ..cell.rect }, self.look.theme);
        if cell.button.is_some() {
            let fill = theme.body.towards(theme.member, 14);
            self.surface.rect(self.place(rect), [4.0; 2], Some(fill), Some(pen(theme.member, 1.0)));
        }
        self.surface.text(cell.text, self.at(rect.x + Cell::PADDING + 1, baseline), Font::Row, colour);
    }

    /// A root has a wide ring, a member a thin one, and a holder of matches a dashed one. The centre has one outside them.
    fn rings(&mut self, id: NodeId, node: &Node) {
        let (look, theme) = (self.look, self.look.theme);
        let zoom = (0.6 / look.scale).max(1.0);
        let of_highlight = match () {
            () if look.is(id, Highlight::Root) => Some(pen(theme.root, 4.0 * zoom)),
            () if look.is(id, Highlight::Member) => Some(pen(theme.member, 2.0 * zoom)),
            () if look.is(id, Highlight::Holds) && !node.kind().is_container() => {
                Some(Pen { is_dashed: true, ..pen(theme.member, 2.0 * zoom) })
            }
            () => theme
                .badge(node.badge())
                .filter(|_| node.badge() != Badge::Removed)
                .map(|(colour, _)| pen(colour, 2.0 * zoom)),
        };
        let of_selection = (Some(id) == look.selected)
            .then(|| (pen(theme.selection, 2.0 * zoom), if of_highlight.is_some() { 6 } else { 2 }));
        let of_centre =
            (Some(id) == look.centre).then(|| (Pen { is_dashed: true, ..pen(theme.selection, 2.0 * zoom) }, 9));
        for (pen, gap) in of_highlight.map(|pen| (pen, 2)).into_iter().chain(of_selection).chain(of_centre) {
            self.surface.rect(self.place(node.rect.grown(gap)), [CORNER + gap as f32; 2], None, Some(pen));
        }
    }
}
