//! The columns of a table, and what is known of one row.

use crate::rules::Position;
use crate::value::{Class, Exponents, Genus, NimValues, Nimber, Outcome, Phylum, Play, ShortGenus};

/// A value that can be asked for: one column of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// [`Values::outcome`]
    Outcome,
    /// [`Values::grundy`]
    Grundy,
    /// [`Values::misere_outcome`]
    MisereOutcome,
    /// [`Values::misere_grundy`]
    MisereGrundy,
    /// [`Values::nim_values`]
    NimValues,
    /// [`Values::class`]
    Class,
    /// [`Values::genus`]
    Genus,
    /// [`Values::winning_move`]
    WinningMove,
    /// [`Values::misere_winning_move`]
    MisereWinningMove,
    /// [`Values::phylum`]
    Phylum,
    /// [`Values::short_genus`]
    ShortGenus,
}

impl Column {
    pub(crate) const NORMAL: &[Self] = &[Self::Outcome, Self::Grundy];
    pub(crate) const MISERE: &[Self] = Self::ALL.split_at(6).0;
    /// Those of misère play and the genus.
    pub(crate) const VALUES: &[Self] = Self::ALL.split_at(7).0;
    /// Every column. A later release may add to them.
    pub const ALL: &[Self] = &[
        Self::Outcome,
        Self::Grundy,
        Self::MisereOutcome,
        Self::MisereGrundy,
        Self::NimValues,
        Self::Class,
        Self::Genus,
        Self::WinningMove,
        Self::MisereWinningMove,
        Self::Phylum,
        Self::ShortGenus,
    ];

    /// The column's name in a header and in `--columns`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Grundy => "grundy",
            Self::MisereOutcome => "misere_outcome",
            Self::MisereGrundy => "misere_grundy",
            Self::NimValues => "nim_values",
            Self::Class => "class",
            Self::Genus => "genus",
            Self::WinningMove => "winning_move",
            Self::MisereWinningMove => "misere_winning_move",
            Self::Phylum => "phylum",
            Self::ShortGenus => "short_genus",
        }
    }

    pub(crate) fn outcome_in(play: Play) -> Self {
        [Self::Outcome, Self::MisereOutcome][play as usize]
    }

    pub(crate) fn grundy_in(play: Play) -> Self {
        [Self::Grundy, Self::MisereGrundy][play as usize]
    }

    pub(crate) fn move_in(play: Play) -> Self {
        [Self::WinningMove, Self::MisereWinningMove][play as usize]
    }
}

/// A set of columns.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Columns(u16);

impl FromIterator<Column> for Columns {
    fn from_iter<I: IntoIterator<Item = Column>>(columns: I) -> Self {
        Self(columns.into_iter().fold(0, |bits, column| bits | 1 << column as u8))
    }
}

impl Columns {
    pub(crate) fn of(columns: &[Column]) -> Self {
        columns.iter().copied().collect()
    }

    pub(crate) fn has(self, column: Column) -> bool {
        self.0 >> column as u8 & 1 == 1
    }

    fn has_any(self, columns: &[Column]) -> bool {
        columns.iter().any(|&column| self.has(column))
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Column> {
        Column::ALL.iter().copied().filter(move |&column| self.has(column))
    }

    /// The kinds of play of which the columns have an outcome, a Grundy value or a move.
    pub(crate) fn plays(self) -> impl Iterator<Item = Play> + Clone {
        let has = move |&play: &Play| self.need_outcome(play) || self.has(Column::move_in(play));
        Play::BOTH.into_iter().filter(has)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the columns need the Grundy value of this kind of play, and not just the outcome.
    pub(crate) fn need_grundy(self, play: Play) -> bool {
        self.has_any(&[
            Column::grundy_in(play),
            Column::NimValues,
            Column::Genus,
            Column::ShortGenus,
        ])
    }

    pub(crate) fn need_outcome(self, play: Play) -> bool {
        self.need_grundy(play) || self.has(Column::outcome_in(play))
    }

    pub(crate) fn need_class(self) -> bool {
        self.has_any(&[Column::Class, Column::Phylum, Column::ShortGenus])
    }

    /// Whether the columns may need the exponents of the genus.
    pub(crate) fn need_genus(self) -> bool {
        self.has_any(&[Column::Genus, Column::ShortGenus])
    }

    pub(crate) fn need_misere_play(self) -> bool {
        self.need_outcome(Play::Misere) || self.need_class() || self.has(Column::MisereWinningMove)
    }

    /// Whether all the columns follow from the Grundy value in normal play.
    pub(crate) fn follow_from_grundy(self) -> bool {
        !self.need_misere_play() && !self.has(Column::WinningMove)
    }
}

/// How the player to move wins, if he can do so by a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum WinningMove {
    /// By a move to this option, which is `P`.
    To(Position),
    /// No option is `P`. In misère play a player who has no move at all still wins.
    None,
}

/// What is known of one position. A value that was not asked for may be `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Values {
    outcome: Option<Outcome>,
    grundy: Option<u64>,
    misere_outcome: Option<Outcome>,
    misere_grundy: Option<u64>,
    pub(crate) class: Option<Class>,
    phylum: Option<Phylum>,
    /// Whether it equals a nim heap in misère play.
    is_nim_heap: Option<bool>,
    exponents: Option<Exponents>,
    /// By kind of play. Few tables ask for them, so they take no room in the others.
    pub(crate) moves: Option<Box<[Option<WinningMove>; 2]>>,
}

