//! The formats of a table, and the user's text in each.

use crate::program::{Desk, output};
use crate::read_back::ruleset_of_odd_names;

const SUM: &str = "solve *2+0.AB|AB T9 --columns grundy,genus --format";

#[test]
fn each_format_escapes_a_position() {
    assert_eq!(
        output(&format!("{SUM} tsv")),
        "position\tgrundy\tgenus\n*2+0.AB|AB\t0\t0^02\nT9\t4\t4^046\n"
    );
    assert!(
        output(&format!("{SUM} markdown"))
            .contains("|---|--:|---|\n| \\*2+0.AB\\|AB | 0 | 0<sup>02</sup> |\n")
    );
    assert!(
        output(&format!("{SUM} latex"))
            .contains("\n$\\ast$2+0.AB\\textbar{}AB & 0 & $0^{02}$ \\\\\n")
    );
    assert!(
        output(&format!("{SUM} json"))
            .ends_with("\n{\"position\":\"T9\",\"grundy\":4,\"genus\":\"4^046\"}\n]\n")
    );
    assert!(output("solve T1\t+\nT2 --format tsv").ends_with("\nT1 + T2\tN\t3\n"));
}

#[test]
fn json_keeps_a_code_as_text_and_an_empty_cell_as_null() {
    assert!(
        output("period 0.6 --limit 9 --format json")
            .contains(r#""code":"0.6","status":"open","period":null"#)
    );
    assert_eq!(output("sprouts --max 0 --format json"), "[]\n");
    assert!(
        output("solve T5 --columns grundy,grundy --format json").contains(r#""T5","grundy":4}"#)
    );
}

#[test]
fn the_extension_names_the_format() {
    let desk = Desk::new();
    for (name, format) in [
        ("a.TSV", "tsv"),
        ("a.md", "markdown"),
        ("a.tex", "latex"),
        ("a.json", "json"),
        ("a.txt", "csv"),
    ] {
        desk.output(&format!("nimtab strips --max 3 --out {name}"));
        assert_eq!(desk.read(name), output(&format!("strips --max 3 --format {format}")));
    }
}

#[test]
fn a_b_file_is_one_sequence_without_gaps() {
    assert_eq!(output("strips --min 4 --max 5 --format bfile"), "4 1\n5 4\n");
    assert_eq!(output("strips --max 1 --columns misere_grundy --format bfile"), "0 1\n1 0\n");
    assert_eq!(output("sprouts --max 3 --family A --format bfile"), "2 2\n3 0\n");
    assert_eq!(output("census 3 --summary --format bfile"), "1 3\n2 10\n3 55\n");
    let desk = Desk::new();
    for line in
        ["strips --max 3 --misere", "strips --max 3 --columns class", "solve T1", "period 0.7"]
    {
        desk.expect(&format!("nimtab {line} --format bfile"), 2, "a b-file holds one");
    }
    let cut =
        desk.expect("nimtab sprouts --max 60 --format bfile --time-limit 0.3", 3, "incomplete");
    assert!(!cut.contains('?') && cut.lines().count() < 60);
}

#[test]
fn a_formula_from_the_user_is_never_written_as_one() {
    let desk = Desk::new();
    for formula in ["=1+1", "@SUM(A1)", "-2", "+3"] {
        desk.write("proof", format!("nimtab certificate 1\n{formula}\n"));
        assert!(desk.expect("nimtab verify proof", 1, "").contains(&format!(",'{formula},")));
        assert!(
            desk.expect("nimtab verify proof --format tsv", 1, "")
                .contains(&format!("\t'{formula}\t"))
        );
    }
}

#[test]
#[ignore = "needs LaTeX"]
fn latex_compiles_alone_and_as_input_whatever_the_text() {
    let desk = Desk::new();
    desk.write("proof", "nimtab certificate 1\n\\input{x} $&#^_%~[<>\"` é 字\u{7}\n");
    desk.expect("nimtab verify proof --out a.tex", 1, "");
    desk.output("nimtab solve 'T₁ + ∗2' '*1' '0.0.AB.}AB.}]!' '*10' --columns genus --out b.tex");
    desk.output("nimtab strips --max 3000 --out c.tex && nimtab reproduce aces-nim --out d.tex");
    desk.write("e.tex", r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{a}\input{b}\end{document}");
    desk.output("for name in a b c d e; do pdflatex -halt-on-error $name || exit 1; done");
}

#[test]
#[ignore = "needs LaTeX"]
fn a_wide_table_stays_within_the_page_alone_and_as_input() {
    let (desk, sum) = (Desk::new(), vec!["0.AB|AB"; 40].join("+"));
    desk.write("g", ruleset_of_odd_names(&mut fastrand::Rng::with_seed(1)));
    desk.write("b.tex", r"\documentclass{article}\usepackage{booktabs}\begin{document}See: \input{a} and \input{a}.\end{document}");
    for job in [
        "reproduce kayles",
        "reproduce dawsons-kayles genus firm-and-fickle",
        "strips --max 30 --misere",
        "solve 0P3 T9 --misere --explain",
        "period '0.??' --limit 200 --shard 1/1",
        "solve nim:18446744073709551615 T5 --columns grundy,grundy,grundy,grundy,grundy,grundy",
        &format!("solve '{sum}' --misere"),
        "ruleset g --columns outcome,grundy,genus,winning_move,misere_winning_move",
    ] {
        desk.output(&format!("nimtab {job} --out a.tex"));
        let ruleset = if job.starts_with("ruleset") { "--ruleset g" } else { "" };
        desk.expect(&format!("nimtab verify a.tex {ruleset}"), 0, "rows agree");
        for name in ["a", "b"] {
            let log = desk.output(&format!("pdflatex -halt-on-error {name}"));
            assert!(!log.contains("Overfull"), "{job}: {log}");
        }
    }
}
