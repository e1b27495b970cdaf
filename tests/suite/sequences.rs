//! Grundy sequences and their periods.

use fastrand::Rng;
use nimtab::Solver;

use crate::program::{Desk, column, command, finish, output, run};
use crate::size::{Size, in_both_sizes};
use crate::twin::heaps::{Code, grundy_values, guy_smith};

/// Compares every instruction set, on one thread and on several, with the recurrence.
fn check(game: &str, expected: &[u64]) {
    let max = (expected.len() - 1).to_string();
    for (simd, threads) in
        [("portable", "1"), ("portable", "3"), ("avx2", "2"), ("best", "1"), ("best", "3")]
    {
        let args = ["heaps", game, "--max", &max, "--columns", "grundy", "--threads", threads];
        let out = finish(command(&args).env("NIMTAB_SIMD", simd), b"").out;
        let found: Vec<u64> = out
            .lines()
            .skip(1)
            .map(|row| row.split_once(',').unwrap().1.parse().unwrap())
            .collect();
        let differs = (0..expected.len()).find(|&heap| found.get(heap) != Some(&expected[heap]));
        assert_eq!(differs, None, "{game}, {simd}, {threads} threads");
    }
}

fn random_codes_follow_the_recurrence(size: Size) {
    let mut random = Rng::with_seed(5);
    for digits in [2, 3, 3, 4, 5, 8, 32].repeat(size.pick(2, 8)) {
        let code = Code::random(&mut random, digits);
        check(&code.name(), &code.grundy_values(if digits > 8 { 1200 } else { 3000 }));
    }
}
in_both_sizes!(random_codes_follow_the_recurrence);

/// They have few values or many, a space that uses parity, one that changes, and none. The long test
/// goes far enough for threads within a game, as that of Grundy's game always does.
fn hard_games_follow_the_recurrence(size: Size) {
    for name in ["0.6", "0.04", "0.16", "0.127", "0.354", "0.376", "0.106", "4.327", "0.774"] {
        check(name, &Code::parse(name).grundy_values(size.pick(3_000, 15_000)));
    }
}
in_both_sizes!(hard_games_follow_the_recurrence);

#[test]
fn grundys_game_splits_unequally_and_stays_open() {
    check("grundy", &grundy_values(24_000, |n| (1..n.div_ceil(2)).map(|a| (a, n - a)).collect()));
    assert_eq!(column("period Grundy --limit 1000", 1), "open");
}

#[test]
fn subtraction_games_have_their_least_periods() {
    let mut random = Rng::with_seed(6);
    for _ in 0..200 {
        let set: Vec<_> = (0..random.usize(1..5)).map(|_| random.usize(1..25)).collect();
        let values = grundy_values(4000, |n| {
            set.iter().filter_map(|&s| Some((0, n.checked_sub(s)?))).collect()
        });
        let name = set.iter().fold("subtract".to_owned(), |name, s| format!("{name}-{s}"));
        let sequence =
            Solver::with_threads(1).unwrap().sequence(&name.parse().unwrap(), 4000).unwrap();
        assert!(
            (0..).zip(&values).all(|(heap, &value)| sequence.grundy(heap) == Some(value)),
            "{name}"
        );
        let repeats = |p: usize, n: usize| values[n] == values[n + p];
        let length = (1..1500).find(|&p| (1000..2500).all(|n| repeats(p, n))).unwrap();
        let preperiod = (0..1000).rfind(|&n| !repeats(length, n)).map_or(0, |n| n + 1);
        let period = sequence.period().unwrap();
        assert_eq!((period.length, period.preperiod), (length as u64, preperiod as u64), "{name}");
    }
}

fn a_period_is_proved_exactly_when_the_guy_smith_test_holds(size: Size) {
    for limit in [0, 1, 3, 20, 167, 600].into_iter().take(size.pick(5, 6)) {
        for row in output(&format!("period ?.??? --limit {limit}")).lines().skip(1) {
            let code = Code::parse(row.split(',').next().unwrap());
            let values = code.grundy_values(limit);
            let (status, last) =
                guy_smith(&code, &values).map_or(("open,,,".into(), limit), |(p, n0, last)| {
                    let exception = n0.checked_sub(1).map_or(String::new(), |n| n.to_string());
                    (format!("proved,{p},{n0},{exception}"), last)
                });
            let largest = values[..=last].iter().max().unwrap();
            let at = values.iter().position(|value| value == largest).unwrap();
            let saltus = if status.starts_with("proved") { "0" } else { "" };
            assert_eq!(row, format!("{},{status},{last},{largest},{at},{saltus}", code.name()));
        }
    }
}
in_both_sizes!(a_period_is_proved_exactly_when_the_guy_smith_test_holds);

