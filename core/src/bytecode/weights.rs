//! Large data stays in the file's bytes, and the text holds a placeholder, `"0x@HASH"`, for its hex string.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

const PREFIX: &str = "\"0x@";
const PLACEHOLDER_LENGTH: usize = PREFIX.len() + 16 + 1;

#[derive(Default)]
pub struct Weights {
    file: Vec<u8>,
    blobs: FxHashMap<u64, Blob>,
}

struct Blob {
    range: Range<usize>,
    /// The hex string of a resource starts with its alignment.
    alignment: Option<u32>,
}

impl Weights {
    fn find(&self, placeholder: &str) -> Option<&Blob> {
        let digits = placeholder.trim_matches('"').strip_prefix("0x@")?;
        self.blobs.get(&u64::from_str_radix(digits, 16).ok()?)
    }

    pub fn get(&self, placeholder: &str) -> Option<&[u8]> {
        self.file.get(self.find(placeholder)?.range.clone())
    }

    pub fn fill_in<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.blobs.is_empty() {
            return text.into();
        }
        let (mut filled, mut from) = (String::new(), 0);
        for at in memchr::memmem::find_iter(text.as_bytes(), PREFIX) {
            let Some(blob) = text.get(at..at + PLACEHOLDER_LENGTH).and_then(|text| self.find(text)) else { continue };
            filled.push_str(text.get(from..at + "\"0x".len()).unwrap_or_default());
            blob.alignment.into_iter().for_each(|alignment| push_hex(&mut filled, &alignment.to_le_bytes()));
            push_hex(&mut filled, &self.file[blob.range.clone()]);
            from = at + PLACEHOLDER_LENGTH - 1;
        }
        if from == 0 { text.into() } else { (filled + &text[from..]).into() }
    }
}

pub(super) fn push_hex(out: &mut String, bytes: &[u8]) {
    let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
    out.reserve(2 * bytes.len());
    out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
}
