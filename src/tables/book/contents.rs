//! The chapters of the book and their tables. A new table is one more entry here.
//!
//! The sizes keep the whole book to a few seconds, since the main job writes it. A published figure
//! needs no entry: a cell is compared with every figure that is about it.

use self::Content::{Boards, ByPeriod, Heaps, Sequences, Sprouts, Wrapped};
use crate::engines::columns::Column::{
    self, Grundy, MisereGrundy, MisereOutcome, Outcome, ShortGenus,
};

pub(super) struct Chapter {
    pub(super) title: &'static str,
    pub(super) about: &'static str,
    pub(super) tables: &'static [BookTable],
}

pub(super) struct BookTable {
    /// Where `reproduce` has a list of figures for it, the name of that list.
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    /// The rules, and how to read the table.
    pub(super) about: &'static str,
    pub(super) content: Content,
}

/// What a table shows. Its `games` are games and patterns, with spaces between them, and no game twice.
#[derive(Clone, Copy)]
pub(super) enum Content {
    /// One game's heaps from 0, in rows of `width`.
    Wrapped { game: &'static str, to: u64, width: u64, column: Column },
    /// One game's Grundy values in rows of their period, with the exceptions in bold.
    ByPeriod { game: &'static str },
    /// A row for each game, and a column for each heap.
    Heaps { games: &'static str, from: u64, to: u64, column: Column },
    /// The same for the Grundy values from heap 0, and then the period, if the heaps to `limit` prove it.
    Sequences { games: &'static str, to: u64, limit: u64 },
    /// The positions of two sizes, as `nimtab boards` lists them.
    Boards { game: &'static str, size: (u64, u64), column: Column },
    /// A row for each value, and a column for each number of spots.
    Sprouts { spots: u64, columns: &'static [Column] },
}

pub(super) static CHAPTERS: &[Chapter] = &[
    Chapter {
        title: "Chapter 3: games of two heaps",
        about: "A position is two numbers, which are the labels of a row and of a column.",
        tables: &[
            BookTable {
                name: "white-knight",
                title: "The White Knight",
                about: "A knight's move lowers one number by 2, and raises or lowers the other by 1. \
                        The board here is a quarter of the plane; the book's own board was not seen, \
                        and values near its edges may differ.",
                content: Boards { game: "white-knight", size: (15, 15), column: Grundy },
            },
            BookTable {
                name: "wythoff",
                title: "Wyt Queens, or Wythoff's game",
                about: "A move lowers one number, or both by the same amount.",
                content: Boards { game: "wythoff", size: (15, 15), column: Grundy },
            },
            BookTable {
                name: "nim-addition",
                title: "Nim-addition",
                about: "The value of two heaps of Nim: a move lowers one number.",
                content: Boards { game: "take/nx0/0xn", size: (15, 15), column: Grundy },
            },
        ],
    },
    Chapter {
        title: "Chapter 4: taking and breaking",
        about: "Where one game's heaps fill several rows, a heap is the sum of the labels of its row \
                and its column. Where each game has a row, the columns are the heaps. The values \
                repeat with the period from the heap that is called the preperiod. A period is given \
                only where it is proved.",
        tables: &[
            BookTable {
                name: "kayles",
                title: "Kayles",
                about: "The game 0.77, by its period: a move takes one pin, or two neighbours, from a \
                        row. The last row repeats for ever, and the exceptions to it are in bold.",
                content: ByPeriod { game: "0.77" },
            },
            BookTable {
                name: "dawsons-kayles",
                title: "Dawson's Kayles",
                about: "The game 0.07, by its period: a move takes two neighbours. The last row \
                        repeats for ever, and the exceptions to it are in bold.",
                content: ByPeriod { game: "0.07" },
            },
            BookTable {
                name: "dawsons-chess",
                title: "Dawson's Chess",
                about: "The game 0.137, by its period, with the exceptions in bold. Its values are \
                        those of Dawson's Kayles, one heap earlier, and are compared there.",
                content: ByPeriod { game: "0.137" },
            },
            BookTable {
                name: "subtraction-1-to-7",
                title: "The subtraction games within 1 to 7",
                about: "A move takes one of the numbers in the game's name from a heap.",
                content: Sequences { games: "subtract-within-7", to: 23, limit: 1000 },
            },
            BookTable {
                name: "subtraction",
                title: "Infinite subtraction sets",
                about: "A move takes a square, a prime, or any number but 2, 3 and 7.",
                content: Heaps {
                    games: "subtract-squares subtract-primes all-but-2-3-7",
                    from: 0,
                    to: 49,
                    column: Grundy,
                },
            },
            BookTable {
                name: "guiles",
                title: "Guiles",
                about: "The game 0.15, by its period, with the exceptions in bold.",
                content: ByPeriod { game: "0.15" },
            },
            BookTable {
                name: "treblecross",
                title: "Treblecross",
                about: "The game 0.007. A board of n squares is the heap n + 2.",
                content: Wrapped { game: "0.007", to: 99, width: 20, column: Grundy },
            },
            BookTable {
                name: "officers",
                title: "Officers",
                about: "The game 0.6: a move takes one counter, and leaves one heap or two.",
                content: Wrapped { game: "0.6", to: 99, width: 20, column: Grundy },
            },
            BookTable {
                name: "grundys-game",
                title: "Grundy's game",
                about: "A move splits a heap into two of different sizes.",
                content: Wrapped { game: "grundy", to: 99, width: 20, column: Grundy },
            },
            BookTable {
                name: "laskers-nim",
                title: "Lasker's Nim",
                about: "A move takes any number from a heap, or splits it into two.",
                content: Heaps { games: "4.[3]", from: 0, to: 24, column: Grundy },
            },
            BookTable {
                name: "octal-games",
                title: "The octal games of two places",
                about: "The k-th digit after the point says what may be left of a heap when k counters \
                        are taken: it has 1 for nothing, 2 for one heap and 4 for two. A 4 before the \
                        point lets a heap be split. The period is blank where the heaps up to 2000 \
                        prove none.",
                content: Sequences { games: "0.?? 4.?", to: 24, limit: 2000 },
            },
            BookTable {
                name: "octal-periods",
                title: "Octal games of three places",
                about: "The codes 0.xyz for which a source gives a short period.",
                content: Sequences {
                    games: "0.002 0.017 0.022 0.044 0.045 0.051 0.101 0.102 0.111 0.112 0.115 0.116 \
                            0.121 0.122 0.123 0.124 0.131 0.132 0.134 0.137 0.141 0.144 0.145 0.147 \
                            0.152 0.153 0.154 0.157 0.171 0.173 0.176 0.177 0.226 0.312 0.316 0.331 \
                            0.332 0.351 0.353 0.373 0.375 0.512 0.524 0.532 0.536 0.771 0.772",
                    to: 24,
                    limit: 2000,
                },
            },
            BookTable {
                name: "long-periods",
                title: "Octal games that settle late",
                about: "Some of these periods were found after the book's first edition.",
                content: Sequences {
                    games: "0.055 0.127 0.156 0.16 0.165 0.356 0.56 0.644",
                    to: 24,
                    limit: 700_000,
                },
            },
            BookTable {
                name: "hexadecimal",
                title: "Hexadecimal games",
                about: "An 8 in a digit lets three heaps be left. In each period the values rise by \
                        the saltus.",
                content: Sequences { games: "0.3F 0.28 0.9C", to: 20, limit: 2000 },
            },
        ],
    },
    Chapter {
        title: "Chapter 13: misère play",
        about: "The last player to move loses. The genus of G is its nim-value, with the misère \
                nim-values of G, G + *2, G + *2 + *2 and so on as exponents, of which the last two \
                repeat in turn. In the shorthand of short_genus, a game that equals a nim heap has no \
                exponent, and any other tame or restive game has only the first. An exponent above 9 \
                is in parentheses.",
        tables: &[
            BookTable {
                name: "genus",
                title: "The genus of the named octal games",
                about: "Kayles is 0.77, Dawson's Kayles 0.07, Dawson's Chess 0.137, Guiles 0.15, \
                        Treblecross 0.007 and Officers 0.6. The columns are the heaps.",
                content: Heaps {
                    games: "0.77 0.07 0.137 0.15 0.007 0.6",
                    from: 0,
                    to: 25,
                    column: ShortGenus,
                },
            },
            BookTable {
                name: "octal-genus",
                title: "The genus of the octal games of two places",
                about: "The columns are the heaps.",
                content: Heaps { games: "0.?? 4.?", from: 1, to: 14, column: ShortGenus },
            },
            BookTable {
                name: "genus-177",
                title: "The genus of 0.177",
                about: "Plambeck quotes these from the row for 0.45 in the book's Table 5.",
                content: Heaps { games: "0.177", from: 1, to: 16, column: ShortGenus },
            },
            BookTable {
                name: "grundys-genus",
                title: "The genus of Grundy's game",
                about: "A heap is the sum of the labels of its row and its column.",
                content: Wrapped { game: "grundy", to: 50, width: 10, column: ShortGenus },
            },
            BookTable {
                name: "wythoff-genus",
                title: "The genus of Wyt Queens",
                about: "The labels are the two numbers of a position.",
                content: Boards { game: "wythoff", size: (10, 20), column: ShortGenus },
            },
        ],
    },
    Chapter {
        title: "Chapter 14: turning coins",
        about: "The last coin that a move turns goes from head to tail. A cell is the value of one \
                head, at a place that is counted from 1; several heads have the nim-sum of their values.",
        tables: &[
            BookTable {
                name: "coins",
                title: "Turning Turtles to Moidores, and Ruler",
                about: "A move turns at most 2 coins in Turning Turtles, 3 in Mock Turtles, 5 in \
                        Moebius, 7 in Mogul, 9 in Moidores and K in turn-K. It turns any coins in \
                        Motley, and any that stand in a row in Ruler.",
                content: Heaps {
                    games: "turning-turtles mock-turtles turn-4 moebius turn-6 mogul turn-8 moidores \
                            motley ruler",
                    from: 1,
                    to: 18,
                    column: Grundy,
                },
            },
            BookTable {
                name: "more-coins",
                title: "Twins, Triplets, the Fives, Turnips and Grunt",
                about: "Twins and Triplets turn exactly 2 and 3 coins. The Fives are Mock Turtles, \
                        Triplets and Ruler within five coins in a row. Turnips turns 3 coins that are \
                        equally spaced, and Grunt 4 that lie symmetrically and include the first.",
                content: Heaps {
                    games: "twins triplets mock-turtle-fives triplet-fives ruler-fives turnips grunt",
                    from: 1,
                    to: 20,
                    column: Grundy,
                },
            },
            BookTable {
                name: "sym",
                title: "Sym",
                about: "A move turns any coins that lie symmetrically.",
                content: Heaps { games: "sym", from: 1, to: 26, column: Grundy },
            },
            BookTable {
                name: "nim-product",
                title: "Nim-multiplication",
                about: "In a tartan game a move turns all coins in the rows of a move of one game and \
                        the columns of a move of another. The value of a head is the nim-product of \
                        its values in those two.",
                content: Boards { game: "nim-product", size: (15, 15), column: Grundy },
            },
            BookTable {
                name: "turning-corners",
                title: "Turning Corners",
                about: "A move turns the four corners of a rectangle. Row 0 and column 0 hold no coin.",
                content: Boards { game: "turning-corners", size: (12, 12), column: Grundy },
            },
            BookTable {
                name: "rugs",
                title: "Rugs",
                about: "A move turns a whole rectangle. Row 0 and column 0 hold no coin.",
                content: Boards { game: "rugs", size: (16, 16), column: Grundy },
            },
            BookTable {
                name: "tartan",
                title: "The tartan of Mock Turtles with itself",
                about: "A move turns the coins where up to 3 rows cross up to 3 columns. Row 0 and \
                        column 0 hold no coin.",
                content: Boards {
                    game: "tartan/mock-turtles/mock-turtles",
                    size: (8, 8),
                    column: Grundy,
                },
            },
        ],
    },
    Chapter {
        title: "Other chapters: Cram and Sprouts",
        about: "The figures for these two games come from other work than the book. The next player \
                wins an N-position, and the previous one a P-position.",
        tables: &[
            BookTable {
                name: "cram",
                title: "Cram",
                about: "A move lays a domino on two free squares. The labels are the sides of the board.",
                content: Boards { game: "cram", size: (5, 7), column: Grundy },
            },
            BookTable {
                name: "cram-misere",
                title: "Misère Cram",
                about: "The nim heap that makes a P-position with the board, when the last player loses.",
                content: Boards { game: "cram", size: (4, 7), column: MisereGrundy },
            },
            BookTable {
                name: "sprouts-normal",
                title: "Sprouts",
                about: "A move joins two spots, or one to itself, by a line with a new spot on it. No \
                        lines cross, and no spot has more than three.",
                content: Sprouts { spots: 14, columns: &[Outcome, Grundy] },
            },
            BookTable {
                name: "sprouts-misere",
                title: "Misère Sprouts",
                about: "The last player to move loses.",
                content: Sprouts { spots: 9, columns: &[MisereOutcome] },
            },
        ],
    },
];
