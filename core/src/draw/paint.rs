//! Draws a part of a scene on any surface. The page's canvas and the SVG export both go through here.

use super::node::ROW_HEIGHT;
use super::*;
use crate::base::Sort;

/// How far the control points of a turn lie past its ends.
pub const TURN_REACH: i32 = 16;
const CORNER: f32 = 5.0;
const SHEET_OFFSET: i32 = 4;
const WHITE: Colour = Colour(0xffffff);
/// Wires come in order of place, so those that share a curve are close together.
const MAX_REMEMBERED_CURVES: usize = 20_000;
const DIM_PERCENT: u32 = 72;
/// Below these scales, rows and labels, and then titles, are too small to read.
const MIN_SCALE_FOR_ROWS: f32 = 0.5;
const MIN_SCALE_FOR_TITLES: f32 = 0.36;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub width: f32,
    pub is_dashed: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Stroke {
    Move([f32; 2]),
    Line([f32; 2]),
    Curve([[f32; 2]; 3]),
}

/// Coordinates are those of the scene, less the corner of the area that is painted.
pub trait Surface {
    /// `rect` is x, y, width and height; `corners` are the radii at the top and at the bottom.
    fn rect(&mut self, rect: [f32; 4], corners: [f32; 2], fill: Option<Colour>, outline: Option<Pen>);
    fn path(&mut self, strokes: &[Stroke], fill: Option<Colour>, outline: Option<Pen>);
    /// `at` is the left end of the baseline.
    fn text(&mut self, text: &str, at: [f32; 2], font: Font, colour: Colour);
}

/// What is drawn over the plain graph.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub theme: &'a Theme,
    pub highlights: &'a Highlights,
    pub selected: Option<NodeId>,
    /// The node whose surroundings are shown.
    pub centre: Option<NodeId>,
    /// Their edges are lit.
    pub lit: [Option<FlowId>; 2],
    /// Screen pixels for each of the scene's.
    pub scale: f32,
}

impl<'a> Look<'a> {
    pub fn plain(theme: &'a Theme, highlights: &'a Highlights) -> Self {
        Self { theme, highlights, selected: None, centre: None, lit: [None; 2], scale: 1.0 }
    }

    pub(super) fn is(&self, node: NodeId, highlight: Highlight) -> bool {
        self.highlights.get(node) == Some(highlight)
    }

    fn is_lit(&self, flow: Optional<FlowId>) -> bool {
        flow.get().is_some() && self.lit.contains(&flow.get())
    }

    pub(super) fn shade(&self, colour: Colour, is_dimmed: bool) -> Colour {
        if is_dimmed { colour.towards(self.theme.background, DIM_PERCENT) } else { colour }
    }

    pub(super) fn header_colour(&self, node: &Node) -> Colour {
        match node.kind() {
            _ if node.badge() == Badge::Removed => self.theme.background,
            kind if kind.is_step() || kind == NodeKind::ClosedGroup || kind == NodeKind::OpenGroup => {
                self.theme.hue(node.hue())
            }
            NodeKind::Stub | NodeKind::More => self.theme.background,
            _ => self.theme.input,
        }
    }
}

struct Painter<'a> {
    scene: &'a Scene,
    look: Look<'a>,
    area: Rect,
    surface: &'a mut dyn Surface,
}

/// Draws at most about `limit` items of each kind.
pub fn paint(finder: &Finder, area: Rect, look: Look<'_>, limit: usize, surface: &mut dyn Surface) {
    let mut painter = Painter { scene: &finder.scene, look, area, surface };
    let reach = area.grown(12);
    let containers: Vec<_> = finder.containers(reach).collect();
    for &id in &containers {
        painter.container(id);
    }
    let nodes = Vec::from_iter(finder.nodes(reach, limit));
    for &id in &nodes {
        painter.sheets(id);
    }
    painter.wires(finder.wires(reach, limit));
    if look.scale >= MIN_SCALE_FOR_ROWS {
        for label in finder.labels(reach, limit) {
            painter.edge_label(label);
        }
    }
    for id in containers.into_iter().chain(nodes) {
        painter.node(id);
    }
}

/// A triangle around a point.
pub(super) fn toggle_sign(surface: &mut dyn Surface, [x, y]: [f32; 2], is_open: bool, colour: Colour) {
    let corners =
        if is_open { [[-4.0, -2.0], [4.0, -2.0], [0.0, 3.0]] } else { [[-2.0, -4.0], [-2.0, 4.0], [3.0, 0.0]] };
    let [a, b, c] = corners.map(|[dx, dy]| [x + dx, y + dy]);
    surface.path(&[Stroke::Move(a), Stroke::Line(b), Stroke::Line(c)], Some(colour), None);
}

