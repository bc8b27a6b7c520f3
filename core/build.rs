//! Joins the files of rules, so that adding a dialect is adding a file.

#[path = "src/dialects/lines.rs"]
mod lines;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const RULES: &str = "src/dialects/rules";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={RULES}");
    let entries = fs::read_dir(PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join(RULES))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, std::io::Error>>()?;
    // Earlier rules win, and the written ones correct the generated ones.
    paths.sort_by_key(|path| {
        (path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"generated")), path.clone())
    });
    let mut text = String::new();
    for path in paths {
        for (_, is_first, line) in lines::rule_lines(&fs::read_to_string(path)?) {
            text.extend([if is_first { "\n" } else { " " }, line]);
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("all.rules"), text.trim_start())?)
}
