//! Runs the examples in the docs and checks the help. In an example, a line `…` stands for any lines.

use std::fs;

use crate::program::{Desk, output};

/// Programs other than nimtab and those of every Unix. `.ci/run` installs them.
const FOREIGN: [&str; 4] = ["python3 ", "Rscript ", "pdflatex ", "parallel.sh "];

/// What a block of examples takes to run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    Time,
    OtherPrograms,
}

fn needs(block: &str) -> Needs {
    if FOREIGN.iter().any(|name| block.contains(name)) {
        Needs::OtherPrograms
    } else if block.contains("nimtab bench") {
        Needs::Time
    } else {
        Needs::Nothing
    }
}

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        ["…", rest @ ..] => (0..=found.len()).any(|skipped| matches(rest, &found[skipped..])),
        [line, rest @ ..] => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

/// Each block runs in an empty folder that has only the package's `tables` and `scripts`.
fn run_examples(page: &str, kind: Needs) -> usize {
    let text = fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut count = 0;
    for block in blocks.filter(|block| needs(block) == kind) {
        let desk = Desk::new();
        desk.output("cp -r \"$ROOT/tables\" . && ln -s \"$ROOT/scripts\" scripts");
        for example in block.split("\n$ ").skip(1) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let run = desk.run(&format!("exec 2>&1; {line}"));
            let [expected, found] =
                [expected, &run.out].map(|text| text.lines().collect::<Vec<_>>());
            assert!(matches(&expected, &found), "{page}: {line}\n{}", run.out);
            let fails = expected.iter().any(|line| line.starts_with("error:"));
            assert_eq!(run.status != 0, fails, "{page}: {line}");
            count += 1;
        }
    }
    count
}

#[test]
fn the_examples_of_the_readme() {
    assert!(run_examples("README.md", Needs::Nothing) > 3);
}

#[test]
fn the_examples_of_the_manual() {
    assert!(run_examples("docs/manual.md", Needs::Nothing) > 15);
}

#[test]
fn the_examples_of_layouts() {
    assert!(run_examples("docs/layouts.md", Needs::Nothing) > 5);
}

#[test]
fn the_examples_of_rulesets_and_certificates() {
    for page in ["docs/rulesets.md", "docs/certificates.md"] {
        assert!(run_examples(page, Needs::Nothing) > 1, "{page}");
    }
}

#[test]
fn the_examples_of_sprouts_games() {
    assert!(run_examples("docs/sprouts-games.md", Needs::Nothing) > 3);
}

#[test]
fn the_examples_of_long_runs() {
    assert!(
        run_examples("docs/long-runs.md", Needs::Nothing)
            + run_examples("docs/shards.md", Needs::Nothing)
            > 5
    );
}

#[test]
#[ignore = "long"]
fn the_examples_of_benchmarks() {
    for page in ["README.md", "docs/manual.md"] {
        assert!(run_examples(page, Needs::Time) > 0, "{page}");
    }
}

#[test]
#[ignore = "needs pandas, R, LaTeX and GNU parallel"]
fn the_examples_that_use_other_programs() {
    assert!(run_examples("docs/layouts.md", Needs::OtherPrograms) > 3);
    assert!(run_examples("docs/shards.md", Needs::OtherPrograms) > 1);
}

#[test]
fn every_command_has_examples_completions_and_a_part_of_the_man_page() {
    let (help, page, script) = (output("--help"), output("man"), output("completions bash"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names: Vec<_> = names.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"reproduce") && page.contains(".TH nimtab 1"));
    for name in names.into_iter().filter(|&name| name != "help") {
        let example = format!("Examples:\n  nimtab {name}");
        assert!(output(&format!("{name} --help")).contains(&example), "{name}");
        assert!(page.contains(&format!("NIMTAB {}", name.to_uppercase())) && script.contains(name));
    }
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    for (line, meant) in [
        ("nimtab stirps", "'strips'"),
        ("nimtab strips --max 1 --colums class", "'--columns'"),
        ("nimtab strips --max 1 --columns grundi", "'grundy'"),
        ("nimtab heaps kayels --max 1", "mean `kayles`?"),
        ("nimtab solve oficers:4", "mean `officers`?"),
        ("nimtab reproduce genuss", "'genus'"),
        ("printf 'position,grundi\\nT1,1\\n' | nimtab verify -", "mean `grundy`?"),
    ] {
        Desk::new().expect(line, 2, meant);
    }
}
