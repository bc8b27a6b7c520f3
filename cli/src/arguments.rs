//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

/// View, query, slice and compare MLIR of any dialect.
///
/// Without a subcommand it works as mlir-query does: it runs each -c command on FILE, or else reads commands from
/// standard input.
#[derive(Parser)]
#[command(name = "mlirscope", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub task: Option<Task>,
    #[command(flatten)]
    pub query: QueryArguments,
    /// Read with these rules for a dialect, before any mlirscope.rules beside or above the input; may be repeated
    #[arg(long, global = true, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
}

#[derive(Args)]
pub struct QueryArguments {
    /// MLIR as text or bytecode, or a pass log; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Run a command, such as 'm hasOpName("arith.addi")'; may be repeated
    #[arg(short = 'c', value_name = "COMMAND", allow_hyphen_values = true)]
    pub commands: Vec<String>,
    /// Print each answer as one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Query only this dump of a pass log, counted from 1
    #[arg(long, value_name = "N")]
    pub dump: Option<usize>,
    /// In an extraction, turn large constants into arguments
    #[arg(long)]
    pub no_weights: bool,
    /// In an extraction, return only the results that nothing in the slice uses
    #[arg(long)]
    pub unused_results: bool,
    /// In an extraction, keep the locations, which may hold paths and model names
    #[arg(long)]
    pub keep_locations: bool,
    /// Demand exactly one top-level op, and put no module around it
    #[arg(long)]
    pub no_implicit_module: bool,
    /// Accepted for mlir-query's sake; every dialect is allowed anyway
    #[arg(long)]
    pub allow_unregistered_dialect: bool,
}

#[derive(Args)]
pub struct RenderArguments {
    pub file: PathBuf,
    /// Draw only the ops that this query matches or, in an overview, count them
    #[arg(short = 'c', value_name = "QUERY")]
    pub query: Option<String>,
    /// Draw this dump of a pass log, counted from 1, with what its pass changed
    #[arg(long, value_name = "N")]
    pub dump: Option<usize>,
    /// Where to write; standard output if left out
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The function to draw; else the largest, or that of the first match
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Draw layers and other groups as boxes, rather than all ops
    #[arg(long)]
    pub overview: bool,
    /// Lay the graph out from left to right
    #[arg(long)]
    pub horizontal: bool,
    #[arg(long)]
    pub dark: bool,
}

#[derive(Args)]
pub struct OutlineArguments {
    pub file: PathBuf,
    /// The function; else the largest
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Take this dump of a pass log, counted from 1
    #[arg(long, value_name = "N")]
    pub dump: Option<usize>,
    /// Print the tree as one line of JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct CensusArguments {
    pub file: PathBuf,
    /// List only the ops that have no rule, or a result whose type is not exact
    #[arg(long)]
    pub unknown: bool,
    /// Take this dump of a pass log, counted from 1
    #[arg(long, value_name = "N")]
    pub dump: Option<usize>,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Task {
    /// Open a file in the browser, from a server on this machine
    View {
        #[arg(default_value = "-")]
        file: PathBuf,
        /// Start with this query
        #[arg(short = 'c', value_name = "QUERY")]
        query: Option<String>,
        /// Only print the address
        #[arg(long)]
        no_open: bool,
        /// Follow changes to the file
        #[arg(long)]
        watch: bool,
        /// Listen on this port, rather than on any free one
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Print a link that opens a file on a hosted copy of the site
    Link {
        file: PathBuf,
        #[arg(short = 'c', value_name = "QUERY")]
        query: Option<String>,
        /// Where the site is hosted
        #[arg(long, value_name = "URL")]
        site: String,
        /// Leave large constants out of the link
        #[arg(long)]
        no_weights: bool,
    },
    /// Draw a function, or a query's result, as SVG
    Render(RenderArguments),
    /// Print the layers and other groups of a function as a tree
    Outline(OutlineArguments),
    /// List the dumps of a pass log, or of several files or a folder, with what each pass changed
    Passes {
        #[arg(required = true)]
        logs: Vec<PathBuf>,
        /// Print one line of JSON for each dump
        #[arg(long)]
        json: bool,
    },
    /// Compare two files by structure; exits 0 if nothing differs, 1 if something does, 2 on trouble
    Diff {
        old: PathBuf,
        new: PathBuf,
        #[arg(long)]
        json: bool,
    },
    /// Print the ops of each file as one line of JSON
    Dump {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Count the ops of a file by name, and show which have no rule or a type that is not exact
    Census(CensusArguments),
    /// Print the rules for a dialect, from its TableGen records
    Rules {
        /// The output of `llvm-tblgen --dump-json` for the dialect's ops, or a _*_ops_gen.py of its Python bindings
        #[arg(required = true, value_name = "RECORDS")]
        records: Vec<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// LLVM's tools take every option with one dash or two.
pub fn with_usual_dashes(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    const LONG: [&str; 8] = [
        "allow-unregistered-dialect",
        "no-implicit-module",
        "help",
        "version",
        "json",
        "no-weights",
        "unused-results",
        "keep-locations",
    ];
    let mut is_value = false;
    let respell = |argument: OsString| {
        let text = argument.to_str().filter(|text| text.starts_with('-') && !is_value).unwrap_or_default();
        let bare = text.trim_start_matches('-');
        is_value = bare == "c";
        match bare.split_once('=').unwrap_or((bare, "true")) {
            ("c", _) => Some(format!("-{bare}").into()),
            (name, "true" | "1") if LONG.contains(&name) => Some(format!("--{name}").into()),
            (name, "false" | "0") if LONG.contains(&name) => None,
            _ => Some(argument),
        }
    };
    arguments.filter_map(respell).collect()
}

/// Any option before a subcommand would make a file's name of it, so `--rules` is moved behind it.
pub fn with_subcommand_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let mut next = 1;
    while let Some(option) = words.get(next).and_then(|word| word.to_str()?.strip_prefix("--rules")) {
        next += if option.is_empty() { 2 } else { 1 };
    }
    if words.get(next).and_then(|word| word.to_str()).is_some_and(Task::has_subcommand) {
        words[1..=next].rotate_right(1);
    }
    words
}
