//! The texts of a scene, and their widths. Layout runs where there is no canvas to measure with.

use string_interner::Symbol;

use crate::ir::Strings;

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
}

impl Font {
    pub const FAMILY: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

    pub fn size(self) -> i32 {
        if self == Self::Title { 12 } else { 10 }
    }

    pub fn is_bold(self) -> bool {
        self == Self::RowName
    }

    pub fn width(self, text: &str) -> i32 {
        let advance = |c: char| match c {
            ' '..='~' => i32::from(WIDTHS[c as usize - 32]),
            '×' | '≈' => 59,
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
    /// Empty for [`NONE`](super::NONE).
    pub fn get(&self, id: u32) -> &str {
        let Some(&end) = self.ends.get(id as usize) else { return "" };
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        str::from_utf8(&self.all[start as usize..end as usize]).unwrap_or_default()
    }
}

fn face_width(face: &str) -> i32 {
    let (title, rows) = face.split_once('\n').unwrap_or((face, ""));
    let row_width = |row: &str| {
        row.split_once('\t')
            .map_or(Font::Row.width(row), |(name, value)| Font::RowName.width(name) + Font::Row.width(value))
    };
    rows.split('\n').map(row_width).fold(Font::Title.width(title), i32::max) + 2 * super::TEXT_INSET
}

/// Stores each text once, and measures it once for each use.
pub struct TextInterner {
    strings: Strings,
    /// As a label and as a face; 0 until needed.
    widths: Vec<[i32; 2]>,
}

impl Default for TextInterner {
    fn default() -> Self {
        Self { strings: Strings::new(), widths: Vec::new() }
    }
}

impl TextInterner {
    pub fn add(&mut self, text: &str) -> u32 {
        let id = self.strings.get_or_intern(text).to_usize();
        self.widths.resize(self.strings.len(), [0; 2]);
        id as u32
    }

    fn add_measured(&mut self, text: &str, role: usize, measure: fn(&str) -> i32) -> u32 {
        let id = self.add(text);
        let width = &mut self.widths[id as usize][role];
        if *width == 0 {
            *width = measure(text);
        }
        id
    }

    pub fn add_label(&mut self, text: &str) -> u32 {
        self.add_measured(text, 0, |text| Font::Row.width(text))
    }

    pub fn add_face(&mut self, text: &str) -> u32 {
        self.add_measured(text, 1, face_width)
    }

    pub fn get(&self, id: u32) -> &str {
        Symbol::try_from_usize(id as usize).and_then(|id| self.strings.resolve(id)).unwrap_or_default()
    }

    #[inline(always)]
    pub fn label_width(&self, id: u32) -> i32 {
        self.widths.get(id as usize).map_or(0, |widths| widths[0])
    }

    pub fn face_width(&self, id: u32) -> i32 {
        self.widths.get(id as usize).map_or(0, |widths| widths[1])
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