impl Values {
    pub(crate) fn of_grundy(grundy: Nimber) -> Self {
        let mut values = Self::default();
        values.set_grundy(Play::Normal, grundy);
        values
    }

    pub(crate) fn of_tree(
        (nim_values, class): (NimValues, Class),
        genus: Option<&Exponents>,
    ) -> Self {
        let mut values = Self { class: Some(class), exponents: genus.cloned(), ..Self::default() };
        Play::BOTH.into_iter().for_each(|play| values.set_grundy(play, nim_values.of(play)));
        values
    }

    pub(crate) fn set_outcome(&mut self, play: Play, outcome: Outcome) {
        *[&mut self.outcome, &mut self.misere_outcome][play as usize] = Some(outcome);
    }

    pub(crate) fn set_grundy(&mut self, play: Play, grundy: Nimber) {
        self.set_outcome(play, Outcome::of_nimber(grundy));
        *[&mut self.grundy, &mut self.misere_grundy][play as usize] = Some(grundy.0);
    }

    pub(crate) fn set_exponents(&mut self, exponents: Exponents) {
        self.set_grundy(Play::Misere, exponents.at(0));
        self.exponents = Some(exponents);
    }

    pub(crate) fn set_phylum(&mut self, phylum: Phylum) {
        self.phylum = Some(phylum);
    }

    /// Whether the position equals the nim heap of its Grundy value in misère play.
    pub(crate) fn set_nim_heap(&mut self, is_nim_heap: bool) {
        self.is_nim_heap = Some(is_nim_heap);
    }

    pub(crate) fn set_move(&mut self, play: Play, found: WinningMove) {
        self.moves.get_or_insert_default()[play as usize] = Some(found);
    }

    /// Takes from `solved` what the values of a game tree lack.
    pub(crate) fn complete_by(&mut self, solved: Self) {
        (self.phylum, self.is_nim_heap, self.moves) =
            (solved.phylum, solved.is_nim_heap, solved.moves);
        self.exponents = self.exponents.take().or(solved.exponents);
    }

    pub(crate) fn outcome_in(&self, play: Play) -> Option<Outcome> {
        [self.outcome, self.misere_outcome][play as usize]
    }

    pub(crate) fn grundy_in(&self, play: Play) -> Option<u64> {
        [self.grundy, self.misere_grundy][play as usize]
    }

    pub(crate) fn move_in(&self, play: Play) -> Option<&WinningMove> {
        self.moves.as_ref()?[play as usize].as_ref()
    }

    /// Whether the cell of this column is known.
    #[must_use]
    pub fn has(&self, column: Column) -> bool {
        match column {
            Column::Outcome => self.outcome.is_some(),
            Column::Grundy => self.grundy.is_some(),
            Column::MisereOutcome => self.misere_outcome.is_some(),
            Column::MisereGrundy => self.misere_grundy.is_some(),
            Column::NimValues => self.nim_values().is_some(),
            Column::Class => self.class.is_some(),
            Column::Genus => self.grundy.is_some() && self.exponents.is_some(),
            Column::WinningMove => self.winning_move().is_some(),
            Column::MisereWinningMove => self.misere_winning_move().is_some(),
            Column::Phylum => self.phylum.is_some(),
            Column::ShortGenus => self.short_genus().is_some(),
        }
    }

    /// The outcome in normal play, where a player who cannot move loses.
    #[must_use]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The Grundy value in normal play.
    #[must_use]
    pub fn grundy(&self) -> Option<u64> {
        self.grundy
    }

    /// The outcome in misère play, where a player who cannot move wins.
    #[must_use]
    pub fn misere_outcome(&self) -> Option<Outcome> {
        self.misere_outcome
    }

    /// The Grundy value in misère play.
    #[must_use]
    pub fn misere_grundy(&self) -> Option<u64> {
        self.misere_grundy
    }

    /// Both Grundy values.
    #[must_use]
    pub fn nim_values(&self) -> Option<NimValues> {
        Some(NimValues { grundy: self.grundy?, misere_grundy: self.misere_grundy? })
    }

    /// Firm, fickle or wild.
    #[must_use]
    pub fn class(&self) -> Option<Class> {
        self.class
    }

    /// The Grundy value, and the misère Grundy values beside each number of copies of \*2.
    #[must_use]
    pub fn genus(&self) -> Option<Genus> {
        Some(Genus { grundy: self.grundy?, exponents: self.exponents.clone()? })
    }

    /// The class, with restive and restless games told apart from the other wild ones.
    #[must_use]
    pub fn phylum(&self) -> Option<Phylum> {
        self.phylum
    }

    /// The genus in the shorthand of *Winning Ways*.
    #[must_use]
    pub fn short_genus(&self) -> Option<ShortGenus> {
        if self.is_nim_heap? {
            self.grundy.map(ShortGenus::NimHeap)
        } else if self.phylum?.needs_genus() {
            self.genus().map(ShortGenus::Genus)
        } else {
            self.nim_values().map(ShortGenus::NimValues)
        }
    }

    /// A move that wins in normal play. Which one it is does not depend on the threads.
    #[must_use]
    pub fn winning_move(&self) -> Option<&WinningMove> {
        self.move_in(Play::Normal)
    }

    /// A move that wins in misère play.
    #[must_use]
    pub fn misere_winning_move(&self) -> Option<&WinningMove> {
        self.move_in(Play::Misere)
    }
}
