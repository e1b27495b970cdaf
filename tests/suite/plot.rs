//! `plot`.

use crate::program::Desk;
use crate::size::{Size, in_both_sizes};

fn each_kind_of_table_has_its_title_axes_and_legend(size: Size) {
    let desk = Desk::new();
    for (line, words) in [
        (
            "strips --max 100",
            &["kayles (0.77)", "Heap size n", "proved period 12", "exception, n = 70"][..],
        ),
        ("heaps 0.165 --max 20000", &["each heap", "apparent period 1550", "exception, n = 5180"]),
        ("strips --max 20 --misere", &["by class", "firm", "fickle", "wild"]),
        ("sprouts --max 4 --columns outcome", &["Outcome of each position", "S4"]),
        ("census 3 --summary", &["Spots at the start", "wild"]),
        ("strips --max 30 --format bfile", &["Grundy value of kayles"]),
        ("strips --max 30 --columns misere_grundy --format bfile", &["The terms of a sequence"]),
        ("boards cram --max 3x4 --misere", &["rectangles of Cram, by class", "Rows", "1⁰"]),
        ("boards cram --cells 4", &["of each position"]),
        ("census 3", &["Lives", "Lands"]),
        ("strips --min 18446744073709551610 --max 18446744073709551615", &["Grundy value"]),
    ] {
        desk.output(&format!("nimtab {line} > table; nimtab plot table --out a.svg"));
        let svg = desk.read("a.svg");
        assert!(words.iter().all(|words| svg.contains(words)), "{line}");
        // A PNG is drawn by the same code, and takes far longer.
        if size.pick(line == "strips --max 100", true) {
            desk.output("nimtab plot table --out a.png");
            assert!(std::fs::read(desk.path("a.png")).unwrap().starts_with(b"\x89PNG"));
        }
    }
}
in_both_sizes!(each_kind_of_table_has_its_title_axes_and_legend);

/// The box of each text of an SVG, by the widths of the font's digits and a little less for letters.
fn boxes(svg: &str) -> Vec<(String, [f64; 4])> {
    let text = |element: &str| {
        let (tag, rest) = element.split_once('>').unwrap();
        let number = |name: &str| {
            tag.split_once(&format!(" {name}=\""))
                .unwrap()
                .1
                .split('"')
                .next()
                .unwrap()
                .parse::<f64>()
                .unwrap()
        };
        let (words, size) =
            (rest.split('<').next().unwrap().trim().to_owned(), number("font-size"));
        let width =
            words.chars().map(|c| if c.is_ascii_digit() { 0.63 } else { 0.42 } * size).sum::<f64>();
        let before = if tag.contains("\"middle\"") {
            width / 2.0
        } else if tag.contains("\"end\"") {
            width
        } else {
            0.0
        };
        let (x, y, half) = (number("x"), number("y"), size * 0.4);
        if tag.contains("rotate(270") {
            (words, [x - half, x + half, y + before - width, y + before])
        } else {
            (words, [x - before, x - before + width, y - half, y + half])
        }
    };
    svg.split("<text").skip(1).map(text).filter(|text| !text.0.is_empty()).collect()
}

