//! `reproduce --layout book`: the tables of *Winning Ways* as one document.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use nimtab::{Book, Format, Solver};

use crate::program::{Desk, output};

const ALL: &str = "nimtab reproduce --all --layout book";

fn in_package(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The cells of the one table in some Markdown that are not blank, by the labels of their row and column.
fn cells(markdown: &str) -> BTreeMap<(String, String), String> {
    let lines = markdown.lines().filter_map(|line| line.strip_prefix("| ")?.strip_suffix(" |"));
    let rows: Vec<Vec<_>> = lines.map(|line| line.split(" | ").collect()).collect();
    let mut cells = BTreeMap::new();
    for row in &rows[1..] {
        for (cell, label) in row.iter().zip(&rows[0]).skip(1).filter(|(cell, _)| !cell.is_empty()) {
            cells.insert((row[0].into(), (*label).into()), (*cell).into());
        }
    }
    cells
}

fn at<'c>(cells: &'c BTreeMap<(String, String), String>, row: &str, column: &str) -> &'c str {
    &cells[&(row.into(), column.into())]
}

/// One table, after one line of the published figures has been replaced.
fn damaged(name: &str, line: &str, by: &str) -> (Book, String) {
    let edit = |text: &str| text.replace(&format!("\n{line}\n"), &format!("\n{by}\n"));
    let book = Book::with_edited_figures(&Solver::new().unwrap(), &[name], &edit).unwrap();
    let mut text = Vec::new();
    book.write(&mut text, Format::Markdown).unwrap();
    (book, String::from_utf8(text).unwrap())
}

#[test]
fn one_table_stands_alone_with_its_exceptions_and_its_source() {
    let text = output("reproduce Kayles --layout book");
    assert_eq!(text.matches("\n### ").count(), 1);
    assert!(text.contains(&output("strips --wrap period --format markdown")), "{text}");
    assert_eq!([at(&cells(&text), "60", "10"), at(&cells(&text), "72", "10")], ["**6**", "2"]);
    for words in [
        "\n## Chapter 4",
        "was not itself at hand",
        "84 of 84 cells compared with published figures; all agree.",
        "Sources: OEIS A002186 (second-hand for Winning Ways), 84 cells.",
        "\n- OEIS A002186 (second-hand for Winning Ways): The On-Line",
    ] {
        assert!(text.contains(words), "{words}");
    }
}

#[test]
fn a_table_without_figures_says_so() {
    let text = output("reproduce nim-addition --layout book");
    let cells = cells(&text);
    assert_eq!(cells.len(), 256);
    for ((row, column), cell) in &cells {
        let [a, b, sum] = [row, column, cell].map(|text| text.parse::<u64>().unwrap());
        assert_eq!(a ^ b, sum);
    }
    assert!(text.contains("\n0 of 256 cells compared: nimtab has no published figure"));
    assert!(!text.contains("Sources"));
}

/// The count under a table is found again from its printed cells and the files of figures.
#[test]
fn the_counts_are_those_of_the_cells_that_have_a_figure() {
    type Key = fn(&str, &str) -> String;
    let wrapped: Key =
        |row, column| (row.parse::<u64>().unwrap() + column.parse::<u64>().unwrap()).to_string();
    let (sizes, heap): (Key, Key) = (|a, b| format!("{a}x{b}"), |game, n| format!("{game},{n}"));
    for (name, start, key, end) in [
        ("dawsons-kayles", "0.07,", wrapped, ","),
        ("grundys-game", "grundy,", wrapped, ","),
        ("grundys-genus", "grundy,", wrapped, ","),
        ("wythoff", "wythoff:", sizes, ","),
        ("wythoff-genus", "wythoff:", sizes, ","),
        ("cram", "cram:", sizes, ",grundy,"),
        ("rugs", "rugs:", sizes, ","),
        ("tartan", "tartan/mock-turtles/mock-turtles:", sizes, ","),
        ("nim-product", "nim-product:", sizes, ","),
        ("more-coins", "", heap, ","),
        ("subtraction", "", heap, ","),
        ("sprouts-misere", "S", |_, spots| spots.into(), ","),
    ] {
        let text = output(&format!("reproduce {name} --layout book"));
        let (cells, figures) = (cells(&text), in_package(&format!("data/published/{name}.csv")));
        let mut compared = 0;
        for ((row, column), cell) in &cells {
            let subject = format!("{start}{}{end}", key(row, column));
            let stated =
                figures.lines().filter_map(|line| line.strip_prefix(&subject)?.split(',').next());
            let stated: BTreeSet<_> = stated.collect();
            let cell = cell.replace("**", "").replace("<sup>", "^").replace("</sup>", "");
            assert!(stated.iter().all(|&figure| figure == cell), "{subject}");
            compared += stated.len();
        }
        let count = format!(
            "\n{compared} of {} cells compared with published figures; all agree.",
            cells.len()
        );
        assert!(compared > 0 && text.contains(&count), "{count}: {text}");
    }
}

