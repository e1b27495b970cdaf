//! Each level of vector instructions against the recurrence. The other tests run at the best level
//! that the processor has, so these say which levels it has.

use std::io::Write;

use fearless_simd::Level;

use crate::program::{command, finish};
use crate::twin::heaps::{Code, grundy_values};

/// Runs the kernels at the level that this `setting` of `NIMTAB_SIMD` gives.
fn check(name: &str, setting: &str, is_available: bool) {
    // Unlike `eprintln!`, this is shown though the test passes.
    let report = |verdict| {
        let line = format!("vector level {name}: {verdict}\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    };
    if !is_available {
        return report("NOT TESTED, since this processor lacks it");
    }
    let output = |line: &str| {
        let args: Vec<_> = line.split(' ').collect();
        finish(command(&args).env("NIMTAB_SIMD", setting), b"").out
    };
    let squares = |n: usize| (1..=n.isqrt()).map(|root| (0, n - root * root)).collect();
    for (game, values) in [
        ("0.6", Code::parse("0.6").grundy_values(3000)),
        ("0.04", Code::parse("0.04").grundy_values(3000)),
        ("subtract-squares", grundy_values(30_000, squares)),
    ] {
        let table = output(&format!("heaps {game} --max {} --columns grundy", values.len() - 1));
        let rows = values.iter().enumerate().map(|(heap, value)| format!("{heap},{value}"));
        assert!(table.lines().skip(1).eq(rows), "{game}");
    }
    // These games go far enough for a register. The figures are Flammenkamp's.
    let periods = output("period 0.127 0.16 0.56 --limit 700000");
    for row in ["0.127,proved,4,46578,", "0.16,proved,149459,105351,", "0.56,proved,144,326640,"] {
        assert!(periods.contains(row), "{periods}");
    }
    // These values are published too.
    let boards = output("solve cram:3x8 cram:4x7 cram:5x5 --columns grundy");
    assert_eq!(boards, "position,grundy\ncram:3x8,3\ncram:4x7,3\ncram:5x5,0\n");
    assert_eq!(output("solve S9 S12 --columns outcome"), "position,outcome\nS9,N\nS12,P\n");
    report("tested");
}

#[test]
fn portable() {
    let level = format!("{:?}", Level::baseline());
    check(&format!("portable ({})", level.split('(').next().unwrap()), "portable", true);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn avx2() {
    check("AVX2", "avx2", Level::new().as_avx2().is_some());
}

#[cfg(target_arch = "x86_64")]
#[test]
fn avx512() {
    check("AVX-512", "best", Level::new().as_avx512().is_some());
}
