//! How a file of rules is laid out. The build script shares this.

/// The lines of a file that are no comments, each with its index and whether it starts a rule.
pub fn rule_lines(file: &str) -> impl Iterator<Item = (usize, bool, &str)> {
    let lines = file.lines().enumerate().map(|(index, line)| (index, !line.starts_with([' ', '\t']), line.trim()));
    lines.filter(|(.., line)| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//"))
}
