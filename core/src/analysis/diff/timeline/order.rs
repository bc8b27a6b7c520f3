//! The order of files that come in none.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::Sort;
use crate::input::Source;
use crate::parse::Parser;

/// Words that say which of two files is the earlier, and which the later.
const EARLIER: [&str; 8] = ["before", "old", "orig", "original", "pre", "in", "input", "base"];
const LATER: [&str; 5] = ["after", "new", "post", "out", "output"];

/// A sort key under which `step2` comes before `step10`.
fn natural(name: &str) -> String {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let spell = |run: &[u8]| {
        format!("\0{:05}{}", if run[0].is_ascii_digit() { run.len() } else { 0 }, String::from_utf8_lossy(run))
    };
    runs.map(spell).collect()
}

/// Whether two files, as a browser hands them over, are the wrong way round. A file picker lists them by name, so
/// only that order may be none.
pub fn are_swapped(first: &str, second: &str) -> bool {
    let age = |name: &str| {
        let has = |words: &[&str]| {
            crate::dialects::words_of(name)
                .any(|word| words.iter().any(|own| word.eq_ignore_ascii_case(own.as_bytes())))
        };
        i32::from(has(&LATER)) - i32::from(has(&EARLIER))
    };
    let is_by_name = first <= second || first.to_ascii_lowercase() <= second.to_ascii_lowercase();
    is_by_name && (age(first), natural(first)) > (age(second), natural(second))
}

/// The counters in a file's name, and as many of the folders around it.
fn tree_path(path: &str) -> (Vec<&str>, Vec<u64>) {
    let mut folders: Vec<_> = path.split(['/', '\\']).collect();
    let name = folders.pop().unwrap_or_default();
    let counters: Vec<u64> = name.split('_').map_while(|part| part.parse().ok()).collect();
    (folders.split_off(folders.len().saturating_sub(counters.len())), counters)
}

/// For a file of `--mlir-print-ir-tree-dir`, the ops between the root and the dumped one, if there are any.
pub fn outer_ops(source: &Source) -> Option<String> {
    let (folders, counters) = tree_path(source.name());
    (folders.len() == counters.len() && folders.len() > 2).then(|| folders[1..folders.len() - 1].join("/"))
}

/// Sorts the files of `--mlir-print-ir-tree-dir` as their passes ran, and others by name.
///
/// Such a file is `builtin_module_m/func_func_f/1_0_cse.mlir`, with a folder and a counter for each level of nesting.
/// After a module's pass with the same counter, each function in turn goes through all its passes.
pub fn sort_by_passes(sources: &mut [Rc<Source>], parser: &Parser) {
    let mut places = Places::default();
    sources.order_by(|source| {
        let (folders, counters) = tree_path(source.name());
        let level = |(depth, &counter): (usize, &u64)| {
            let folder = folders.get(depth).filter(|_| depth > 0 && folders.len() == counters.len());
            let place = folder.and_then(|_| places.of(source, parser, &folders[..=depth], &counters[..depth]));
            (place, folder.map(|folder| natural(folder)), counter)
        };
        (counters.iter().enumerate().map(level).collect::<Vec<_>>(), natural(source.name()))
    });
}

/// For an op at one point of the pipeline, the place of each op in it, by the name of its folder.
#[derive(Default)]
struct Places(FxHashMap<(String, Vec<u64>), FxHashMap<String, usize>>);

impl Places {
    /// Only a dump of the whole module tells. Other dumps do not depend on each other's order.
    fn of(&mut self, source: &Rc<Source>, parser: &Parser, path: &[&str], counters: &[u64]) -> Option<usize> {
        let (own, around) = path.split_last()?;
        let document =
            source.documents().iter().find(|document| document.dump.as_ref().is_some_and(|it| it.scope.is_some()))?;
        let places = self.0.entry((around.join("/"), counters.to_vec())).or_insert_with(|| {
            let Ok(ir) = parser.parse_documents(source, std::slice::from_ref(document)) else {
                return FxHashMap::default();
            };
            let folder = |op: crate::ir::Op<'_>| {
                format!(
                    "{}_{}",
                    op.name().replace('.', "_"),
                    op.symbol().unwrap_or("no-symbol-name".into()).replace(['/', '\\'], "_")
                )
            };
            let mut outer = ir.roots().next();
            for name in &around[1..] {
                outer = outer.and_then(|op| op.children().find(|&child| folder(child) == *name));
            }
            outer.into_iter().flat_map(|op| op.children()).map(folder).zip(0..).collect()
        });
        places.get(*own).copied()
    }
}
