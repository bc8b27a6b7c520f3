//! What kind of work an op does, which sets its colour.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    const ALL: [(Self, &'static str); 11] = [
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

    pub(super) fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|(_, other)| *other == name);
        found.map(|&(category, _)| category).ok_or_else(|| format!("there is no category `{name}`"))
    }
}
