//! Reads a table of any kind from a file, as rows of claims.

use super::column::{Blank, POSITION, Role, Spec, named};
use super::condition::Condition;
use super::findings::Judged;
use super::inquiry::Subject;
use super::series::Series;
use super::shape::{Results, Shape, is_header, no_table, recognise};
use super::value_columns::spec_of;
use super::{slips, stated_grid};
use crate::engines::columns::Column;
use crate::formats::input::{Fault, Field, Key, Sheet};
use crate::formats::{Cell, Format};
use crate::rules::notation::Parser;
use crate::runtime::stop::Stop;

/// What a file does not say of itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    /// What n counts.
    pub(crate) series: Option<Series>,
    /// What a(n) is, if not the usual.
    pub(crate) column: Option<Spec>,
    /// If there are any, a(k) is the k-th n whose row meets them.
    pub(crate) conditions: Vec<Condition>,
    /// The n of the first term, or the first n that the conditions are tried on.
    pub(crate) min: Option<u64>,
    pub(crate) parser: Parser,
    /// Whether a text without a header is a database of SPOTS or GLOP.
    pub(crate) is_database: bool,
    /// Ends the reading of a long table.
    pub(crate) stop: Stop,
}

impl Hints {
    pub(crate) fn first(&self) -> u64 {
        self.series.as_ref().map_or(0, Series::first).max(self.min.unwrap_or(0))
    }
}

pub(crate) struct StatedTable<'a> {
    pub(crate) sheet: Sheet<'a>,
    pub(crate) shape: Shape,
    pub(crate) specs: Vec<Spec>,
    pub(crate) hints: Hints,
    /// What a(n) is.
    pub(crate) term: Spec,
    key: Key,
    /// The keys that it has, each with its place.
    keys: Vec<(Spec, usize)>,
    results: Results,
    /// The n of the first term, if the file gives it and the hints do not.
    offset: Option<u64>,
    /// Whether it is a grid of two sizes whose game is not known. Its positions are then bare pairs.
    pub(crate) needs_plane: bool,
}

pub(crate) struct StatedRow {
    pub(crate) fields: Vec<Field>,
    pub(crate) line: usize,
    /// Without the blank cells that state nothing.
    pub(crate) claims: Vec<Claim>,
}

pub(crate) struct Claim {
    pub(crate) spec: Spec,
    /// Of its field in the row.
    pub(crate) place: usize,
    pub(crate) stated: Cell<'static>,
}

impl Claim {
    pub(crate) fn beside(&self, computed: Cell<'static>) -> Judged {
        (self.spec.name, self.stated.clone(), computed)
    }
}

impl StatedRow {
    /// The claims other than `?`.
    pub(crate) fn known(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| claim.stated != Cell::Unknown)
    }

    pub(crate) fn known_specs(&self) -> impl Iterator<Item = Spec> {
        self.known().map(|claim| claim.spec)
    }

    pub(crate) fn claim(&self, name: &str) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.spec.name == name)
    }

    pub(crate) fn stated(&self, name: &str) -> Option<&Cell<'static>> {
        self.claim(name).map(|claim| &claim.stated)
    }

    pub(crate) fn number(&self, name: &str) -> Option<u64> {
        if let Some(&Cell::Number(number)) = self.stated(name) { Some(number) } else { None }
    }

    pub(crate) fn says(&self, name: &str, word: &str) -> bool {
        matches!(self.stated(name), Some(Cell::Text(text)) if text == word)
    }
}