#[test]
fn a_damaged_figure_is_marked_in_place_and_counted() {
    let (book, text) = damaged("kayles", "0.77,27,8,oeis-A002186", "0.77,27,9,oeis-A002186");
    let cells = cells(&text);
    assert_eq!((book.differing(), at(&cells, "24", "3")), (1, "8‡"));
    assert_eq!(cells.values().filter(|cell| cell.contains('‡')).count(), 1);
    assert!(text.contains("84 of 84 cells compared with published figures; agree: 83, known misprints (†): 0, differ (‡): 1."));
    assert!(
        text.contains(
            "\n‡ Differs: OEIS A002186 gives 9 for the grundy of 0.77:27, and nimtab 8.\n"
        )
    );

    let (book, text) = damaged("kayles", "0.77,27,8,oeis-A002186", "0.77,27,?,oeis-A002186");
    assert!(book.differing() == 0 && text.contains("83 of 84 cells compared"));
}

#[test]
fn a_damaged_genus_is_found_behind_the_shorthand_and_beside_a_source_that_agrees() {
    let (book, text) = damaged("genus", "0.77,13,1^1,cgsuite-tests", "0.77,13,1^0,cgsuite-tests");
    assert_eq!((book.differing(), at(&cells(&text), "0.77", "13")), (1, "1^1‡"));
    assert_eq!(text.matches("‡ Differs").count(), 1);
}

#[test]
fn an_erratum_is_marked_in_place_and_excuses_no_other_difference() {
    let text = output("reproduce octal-games --layout book");
    let cells = cells(&text);
    assert_eq!([at(&cells, "0.77", "period"), at(&cells, "0.77", "preperiod")], ["12", "71†"]);
    assert!(!text.contains("quotients"), "the period of a quotient is another figure");
    assert!(!cells.contains_key(&("0.6".into(), "period".into())));
    assert!(text.contains(
        "\n† Erratum: pycgt README gives 72 for the preperiod of 0.77, and nimtab 71. Every"
    ));

    let (book, text) = damaged("octal-games", "0.77,12,71,czajka", "0.77,12,70,czajka");
    assert!(book.differing() == 1 && text.contains(" 71‡ |") && text.contains("† Erratum"));
}

#[test]
fn the_whole_book_agrees_and_is_the_committed_one_on_any_threads() {
    let desk = Desk::new();
    for threads in [1, 3] {
        desk.expect(&format!("{ALL} --threads {threads} --out b.md"), 0, "differ (‡): 0.");
        assert!(desk.read("b.md") == in_package("tables/winning-ways.md"), "{threads} threads");
    }
    let (text, list) = (desk.read("b.md"), output("reproduce --list --layout book"));
    assert!(!text.contains("| ? |"));
    let names: BTreeSet<_> = Book::tables().map(|(name, _)| name).collect();
    assert_eq!([text.matches("\n### ").count(), list.lines().count() - 1], [names.len(); 2]);
}

