//! `mlirscope render`: a function, or a query's result, as SVG.

use std::fs;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use mlirscope_core::graph::{Focus, Options, Picture, View};
use mlirscope_core::query;
use mlirscope_core::scene::paint::Look;
use mlirscope_core::scene::{Finder, Theme, to_svg};

use crate::arguments::RenderArguments;
use crate::files;

pub fn run(arguments: &RenderArguments) -> Result<()> {
    let query = arguments.query.as_deref().map(query::parse_search).transpose()?;
    let ir = files::parse(&files::source(&arguments.file)?)?;
    let matches = query.map(|query| query.run(&ir)).map(|matches| (matches.roots(), matches.members()));
    let first_match = matches.as_ref().and_then(|(_, members)| members.iter().next());
    ensure!(matches.is_none() || first_match.is_some(), "the query matches nothing");
    let function = match arguments.function.as_deref().map(|name| name.trim_start_matches('@')) {
        Some(name) => ir
            .functions()
            .find(|op| op.symbol().is_some_and(|own| own == name))
            .with_context(|| format!("there is no function @{name}"))?,
        None => first_match.map_or_else(|| ir.largest_function(), |id| ir.op(id).scope()),
    };
    let options = Options { horizontal: arguments.horizontal, ..Options::default() };
    let view =
        View { options, focus: if matches.is_some() { Focus::Matches } else { Focus::Everything }, ..View::default() };
    let picture = Picture::new(function, &view, matches.as_ref().map(|(_, members)| members), None);
    let marks = matches.map(|(roots, members)| picture.marks(&ir, &roots, &members)).unwrap_or_default();
    let theme = if arguments.dark { Theme::DARK } else { Theme::LIGHT };
    // The document is larger than the IR, and can have its memory.
    drop(ir);
    let svg = to_svg(&Finder::new(picture.scene), Look::plain(&theme, &marks));
    match &arguments.output {
        Some(path) => fs::write(path, svg).with_context(|| format!("cannot write '{}'", path.display())),
        None => Ok(io::stdout().write_all(svg.as_bytes())?),
    }
}
