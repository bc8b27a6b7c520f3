//! Shapes as words of a search: `4x32`, `1×?×128`, `4x32xf32`.

use super::pattern::Pattern;

/// The sizes of a shape, and what follows them.
pub fn split(word: &str) -> Option<(Vec<&str>, &str)> {
    let is_size = |size: &&str| *size == "?" || (!size.is_empty() && size.bytes().all(|byte| byte.is_ascii_digit()));
    let sizes: Vec<_> = word.split(['x', 'X', '×']).take_while(is_size).collect();
    let element = word.splitn(sizes.len() + 1, ['x', 'X', '×']).nth(sizes.len()).unwrap_or_default();
    // `0x7F` is a number.
    let is_typed = sizes.len() == 1 && sizes[0] != "0" && element.starts_with(|c: char| c.is_ascii_lowercase());
    (sizes.len() > 1 || is_typed).then_some((sizes, element))
}

/// Matches the shape in a type, also in Torch's `[4,32],f32`. Unless `is_whole`, there may be more sizes around it.
pub fn pattern(sizes: &[&str], element: &str, is_whole: bool) -> Option<Pattern> {
    let sizes: Vec<_> = sizes.iter().map(|size| regex_syntax::escape(size)).collect();
    let (plain, listed, element) = (sizes.join("x"), sizes.join(", ?"), regex_syntax::escape(element));
    // `i1` is not the start of `i16`.
    let element = if is_whole && !element.is_empty() { element + "($|[^0-9a-z_])" } else { element };
    let before = if is_whole { "(^|[^0-9?x])" } else { "(^|[^0-9])" };
    let after = match is_whole {
        _ if !element.is_empty() => format!("x{element}"),
        true => r"($|[^0-9x]|x[^0-9?\[])".into(),
        false => "($|[^0-9])".into(),
    };
    Pattern::in_words(&format!(r"{before}{plain}{after}|<\[{listed}\], ?{element}"))
}
