//! Whatever nimtab writes, it reads back.

use crate::program::{Desk, output};
use crate::size::{Size, in_both_sizes};

const TABLES: [&str; 5] = ["csv", "tsv", "markdown", "latex", "json"];

/// Each command comes with the options that say what its table is of. Without them, `verify` must
/// agree or ask.
fn every_command_in_every_format(size: Size) {
    let desk = Desk::new();
    desk.output("nimtab solve T5 S3 --shard 1/1 --out part; echo position,grundy,class > wrong");
    desk.output("echo T5,3,firm >> wrong");
    let tables = [
        ("strips --max 12 --misere --where class=wild", ""),
        ("period 0.77 0.6 grundy subtract-1-3 --limit 200", ""),
        ("period '0.?' --limit 50 --shard 1/2", ""),
        ("sprouts --max 3 --family S,L,P --columns genus,class,genus", ""),
        ("census 2", ""),
        ("solve '*2+0.AB|AB' '0.0.}]!+*77' T27 --columns outcome,genus", ""),
        ("solve 0P3 T4+T3 --misere --explain", ""),
        ("compare T1 T8", ""),
        ("compare T5 T9+T1", ""),
        ("reproduce kayles aces-nim", ""),
        ("merge part", ""),
        ("verify wrong", ""),
    ];
    let sequences = [
        ("strips --max 30", ""),
        ("strips --max 0", "--game 0.77"),
        ("strips --max 1", "--game 0.77 --min 0"),
        (
            "strips --min 4 --max 9 --burn mandatory --columns misere_grundy",
            "--game 0.07 --min 4 --column misere_grundy",
        ),
        ("heaps 0.777 --max 5", "--game 0.777"),
        ("heaps 0.17 --max 20 --columns outcome", "--game 0.17 --column outcome"),
        ("heaps grundy --max 30 --where outcome=P", "--game grundy --where outcome=P"),
        ("sprouts --max 3", "--family S"),
        ("sprouts --max 6 --family A", ""),
        ("sprouts --max 6 --columns misere_outcome", "--family S --column misere_outcome"),
        ("sprouts --min 8 --max 10", "--family S --min 8"),
        ("sprouts --max 6 --where outcome=N", "--family S --where outcome=N"),
        ("census 3 --summary", ""),
        ("census 3 --summary --where wild=0", "--census --where wild=0"),
    ];
    let tables =
        tables.iter().zip(0..).map(|(job, turn)| (job, size.in_turn(&TABLES, turn).to_vec()));
    let sequences = sequences.iter().zip(0..).map(|(job, turn)| {
        (job, [size.in_turn(&TABLES, turn), size.in_turn(&["bfile", "terms"], turn)].concat())
    });
    let cases = tables
        .chain(sequences)
        .flat_map(|(job, formats)| formats.into_iter().map(move |format| (job, format)));
    for (&(job, options), format) in cases {
        let line = format!("nimtab {job} --format {format} > table");
        assert_eq!(desk.run(&line).status, i32::from(job == "verify wrong"), "{line}");
        let bare = desk.run("nimtab verify table");
        let names_itself =
            TABLES.contains(&format) && !job.starts_with("strips") && !job.starts_with("heaps");
        if options.is_empty() || names_itself {
            assert!(bare.status == 0 && bare.err.contains("rows agree"), "{line}: {}", bare.err);
        } else {
            let asks = ["--game", "two terms"].iter().any(|words| bare.err.contains(words));
            assert!(bare.status == 0 || asks, "{line}: {}", bare.err);
            assert_ne!(bare.status, 1, "{line}: {}", bare.err);
            desk.expect(&format!("{line}; nimtab verify table {options}"), 0, "rows agree");
        }
    }
}
in_both_sizes!(every_command_in_every_format);

