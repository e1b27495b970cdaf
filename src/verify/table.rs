//! Reads a table as claims: each row is about one subject, and each of its cells states a value.

use super::measure::{Measure, game, number};
use crate::driver::{PeriodRow, census_spots};
use crate::notation::suggestion;
use crate::report::Cell;
use crate::report::input::{Fault, Field, Sheet};
use crate::rules::Component;
use crate::{Column, HeapGame, Position};

const SPR_HEADER: &str = "[Positions+Nimber]";

#[derive(Clone)]
pub(crate) enum Subject {
    Position(Position),
    Heap(HeapGame, u64),
    /// With the largest heap that it takes to judge the row.
    Game(HeapGame, u64),
    Census(u64),
}

impl Subject {
    pub(crate) fn position(&self) -> Option<Position> {
        match self {
            Self::Position(position) => Some(position.clone()),
            Self::Heap(game, size) => Some(Position::of(Component::Heap(game.clone(), *size))),
            Self::Game(..) | Self::Census(_) => None,
        }
    }
}

pub(crate) struct Claim {
    pub(crate) measure: Measure,
    /// Of its field in the row.
    pub(crate) place: usize,
    pub(crate) stated: Cell<'static>,
}

pub(crate) struct Row {
    pub(crate) fields: Vec<Field>,
    pub(crate) subject: Subject,
    /// Without the blank cells.
    pub(crate) claims: Vec<Claim>,
}

impl Row {
    /// The claims other than `?`.
    pub(crate) fn known(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| claim.stated != Cell::Unknown)
    }

    /// What a `computed` cell says of a claim. A game that stays open refutes a preperiod that
    /// comes with a period, but not a period alone, which may begin later.
    pub(crate) fn weigh(&self, claim: &Claim, computed: Cell<'static>) -> Cell<'static> {
        let has_period = matches!(stated(&self.claims, "period"), Some(Cell::Number(_)));
        match (claim.measure.name(), &claim.stated, computed) {
            ("period", Cell::Number(_), Cell::Empty) => Cell::Unknown,
            ("preperiod", Cell::Number(_), Cell::Empty) if !has_period => Cell::Unknown,
            (.., computed) => computed,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Position,
    Heap,
    Game,
    Census,
}

impl Key {
    /// A table with several keys has the first of them.
    const ALL: [Self; 4] = [Self::Position, Self::Heap, Self::Game, Self::Census];

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Position => &["position"],
            Self::Heap => &["n", "heap", "size", "heap_size"],
            Self::Game => &["code", "game"],
            Self::Census => &["spots"],
        }
    }

    fn place(self, names: &[String]) -> Option<usize> {
        self.names().iter().find_map(|own| names.iter().position(|name| name == own))
    }

    fn has(self, measure: Measure) -> bool {
        match measure {
            Measure::Period(_) => self == Self::Game,
            Measure::Census(_) => self == Self::Census,
            _ => matches!(self, Self::Position | Self::Heap),
        }
    }
}

/// Where the values of a row stand.
enum Layout {
    Wide(Vec<(Measure, usize)>),
    /// One value a row: the places of `column` and `value`.
    Long(usize, usize),
}

fn layout(names: &[String]) -> Option<(Key, usize, Layout)> {
    let place = |name| names.iter().position(|own| own == name);
    Key::ALL.into_iter().find_map(|key| {
        let measures =
            names.iter().zip(0..).filter_map(|(name, at)| Some((Measure::named(name)?, at)));
        let measures: Vec<_> = measures.filter(|&(measure, _)| key.has(measure)).collect();
        let layout = match place("column").zip(place("value")) {
            Some((column, value)) => Layout::Long(column, value),
            None if measures.is_empty() => return None,
            None => Layout::Wide(measures),
        };
        Some((key, key.place(names)?, layout))
    })
}

pub(crate) struct Table<'a> {
    pub(crate) sheet: Sheet<'a>,
    key: Key,
    pub(crate) key_place: usize,
    layout: Layout,
    /// For the heaps of rows that name no game.
    pub(crate) game: Option<HeapGame>,
    game_place: Option<usize>,
}

impl<'a> Table<'a> {
    /// Two columns of numbers without a known header are heaps and their values in `column`.
    pub(crate) fn read(text: &'a str, column: Column) -> Result<Self, Fault> {
        let pairs = || Sheet::of_pairs(text, ["n", column.name()], |key| number(key).is_ok());
        let sheet = match Sheet::headed(text, |names| layout(names).is_some())? {
            None if text.trim_start().starts_with('[') => return Self::of_database(text),
            sheet => sheet.or_else(pairs),
        };
        sheet.and_then(Self::of_sheet).ok_or_else(|| no_table(text))
    }

    /// A nimber database of SPOTS or GLOP: perhaps a header, and a position and its nimber a line.
    pub(crate) fn of_database(text: &'a str) -> Result<Self, Fault> {
        let first = (1..).zip(text.lines()).find(|(_, line)| !line.trim().is_empty());
        let (line, header) =
            first.filter(|(_, line)| line.contains('[')).unwrap_or((0, SPR_HEADER));
        if !header.split('#').next().unwrap_or("").trim().eq_ignore_ascii_case(SPR_HEADER) {
            let cause = format!("only a database headed {SPR_HEADER} can be read");
            return Err(Fault { cause, line, column: 1 });
        }
        Self::of_sheet(Sheet::spaced(text, line, ["position", "grundy"]))
            .ok_or_else(|| no_table(text))
    }

