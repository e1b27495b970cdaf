use std::ops::ControlFlow::Continue;

use fastrand::Rng;

use super::{Generator, Law, Period, lasts};
use crate::rules::heap::{Code, Coins, HeapGame, Kind};
use crate::runtime::monitor::Monitor;

/// The slow twin: the mex over every option.
fn by_definition(game: &HeapGame, heaps: usize) -> Vec<u32> {
    let mut values = Vec::new();
    for heap in 0..heaps {
        let mut met = Vec::new();
        _ = game.options::<()>(heap, |left| {
            let value = left.iter().fold(0, |all, &part| all ^ values[part]) as usize;
            met.resize(met.len().max(value + 1), false);
            met[value] = true;
            Continue(())
        });
        values.push(met.iter().position(|met| !met).unwrap_or(met.len()) as u32);
    }
    values
}

/// A new generator takes up the values on the way to each of these `ends`.
fn generated(game: &HeapGame, ends: &[usize]) -> Vec<u32> {
    let (mut values, monitor) = (Vec::new(), Monitor::default());
    for &end in ends {
        let mut generator = Generator::new(game);
        while values.len() < end {
            generator.extend(&mut values, end, &monitor).unwrap();
        }
    }
    values
}

fn check(game: &HeapGame, heaps: usize, random: &mut Rng) {
    let (found, expected) =
        (generated(game, &[random.usize(..heaps), heaps]), by_definition(game, heaps));
    assert_eq!((0..heaps).find(|&heap| found[heap] != expected[heap]), None, "{game}");
}

/// A hexadecimal or a repeating code whose digits are below `base`.
fn random_code(random: &mut Rng, base: u8) -> HeapGame {
    let mut prefix = vec![[0, 0, 0, 4, 8, 12][random.usize(..6)] % base];
    prefix.extend((0..random.usize(..5)).map(|_| random.u8(..base) * random.u8(..4).min(1)));
    let cycle: Vec<_> = (0..random.usize(..4)).map(|_| random.u8(..base)).collect();
    Some(HeapGame::of_code(Code::new(&prefix, &cycle)))
        .filter(|game| !game.is_basic())
        .unwrap_or_else(|| random_code(random, base))
}

#[test]
fn codes_follow_the_definition() {
    let mut random = Rng::with_seed(1);
    for (base, heaps, count) in [(4, 400, 30), (8, 200, 40), (16, 60, 150), (16, 150, 8)] {
        (0..count).for_each(|_| check(&random_code(&mut random, base), heaps, &mut random));
    }
    // These codes' values fill several words, and their smallest heaps more than one stretch.
    for code in ["0.F6", "0.2048", "0.9D9"] {
        check(&code.parse().unwrap(), 850, &mut random);
    }
}

#[test]
fn infinite_subtraction_sets_follow_the_definition() {
    let mut random = Rng::with_seed(2);
    // That is several segments, and more heaps than 16 bits hold.
    check(&HeapGame::of_kind(Kind::Squares), 140_000, &mut random);
    check(&HeapGame::of_kind(Kind::Primes), 2_500, &mut random);
    for _ in 0..100 {
        let most = 2 << random.u8(..6);
        let set = (0..random.usize(1..12)).map(|_| random.usize(1..most)).collect();
        check(&HeapGame::all_but(set), 250, &mut random);
    }
}

#[test]
fn the_primes_go_on_past_one_stretch_of_the_sieve() {
    const HEAPS: usize = 270_000;
    let (game, mut random) = (HeapGame::of_kind(Kind::Primes), Rng::with_seed(3));
    let values = generated(&game, &[HEAPS]);
    for heap in (0..12).map(|_| random.usize(HEAPS / 2..HEAPS)) {
        let mut met = 0_u64;
        _ = game.options::<()>(heap, |left| {
            met |= 1 << left.first().map_or(0, |&part| values[part]);
            Continue(())
        });
        assert_eq!(values[heap], met.trailing_ones(), "{heap}");
    }
}

#[test]
fn coin_games_follow_the_definition() {
    let mut random = Rng::with_seed(4);
    for (most, heads) in [(4, 120), (5, 60), (6, 40), (7, 30), (8, 22), (9, 21), (12, 19), (17, 19)]
    {
        check(&HeapGame::of_coins(Coins::up_to(most)), heads, &mut random);
    }
    for name in ["turn-1", "turn-2", "turn-3", "ruler"] {
        let game = name.parse().unwrap();
        let (law, first) = Law::of(&game).unwrap();
        for (head, value) in (0..).zip(by_definition(&game, 270)) {
            assert_eq!(law.value(head, |head| first[head]), Some(value.into()), "{game}:{head}");
        }
    }
}

/// The automaton is put to every period that a few values suggest. Most are false, and it must
/// confirm just those that the values keep.
#[test]
fn the_automaton_tells_true_periods_from_false() {
    const HEAPS: usize = 700;
    let (mut random, monitor, mut counts) = (Rng::with_seed(5), Monitor::default(), [0; 3]);
    let known =
        ["0.3F", "0.3F3", "0.209", "0.338", "0.2A2", "0.682"].map(|code| code.parse().unwrap());
    let games = (0..150).map(|at| random_code(&mut random, [4, 8, 16][at % 3]));
    for game in known.into_iter().chain(games) {
        let (values, code) = (generated(&game, &[HEAPS]), game.code().unwrap());
        for (length, preperiod) in
            (1..=18).flat_map(|length| [(length, 0), (length, 1), (length, 12)])
        {
            let saltus = values[preperiod + length].saturating_sub(values[preperiod]);
            let mut heaps = preperiod..HEAPS - length;
            let breaks = heaps.find(|&heap| values[heap + length] != values[heap] + saltus);
            // A large odd factor makes the automaton slow.
            let odd = |number: usize| number.checked_shr(number.trailing_zeros()).unwrap_or(0);
            let is_quick =
                (1..=5).contains(&(odd(saltus as usize) * odd(code.cycle().len().max(1))));
            if is_quick && breaks.is_none_or(|heap| heap > preperiod + 3) {
                let [length, preperiod] = [length, preperiod].map(|number| number as u64);
                let period = Period { length, preperiod, saltus: saltus.into() };
                let verdict = lasts(code, period, &values, &monitor).unwrap();
                assert_eq!(verdict, Some(breaks.is_none()), "{game}, {period:?}");
                counts[breaks.map_or(usize::from(odd(saltus as usize) > 1), |_| 2)] += 1;
                if breaks.is_none() {
                    break;
                }
            }
        }
    }
    assert!(counts[0] > 40 && counts[1] >= 4 && counts[2] > 100, "{counts:?}");
}
