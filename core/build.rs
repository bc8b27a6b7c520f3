//! Joins the dialect rules into one text, so that adding a dialect is adding a file.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const RULES: &str = "src/dialects/rules";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={RULES}");
    let mut paths = fs::read_dir(RULES)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, std::io::Error>>()?;
    // Earlier rules win, and the written ones correct the generated ones.
    paths.sort_by_key(|path| {
        (path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"generated")), path.clone())
    });
    let mut joined = String::new();
    for path in paths {
        for line in fs::read_to_string(path)?.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
            let continues_rule = line.starts_with(' ');
            joined.push(if continues_rule { ' ' } else { '\n' });
            joined.push_str(line.trim());
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("all.rules"), joined.trim_start())?)
}