impl<'a> StatedTable<'a> {
    /// The table in the text, which has the first of the shapes that fits.
    pub(crate) fn read(text: &'a str, shapes: &[Shape], mut hints: Hints) -> Result<Self, Fault> {
        let expects_terms = hints.min.is_some() || !hints.conditions.is_empty();
        let of_heaps = shapes.iter().filter(|shape| shape.label == "n");
        let values: Vec<_> = of_heaps.flat_map(|shape| (shape.specs)()).collect();
        let is_grid =
            |names: &[String]| !is_header(shapes, names) && stated_grid::is_header(names, &values);
        let mut sheet = Sheet::headed(text, |names| is_header(shapes, names) || is_grid(names))?;
        let grid = sheet.as_mut().filter(|sheet| is_grid(&sheet.names));
        let needs_plane = grid.is_some_and(|grid| {
            let needs_plane = stated_grid::unroll(grid, hints.series.as_ref());
            hints.series.take_if(|_| grid.place(POSITION.name).is_some());
            needs_plane
        });
        let sheet = sheet.or_else(|| hints.is_database.then(|| Sheet::of_database(text)));
        let sheet =
            sheet.map(Ok).or_else(|| Sheet::of_sequence(text, expects_terms)).transpose()?;
        let sheet = sheet.ok_or_else(|| {
            let first = text.lines().next().unwrap_or("");
            no_table(shapes, first.split([',', ';', '\t']).take(100).map(str::trim))
        })?;
        let (shape, results) = recognise(shapes, &sheet)?;
        let specs = (shape.specs)();
        let keys = specs.iter().filter(|spec| spec.is_key());
        let keys: Vec<_> =
            keys.filter_map(|&spec| Some((spec, spec.place(&sheet.names)?))).collect();
        let key = keys.iter().find_map(|&(spec, place)| match spec.role {
            Role::Key(reads) => Some((spec, Key { place, reads, suffices: false })),
            _ => None,
        });
        let (key_spec, key) = key.expect("each kind has a key");
        if let Some(title) =
            sheet.last_title().filter(|_| !sheet.has_header && hints.conditions.is_empty())
        {
            hints.column = column_under(&title, key_spec, &specs, hints.column)?;
        }
        let is_key = |name: &&String| key_spec.names().any(|other| other == *name);
        let mut sizes = sheet.names.iter().filter(|_| shape.label == "n").filter(is_key);
        if let Some((first, second)) = sizes.next().zip(sizes.next()) {
            return Err(sheet.fault(format!(
                "both `{first}` and `{second}` may be the size of the heap: rename the one that is not"
            )));
        }
        let offset = sheet.offset().filter(|_| !expects_terms).map(|field| {
            field.number().map_err(|_| field.expected("an offset of 0 or more, or else --min"))
        });
        // How the names of a ruleset file are read depends on the whole list.
        let ends = |n| hints.parser.rulesets().is_empty() && hints.stop.ends_list(n);
        let positions = sheet.rows(key).flatten().filter_map(|row| row.into_iter().nth(key.place));
        let positions = positions
            .enumerate()
            .take_while(|&(n, _)| key_spec.name == POSITION.name && !sheet.is_grid() && !ends(n));
        hints.parser =
            hints.parser.by(sheet.author()).for_list(positions.map(|(_, field)| field.text));
        let (term, offset) = (hints.column.unwrap_or(spec_of(Column::Grundy)), offset.transpose()?);
        let table =
            Self { sheet, shape, specs, hints, term, key, keys, results, offset, needs_plane };
        if !table.places().contains(&0) {
            table.sheet.refuse_rows_in_comments(key)?;
        }
        Ok(table)
    }

    /// Refuses a column that would pass unchecked: one whose name is a slip for that of a result, or
    /// the second of one name. A position's value may stand twice, and both are checked.
    pub(crate) fn refuse_unchecked_columns(&self) -> Result<(), Fault> {
        let read = self.places();
        for (place, name) in self.sheet.names.iter().enumerate() {
            let is_spare = !read.contains(&place) && named(&self.specs, name).is_none();
            if let Some(meant) = slips::meant(name, &self.specs).filter(|_| is_spare) {
                return Err(self.sheet.fault(slips::refusal(name, meant)));
            }
        }
        let single = self.specs.iter().filter(|spec| spec.value.is_none() && !spec.is_remark());
        self.sheet.refuse_repeated(&single.map(|spec| spec.name).collect::<Vec<_>>())
    }

