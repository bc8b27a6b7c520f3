//! The order of the files that `--mlir-print-ir-tree-dir` writes.

/// A sort key for paths. Each such file's name starts with one counter for every level of nesting, as in
/// `1_0_cse.mlir`, and a nested pass ran after the pass of its parent that has the same count.
/// Other names sort as people expect: `step2` before `step10`.
pub fn pass_order(path: &str) -> impl Ord + use<> {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let counters: Vec<u64> = name.split('_').map_while(|part| part.parse().ok()).collect();
    let runs = path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let natural: Vec<_> = runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect();
    (counters, natural)
}