#[test]
fn a_stopped_book_has_all_its_tables_and_compares_no_unknown_cell() {
    let text = Desk::new().expect(&format!("{ALL} --time-limit 0"), 3, "the time limit");
    assert_eq!(text.matches("\n### ").count(), Book::tables().count());
    let misere = text.rsplit("\n### ").next().unwrap();
    let unknown = cells(misere).values().filter(|&cell| cell == "?").count();
    assert!(unknown > 0 && misere.contains(&format!("left {unknown} unknown")), "{misere}");
    assert!(misere.contains(&format!("\n{} of ", cells(misere).len() - unknown)), "{misere}");
    assert!(!text.contains("‡ Differs"));
}

#[test]
fn what_the_book_cannot_be_is_refused_before_any_file_is_touched() {
    let desk = Desk::new();
    for (arguments, message) in [
        ("--all --layout book --format csv --out b", "only in Markdown or LaTeX"),
        ("--all --layout book --out b.json", "only in Markdown or LaTeX"),
        ("--all --layout book --out b.png", "only in Markdown or LaTeX"),
        ("--all --layout book --out b.pdf", "only in Markdown or LaTeX"),
        ("--all --layout book --further 1", "cannot be used with"),
        ("--all --layout book --where mark=agrees", "cannot be used with"),
        ("--all --layout book --shard 1/2", "cannot be used with"),
        ("--all --layout book --grid", "cannot be used with"),
        ("--all --layout atlas", "book"),
        ("aces-nim --layout book --out b.md", "no table of the book is named `aces-nim`"),
        ("white-knight --out b.md", "add --layout book"),
    ] {
        assert_eq!(desk.expect(&format!("nimtab reproduce {arguments}"), 2, message), "");
    }
    assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 0);
    let book = Solver::new().unwrap().book(&["guiles"]).unwrap();
    assert_eq!(
        book.write(Vec::new(), Format::Csv).unwrap_err().kind(),
        std::io::ErrorKind::InvalidInput
    );
}

#[test]
fn text_stays_text() {
    let markdown = output("reproduce laskers-nim genus-177 --layout book");
    assert!(markdown.contains(r"| 4.\[3\] |") && markdown.contains(r"G + \*2 + \*2"));
    let latex = output("reproduce laskers-nim genus-177 --layout book --format latex");
    assert!(latex.starts_with(r"\documentclass") && latex.ends_with("\\end{document}\n"));
    assert!(latex.contains(r"short\_genus") && latex.contains("$4^{146}$"));
}

#[test]
fn the_figures_of_chapters_13_and_14_are_tables_of_reproduce_too() {
    let names = [
        "genus-177",
        "grundys-genus",
        "wythoff-genus",
        "more-coins",
        "sym",
        "nim-product",
        "rugs",
        "tartan",
    ];
    let found = Solver::new().unwrap().reproduce(&names, 0).unwrap();
    assert_eq!(found.figures().filter(|figure| figure.mark() == nimtab::Mark::Agrees).count(), 554);
    assert_eq!(found.figures().count(), 554);
    Desk::new().output(&format!(
        "nimtab reproduce {} --out t.csv && nimtab verify t.csv",
        names.join(" ")
    ));
}

#[test]
#[ignore = "needs LaTeX"]
fn the_latex_compiles_and_fits_its_pages() {
    let desk = Desk::new();
    desk.output(&format!(
        "{ALL} --out whole.tex && nimtab reproduce kayles --layout book --out one.tex"
    ));
    desk.expect(&format!("{ALL} --time-limit 0 --out stopped.tex"), 3, "incomplete");
    let mut text = Vec::new();
    let (book, _) = damaged("genus", "0.77,5,4^146,cgsuite-tests", "0.77,5,4^046,cgsuite-tests");
    book.write(&mut text, Format::Latex).unwrap();
    desk.write("damaged.tex", text);
    for name in ["whole", "one", "stopped", "damaged"] {
        let log = desk.output(&format!("pdflatex -halt-on-error {name}"));
        assert!(!log.contains("Overfull") && !log.contains("Warning"), "{name}: {log}");
    }
}
