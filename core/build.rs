//! Joins the dialect rules, so that adding a dialect is adding a file. `dialects/table.rs` describes the result.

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
    let (mut names, mut bodies, mut previous) = (String::new(), String::new(), "");
    for rule in joined.trim_start().lines() {
        let (own_names, body) = rule.split_once(" ;").ok_or(format!("this rule has no ` ;`: {rule}"))?;
        for name in own_names.split_ascii_whitespace() {
            let shared = name.bytes().zip(previous.bytes()).take_while(|(a, b)| a == b).take(64).count();
            names.extend([char::from(b'0' + shared as u8).to_string().as_str(), &name[shared..], " "]);
            previous = name;
        }
        names.pop();
        names.push('\n');
        bodies.extend([body, "\n"]);
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("names.txt"), names)?;
    Ok(fs::write(out.join("bodies.txt"), bodies)?)
}
