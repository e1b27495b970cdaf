//! A window against the run that keeps all values, and proves its period by Guy and Smith.

use std::path::Path;
use std::sync::Arc;

use super::{Statistics, Verdict, Window, Zeros, count_zeros};
use crate::heaps::sequence::space::Histogram;
use crate::heaps::sequence::{Heap, Keeps, Reach, Scan, Sequence, Sequences};
use crate::rules::heap::HeapGame;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Stop;
use crate::runtime::store::Store;

fn sequence(game: &HeapGame, max: u64) -> Sequence {
    Sequences::default().reach(game, Reach::Period(max), &Monitor::default(), |all| all).unwrap()
}

fn verdict_of(sequence: &Sequence) -> Verdict {
    let at = sequence.largest_at();
    let largest = (at, sequence.grundy(at).unwrap() as u32);
    let (period, computed_to) = (sequence.period(), sequence.computed_to());
    Verdict { period, computed_to, largest, is_final: true }
}

fn with_store(folder: &Path) -> Monitor {
    let mut monitor = Monitor::default();
    monitor.store = Some(Arc::new(Store::open(folder, Stop::default()).unwrap()));
    monitor
}

fn head(game: &HeapGame, start: u64) -> Vec<u16> {
    let head = sequence(game, start);
    (0..start).map(|heap| head.grundy(heap).unwrap() as u16).collect()
}

/// Opens a window after `start` heaps, and takes it to the heap `max`, or to one that it cannot
/// pass.
fn follow(game: &HeapGame, start: u64, max: u64, monitor: &Monitor) -> (Window, u64) {
    let values = head(game, start);
    let mut window = Window::new(game, &values, &mut Histogram::default(), monitor)
        .unwrap_or_else(|| panic!("{game} has no window at {start}"));
    let resumed_at = window.heaps();
    while !window.has(max) && window.advance(max, &values, monitor).unwrap() {}
    (window, resumed_at)
}

/// The periods are short and long, odd and even, and begin before the window and after it. In 0.051
/// and 0.117 the sparse space counts the heap's parity.
#[test]
fn a_window_finds_the_least_period_and_its_first_heap() {
    for (code, start) in [
        ("0.77", 25_000),
        ("0.044", 30_000),
        ("0.144", 30_000),
        ("0.156", 40_000),
        ("0.051", 40_000),
        ("0.117", 40_000),
        ("0.644", 40_000),
        ("0.56", 30_000),
        ("0.56", 327_000),
        ("0.56", 400_000),
        ("0.16", 90_000),
        ("0.16", 200_000),
        ("0.127", 170_000),
    ] {
        let (game, max) = (code.parse().unwrap(), 4_000_000);
        let (window, _) = follow(&game, start, max, &Monitor::default());
        let expected = verdict_of(&sequence(&game, max));
        assert!(expected.period.is_some());
        assert_eq!(window.verdict(max), expected, "{code} from {start}");
    }
}

#[test]
fn a_period_counts_only_from_the_bound_of_guy_and_smith_on() {
    let game = "0.56".parse().unwrap();
    let (window, _) = follow(&game, 30_000, 1_000_000, &Monitor::default());
    let bound = window.verdict(1_000_000).computed_to;
    for max in [240_000, bound - 1, bound] {
        assert_eq!(window.verdict(max), verdict_of(&sequence(&game, max)));
        assert_eq!(window.verdict(max).period.is_some(), max == bound);
    }
}

/// Both games have new largest values after the start.
#[test]
fn an_open_game_has_the_largest_value_of_the_heaps_asked_for() {
    for code in ["0.106", "0.104"] {
        let game = code.parse().unwrap();
        let (window, _) = follow(&game, 30_000, 1_000_000, &Monitor::default());
        let maxima = window.peaks.iter().flat_map(|peak| [peak.0 - 1, peak.0]);
        for max in maxima.filter(|&max| max > 30_000).chain([1_000_000]) {
            assert_eq!(window.verdict(max), verdict_of(&sequence(&game, max)), "{code} to {max}");
        }
        assert!(window.peaks.len() > 1);
    }
}

