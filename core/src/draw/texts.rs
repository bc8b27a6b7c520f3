//! The texts of a scene, and their widths. Layout runs where there is no canvas to measure with.

use cranelift_entity::PrimaryMap;
use string_interner::Symbol;

use super::TEXT_INSET;
use crate::base::{EntityRef, Strings, id};

id!(pub TextId);

/// Advance widths of the printable ASCII characters in Helvetica, Arial and Liberation Sans, in 100ths of the size.
const WIDTHS: [u8; 95] = [
    28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56, 28, 28, 59,
    59, 59, 56, 102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73, 78, 67, 78, 73, 67, 62, 73, 67, 95, 67,
    67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28, 56, 56, 23, 23, 50, 23, 84, 56, 56, 56, 56, 34, 50, 28, 56,
    50, 73, 50, 50, 50, 34, 26, 34, 59,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Font {
    Title,
    Row,
    /// The name at the start of a row.
    RowName,
    /// The number of a port.
    Port,
}

impl Font {
    pub const FAMILY: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

    pub fn size(self) -> i32 {
        match self {
            Self::Title => 12,
            Self::Row | Self::RowName => 10,
            Self::Port => 8,
        }
    }

    pub fn is_bold(self) -> bool {
        self == Self::RowName
    }

    pub fn width(self, text: &str) -> i32 {
        let advance = |c: char| match c {
            ' '..='~' => i32::from(WIDTHS[c as usize - 32]),
            '×' | '≈' => 59,
            '‹' | '›' | '·' => 34,
            _ => 100,
        };
        let weight = if self.is_bold() { 114 } else { 100 };
        (text.chars().map(advance).sum::<i32>() * self.size() / 100 * weight / 100) + 1
    }
}

#[derive(Default)]
pub struct Texts {
    pub(super) all: Vec<u8>,
    pub(super) ends: Vec<u32>,
}

impl Texts {
    /// Empty for `None`.
    pub fn get(&self, id: Option<TextId>) -> &str {
        let Some(index) = id.map(TextId::index) else { return "" };
        let (start, end) = (index.checked_sub(1).map_or(0, |before| self.ends[before]), self.ends[index]);
        str::from_utf8(&self.all[start as usize..end as usize]).unwrap_or_default()
    }
}

fn node_width(label: &str) -> i32 {
    let (title, rows) = label.split_once('\n').unwrap_or((label, ""));
    let row_width = |row: &str| {
        let (name, value) = row.split_once('\t').unwrap_or(("", row));
        let of_text = || Font::RowName.width(name) + Font::Row.width(value);
        super::buttons::cells(row, 0).last().map_or_else(of_text, |cell| cell.rect.right() - TEXT_INSET)
    };
    rows.split('\n').map(row_width).fold(Font::Title.width(title), i32::max) + 2 * TEXT_INSET
}

/// Stores each text once, and measures it once for each use.
pub struct TextInterner {
    strings: Strings,
    widths: PrimaryMap<TextId, Widths>,
}

/// 0 until needed.
#[derive(Clone, Copy, Default)]
struct Widths {
    as_line: i32,
    as_node: i32,
}

impl Default for TextInterner {
    fn default() -> Self {
        Self { strings: Strings::new(), widths: PrimaryMap::new() }
    }
}

impl TextInterner {
    /// A text that is not drawn.
    pub fn add(&mut self, text: &str) -> TextId {
        let id = TextId::new(self.strings.get_or_intern(text).to_usize());
        if !self.widths.is_valid(id) {
            self.widths.push(Widths::default());
        }
        id
    }

    /// For an edge or a pill.
    pub fn add_line(&mut self, text: &str) -> TextId {
        let id = self.add(text);
        if self.widths[id].as_line == 0 {
            self.widths[id].as_line = Font::Row.width(text);
        }
        id
    }

    /// A title, and any rows.
    pub fn add_node_label(&mut self, text: &str) -> TextId {
        let id = self.add(text);
        if self.widths[id].as_node == 0 {
            self.widths[id].as_node = node_width(text);
        }
        id
    }

    pub fn get(&self, id: Option<TextId>) -> &str {
        id.and_then(|id| self.strings.resolve(Symbol::try_from_usize(id.index())?)).unwrap_or_default()
    }

    pub fn line_width(&self, id: Option<TextId>) -> i32 {
        id.map_or(0, |id| self.widths[id].as_line)
    }

    pub fn node_width(&self, id: Option<TextId>) -> i32 {
        id.map_or(0, |id| self.widths[id].as_node)
    }

    pub fn finish(&self) -> Texts {
        let mut texts = Texts::default();
        for (_, text) in &self.strings {
            texts.all.extend_from_slice(text.as_bytes());
            texts.ends.push(texts.all.len() as u32);
        }
        texts
    }
}
