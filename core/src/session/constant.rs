//! A constant's figures for the inspector, and its values as a NumPy file.

use super::Statistics;
use crate::graph::spell_number;
use crate::ir::Op;
use crate::syntax::elements::{Elements, Number, Scalar};

const SHOWN_VALUES: usize = 48;
const BINS: usize = 40;
const MAX_NPY_BYTES: u64 = 1 << 30;

#[inline(never)]
pub fn statistics(op: Op<'_>) -> Option<Statistics> {
    let elements = Elements::of(op).filter(|_| op.operands().len() == 0)?;
    let (mut stored, mut zeros, mut nans, mut infinities) = (0_u64, 0, 0, 0);
    let mut range: Option<(Number, Number)> = None;
    for number in elements.stored() {
        let value = number.as_f64();
        (stored, zeros) = (stored + 1, zeros + u64::from(value == 0.0));
        (nans, infinities) = (nans + u64::from(value.is_nan()), infinities + u64::from(value.is_infinite()));
        if value.is_finite() {
            let (low, high) = range.get_or_insert((number, number));
            (*low, *high) =
                (if value < low.as_f64() { number } else { *low }, if value > high.as_f64() { number } else { *high });
        }
    }
    let count = elements.count().unwrap_or(stored);
    // A splat stores each number once; a sparse constant leaves out zeros.
    let repeats = if elements.is_dense { count.checked_div(stored)? } else { 1 };
    let unlisted = if elements.sparse_offsets().is_some() { count.saturating_sub(stored) } else { 0 };
    if unlisted > 0 {
        let (low, high) = range.get_or_insert((Number::Integer(0), Number::Integer(0)));
        (*low, *high) = (
            if low.as_f64() > 0.0 { Number::Integer(0) } else { *low },
            if high.as_f64() < 0.0 { Number::Integer(0) } else { *high },
        );
    }
    let mut histogram = Vec::new();
    if let Some((low, high)) = range.map(|(low, high)| (low.as_f64(), high.as_f64())).filter(|(low, high)| low < high) {
        histogram.resize(BINS, 0_u32);
        let bin =
            |value: f64| (((value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0) * BINS as f64) as usize).min(BINS - 1);
        histogram[bin(0.0)] = unlisted.min(1 << 31) as u32;
        elements
            .stored()
            .map(Number::as_f64)
            .filter(|value| value.is_finite())
            .for_each(|value| histogram[bin(value)] += 1);
    }
    let spell = |number| spell_number(number, elements.scalar);
    let mut values: Vec<_> = elements.stored().take(SHOWN_VALUES).map(spell).collect();
    values.extend((stored > SHOWN_VALUES as u64).then(|| "…".into()));
    let bounds = range.into_iter().flat_map(|(low, high)| [("minimum", spell(low)), ("maximum", spell(high))]);
    let counts = [("zeros", zeros * repeats + unlisted), ("NaN", nans * repeats), ("infinite", infinities * repeats)];
    let figures = [("values", count.to_string())]
        .into_iter()
        .chain(bounds)
        .chain(counts.map(|(name, count)| (name, count.to_string())));
    Some(Statistics {
        values: values.join(", "),
        figures: figures.map(|(name, figure)| (name.into(), figure)).collect(),
        histogram,
    })
}

/// Types that NumPy lacks are widened to the next that it has.
#[inline(never)]
pub fn npy(op: Op<'_>) -> Result<Vec<u8>, String> {
    let elements = Elements::of(op).ok_or("The text does not hold this constant's values.")?;
    let parts = if elements.is_complex { 2 } else { 1 };
    let (letter, width) = match elements.scalar {
        Scalar::Float(kind) if kind.mantissa_bits == 10 && kind.bits == 16 && parts == 1 => ('f', 2),
        Scalar::Float(kind) => (if parts == 2 { 'c' } else { 'f' }, if kind.bits > 32 { 8 } else { 4 }),
        Scalar::Integer { bits, .. } if bits > 64 || parts == 2 => {
            return Err("NumPy has no type for these integers.".into());
        }
        Scalar::Integer { bits: 1, .. } => ('b', 1),
        Scalar::Integer { bits, is_signed } => {
            (if is_signed { 'i' } else { 'u' }, bits.div_ceil(8).next_power_of_two() as usize)
        }
    };
    let count = elements
        .count()
        .filter(|&count| count <= MAX_NPY_BYTES / width as u64)
        .ok_or("The constant is larger than the limit of 1 GB.")?;
    let mut data = Vec::new();
    for number in elements.stored() {
        match (number, width) {
            (Number::Integer(value), _) => data.extend(&value.to_le_bytes()[..width]),
            (Number::Float(value), 2) => data.extend(half::f16::from_f64(value).to_le_bytes()),
            (Number::Float(value), 4) => data.extend((value as f32).to_le_bytes()),
            (Number::Float(value), _) => data.extend(value.to_le_bytes()),
        }
    }
    let (size, element) = (count as usize * width, width * parts);
    if let Some(offsets) = elements.sparse_offsets() {
        let values = std::mem::replace(&mut data, vec![0; size]);
        for (offset, value) in offsets.into_iter().zip(values.chunks_exact(element).cycle()) {
            data.chunks_exact_mut(element)
                .nth(offset as usize)
                .ok_or("An index lies outside the shape.")?
                .copy_from_slice(value);
        }
    } else if data.len() == element {
        data = data.repeat(size / element);
    }
    if data.len() != size {
        return Err("The number of values does not fit the constant's shape.".into());
    }
    let shape: String = elements.shape.iter().flat_map(|shape| shape.sizes()).map(|size| size + ",").collect();
    let header = format!("{{'descr': '<{letter}{element}', 'fortran_order': False, 'shape': ({shape}), }}");
    let header = format!("{header:0$}\n", (header.len() + 11).next_multiple_of(64) - 11);
    Ok([b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &data].concat())
}
