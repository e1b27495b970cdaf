//! Runs the program.

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimtab"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    // A run that is refused may not read its input.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub fn run(args: &[&str]) -> Run {
    finish(&mut command(args), b"")
}

/// The output of a command line that must succeed and say nothing else.
pub fn output(line: &str) -> String {
    let run = run(&line.split(' ').collect::<Vec<_>>());
    assert_eq!((run.status, run.err.as_str()), (0, ""), "{line}");
    run.out
}

/// One column of the output, without its header, joined by spaces.
pub fn column(line: &str, place: usize) -> String {
    let cell = |row: &str| row.split(',').nth(place).unwrap().to_owned();
    output(line).lines().skip(1).map(cell).collect::<Vec<_>>().join(" ")
}