/// The figures are Flammenkamp's and Czajka's. The first values of 0.4 repeat, but prove nothing. The
/// last two games go far enough for a register.
#[test]
fn published_periods() {
    let line = "period kayles 0.4 0.156 0.127 0.16 0.56 --limit 700000";
    assert_eq!(column(line, 2), "12 34 349 4 149459 144");
    assert_eq!(column(line, 3), "71 54 3479 46578 105351 326640");
}

/// The values alone would need more memory than the limit. The figures are Flammenkamp's.
fn a_long_period_is_proved_in_little_memory_and_from_a_small_store(size: Size) {
    let (code, limit, cells) = size.pick(
        ("0.354", 1_000_000_000, "1180,10061916,10061915,20126194"),
        ("0.104", 1_000_000_000, "11770282,197769598,197769597,419079762"),
    );
    let (desk, job) = (Desk::new(), format!("nimtab period {code} --memory-limit 100M --store s"));
    assert!(desk.output(&format!("{job} --limit 17000000")).contains(",open,,,,17000000,"));
    let proved = desk.output(&format!("{job} --limit {limit}"));
    assert!(proved.contains(&format!("{code},proved,{cells},")), "{proved}");
    let stored = std::fs::read(desk.path("s/results.nimtab")).unwrap();
    assert!(stored.len() < 5_000_000, "{} bytes", stored.len());
    assert_eq!(desk.output(&format!("{job} --limit {limit}")), proved);
    assert!(std::fs::read(desk.path("s/results.nimtab")).unwrap() == stored);
}
in_both_sizes!(a_long_period_is_proved_in_little_memory_and_from_a_small_store);

#[test]
fn values_in_the_store_do_not_keep_a_window_from_taking_over() {
    let desk = Desk::new();
    desk.output("nimtab period 0.354 --limit 5000000 --store s");
    let proved = desk
        .output("nimtab period 0.354 --limit 39000000 --memory-limit 40M --threads 2 --store s");
    assert!(proved.contains("0.354,proved,1180,10061916,"), "{proved}");
}

/// From this size on a window would serve `period`, and it keeps no values.
#[test]
fn a_long_sequence_keeps_all_its_values() {
    let (game, max) = ("0.104".parse().unwrap(), 1 << 24);
    let solver = Solver::with_threads(2).unwrap();
    solver.period_table(std::slice::from_ref(&game), max).unwrap();
    let alone = column(&format!("solve 0.104:{max}"), 2);
    assert_eq!(solver.sequence(&game, max).unwrap().grundy(max), alone.parse().ok());
    assert_eq!(column(&format!("heaps 0.104 --min {max} --max {max}"), 2), alone);
    assert_eq!(run(&["solve", "0.104:1000000000000000"]).status, 2);
}

#[test]
fn codes_as_people_type_them() {
    assert_eq!(column("period 0.77 .77 ·77 0·77 0.770 KAYLES", 0), ["0.77"; 6].join(" "));
    let names =
        "period Dawsons-Kayles dawson's-chess officers treblecross guiles 4 subtract-3-1 --limit 9";
    assert_eq!(column(names, 0), "0.07 0.137 0.6 0.007 0.15 4.0 subtract-1-3");
}

#[test]
fn a_proved_period_answers_any_size() {
    let kayles = Code::parse("0.77").grundy_values(200);
    let expected = |n: u64| kayles[120 + (n % 12) as usize].to_string();
    assert_eq!(column("solve T1000000000000", 2), expected(1_000_000_000_000));
    let line = format!("strips --min {} --max {}", u64::MAX - 1, u64::MAX);
    assert_eq!(column(&line, 2), format!("{} {}", expected(u64::MAX - 1), expected(u64::MAX)));
}

fn a_size_that_memory_cannot_hold_is_refused_with_the_figure(size: Size) {
    let run = run(&[
        "heaps",
        size.pick("subtract-20011-50021-70032", "0.04"),
        "--max",
        "1000000000000000",
    ]);
    assert_eq!((run.status, run.out.as_str()), (2, ""));
    assert!(run.err.contains("needs 2.0 PB of memory"), "{}", run.err);
}
in_both_sizes!(a_size_that_memory_cannot_hold_is_refused_with_the_figure);

/// Each of the games has an eighth of the memory, too little for the whole table of its splits.
fn little_memory_changes_no_value(size: Size) {
    let limit = size.pick(10_000, 20_000);
    let job = format!("period 0.6 0.04 0.007 0.06 0.774 0.161 4.327 grundy --limit {limit}");
    let cramped = crate::program::output(&format!("{job} --threads 8 --memory-limit 64M"));
    assert_eq!(cramped, crate::program::output(&job));
}
in_both_sizes!(little_memory_changes_no_value);

/// The values alternate for a million heaps, so that a plain search for the period is quadratic.
#[test]
fn a_long_period_of_nearly_equal_stretches_is_found() {
    let row = output("period subtract-1-1000000 --limit 5000000");
    assert!(row.contains("subtract-1-1000000,proved,1000001,0,"), "{row}");
}
