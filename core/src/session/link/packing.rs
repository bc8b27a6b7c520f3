//! Files as a link holds them, or names them.

use std::io::{Read, Write};
use std::ops::Range;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use sha2::Digest;

use super::DAMAGED;
use crate::dialects::RuleFile;

/// Of the packed IR. Firefox takes no URL over a mebibyte.
pub const MAX_PACKED_CHARACTERS: usize = 1_000_000;
pub const MAX_UNPACKED_BYTES: usize = 100_000_000;

/// One of several files, and where it is in their common text.
pub type Part = (String, Range<usize>);

/// `None` if the text is too large for a link.
pub fn pack(text: &str) -> Option<String> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    let fits = |bytes: &[u8]| bytes.len() <= MAX_PACKED_CHARACTERS / 4 * 3;
    let mut pieces = text.as_bytes().chunks(1 << 18);
    let is_written = text.len() <= MAX_UNPACKED_BYTES
        && pieces.all(|piece| encoder.write_all(piece).is_ok() && fits(encoder.get_ref()));
    encoder.finish().ok().filter(|bytes| is_written && fits(bytes)).map(|bytes| BASE64.encode(bytes))
}

pub fn unpack(packed: &str) -> Result<Vec<u8>, String> {
    let bytes = BASE64.decode(packed).ok().filter(|bytes| !bytes.is_empty()).ok_or(DAMAGED)?;
    let mut text = Vec::new();
    flate2::read::ZlibDecoder::new(&bytes[..])
        .take(MAX_UNPACKED_BYTES as u64 + 1)
        .read_to_end(&mut text)
        .map_err(|_| DAMAGED)?;
    if text.len() > MAX_UNPACKED_BYTES {
        return Err(format!("This link unpacks to more than the limit of {} MB.", MAX_UNPACKED_BYTES / 1_000_000));
    }
    Ok(text)
}

/// Empty for no rules.
pub fn pack_rules(rules: &str) -> Option<String> {
    if rules.is_empty() { Some(String::new()) } else { pack(rules) }
}

pub fn unpack_rules(packed: &str) -> Result<Option<RuleFile>, String> {
    let file = |bytes: Vec<u8>| RuleFile::new("The link's rules".into(), &bytes);
    (!packed.is_empty()).then(|| unpack(packed).map(file)).transpose()
}

/// A line `START END NAME` for each, packed. Empty for no parts.
pub fn pack_parts(parts: &[Part]) -> Option<String> {
    let lines: String = parts.iter().map(|(name, bytes)| format!("{} {} {name}\n", bytes.start, bytes.end)).collect();
    if parts.is_empty() { Some(lines) } else { pack(&lines) }
}

/// The parts of a text of this length. They follow each other, so they take no more room than it does.
pub fn unpack_parts(packed: &str, length: usize) -> Result<Vec<Part>, String> {
    const MAX_PARTS: usize = 100_000;
    let (lines, mut last_end) = (unpack(packed)?, 0);
    let part = |line: &str| {
        let mut fields = line.splitn(3, ' ');
        let bytes: Range<usize> = fields.next()?.parse().ok()?..fields.next()?.parse().ok()?;
        let is_next = [std::mem::replace(&mut last_end, bytes.end), bytes.start, bytes.end, length].is_sorted();
        Some((fields.next().filter(|_| is_next)?.into(), bytes))
    };
    let parts: Option<Vec<_>> = String::from_utf8_lossy(&lines).lines().take(MAX_PARTS + 1).map(part).collect();
    Ok(parts.filter(|parts| (1..=MAX_PARTS).contains(&parts.len())).ok_or(DAMAGED)?)
}

/// Of a file as it is saved, so that `sha256sum` gives the same.
pub fn sha256(bytes: &[u8]) -> String {
    sha2::Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