#[test]
fn two_coordinates_are_drawn_at_any_size_and_no_labels_overprint() {
    let desk = Desk::new();
    for (line, words, is_heat_map) in [
        (
            "boards wythoff --max 20x20 --mark outcome=P",
            &["Wythoff", "outcome=P", "First heap"][..],
            false,
        ),
        ("boards wythoff --max 150x150 --mark outcome=P", &["Grundy value", "outcome=P"], true),
        ("boards wythoff --max 150x150 --where outcome=P", &["grundy = 0", "Second heap"], true),
        ("boards wythoff --max 3x2000 --columns outcome", &["outcome = P", "outcome = N"], true),
        (
            "solve wythoff:0x0 wythoff:1000000000000x1618033988750 --columns outcome",
            &["Wythoff"],
            true,
        ),
        ("sprouts --max 6 --family L", &["xLy"], false),
        ("heaps 0.77 0.07 --max 50", &["each game", "0.77", "0.07"], false),
        ("heaps 0.77 0.07 --max 20 --grid --columns genus", &["Genus", "4¹⁴⁶"], false),
        ("heaps '0.???' --max 200", &["Game", "Heap size n"], true),
        ("strips --wrap period", &["kayles", "exception"], false),
        ("strips --max 40 --mark grundy=8", &["proved period 12", "grundy=8"], false),
        ("period '0.??' --limit 999", &["0.77"], false),
        ("period subtract-within-8", &["subtract-1"], false),
        ("heaps nim --min 1000000000000000000 --max 1000000000000000100", &["nim"], false),
    ] {
        desk.output(&format!("nimtab {line} --out a.svg"));
        let (svg, boxes) = (desk.read("a.svg"), boxes(&desk.read("a.svg")));
        assert!(
            words.iter().all(|words| svg.contains(words)) && svg.contains("<image") == is_heat_map,
            "{line}"
        );
        for (at, (text, [left, right, top, bottom])) in boxes.iter().enumerate() {
            let meets = |[l, r, t, b]: [f64; 4]| l < *right && *left < r && t < *bottom && *top < b;
            assert_eq!(boxes[..at].iter().find(|other| meets(other.1)), None, "{line}: {text}");
            assert!(*left >= 0.0 && *top >= 0.0, "{line}: {text}");
        }
    }
}

#[test]
fn a_file_is_drawn_as_its_command_would_draw_it() {
    let desk = Desk::new();
    for line in
        ["boards wythoff --max 99x99", "heaps '0.7?' --max 30", "heaps 0.7 0.77 --max 9 --grid"]
    {
        desk.output(&format!("nimtab {line} --mark outcome=P --out a.svg"));
        desk.output(&format!(
            "nimtab {line} --columns grundy | nimtab plot - --mark outcome=P --out b.svg"
        ));
        assert!(desk.read("a.svg") == desk.read("b.svg"), "{line}");
    }
    desk.output("nimtab boards wythoff --max 99x99 --grid | nimtab plot - --out a.png");
    assert!(std::fs::read(desk.path("a.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_column_can_be_chosen() {
    let desk = Desk::new();
    for (line, column, title) in [
        ("strips --max 9 --misere", "misere_grundy", "Misère Grundy value of each heap"),
        (
            "strips --max 9 --columns misere_outcome --format terms",
            "misere_outcome",
            "Misère outcome of",
        ),
        ("period '0.?' --limit 99", "max_value", "Largest value of each game"),
        ("census 3 --summary", "wild", "The wild game trees"),
    ] {
        desk.output(&format!("nimtab {line} | nimtab plot - --column {column} --out a.svg"));
        assert!(desk.read("a.svg").contains(title), "{line}");
    }
    desk.expect(
        "nimtab strips --max 3 | nimtab plot - --column class --out a.svg",
        2,
        "only grundy, outcome",
    );
}

#[test]
fn many_rows_give_a_small_file_and_a_title_stays_text() {
    let desk = Desk::new();
    desk.output("nimtab heaps 0.6 --max 100000 | nimtab plot - --out a.svg --title '<b> & c'");
    assert!(desk.read("a.svg").len() < 400_000 && desk.read("a.svg").contains("&lt;b&gt; &amp; c"));
}

#[test]
fn a_name_is_drawn_without_its_guard() {
    let desk = Desk::new();
    desk.write("g", "-2:\n=x: -2\n");
    desk.output("nimtab ruleset g | nimtab plot - --ruleset g --out a.svg");
    let svg = desk.read("a.svg");
    assert!(["-2", "=x"].iter().all(|name| svg.lines().any(|line| line == *name)), "{svg}");
}

#[test]
fn a_picture_that_cannot_be_drawn_is_refused() {
    let desk = Desk::new();
    desk.expect("nimtab strips --max 9 | nimtab plot - --out a.pdf", 2, ".svg or .png");
    desk.expect("echo n,grundy | nimtab plot - --out a.svg", 2, "no value to draw");
    desk.expect("nimtab strips --max 9 | nimtab plot - --game 0.07 --out a.svg", 2, "1 for heap 1");
    assert!(!desk.path("a.svg").exists());
}
