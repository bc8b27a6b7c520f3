//! A constant's figures for the inspector, and its values as a NumPy file.

use rustc_hash::FxHashSet;

use super::Statistics;
use crate::base::clip;
use crate::ir::Op;
use crate::text::attributes::Attribute;
use crate::text::elements::Elements;
use crate::text::numbers::{Number, Scalar};
use crate::views::spell_number;

const SHOWN_VALUES: usize = 48;
const BINS: usize = 40;
const MAX_NPY_BYTES: u64 = 1 << 30;

/// One element: a number, or the two parts of a complex one.
type Element = (Number, Option<Number>);

/// Each element that is stored or left out, with how many of the constant's elements it stands for.
/// `None` if they do not fit the shape.
fn weighted<'a>(elements: &Elements<'a>) -> Option<Box<dyn Iterator<Item = (Element, u64)> + 'a>> {
    let (mut numbers, is_complex) = (elements.stored(), elements.is_complex);
    let stored = std::iter::from_fn(move || Some((numbers.next()?, if is_complex { numbers.next() } else { None })));
    let is_splat = elements.stored().nth(elements.parts() as usize).is_none();
    let count = elements.count().map(|count| count / elements.parts());
    if !elements.is_sparse() {
        let weight = if is_splat { count.unwrap_or(1) } else { 1 };
        return Some(Box::new(stored.map(move |element| (element, weight))));
    }
    // Of an index that is listed twice, the first value counts.
    let mut seen = FxHashSet::default();
    let is_first: Vec<_> =
        elements.sparse_offsets()?.into_iter().map(|offset| u64::from(seen.insert(offset))).collect();
    let weights = if is_splat { vec![seen.len() as u64] } else { is_first };
    let zero = zero(elements);
    let unlisted = ((zero, is_complex.then_some(zero)), count?.checked_sub(seen.len() as u64)?);
    Some(Box::new(stored.zip(weights).chain([unlisted])))
}

fn zero(elements: &Elements<'_>) -> Number {
    if let Scalar::Float(_) = elements.scalar { Number::Float(0.0) } else { Number::Integer(0) }
}

/// A splat gives its one element, and a sparse constant its zeros too.
fn first_numbers(elements: &Elements<'_>, limit: usize) -> Option<Vec<Number>> {
    if !elements.is_sparse() {
        return Some(elements.stored().take(limit).collect());
    }
    let (offsets, stored) = (elements.sparse_offsets()?, Vec::from_iter(elements.stored()));
    let parts = elements.parts();
    let number = |at: u64| {
        let listed = offsets.iter().position(|&offset| offset == at / parts);
        let place = listed.and_then(|index| (index * parts as usize + (at % parts) as usize).checked_rem(stored.len()));
        place.map_or(zero(elements), |place| stored[place])
    };
    Some((0..elements.count()?).take(limit).map(number).collect())
}

fn parts((real, imaginary): Element) -> impl Iterator<Item = Number> {
    [real].into_iter().chain(imaginary)
}

/// The least and the greatest number so far.
#[derive(Default)]
struct Range(Option<(Number, Number)>);

impl Range {
    fn add(&mut self, number: Number) {
        let (low, high) = self.0.get_or_insert((number, number));
        *low = if number.is_less_than(*low) { number } else { *low };
        *high = if high.is_less_than(number) { number } else { *high };
    }
}

/// From `low` to `number`, halved so that it cannot overflow.
fn half_distance(low: Number, number: Number) -> f64 {
    match (low, number) {
        (Number::Integer(low), Number::Integer(value)) => value.abs_diff(low) as f64 / 2.0,
        _ => number.as_f64() / 2.0 - low.as_f64() / 2.0,
    }
}

/// From its symbol, the key of its resource, or the name of its result.
fn file_stem(op: Op<'_>) -> String {
    let resource = || match Attribute::parse(op.value_text()?).ok()? {
        Attribute::Resource { key, .. } => Some(key),
        _ => None,
    };
    let name = op.symbol().or_else(resource).or_else(|| Some(op.results().next()?.name())).unwrap_or_default();
    let stem = clip(name.trim_start_matches(['%', '.']), 100)
        .replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
    if stem.contains(char::is_alphabetic) { stem } else { format!("constant{stem}") }
}

