//! The prompt, on a pseudo-terminal.

#![cfg(unix)]

mod support;

use std::process::Command;

use rexpect::session::{PtySession, spawn_command};
use support::Folder;

/// Only a failing test waits this long.
const PATIENCE_MS: u64 = 30_000;

fn start(command: Command) -> PtySession {
    let mut terminal = spawn_command(command, Some(PATIENCE_MS)).unwrap();
    terminal.exp_string("mlirscope> ").unwrap();
    terminal
}

/// Returns what came before `expected`.
#[track_caller]
fn press(terminal: &mut PtySession, keys: &str, expected: &str) -> String {
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
    terminal.exp_string(expected).unwrap()
}

/// Also waits for the next prompt, as keys that come before it are not edited.
#[track_caller]
fn enter(terminal: &mut PtySession, keys: &str, expected: &str) -> String {
    let before = press(terminal, &format!("{keys}\r"), expected);
    terminal.exp_string("mlirscope> ").unwrap();
    before
}

#[test]
fn tab_completes_commands_matchers_and_names() {
    let folder = Folder::with(&[]);
    let terminal = &mut start(folder.command(&["in.mlir"]));
    assert!(enter(terminal, "ma\thasDial\tma\t)", "1 match.").contains("%abs = math.absi"));
    press(terminal, "m hasNum\t\t", "hasNumResults(count: Integer)");
}

#[test]
fn answers_are_coloured_unless_that_is_turned_off() {
    let folder = Folder::with(&[]);
    let terminal = &mut start(folder.command(&["in.mlir"]));
    enter(terminal, "m isOne()", "\x1b[1;32m^");
    enter(terminal, "m qqq()", "\x1b[1;31mMatcher not found");
    let mut plain = folder.command(&["in.mlir"]);
    plain.env("NO_COLOR", "1");
    assert!(!enter(&mut start(plain), "m isOne()", "1 match.").contains("\x1b[0m"));
}

#[test]
fn history_outlasts_the_run() {
    let folder = Folder::with(&[]);
    let first = &mut start(folder.command(&["in.mlir"]));
    enter(first, "m hasDialect('arith')", "2 matches.");
    first.send_control('d').unwrap();
    first.exp_eof().unwrap();
    let second = &mut start(folder.command(&["in.mlir"]));
    enter(second, "\x1b[A", "2 matches.");
    second.send_line("quit").unwrap();
    second.exp_eof().unwrap();
}
