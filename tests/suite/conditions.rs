//! `--where` with each sign, and `--first`.

use crate::program::{Desk, column, output};

#[test]
fn each_sign_chooses_its_rows() {
    type Holds = fn(u64, u64) -> bool;
    let signs: [(&str, Holds); 6] = [
        ("=", |a, b| a == b),
        ("!=", |a, b| a != b),
        ("<", |a, b| a < b),
        ("<=", |a, b| a <= b),
        (">", |a, b| a > b),
        (">=", |a, b| a >= b),
    ];
    for game in ["0.6", "kayles", "0.3F"] {
        let all = output(&format!("heaps {game} --min 3 --max 20000 --columns grundy"));
        for ((sign, holds), (place, name, value)) in
            signs.into_iter().flat_map(|sign| [(sign, (0, "n", 70)), (sign, (1, "grundy", 7))])
        {
            let is_kept = |row: &&str| {
                row.split(',').nth(place).unwrap().parse().map_or(true, |cell| holds(cell, value))
            };
            let chosen = output(&format!(
                "heaps {game} --min 3 --max 20000 --columns grundy --where {name}{sign}{value}"
            ));
            assert!(chosen.lines().eq(all.lines().filter(is_kept)), "{game} {name}{sign}{value}");
        }
    }
    assert_eq!(column("strips --max 9 --where class=tame", 0), "0 1 2 3 4 6 7 8");
    assert_eq!(column("strips --max 9 --where class!=tame", 0), "5 9");
    // An open game has no period to compare.
    assert_eq!(column("period 0.6 0.77 0.7 --limit 500 --where period<100", 0), "0.77 0.7");
    assert_eq!(column("period 0.6 0.77 0.7 --limit 500 --where period!=2", 0), "0.6 0.77");
}

/// The rows are too many to look at one by one.
#[test]
fn a_list_ends_once_a_whole_period_has_no_row() {
    assert_eq!(column("strips --max 18446744073709551615 --where outcome=P", 0), "0");
    assert_eq!(column("strips --max 1000000000000 --where record=yes", 0), "0 1 2 3 5 11 15 27");
    assert_eq!(
        column("strips --max 1000000000000 --where n>999999999998", 0),
        "999999999999 1000000000000"
    );
}

#[test]
fn conditions_that_no_row_could_meet_are_refused() {
    let (desk, heaps) = (Desk::new(), "strips --max 9");
    let line = |job: &str, conditions: &str| {
        format!("nimtab {job} --where '{}'", conditions.replace(' ', "' --where '"))
    };
    for (job, conditions) in [
        (heaps, "grundy=1 grundy=2"),
        (heaps, "grundy>3 grundy<4"),
        (heaps, "n>=3 n<=3 n!=3"),
        (heaps, "n<0"),
        (heaps, "outcome!=P outcome!=N"),
        (heaps, "class=tame class=wild"),
        (heaps, "outcome=P grundy>0"),
        (heaps, "misere_outcome=N misere_grundy=0"),
        (heaps, "class=fickle grundy>1"),
        (heaps, "class=tame nim_values=4^1"),
        (heaps, "genus=4^146 grundy=3"),
        (heaps, "game=0.77 game=0.07"),
        ("period 0.7", "status=open period>3"),
    ] {
        desk.expect(
            &line(job, conditions),
            2,
            &format!("no row can have {}", conditions.replace(' ', " and ")),
        );
    }
    for (job, conditions) in [
        (heaps, "grundy>3 grundy<5 class=wild genus=4^146 nim_values!=4^4"),
        (heaps, "class=tame class!=firm outcome=P"),
        (heaps, "class=firm grundy>1000"),
        (heaps, "game=kayles game!=0.07"),
        ("period 0.7", "status=open period!=3"),
    ] {
        desk.output(&line(job, conditions));
    }
    desk.expect(&line(heaps, "class>firm"), 2, "`>` compares numbers");
    desk.expect(&line(heaps, "grundy"), 2, "expected COLUMN=VALUE");
}

#[test]
fn first_keeps_the_first_row_of_each_game() {
    for (job, condition) in [
        ("heaps 0.?? --max 12 --columns class", "class=wild"),
        ("heaps 0.?? 0.3F mogul --min 2 --max 30", "grundy>=4"),
        ("heaps 0.6 0.04 0.77 --max 3000 --columns grundy,rare,record", "grundy>40"),
    ] {
        let all = output(&format!("{job} --where {condition}"));
        let mut firsts: Vec<_> = all.lines().collect();
        firsts.dedup_by_key(|row| row.split(',').next());
        assert!(
            firsts.len() > 2
                && output(&format!("{job} --where {condition} --first")).lines().eq(firsts),
            "{job}"
        );
    }
}

/// None of these tables could be computed whole.
#[test]
fn first_does_no_work_past_its_row() {
    assert_eq!(
        column("heaps 0.77 0.07 --max 100000 --columns class --where class=wild --first", 1),
        "5 10"
    );
    assert_eq!(column("heaps 0.6 --max 18446744073709551615 --where grundy>=32 --first", 0), "952");
    assert_eq!(column("sprouts --max 100 --where outcome=N --first", 0), "S3");
}

#[test]
fn no_row_is_the_first_after_one_that_is_not_known() {
    let line = "nimtab solve T0 S80 T1 --where outcome=N --first --time-limit $LIMIT";
    assert_eq!(Desk::new().stopped(line, "row of S80", |_| true), "position,outcome,grundy\n");
}

#[test]
fn a_stop_is_reported_whichever_heaps_are_excluded() {
    let excluded: Vec<_> = (151..170).map(|n| format!("--where 'n!={n}'")).collect();
    let line = "nimtab heaps 0.6 --min 151 --max 200 --columns class --where class=wild --first";
    Desk::new().expect(
        &format!("{line} {} --time-limit 0.2s", excluded.join(" ")),
        3,
        "time limit",
    );
}