    fn of_sheet(sheet: Sheet<'a>) -> Option<Self> {
        let (key, key_place, layout) = layout(&sheet.names)?;
        let game_place = Key::Game.place(&sheet.names);
        Some(Self { sheet, key, key_place, layout, game: None, game_place })
    }

    pub(crate) fn key_name(&self) -> &'static str {
        self.key.names()[0]
    }

    /// Whether a column has this measure.
    pub(crate) fn has(&self, name: &str) -> bool {
        matches!(&self.layout, Layout::Wide(measures) if measures.iter().any(|own| own.0.name() == name))
    }

    /// Whether its rows are heaps of a game that it does not name.
    pub(crate) fn needs_game(&self) -> bool {
        self.key == Key::Heap && self.game_place.is_none()
    }

    /// The names of the columns that are neither read nor checked.
    pub(crate) fn unchecked(&self) -> Vec<String> {
        let used = |place| {
            [Some(self.key_place), self.game_place].contains(&Some(place))
                || match &self.layout {
                    Layout::Wide(measures) => measures.iter().any(|measure| measure.1 == place),
                    Layout::Long(column, value) => [*column, *value].contains(&place),
                }
        };
        let names = self.sheet.names.iter().enumerate();
        let unused = names.filter(|&(place, name)| !used(place) && !name.is_empty());
        let known = || Measure::all().filter(|&measure| self.key.has(measure)).map(Measure::name);
        unused.map(|(_, name)| format!("`{name}`{}", suggestion(name, known()))).collect()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Result<Row, Fault>> {
        let is_header = |row: &[Field]| row[0].text.eq_ignore_ascii_case(SPR_HEADER);
        let rows = self.sheet.rows().filter(move |row| !row.as_deref().is_ok_and(is_header));
        rows.map(|fields| self.row(fields?))
    }

    fn row(&self, fields: Vec<Field>) -> Result<Row, Fault> {
        let key = self.sheet.key(&fields, self.key_place)?;
        let claim = |&(measure, place): &(Measure, usize)| {
            Ok(Claim { measure, place, stated: measure.read(self.sheet.cell(&fields, place)?)? })
        };
        let mut claims = match &self.layout {
            Layout::Wide(measures) => measures.iter().map(claim).collect::<Result<_, _>>()?,
            Layout::Long(column, value) => {
                let name = self.sheet.key(&fields, *column)?;
                let measure = Measure::named(&name.name()).filter(|&measure| self.key.has(measure));
                let unknown = || name.fault("this is no column of such a table");
                vec![claim(&(measure.ok_or_else(unknown)?, *value))?]
            }
        };
        // Beside a status, an empty cell says that there is no period, or no exception to it.
        let has_status =
            stated(&claims, "status").is_some_and(|cell| matches!(cell, Cell::Text(_)));
        claims.retain(|claim| {
            claim.stated != Cell::Empty
                || has_status && matches!(claim.measure, Measure::Period(1..=3))
        });
        let subject = match self.key {
            Key::Position => {
                Subject::Position(key.text.parse().map_err(|error| key.within(&error))?)
            }
            Key::Heap => Subject::Heap(self.game_of(&fields)?, number(key)?),
            Key::Game => {
                let game = self.game_of(&fields)?;
                let limit = limit(&game, &claims);
                Subject::Game(game, limit)
            }
            Key::Census => Subject::Census(
                census_spots(number(key)?).map_err(|error| key.fault(error.to_string()))?.into(),
            ),
        };
        Ok(Row { fields, subject, claims })
    }

    fn game_of(&self, fields: &[Field]) -> Result<HeapGame, Fault> {
        let Some(place) = self.game_place else {
            return self.game.clone().ok_or_else(|| self.sheet.fault("the table names no game"));
        };
        game(self.sheet.key(fields, place)?)
    }
}

fn stated<'c>(claims: &'c [Claim], name: &str) -> Option<&'c Cell<'static>> {
    claims.iter().find(|claim| claim.measure.name() == name).map(|claim| &claim.stated)
}

/// A true period is proved by the heap that its proof needs. Twice as far may show the right one in
/// place of a false one.
fn limit(game: &HeapGame, claims: &[Claim]) -> u64 {
    let number = |name| match stated(claims, name) {
        Some(&Cell::Number(number)) => Some(number),
        _ => None,
    };
    let Some(period) = number("period") else {
        return number("computed_to").unwrap_or(PeriodRow::DEFAULT_LIMIT);
    };
    let preperiod = number("preperiod").or(number("last_exception")).unwrap_or(0);
    let needed = period.saturating_add(preperiod).saturating_mul(4);
    let needed = needed.saturating_add(game.most_taken() as u64 + 2);
    needed.max(number("computed_to").unwrap_or(0)).max(PeriodRow::DEFAULT_LIMIT)
}

fn no_table(text: &str) -> Fault {
    let keys = Key::ALL.map(|key| key.names()[0]);
    let known = || keys.into_iter().chain(Measure::all().map(Measure::name));
    let words = text.lines().next().unwrap_or("").split([',', ';', '\t']).take(100);
    let mut unknown =
        words.filter(|word| known().all(|name| !name.eq_ignore_ascii_case(word.trim())));
    let hint =
        unknown.find_map(|word| Some(suggestion(word, known())).filter(|hint| !hint.is_empty()));
    let cause = format!(
        "there is no table of values here: it needs a header with one of {} and a column such as \
         grundy{}, or lines of two numbers",
        keys.join(", "),
        hint.unwrap_or_default()
    );
    Fault { cause, line: 1, column: 1 }
}
