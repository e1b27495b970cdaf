//! The published figures. This module is private to `published`, so no solver can read them.

use crate::formats::input::{Key, Sheet};

#[derive(Debug)]
pub(super) struct Published {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) kind: Kind,
    /// A table that `verify` can read, with a `source` column.
    pub(super) text: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Facts,
    /// Heaps from 0 on, with one period of this length to a row.
    ByPeriod(usize),
    /// Heaps of several games, or cells of several rows, with rows of at most this width.
    Sequences(usize),
    Conjectures,
    /// It has no text.
    Unseen(Unseen),
}

/// What a table without published figures computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unseen {
    /// From heap 1 on.
    Heaps { game: &'static str, width: u64, rows: u64 },
    /// Every set within 1 to `most`, in the order of their periods.
    SubtractionSets { most: usize },
}

macro_rules! data {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/published/", $name, ".csv"))
    };
}

macro_rules! published {
    ($($name:literal, $kind:expr, $title:literal;)* unseen: $($other:literal, $what:expr, $about:literal;)*) => {
        [
            $(Published { name: $name, title: $title, kind: $kind, text: data!($name) },)*
            $(Published { name: $other, title: $about, kind: Kind::Unseen($what), text: "" },)*
        ]
    };
}

pub(super) static TABLES: [Published; 28] = published! {
    "kayles", Kind::ByPeriod(12), "The nim-sequence of Kayles, by its period of 12";
    "dawsons-kayles", Kind::ByPeriod(34), "The nim-sequence of Dawson's Kayles, by its period of 34";
    "octal-periods", Kind::Facts, "The periods of the solved octal games";
    "octal-records", Kind::Facts, "The largest values found in unsolved heap games";
    "genus", Kind::Facts, "The genus of single heaps";
    "quotients", Kind::Facts, "The orders of whole and partial misère quotients";
    "firm-and-fickle", Kind::Facts, "The examples and quizzes of Firm and Fickle Games";
    "aces-nim", Kind::Facts, "The first values of Aces' Nim";
    "cram", Kind::Facts, "The Grundy values of Cram rectangles, in normal and misère play";
    "sprouts-normal", Kind::Facts, "The outcomes of Sprouts in normal play";
    "sprouts-misere", Kind::Facts, "The outcomes of Sprouts in misère play";
    "sprouts-trees", Kind::Facts, "The counts of game trees that arise in Sprouts";
    "sprouts-estimates", Kind::Conjectures, "Players' conjectures on the nim-values of Sprouts";
    "wythoff", Kind::Sequences(13), "The Grundy values of Wythoff's game, or Wyt Queens";
    "coins", Kind::Sequences(8), "The values of Mock Turtles, Moebius, Mogul, Moidores and Ruler";
    "grundys-game", Kind::Sequences(21), "The nim-sequence of Grundy's game";
    "hexadecimal", Kind::Facts, "The Grundy values and the genus of the hexadecimal game 0.3F";
    "subtraction", Kind::Sequences(25), "The nim-sequences of five subtraction games";
    "genus-177", Kind::Sequences(8), "The genus of the octal game 0.177, in shorthand";
    "grundys-genus", Kind::Sequences(7), "The genus of Grundy's game, in shorthand";
    "wythoff-genus", Kind::Sequences(7), "The genus of one row of Wyt Queens, in shorthand";
    "more-coins", Kind::Sequences(10), "The values of Triplets, the Fives, Turnips and Grunt";
    "sym", Kind::Sequences(13), "The values of the coin game Sym";
    "nim-product", Kind::Sequences(16), "Nim-multiplication";
    "rugs", Kind::Sequences(8), "The values of Rugs";
    "tartan", Kind::Sequences(6), "The values of the tartan of Mock Turtles with itself";
    unseen:
    "subtraction-1-to-7", Unseen::SubtractionSets { most: 7 }, "The subtraction games within 1 to 7, by their periods";
    "laskers-nim", Unseen::Heaps { game: "4.[3]", width: 4, rows: 6 }, "The nim-sequence of Lasker's Nim, by its period of 4";
};

pub(crate) struct Source {
    pub(crate) key: String,
    pub(crate) cited_as: String,
    /// First-hand or second-hand.
    pub(crate) standing: String,
    citation: String,
}

impl Source {
    pub(crate) fn in_full(&self) -> String {
        format!("{} ({}): {}.", self.cited_as, self.standing, self.citation)
    }
}

/// A known misprint.
pub(super) struct Erratum {
    /// The source, the subject and the column of the figure.
    pub(super) figure: [String; 3],
    pub(super) corrected: String,
    pub(super) evidence: String,
}

pub(crate) fn sources() -> Vec<Source> {
    let row =
        |[key, cited_as, standing, citation]: [_; 4]| Source { key, cited_as, standing, citation };
    records(data!("sources")).into_iter().map(row).collect()
}

pub(super) fn errata() -> Vec<Erratum> {
    let rows = records::<5>(data!("errata")).into_iter();
    rows.map(|[figure @ .., corrected, evidence]| Erratum { figure, corrected, evidence }).collect()
}

fn records<const N: usize>(text: &str) -> Vec<[String; N]> {
    let sheet = Sheet::headed(text, |names| names.len() == N).ok().flatten().expect(WELL_FORMED);
    let key = Key { place: 0, reads: |_| false, suffices: false };
    let rows = sheet.rows(key).map(|row| row.expect(WELL_FORMED));
    rows.map(|row| std::array::from_fn(|place| row[place].text.clone())).collect()
}

pub(super) const WELL_FORMED: &str = "the tests read every published table";
