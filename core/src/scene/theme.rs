//! The colours of the graph.

use std::fmt;

use crate::dialects::Category;
use crate::diff::Change;

/// `0xRRGGBB`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    /// This colour moved `percent` of the way to another.
    #[inline]
    pub fn towards(self, other: Self, percent: u32) -> Self {
        let channel = |shift: u32| {
            (((self.0 >> shift & 0xff) * (100 - percent) + (other.0 >> shift & 0xff) * percent) / 100) << shift
        };
        Self(channel(16) | channel(8) | channel(0))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub is_dark: bool,
    pub background: Colour,
    pub body: Colour,
    pub border: Colour,
    pub text: Colour,
    pub faint_text: Colour,
    pub input: Colour,
    pub wire: Colour,
    pub branch: Colour,
    pub back_branch: Colour,
    pub selection: Colour,
    pub root: Colour,
    pub member: Colour,
}

impl Theme {
    pub const LIGHT: Self = Self {
        is_dark: false,
        background: Colour(0xffffff),
        body: Colour(0xffffff),
        border: Colour(0x33363d),
        text: Colour(0x16181d),
        faint_text: Colour(0x565c66),
        input: Colour(0xeceef1),
        wire: Colour(0x2b2e35),
        branch: Colour(0x2563c9),
        back_branch: Colour(0xb4460c),
        selection: Colour(0xe0201b),
        root: Colour(0xf59300),
        member: Colour(0x2f8cf0),
    };

    pub const DARK: Self = Self {
        is_dark: true,
        background: Colour(0x1c1e22),
        body: Colour(0x292c32),
        border: Colour(0x6b717c),
        text: Colour(0xe6e8eb),
        faint_text: Colour(0xa9afb9),
        input: Colour(0x383c44),
        wire: Colour(0x9aa1ac),
        branch: Colour(0x6aa5ff),
        back_branch: Colour(0xf0955a),
        selection: Colour(0xff5a52),
        root: Colour(0xffb02e),
        member: Colour(0x58a9ff),
    };

    pub fn category(&self, category: Category) -> Colour {
        let colour = Colour(match category {
            Category::Other => 0x33363d,
            Category::Layer => 0x335588,
            Category::Activation => 0x8a2f25,
            Category::Pool => 0x356338,
            Category::Normalization => 0x2c6157,
            Category::Shape => 0x75554b,
            Category::Tensor => 0x5f4670,
            Category::Data => 0x5c6068,
            Category::Quantization => 0x7a4a0e,
            Category::Control => 0x414e6e,
            Category::Memory => 0x23607a,
        });
        if self.is_dark { colour.towards(Colour(0xffffff), 10) } else { colour }
    }

    /// With the sign that says the same.
    pub fn change(&self, change: Change) -> Option<(Colour, &'static str)> {
        match change {
            Change::Unchanged => None,
            Change::Inserted => Some((Colour(0x1a9641), "+")),
            Change::Modified => Some((Colour(0xb8790a), "~")),
            Change::Erased => Some((Colour(0xd6382f), "−")),
        }
    }
}