fn pen(colour: Colour, width: f32) -> Pen {
    Pen { colour, width, is_dashed: false }
}

impl Painter<'_> {
    fn at(&self, x: i32, y: i32) -> [f32; 2] {
        [(x - self.area.x) as f32, (y - self.area.y) as f32]
    }

    /// Cut down to the area, since a container can be millions of pixels tall. Outlines fall on whole pixels.
    fn place(&self, rect: Rect) -> [f32; 4] {
        let limit = self.area.grown(64);
        let [left, top] = self.at(rect.x.max(limit.x), rect.y.max(limit.y));
        let [right, bottom] = self.at(rect.right().min(limit.right()), rect.bottom().min(limit.bottom()));
        [left + 0.5, top + 0.5, right - left, bottom - top]
    }

    fn container(&mut self, id: NodeId) {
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
    fn sheets(&mut self, id: NodeId) {
        let (node, look) = (&self.scene.nodes[id], self.look);
        for offset in (1..=i32::from(node.sheets_behind)).rev().map(|sheet| sheet * SHEET_OFFSET) {
            let sheet = Rect { x: node.rect.x + offset, y: node.rect.y - offset, ..node.rect };
            let shade = |share| {
                look.shade(look.theme.body.towards(look.header_colour(node), share), look.is(id, Highlight::Dimmed))
            };
            self.surface.rect(self.place(sheet), [CORNER; 2], Some(shade(25)), Some(pen(shade(100), 1.0)));
        }
    }

    fn wire_pen(&self, wire: &Wire) -> Pen {
        let (look, theme) = (self.look, self.look.theme);
        let is_dimmed = look.is(wire.from, Highlight::Dimmed) || look.is(wire.to, Highlight::Dimmed);
        let is_selected = look.selected.is_some_and(|selected| wire.from == selected || wire.to == selected);
        // Wide lines are far slower to draw than hairlines, and far out they would hide the nodes.
        let wide = if look.scale < MIN_SCALE_FOR_ROWS { 1.0 / look.scale } else { 2.0 };
        let (colour, width) = match wire.kind() {
            _ if look.is_lit(wire.flow) => return pen(theme.selection, wide),
            WireKind::Branch => (theme.branch, wide),
            WireKind::BackBranch => (theme.back_branch, wide),
            WireKind::Removed => (theme.badge(Badge::Removed).map_or(theme.wire, |(colour, _)| colour), 1.0),
            WireKind::Bundle if is_selected => return pen(theme.selection, 1.5 * wide),
            WireKind::Bundle => (theme.wire.towards(theme.background, 35), 1.5 * wide),
            _ if is_selected => return pen(theme.selection, 1.0),
            _ => (theme.wire, 1.0),
        };
        Pen {
            colour: look.shade(colour, is_dimmed),
            width,
            is_dashed: matches!(wire.kind(), WireKind::Removed | WireKind::BackBranch),
        }
    }

    /// All wires of one pen are one path.
    fn wires<'w>(&mut self, wires: impl Iterator<Item = &'w Wire>) {
        let mut batches: Vec<(Pen, Vec<Stroke>, Vec<Stroke>)> = Vec::new();
        // Wires share the curves of their track, which would darken if drawn twice.
        let mut curves = rustc_hash::FxHashSet::default();
        let mut numbered = Vec::new();
        for wire in wires {
            if curves.len() > MAX_REMEMBERED_CURVES {
                curves.clear();
            }
            let pen = self.wire_pen(wire);
            let index = batches.iter().position(|batch| batch.0 == pen).unwrap_or_else(|| {
                batches.push((pen, Vec::new(), Vec::new()));
                batches.len() - 1
            });
            let (_, lines, arrows) = &mut batches[index];
            self.trace(wire, &mut |piece| curves.insert((index, piece)), lines);
            if wire.tip() != Tip::None && self.look.scale >= MIN_SCALE_FOR_TITLES {
                self.arrow(wire, arrows);
            }
            if let (Tip::Numbered(number), true) = (wire.tip(), self.look.scale >= MIN_SCALE_FOR_ROWS) {
                numbered.push((wire, number, pen.colour));
            }
        }
        let theme = self.look.theme;
        batches.order_by(|(pen, ..)| (pen.colour == theme.selection, pen.colour == theme.wire));
        for (pen, lines, arrows) in batches {
            self.surface.path(&lines, None, Some(pen));
            self.surface.path(&arrows, Some(pen.colour), None);
        }
        for (wire, number, colour) in numbered {
            self.port_number(wire, number, colour);
        }
    }

    /// In a circle over the arrow.
    fn port_number(&mut self, wire: &Wire, number: u32, colour: Colour) {
        let Some(&Point { x, y }) = self.scene.points(wire).last() else { return };
        let centre = if self.scene.is_horizontal() { Point { x: x - 6, y } } else { Point { x, y: y - 6 } };
        let (circle, text) = (self.place(Rect::at(centre).grown(5)), number.to_string());
        self.surface.rect(circle, [5.0; 2], Some(self.look.theme.background), Some(pen(colour, 1.0)));
        let [left, baseline] = self.at(centre.x + 1, centre.y + 3);
        self.surface.text(&text, [left - Font::Port.width(&text) as f32 / 2.0, baseline + 0.5], Font::Port, colour);
    }

    fn on_grid(&self, point: Point) -> [f32; 2] {
        self.at(point.x, point.y).map(|coordinate| coordinate + 0.5)
    }

    fn trace(&self, wire: &Wire, is_new: &mut dyn FnMut([Point; 2]) -> bool, out: &mut Vec<Stroke>) {
        let flow = usize::from(!self.scene.is_horizontal());
        let points = self.scene.points(wire);
        let mut heading = 1.0;
        out.push(Stroke::Move(self.on_grid(points[0])));
        for pair in points.windows(2) {
            let (from, to) = (self.on_grid(pair[0]), self.on_grid(pair[1]));
            let (mut first, mut second) = (from, to);
            if from[1 - flow] == to[1 - flow] {
                out.push(Stroke::Line(to));
                continue;
            } else if from[flow] == to[flow] {
                first[flow] += heading * TURN_REACH as f32;
                second[flow] = first[flow];
                heading = -heading;
            } else {
                first[flow] += (to[flow] - from[flow]) * 0.6;
                second[flow] -= (to[flow] - from[flow]) * 0.6;
            }
            out.push(if is_new([pair[0], pair[1]]) { Stroke::Curve([first, second, to]) } else { Stroke::Move(to) });
        }
    }

    fn arrow(&self, wire: &Wire, out: &mut Vec<Stroke>) {
        let points = self.scene.points(wire);
        let [x, y] = self.on_grid(points[points.len() - 1]);
        let is_wide = matches!(wire.kind(), WireKind::Branch | WireKind::BackBranch | WireKind::Bundle);
        let size = if is_wide { 1.5 } else { 1.0 };
        let corner = |side: f32| {
            if self.scene.is_horizontal() {
                [x - 6.0 * size, y + side * size]
            } else {
                [x + side * size, y - 6.0 * size]
            }
        };
        out.extend([Stroke::Move([x, y]), Stroke::Line(corner(-2.8)), Stroke::Line(corner(2.8))]);
    }

    fn edge_label(&mut self, label: &EdgeLabel) {
        let colour = self.look.shade(self.look.theme.faint_text, self.look.is(label.node, Highlight::Dimmed));
        self.surface.text(
            self.scene.texts.get(Some(label.text)),
            self.at(label.rect.x, label.rect.bottom() - 2),
            Font::Row,
            colour,
        );
    }

    fn node(&mut self, id: NodeId) {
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

/// How far a point is from the piece of a wire between two of its points, with a curve taken as a few lines.
pub(super) fn distance_to_piece(point: Point, from: Point, to: Point, is_horizontal: bool) -> f32 {
    let local = |at: Point| {
        let (x, y) = ((at.x - point.x) as f32, (at.y - point.y) as f32);
        if is_horizontal { (y, x) } else { (x, y) }
    };
    let (from, to) = (local(from), local(to));
    let on_curve = |step: u8| {
        let t = f32::from(step) / 8.0;
        (
            from.0 + (to.0 - from.0) * t * t * (3.0 - 2.0 * t),
            from.1 + (to.1 - from.1) * t * (1.8 - 2.4 * t + 1.6 * t * t),
        )
    };
    let to_line = |(a, b): ((f32, f32), (f32, f32))| {
        let (dx, dy) = (b.0 - a.0, b.1 - a.1);
        let t = (-(a.0 * dx + a.1 * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
        ((a.0 + t * dx).powi(2) + (a.1 + t * dy).powi(2)).sqrt()
    };
    (0..8).map(|step| to_line((on_curve(step), on_curve(step + 1)))).fold(f32::MAX, f32::min)
}
