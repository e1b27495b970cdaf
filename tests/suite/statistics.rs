//! Rare heaps, zeros and records, and far heaps through a window.

use fastrand::Rng;
use nimtab::Solver;

use crate::program::{Desk, column, output};
use crate::size::{Size, in_both_sizes};
use crate::twin::heaps::{Code, rare_heaps};

/// The cells of `period --statistics` from `rare_heaps` on, by the definitions.
fn statistics(code: &Code, values: &[u64]) -> String {
    let (rare, space) = rare_heaps(code, values);
    let zeros: Vec<_> = (0..values.len()).filter(|&heap| values[heap] == 0).collect();
    let last_rare = rare.last().map(ToString::to_string).unwrap_or_default();
    format!("{},{last_rare},{},{},{space}", rare.len(), zeros.len(), zeros[zeros.len() - 1])
}

fn answers(heaps: impl Iterator<Item = bool>) -> String {
    heaps.map(|is_so| if is_so { "yes" } else { "no" }).collect::<Vec<_>>().join(" ")
}

fn records(values: &[u64]) -> impl Iterator<Item = bool> {
    values.iter().scan(None, |largest, &value| {
        Some(std::mem::replace(largest, Some(value).max(*largest)) < Some(value))
    })
}

#[test]
fn random_codes_have_the_statistics_of_the_definitions() {
    let mut random = Rng::with_seed(8);
    for _ in 0..60 {
        let (code, max) = (Code::random(&mut random, 3), random.usize(..500));
        let (name, values, min) = (code.name(), code.grundy_values(max), random.usize(..=max));
        let table = output(&format!("period {name} --limit {max} --statistics"));
        let cells: Vec<_> = table.lines().nth(1).unwrap().splitn(10, ',').collect();
        assert_eq!(
            cells[9],
            statistics(&code, &values[..=cells[5].parse().unwrap()]),
            "{name} to {max}"
        );

        let (line, rare) = (
            format!("heaps {name} --min {min} --max {max} --columns record,rare"),
            rare_heaps(&code, &values).0,
        );
        assert_eq!(column(&line, 1), answers(records(&values).skip(min)), "{line}");
        assert_eq!(
            column(&line, 2),
            answers((min..=max).map(|heap| rare.contains(&heap))),
            "{line}"
        );
    }
}

#[test]
fn records_follow_a_saltus_and_a_formula() {
    for game in
        ["0.3F", "laskers-nim", "all-but-1-2-5", "ruler", "mock-turtles", "subtract-squares"]
    {
        let values: Vec<u64> = column(&format!("heaps {game} --max 600"), 2)
            .split(' ')
            .map(|cell| cell.parse().unwrap())
            .collect();
        for min in [0, 1, 2, 511, 512, 513, 514, 515] {
            let found = column(&format!("heaps {game} --min {min} --max 600 --columns record"), 1);
            assert_eq!(found, answers(records(&values).skip(min)), "{game} from {min}");
        }
    }
    assert!(output("period 0.3F --statistics").ends_with(",3,,,2,3,\n"));
    Desk::new().expect("nimtab heaps 0.3F --max 9 --columns rare", 2, "have a sparse space");
}

/// From a search of all sparse spaces by another program.
#[test]
fn the_open_games_have_their_statistics() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "code,computed_to,rare_heaps,last_rare,zeros,last_zero\n0.106,1000000,15,1103,159681,999998\n\
         0.161,500000,489,23784,14,429\n0.167,3000000,60,1303,2,2\n",
    );
    desk.expect("nimtab verify t.csv", 0, "3 of 3 rows agree");
    desk.expect("sed 's/,15,/,16,/; 3,$d' t.csv | nimtab verify -", 1, "1 of 1 rows differ");
}

#[test]
fn verify_finds_a_false_record_and_a_false_rare_heap() {
    let desk = Desk::new();
    desk.output("nimtab heaps 0.6 --max 3000 --columns record,rare --where rare=yes --out t.csv");
    desk.expect("nimtab verify t.csv --game 0.6 --limit 3000", 0, "rows agree");
    for damage in ["2s/yes,/no,/", "$s/yes$/no/"] {
        desk.expect(&format!("sed '{damage}' t.csv | nimtab verify - --game 0.6"), 1, "1 of ");
    }
}

/// The sequences of the library keep all values, so they are the twin of the window. In 0.106 the
/// space counts parity and 0 is common; 0.354 has a period that the window finds.
fn far_heaps_are_those_of_the_whole_sequence(size: Size) {
    const MAX: usize = 17_000_000;
    for name in size.pick(&["0.106"][..], &["0.106", "0.167", "0.354"]) {
        let (desk, sequence) = (
            Desk::new(),
            Solver::new().unwrap().sequence(&name.parse().unwrap(), MAX as u64).unwrap(),
        );
        let values: Vec<_> = (0..=MAX as u64).map(|heap| sequence.grundy(heap).unwrap()).collect();
        let (rare, high) =
            (rare_heaps(&Code::parse(name), &values).0, values.iter().max().unwrap() - 1);
        let is_record: Vec<_> = records(&values).collect();
        let rows = |heaps: &mut dyn Iterator<Item = usize>| {
            let row = |n: usize| {
                format!(
                    "{n},{},{}\n",
                    values[n],
                    answers([is_record[n], rare.contains(&n)].into_iter()).replace(' ', ",")
                )
            };
            heaps.map(row).fold("n,grundy,record,rare\n".to_owned(), |all, row| all + &row)
        };
        let heaps = |options: &str| {
            desk.output(&format!(
                "nimtab heaps {name} --max {MAX} --columns grundy,record,rare --store s {options}"
            ))
        };
        assert_eq!(
            heaps(&format!("--min {}", MAX - 20_000)),
            rows(&mut (MAX - 20_000..=MAX)),
            "{name}"
        );
        assert_eq!(
            heaps(&format!("--where 'grundy>={high}'")),
            rows(&mut (0..=MAX).filter(|&n| values[n] >= high)),
            "{name}"
        );
        assert_eq!(
            heaps("--where record=yes"),
            rows(&mut (0..=MAX).filter(|&n| is_record[n])),
            "{name}"
        );
        assert_eq!(heaps("--where rare=yes"), rows(&mut rare.iter().copied()), "{name}");
        assert!(
            std::fs::read(desk.path("s/results.nimtab")).unwrap().len() < MAX / 3,
            "{name} has no window"
        );

        let table =
            desk.output(&format!("nimtab period {name} --limit {MAX} --statistics --store s"));
        assert!(
            table.ends_with(&format!(",{}\n", statistics(&Code::parse(name), &values))),
            "{table}"
        );
        desk.write("far.csv", rows(&mut (MAX - 3..=MAX)));
        desk.expect(&format!("nimtab verify far.csv --game {name}"), 0, "4 of 4 rows agree");
    }
}
in_both_sizes!(far_heaps_are_those_of_the_whole_sequence);

#[test]
fn a_stopped_window_says_how_far_it_came_and_goes_on_from_there() {
    let (desk, far) = (Desk::new(), 1_000_000_000_000_u64);
    let line = format!(
        "nimtab heaps 0.106 --min {far} --max {far} --store s --memory-limit 100M --time-limit $LIMIT"
    );
    let reach =
        |said: &str| said.split_once("complete to heap ")?.1.lines().next()?.parse::<u64>().ok();
    let run = desk.run_until(&line, |run| reach(&run.err) > Some(5_000_000));
    assert_eq!((run.status, run.out), (3, format!("n,outcome,grundy\n{far},?,?\n")));
    desk.run_until(&line, |again| reach(&again.err) > reach(&run.err));
}
