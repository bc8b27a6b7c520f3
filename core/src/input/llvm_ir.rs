//! LLVM IR in a log of MLIR. Its assignments and braces would pass for ops.

/// Whether a stretch of LLVM IR starts at this line.
pub fn starts_at(line: &str) -> bool {
    let is_function = line.starts_with("define ") && line.contains('@') && line.trim_ascii_end().ends_with('{');
    is_function
        || ["; ModuleID", "; *** IR Dump", "; Function Attrs", "; Preheader"].iter().any(|it| line.starts_with(it))
}

/// Whether this line is still part of it.
pub fn goes_on_in(line: &str) -> bool {
    const KEYWORDS: [&str; 5] = ["define ", "declare ", "attributes #", "source_filename ", "target "];
    let is_label = line.split(' ').next().is_some_and(|word| word.trim_ascii_end().ends_with(':'))
        && (line.contains("; preds") || !line.trim_ascii().contains(' '));
    let is_metadata =
        line.starts_with('!') && (line.contains(" !{") || line[1..].starts_with(|it: char| it.is_ascii_digit()));
    line.starts_with([' ', '\r', '\n', ';', '@', '$', '}'])
        || KEYWORDS.iter().any(|keyword| line.starts_with(keyword))
        || (line.starts_with('%') && line.contains(" = type "))
        || is_label
        || is_metadata
}
