//! What kind of work an op does, which sets its colour.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[repr(u8)]
pub enum Category {
    #[default]
    Other,
    Layer,
    Activation,
    Pool,
    Normalization,
    Shape,
    Tensor,
    Data,
    Quantization,
    Control,
    Memory,
}

impl Category {
    /// Each with its name, in the order of declaration.
    pub const ALL: [(Self, &'static str); 11] = [
        (Self::Other, "other"),
        (Self::Layer, "layer"),
        (Self::Activation, "activation"),
        (Self::Pool, "pool"),
        (Self::Normalization, "normalization"),
        (Self::Shape, "shape"),
        (Self::Tensor, "tensor"),
        (Self::Data, "data"),
        (Self::Quantization, "quantization"),
        (Self::Control, "control"),
        (Self::Memory, "memory"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, other)| *other == name).map(|&(category, _)| category)
    }

    /// Goes by the words of the name, so that it also works for a dialect with no rules.
    pub(super) fn guess(op_name: &str) -> Self {
        static WORDS: LazyLock<FxHashMap<&str, Category>> = LazyLock::new(|| {
            let lines = include_str!("categories.txt").lines().filter_map(|line| line.split_once(": "));
            let lines = lines.filter_map(|(name, words)| Some((Category::named(name)?, words)));
            lines.flat_map(|(category, words)| words.split(' ').map(move |word| (word, category))).collect()
        });
        let find = |part: &str| {
            let word = part.to_ascii_lowercase().replace('_', "");
            let stems =
                (3..=word.len().min(16)).rev().filter_map(|length| WORDS.get(&*format!("{}*", word.get(..length)?)));
            WORDS.get(&*word).into_iter().chain(stems).next().copied()
        };
        let short = op_name.split_once('.').map_or(op_name, |(_, short)| short);
        short.split('.').rev().chain(short.split(['.', '_'])).find_map(find).unwrap_or_default()
    }
}