#[test]
fn one_line_of_two_numbers_must_say_what_it_is() {
    for (text, options, status, message) in [
        ("0,1", "", 2, "may be n and a(n), or two terms"),
        ("1,1", "", 2, "may be n and a(n), or two terms"),
        ("0,1", "--min 0", 0, "2 of 2 rows agree"),
        ("[0, 1]", "", 0, "2 of 2 rows agree"),
        ("5 3", "", 1, "1 of 1 rows differ"),
    ] {
        let line = format!("echo '{text}' | nimtab verify - --game 0.77 {options}");
        Desk::new().expect(&line, status, message);
    }
}

/// A ruleset file whose names are made of all that some format takes for markup.
pub fn ruleset_of_odd_names(random: &mut fastrand::Rng) -> String {
    const PIECES: &str = "` ``` \\ \\\\ | * _ ^ ~ [ ] < > & $ % \" ' '' - -- = ; ( ) ! ? . / 1 2^( 0) a W \
        T5 NA \\end \\hline <!-- α Ω ж é ő ₁ ∗ − – ’ · × ＝ 字 🂡 x\u{a0}y x\u{200b}y x\u{2028}y";
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let mut names: Vec<String> = pieces.iter().map(|&piece| piece.into()).collect();
    names.extend(["'-2", "''=x", "\"|", "- -", "a  b"].map(String::from));
    for _ in 0..150 {
        let name: String =
            (0..random.usize(2..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let line = |(place, name): (usize, &String)| {
        let options: Vec<_> =
            (0..place.min(2)).map(|_| &names[random.usize(..place)][..]).collect();
        format!("{name}: {}\n", options.join(", "))
    };
    format!("end:\n{}", names.iter().enumerate().map(line).collect::<String>())
}

fn any_name_survives_every_format(size: Size) {
    let desk = Desk::new();
    for seed in 0..size.pick(1, 20) {
        let ruleset = ruleset_of_odd_names(&mut fastrand::Rng::with_seed(seed));
        let agree = format!("{0} of {0} rows agree", ruleset.lines().count());
        desk.write("g", ruleset);
        let table = desk.output("nimtab ruleset g");
        for format in TABLES {
            desk.output(&format!(
                "nimtab ruleset g --columns grundy,winning_move --format {format} > t"
            ));
            desk.expect("nimtab verify t --ruleset g", 0, &agree);
            assert_eq!(desk.output("nimtab solve --file t --ruleset g"), table, "{format}");
        }
    }
}
in_both_sizes!(any_name_survives_every_format);

#[test]
fn a_table_of_bench_in_every_format() {
    let desk = Desk::new();
    for format in TABLES {
        let line = format!("nimtab bench sequence --time-limit 0 --format {format} > table");
        desk.expect(&line, 3, "");
        desk.expect("nimtab verify table", 2, "no value to verify");
    }
}

#[test]
fn a_false_cell_in_a_report_is_named() {
    let desk = Desk::new();
    for (job, change, status, message) in [
        ("compare T1 T8", "s/different/equal/", 1, "3,T1,verdict,equal,different"),
        ("compare T1 T8", r"s/\*0/*1/", 1, "3,T1,a_plus_x,P,N"),
        ("solve T4 --explain --format csv", "s/T3,N,3/T3,N,2/", 1, "3,T3,grundy,2,3"),
        (
            "solve T4 --explain --format csv",
            "s/T4,T3/T5,T1/",
            2,
            "`T1` is not among the options of `T5`",
        ),
        ("reproduce aces-nim", "s/?,4,answered/?,3,answered/", 1, "T5,computed,3,4"),
        (
            "reproduce aces-nim",
            "s/?,4,answered/3,4,agrees/",
            2,
            "no published table has this figure",
        ),
    ] {
        let run = desk.run(&format!("nimtab {job} 2>&- | sed '{change}' | nimtab verify - 2>&1"));
        assert!(run.status == status && run.out.contains(message), "{job}: {}", run.out);
    }
}

/// The first terms are those of the OEIS.
#[test]
fn sequences_of_the_oeis_take_one_command_to_write_and_one_to_check() {
    let desk = Desk::new();
    for (job, options, terms) in [
        (
            "heaps grundy --max 280 --where outcome=P",
            "--game grundy --where outcome=P",
            "0,1,2,4,7,10,20,23,26,50,53,270,273,276",
        ),
        (
            "heaps 0.07 --max 60 --where outcome=P",
            "--where outcome=P",
            "0,1,5,9,15,21,25,29,35,39,43,55,59",
        ),
        (
            "sprouts --max 8 --columns misere_outcome",
            "--family S --column misere_outcome",
            "1,0,0,0,1,1,0,0",
        ),
    ] {
        assert_eq!(output(&format!("{job} --format terms")), format!("{terms}\n"));
        let b_file: Vec<_> =
            (1..).zip(terms.split(',')).map(|(k, term)| format!("{k} {term}\n")).collect();
        assert_eq!(output(&format!("{job} --format bfile")), b_file.concat());
        let (first, rest) = terms.split_at(6);
        for text in [
            b_file.concat(),
            b_file[3..].concat(),
            format!("{}, ...\n", terms.replace(',', ", ")),
            format!("# pasted\n[{first}\n {rest}]"),
            format!("%I A000000\n%S A000000 {first}\n%T A000000 {rest}\n%N A000000 1 if 2, 3\n"),
        ] {
            desk.write("terms", &text);
            desk.expect(&format!("nimtab verify terms {options}"), 0, "rows agree");
        }
        desk.write("terms", terms.replacen(",1,", ",", 1));
        assert_ne!(desk.run(&format!("nimtab verify terms {options}")).status, 0, "{job}");
    }
    let line = "echo 0,1,2,4,7,10,19 | nimtab verify - --game grundy --where outcome=P";
    assert!(desk.expect(line, 1, "1 of 7").ends_with("1,7,n,19,none up to 19\n"));
}

#[test]
fn where_chooses_rows_by_any_column() {
    assert_eq!(
        output("strips --max 9 --columns grundy --where Class=WILD"),
        "n,grundy\n5,4\n9,4\n"
    );
    assert_eq!(
        output("strips --max 9 --where grundy=1 --where class=fickle --format terms"),
        "1,4\n"
    );
    assert_eq!(output("period 0.6 0.7 --limit 9 --where status=proved").lines().count(), 2);
    assert_eq!(
        output("census 1 --columns grundy --where nim_values=0^1"),
        "position,grundy\n0!,0\n"
    );
    let desk = Desk::new();
    for (line, message) in [
        ("sprouts --max 99 --where clas=wild", "did you mean `class`?"),
        ("period 0.6 --limit 999999999 --where class=wild", "no column `class`"),
        ("strips --max 3 --where class=tamed", "expected firm or fickle or wild"),
        ("strips --max 3 --where wild", "COLUMN=VALUE"),
        ("sprouts --max 3 --where outcome=P --shard 1/2", "--shard"),
        ("solve T3 --explain --where outcome=P", "--format"),
    ] {
        desk.expect(&format!("nimtab {line}"), 2, message);
    }
}

#[test]
fn a_row_that_may_meet_the_condition_is_counted_and_ends_a_sequence() {
    let desk = Desk::new();
    let line = "nimtab solve T0 S80 T1+T1 --where outcome=P --time-limit $LIMIT";
    let message =
        "complete before the row of S80; 1 rows are left out because their cell is not known";
    let rows = desk.stopped(line, message, |_| true);
    assert_eq!(rows, "position,outcome,grundy\nT0,P,0\nT1+T1,P,0\n");
    assert_eq!(
        desk.expect(
            "nimtab sprouts --min 80 --max 81 --where outcome=P --format terms --time-limit 0",
            3,
            "left out"
        ),
        ""
    );
}

#[test]
#[ignore = "long"]
fn terms_may_be_longer_than_any_other_line() {
    let desk = Desk::new();
    desk.write("terms", "1000000000000000000,".repeat(900_000) + "x");
    desk.expect(
        "nimtab verify terms --game 0.77",
        2,
        "line 1, column 18000001: expected a whole number",
    );
}
