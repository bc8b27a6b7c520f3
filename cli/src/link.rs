//! `mlirscope link`: a link that opens a file on a hosted site.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use mlirscope_core::analysis::query;
use mlirscope_core::session::Program;
use mlirscope_core::session::link::{self, Bookmark, Link, Origin};

use crate::rule_files::RuleFiles;
use crate::{files, warnings};

pub fn run(path: &Path, query: &str, site: &str, without_weights: bool, rules: &RuleFiles) -> Result<()> {
    ensure!(site.starts_with("https://") || site.starts_with("http://"), "--site must be an http or https address");
    query::parse_search(query)?;
    let file = files::file(path)?;
    let sha256 = link::sha256(&file.bytes);
    let program = Program::open(vec![vec![file]], rules.parser_for(&[path])?)?;
    warnings::problems(program.whole()?);
    let name = files::base_name(path);
    let origin = match program.pack(name.clone(), without_weights) {
        Some((origin, _)) => origin,
        None => {
            eprintln!("note: the file is too large for a link, so the link names it and asks its reader for it");
            Origin::Named(vec![(name, sha256)])
        }
    };
    let link = Link { origin, bookmark: Bookmark { query: query.into(), ..Bookmark::default() }, ..Link::default() };
    Ok(writeln!(io::stdout(), "{}#{}", site.split('#').next().unwrap_or(site), link.fragment())?)
}