pub fn statistics(op: Op<'_>) -> Option<Statistics> {
    let elements = op.elements().filter(|_| op.operands().len() == 0)?;
    let present = || Some(weighted(&elements)?.filter(|&(_, weight)| weight > 0));
    let (mut count, mut zeros, mut nans, mut infinities) = (0_u64, 0, 0, 0);
    let (mut range, mut finite) = (Range::default(), Range::default());
    for (element, weight) in present()? {
        let if_any = |test: fn(f64) -> bool| if parts(element).any(|part| test(part.as_f64())) { weight } else { 0 };
        count += weight;
        zeros += weight - if_any(|value| value != 0.0);
        nans += if_any(f64::is_nan);
        infinities += if_any(f64::is_infinite);
        for part in parts(element).filter(|part| !part.as_f64().is_nan()) {
            range.add(part);
            if part.as_f64().is_finite() {
                finite.add(part);
            }
        }
    }
    if elements.count().is_some_and(|numbers| numbers / elements.parts() != count) {
        let figures = vec![("values".into(), "they do not fit the shape".into())];
        return Some(Statistics { name: file_stem(op), figures, ..Statistics::default() });
    }
    let mut histogram = Vec::new();
    if let Some((low, high)) = finite.0.filter(|&(low, high)| low.is_less_than(high)) {
        histogram.resize(BINS, 0_u32);
        for (element, weight) in present()? {
            for part in parts(element).filter(|part| part.as_f64().is_finite()) {
                let bin = &mut histogram
                    [((half_distance(low, part) / half_distance(low, high) * BINS as f64) as usize).min(BINS - 1)];
                *bin = bin.saturating_add(weight.try_into().unwrap_or(u32::MAX));
            }
        }
    }
    let spell = |number| spell_number(number, elements.scalar);
    let numbers: Vec<_> = first_numbers(&elements, SHOWN_VALUES + 1)?.into_iter().map(spell).collect();
    let shown = numbers[..numbers.len().min(SHOWN_VALUES)].chunks(elements.parts() as usize);
    let shown = shown.map(|parts| if elements.is_complex { format!("({})", parts.join(", ")) } else { parts.concat() });
    let values: Vec<_> = shown.chain((numbers.len() > SHOWN_VALUES).then(|| "…".into())).collect();
    let names = if elements.is_complex { ["least part", "greatest part"] } else { ["minimum", "maximum"] };
    let bounds = range.0.into_iter().flat_map(|(low, high)| names.into_iter().zip([low, high].map(spell)));
    let counts =
        [("zeros", zeros), ("NaN", nans), ("infinite", infinities)].map(|(name, count)| (name, count.to_string()));
    let figures = [("values", count.to_string())].into_iter().chain(bounds).chain(counts);
    Some(Statistics {
        name: file_stem(op),
        values: values.join(", "),
        figures: figures.map(|(name, figure)| (name.into(), figure)).collect(),
        histogram,
    })
}

/// Types that NumPy lacks are widened to the next that it has.
pub fn npy(op: Op<'_>) -> Result<Vec<u8>, String> {
    let elements = op.elements().ok_or("The text does not hold this constant's values.")?;
    let parts = elements.parts() as usize;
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
    if elements.is_sparse() {
        let offsets = elements.sparse_offsets().ok_or("An index lies outside the shape.")?;
        let values = std::mem::replace(&mut data, vec![0; size]);
        let listed: Vec<_> = offsets.into_iter().zip(values.chunks_exact(element).cycle()).collect();
        // Of an index that is listed twice, the first value counts.
        for (offset, value) in listed.into_iter().rev() {
            if let Some(place) = data.chunks_exact_mut(element).nth(offset as usize) {
                place.copy_from_slice(value);
            }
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