    /// The n of the first of the terms.
    pub(crate) fn first_term(&self) -> u64 {
        self.offset.unwrap_or_else(|| self.hints.first())
    }

    /// Whether neither the file nor the hints say with which n its terms start.
    pub(crate) fn has_open_start(&self) -> bool {
        (self.is_terms() || self.lists_keys()) && self.offset.or(self.hints.min).is_none()
    }

    /// Whether it has a column of this name. One with a single result a row has none.
    pub(crate) fn has(&self, name: &str) -> bool {
        match &self.results {
            Results::Wide(_) => {
                named(&self.specs, name).is_some_and(|spec| spec.place(&self.sheet.names).is_some())
            }
            Results::Long(..) => false,
            Results::Sequence(_) => self.term.name == name,
        }
    }

    /// Whether its rows are numbered, and it does not say what the numbers count.
    pub(crate) fn needs_series(&self) -> bool {
        self.shape.label == "n" && self.keys.len() == 1
    }

    /// Whether it does not say what its values are, either.
    pub(crate) fn is_sequence(&self) -> bool {
        matches!(self.results, Results::Sequence(_))
    }

    /// Whether a(k) is the n of a row, and not a value.
    pub(crate) fn lists_keys(&self) -> bool {
        self.is_sequence() && self.needs_series() && !self.hints.conditions.is_empty()
    }

    pub(crate) fn is_terms(&self) -> bool {
        self.sheet.format() == Format::Terms
    }

    /// The places of the columns that are checked, and then of the keys.
    fn places(&self) -> Vec<usize> {
        let results = match &self.results {
            Results::Wide(results) => results.iter().map(|&(_, place)| place).collect(),
            Results::Long(column, value) => vec![*column, *value],
            Results::Sequence(value) => vec![*value],
        };
        results.into_iter().chain(self.keys.iter().map(|&(_, place)| place)).collect()
    }

