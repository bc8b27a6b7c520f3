//! Any text gives IR that holds together, or a refusal.

#![no_main]

#[path = "../../core/tests/reading_support/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise::exercise(bytes));
