//! Runs the command in a folder of its own, which is also its home.

#![allow(dead_code, reason = "each test file uses a part")]

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// Saved as `in.mlir` in every folder.
pub const INPUT: &str = "func.func @main(%x: i8) -> i8 {
  %one = arith.constant 1 : i8
\t%sum = arith.addi %x, %one : i8
  %abs = math.absi %sum : i8 // größer
  return %abs : i8
}
";

pub struct Folder(pub TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in [("in.mlir", INPUT)].iter().chain(files) {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mlirscope"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("HOME", self.0.path())
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &[&str], stdin: &str) -> Ran {
        let path = self.0.path().join(".stdin");
        fs::write(&path, stdin).unwrap();
        let output = self.command(arguments).stdin(fs::File::open(path).unwrap()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Nothing may go to standard error.
    #[track_caller]
    pub fn check(&self, arguments: &[&str], stdin: &str, status: i32, stdout: &str) {
        let ran = self.run(arguments, stdin);
        assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (status, stdout, ""));
    }

    /// Nothing may go to standard output.
    #[track_caller]
    pub fn check_failure(&self, arguments: &[&str], status: i32, message: &str) {
        let ran = self.run(arguments, "");
        assert_eq!((ran.status, &*ran.stdout), (status, ""));
        assert!(ran.stderr.contains(message), "{}", ran.stderr);
    }
}
