//! Queries that name ops by their places. Ops that are picked one by one become one, so that a link keeps them.

use crate::input::Position;

/// A query with each `isOpAt` moved to where `follow` says that its op is now. One that is gone matches nothing.
pub fn with_places(query: &str, mut follow: impl FnMut(Position) -> Option<Position>) -> String {
    let mut pieces = query.split("isOpAt(");
    let mut moved = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let place = piece.split_once(')').and_then(|(inside, rest)| {
            let (line, column) = inside.split_once(',')?;
            Some((Position { line: line.trim().parse().ok()?, column: column.trim().parse().ok()? }, rest))
        });
        moved += &match place.map(|(at, rest)| (follow(at), rest)) {
            Some((Some(at), rest)) => format!("isOpAt({}, {}){rest}", at.line, at.column),
            Some((None, rest)) => format!("isOpAt(0, 0){rest}"),
            None => format!("isOpAt({piece}"),
        };
    }
    moved
}

/// The query for some picked ops, with the `isOpAt` of one added or taken out. `first` is that of an op that was
/// selected before, and starts a new list.
pub fn with_pick(query: &str, first: Option<&str>, op: &str) -> String {
    let inside = query.strip_prefix("anyOf(").and_then(|it| it.strip_suffix(')'));
    let calls = inside.into_iter().flat_map(|inside| inside.split_inclusive(')'));
    let mut picked: Vec<_> = calls.map(|call| call.trim_start_matches([',', ' '])).collect();
    if !picked.iter().all(|call| call.starts_with("isOpAt(")) {
        picked.clear();
    }
    picked.extend(first.filter(|&first| picked.is_empty() && first != op));
    match picked.iter().position(|&other| other == op) {
        Some(index) => _ = picked.remove(index),
        None => picked.push(op),
    }
    if picked.is_empty() { String::new() } else { format!("anyOf({})", picked.join(", ")) }
}
