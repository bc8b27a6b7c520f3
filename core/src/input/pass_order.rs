//! The order of the files that `--mlir-print-ir-tree-dir` writes.

/// A sort key for paths. Each such file's name starts with one counter for every level of nesting, as in
/// `1_0_cse.mlir`, and a nested pass ran after the pass of its parent that has the same count.
/// Other names sort as people expect: `step2` before `step10`.
pub fn pass_order(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let counters = name.split('_').map_while(|part| part.parse::<u64>().ok());
    let mut key: String = counters.map(|counter| format!("{counter:020}")).collect();
    for run in path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let digits = if run[0].is_ascii_digit() { run.len() } else { 0 };
        key += &format!("\0{digits:05}{}", String::from_utf8_lossy(run));
    }
    key
}