    /// In words, all that the file has besides its rows' keys and results.
    pub(crate) fn unread(&self) -> Vec<String> {
        let results: Vec<_> =
            self.specs.iter().filter(|spec| spec.is_result()).map(|spec| spec.name).collect();
        // The name of a remark is no slip.
        let has_remarks = self.specs.iter().any(|spec| spec.is_remark());
        self.sheet.unread(self.key, &self.places(), if has_remarks { &[] } else { &results })
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Result<StatedRow, Fault>> {
        self.sheet.rows(self.key).map(|fields| {
            let fields = fields?;
            let line = self.sheet.key(&fields, self.key.place)?.line;
            Ok(StatedRow { claims: self.claims(&fields)?, line, fields })
        })
    }

    /// Of a table that [lists keys](Self::lists_keys): each k with its cell a(k).
    pub(crate) fn terms(&self) -> impl Iterator<Item = Result<(u64, Field), Fault>> {
        let value = self.places()[0];
        self.sheet.rows(self.key).map(move |fields| {
            let fields = fields?;
            let k = self.sheet.key(&fields, self.key.place)?.number()?;
            Ok((k + u64::from(self.is_terms()), self.sheet.key(&fields, value)?.clone()))
        })
    }

    fn place_of(&self, key: &str) -> Option<usize> {
        self.keys.iter().find(|(spec, _)| spec.name == key).map(|&(_, place)| place)
    }

    /// A row's cell of the key with this name, if there is one.
    pub(crate) fn field<'r>(&self, row: &'r StatedRow, name: &str) -> Option<&'r Field> {
        row.fields.get(self.place_of(name)?)
    }

    /// A row's cell of the key with this name, which may not be empty.
    pub(crate) fn key<'r>(&self, row: &'r StatedRow, name: &str) -> Result<&'r Field, Fault> {
        let missing = || self.sheet.fault(format!("the column {name} is missing"));
        self.sheet.key(&row.fields, self.place_of(name).ok_or_else(missing)?)
    }

    /// The field that names a row.
    pub(crate) fn label<'r>(&self, row: &'r StatedRow) -> Result<&'r Field, Fault> {
        self.key(row, self.shape.label)
    }

    /// The label of a row as a cell of text.
    pub(crate) fn label_cell(&self, row: &StatedRow) -> Result<Cell<'static>, Fault> {
        Ok(Cell::text(self.label(row)?.unguarded().to_owned()))
    }

    /// The label of a numbered row. Terms are numbered from their first n.
    pub(crate) fn index(&self, row: &StatedRow) -> Result<u64, Fault> {
        let first = if self.is_terms() { self.first_term() } else { 0 };
        Ok(self.label(row)?.number()?.saturating_add(first))
    }

    /// What a numbered row is about.
    pub(super) fn member(&self, series: &Series, row: &StatedRow) -> Result<Subject, Fault> {
        let label = self.label(row)?;
        series.member(self.index(row)?).map_err(|cause| label.fault(cause))
    }

    fn claims(&self, fields: &[Field]) -> Result<Vec<Claim>, Fault> {
        let claim = |&(spec, place): &(Spec, usize)| {
            Ok(Claim { spec, place, stated: spec.read(self.sheet.cell(fields, place)?)? })
        };
        let mut claims = match self.results {
            Results::Wide(ref results) => results.iter().map(claim).collect::<Result<_, _>>()?,
            Results::Long(column, value) => {
                let name = self.sheet.key(fields, column)?;
                let spec = named(&self.specs, &name.name()).filter(|spec| spec.is_result());
                let unknown = || name.fault("this is no column of such a table");
                vec![claim(&(spec.ok_or_else(unknown)?, value))?]
            }
            Results::Sequence(place) => {
                let missing = || {
                    fields[fields.len() - 1].fault(format!("this row has no {}", self.term.name))
                };
                let stated = self.term.read_term(fields.get(place).ok_or_else(missing)?)?;
                vec![Claim { spec: self.term, place, stated }]
            }
        };
        if claims.iter().any(|claim| claim.stated == Cell::Empty) {
            let words = claims.iter().filter(|claim| matches!(claim.stated, Cell::Text(_)));
            let words: Vec<_> = words.map(|claim| claim.spec.name).collect();
            claims.retain(|claim| match claim.spec.blank {
                Blank::Beside(other, _) if words.contains(&other) => true,
                Blank::Anywhere => true,
                _ => claim.stated != Cell::Empty,
            });
        }
        Ok(claims)
    }
}

/// What the values of a sequence are, under a title that may be a header such as `n outcome`.
fn column_under(
    title: &Field,
    key: Spec,
    specs: &[Spec],
    given: Option<Spec>,
) -> Result<Option<Spec>, Fault> {
    let words = title.names();
    let Some((first, rest)) = words.split_first() else { return Ok(given) };
    let (name, is_key) = (rest.join("_"), |word: &str| key.names().any(|name| name == word));
    if is_key(&name) && !is_key(first) {
        let cause = format!("`{first}` is no column of values: name it as one, such as `grundy`");
        return Err(title.fault(cause));
    }
    let titled = named(specs, &name).filter(|spec| spec.is_result() && name != "a(n)");
    if let Some(spec) = given.or(titled) {
        return Ok(Some(spec));
    }
    match slips::meant(&name, specs) {
        Some(meant) if is_key(first) && meant.value != Some(Column::Grundy) => {
            Err(title.fault(slips::refusal(&name, meant)))
        }
        _ if words.iter().any(|word| word.contains("misere")) => Err(title.fault(
            "this line speaks of misère play: say what the values are with --column, such as \
             misere_grundy or grundy",
        )),
        _ => Ok(None),
    }
}