/// The heaps are read from the register, from a mark, and past a period; the zeros are common in the
/// games whose space counts parity.
#[test]
fn a_window_has_the_heaps_and_the_statistics_of_the_whole_sequence() {
    const MAX: u64 = 700_000;
    let (monitor, mut random) = (Monitor::default(), fastrand::Rng::with_seed(7));
    for code in ["0.106", "0.104", "0.56", "0.051", "0.117", "0.156"] {
        let (game, start) = (code.parse().unwrap(), 40_000);
        let (mut window, values) = (follow(&game, start, MAX, &monitor).0, head(&game, MAX + 1));
        for _ in 0..12 {
            let (first, least) = (random.u64(start..=MAX), random.u64(..20));
            let last = random.u64(first..=MAX);
            let keeps = move |heap: Heap| heap.is_record || heap.grundy == least + heap.size % 2;
            let mut scan = Scan::new(first..=last, Some(Box::new(keeps) as Keeps));
            while window.show(&mut scan, &monitor).unwrap() {}
            let mut largest = values[..first as usize].iter().copied().max().unwrap();
            let all = (first..=last).map(|size| {
                let value = values[size as usize];
                let is_record = value > largest;
                largest = largest.max(value);
                Heap { size, grundy: value.into(), is_record }
            });
            assert!(
                scan.next.is_none() && all.filter(|&heap| keeps(heap)).eq(scan.found),
                "{code} from {first}"
            );
            let expected = Statistics::of(&game, &values[..=last as usize], &monitor).unwrap();
            assert_eq!(
                window.statistics(last, &values, &monitor).unwrap(),
                expected,
                "{code} to {last}"
            );
        }
    }
}

/// The count goes on from the store, or where that has none is made again from the marks.
#[test]
fn the_zeros_are_counted_across_a_store() {
    let (game, folder, max) = ("0.106".parse().unwrap(), tempfile::tempdir().unwrap(), 900_000);
    follow(&game, 40_000, 500_000, &with_store(folder.path()));
    let (monitor, values) = (with_store(folder.path()), head(&game, max + 1));
    let (mut window, resumed_at) = follow(&game, 40_000, max, &monitor);
    let expected = Statistics::of(&game, &values, &monitor).unwrap();
    assert!(resumed_at > 400_000 && window.zeros.as_ref().unwrap().running.unwrap().0 > 800_000);
    assert_eq!(window.statistics(max, &values, &monitor).unwrap(), expected);
    let (head, rule) = (&values[..window.start as usize], &window.register.rule);
    window.zeros = Zeros::new(rule, (window.start, count_zeros(head)), resumed_at, None, &monitor);
    assert_eq!(window.statistics(max, &values, &monitor).unwrap(), expected);
}

#[test]
fn a_window_goes_on_from_the_store() {
    let (game, folder) = ("0.16".parse().unwrap(), tempfile::tempdir().unwrap());
    let mut reached = 0;
    for max in [200_000, 290_000, 4_000_000, 4_000_000] {
        let (window, resumed_at) = follow(&game, 90_000, max, &with_store(folder.path()));
        assert!(resumed_at + 40_000 > reached, "it had {reached} heaps, and kept {resumed_at}");
        assert_eq!(window.verdict(max), verdict_of(&sequence(&game, max)));
        reached = if window.period.is_some() { 0 } else { window.heaps() };
    }
}

/// The fixture is never written again. It has the period of 0.16, and 0.104 to the heap 400,000.
#[test]
fn stored_windows_stay_valid() {
    let (folder, file) = (tempfile::tempdir().unwrap(), "results.nimtab");
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/store-2-windows");
    std::fs::copy(fixture.join(file), folder.path().join(file)).unwrap();
    for code in ["0.16", "0.104"] {
        let (game, max) = (code.parse().unwrap(), 1_000_000);
        let (window, resumed_at) = follow(&game, 90_000, max, &with_store(folder.path()));
        assert!(resumed_at > 250_000, "{code} went on from {resumed_at}");
        assert_eq!(window.verdict(max), verdict_of(&sequence(&game, max)));
    }
}
