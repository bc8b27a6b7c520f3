//! `mlirscope render`: a function, or a query's result, as SVG.

use std::fs;
use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};
use mlirscope_core::analysis::query::{self, Query};
use mlirscope_core::draw::paint::Look;
use mlirscope_core::draw::{Finder, Highlights, Scene, Theme, to_svg};
use mlirscope_core::views::{Detail, Focus, Options, View};

use crate::arguments::RenderArguments;
use crate::rule_files::RuleFiles;
use crate::{files, warnings};

pub fn run(arguments: &RenderArguments, rules: &RuleFiles) -> Result<()> {
    // The IR is freed by now, and the document, which is larger, can have its memory.
    let (scene, highlights) = lay_out(arguments, rules)?;
    let theme = if arguments.dark { Theme::DARK } else { Theme::LIGHT };
    let svg = to_svg(&Finder::new(scene), Look::plain(&theme, &highlights));
    match &arguments.output {
        Some(path) => fs::write(path, svg).with_context(|| format!("cannot write '{}'", path.display())),
        None => Ok(io::stdout().write_all(svg.as_bytes())?),
    }
}

fn lay_out(arguments: &RenderArguments, rules: &RuleFiles) -> Result<(Scene, Highlights)> {
    let query = arguments.query.as_deref().map(query::parse_search).transpose()?;
    let mut program = files::open(&arguments.file, rules)?;
    let stage = match arguments.dump {
        Some(number) => {
            let index = files::dump_index(&program, number)?;
            let stage = warnings::problems(program.dump_with_changes(index, None)?);
            warnings::unknown_changes(&program, index);
            stage
        }
        None if query.as_ref().is_some_and(Query::needs_diff) => {
            bail!("this query asks what a pass did, so name one with --dump")
        }
        None => warnings::problems(program.whole()?),
    };
    let (ir, answer) = (stage.ir(), query.map(|query| stage.answer(&query)));
    let first_match = answer.as_ref().and_then(|answer| answer.roots.iter().next());
    warnings::advice(answer.as_ref().and_then(|answer| answer.advice.clone()));
    ensure!(answer.is_none() || first_match.is_some(), "the query matches nothing");
    let function = match &arguments.function {
        Some(name) => files::function(ir, name)?,
        None => first_match.map_or_else(|| ir.largest_function(), |id| ir.op(id).scope()),
    };
    let options = Options { horizontal: arguments.horizontal, ..Options::default() };
    let focus = if answer.is_some() && !arguments.overview { Focus::Matches } else { Focus::Everything };
    let mut view = View { options, focus, ..View::default() };
    match arguments.overview {
        true => view.detail = Detail::Overview,
        false => view.settle_by_scopes(&stage.outlines, function),
    }
    let picture = stage.picture(function, &view, answer.as_ref());
    let highlights = stage.highlights(&picture, answer.as_ref());
    Ok((picture.scene, highlights))
}
