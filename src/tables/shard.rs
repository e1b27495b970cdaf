//! Which of a job's rows each shard gets, and the marks by which its table says so.

use std::fmt;
use std::str::FromStr;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::column::Spec;
use crate::formats::Cell;
use crate::rules::text::characters;
use crate::runtime::error::Error;
use crate::runtime::monitor::Monitor;

const MAX_SHARDS: u64 = 1_000_000;

/// What a shard's table has after its values, so that any format can carry it.
pub(super) const MARKS: [&str; 3] = ["shard", "row", "job"];

/// Part `number`, from 1, of `count`.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    pub(super) number: u64,
    pub(super) count: u64,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |digits: &str| digits.trim().parse().ok();
        match text.split_once('/').and_then(|(a, b)| number(a).zip(number(b))) {
            Some((number, count)) => Self::new(number, count),
            None => Err(Error::Invalid("expected I/N, such as 2/8".into())),
        }
    }
}

impl Shard {
    pub(super) fn new(number: u64, count: u64) -> Result<Self, Error> {
        if (1..=count).contains(&number) && count <= MAX_SHARDS {
            return Ok(Self { number, count });
        }
        Err(Error::Invalid(format!("in I/N, I must be from 1 to N, and N at most {MAX_SHARDS}")))
    }

    /// The row, from 0, that it gets in this round of dealing. Each round starts one shard further
    /// on: otherwise one of 8 shards would get all the codes that end in 7.
    fn row(self, round: u64) -> u64 {
        let place = (self.number - 1 + self.count - round % self.count) % self.count;
        round.saturating_mul(self.count).saturating_add(place)
    }

    /// Its rows, of `total` in all.
    pub(super) fn rows(self, total: u64) -> impl Iterator<Item = u64> {
        (0..).map(move |round| self.row(round)).take_while(move |&row| row < total)
    }

    /// Its own among the keys or the rows of the whole job.
    pub(super) fn share<T>(self, all: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let is_own =
            move |(item, row): (T, u64)| (self.row(row / self.count) == row).then_some(item);
        all.zip(0..).filter_map(is_own)
    }
}

/// A hash of the labels of a job's rows, without what a format may change in them.
#[derive(Default)]
pub(super) struct Labels(Xxh3Default);

impl Labels {
    pub(super) fn add(&mut self, label: &str) {
        if label.bytes().all(|byte| byte.is_ascii_graphic()) {
            return [label, "\n"].iter().for_each(|text| self.0.update(text.as_bytes()));
        }
        let plain = characters(label).into_iter().filter(|&c| c != ' ');
        self.0.update(plain.chain(['\n']).collect::<String>().as_bytes());
    }

    pub(super) fn hash(&self) -> u32 {
        self.0.digest() as u32
    }
}

/// All that the shards of one job have in common. It is written `xLABELS-KIND-COLUMNS-SETTINGS`.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct JobMark {
    pub(super) rows: u64,
    /// The hash of [`Labels`].
    pub(super) labels: u32,
    pub(super) kind: String,
    /// The [`code`] of each column.
    columns: String,
    /// A hash of the kind's settings.
    settings: u32,
}

/// A kind's own columns are capitals by their place, and the values are digits to the base 36.
fn code(specs: &[Spec], spec: Spec) -> Option<char> {
    if let Some(column) = spec.value {
        return char::from_digit(column as u32, 36);
    }
    ('A'..='Z').zip(specs).find(|(_, other)| other.name == spec.name).map(|(code, _)| code)
}

/// A job that was begun in the first format goes on in the second only if both hash alike.
fn settings_hash(settings: &str) -> u32 {
    xxh3_64(settings.as_bytes()) as u32
}

impl JobMark {
    /// Of a job without a row. `specs` are all columns of the kind.
    pub(super) fn new(kind: &str, specs: &[Spec], header: &[Spec], settings: &str) -> Self {
        let columns = header.iter().filter_map(|spec| code(specs, spec)).collect();
        let settings = settings_hash(settings);
        Self { rows: 0, labels: 0, kind: kind.into(), columns, settings }
    }

    /// Enters the label of each row of the job, unless a stop comes first.
    pub(super) fn enter(
        &mut self,
        labels: impl Iterator<Item = String>,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let (mut all, stop) = (Labels::default(), monitor.stop_in_time());
        for label in labels {
            if stop.ends_list(self.rows as usize) {
                return Err(Error::Stopped);
            }
            all.add(&label);
            self.rows += 1;
        }
        self.labels = all.hash();
        Ok(())
    }

    pub(super) fn parse(text: &str, rows: u64) -> Option<Self> {
        let hash = |digits| u32::from_str_radix(digits, 16).ok();
        let (labels, rest) = text.strip_prefix('x')?.split_once('-')?;
        let parts: Vec<_> = rest.split('-').collect();
        let (kind, columns, settings) = if let [kind, columns, settings] = parts[..] {
            (kind, columns.into(), hash(settings)?)
        } else {
            let (kind, columns, settings) = of_format_1(rest)?;
            (kind, columns, settings_hash(settings))
        };
        Some(Self { rows, labels: hash(labels)?, kind: kind.into(), columns, settings })
    }

    /// The job's columns, among all those of its kind.
    pub(super) fn header(&self, specs: &[Spec]) -> Option<Vec<Spec>> {
        let spec = |wanted| specs.iter().copied().find(|spec| code(specs, spec) == Some(wanted));
        self.columns.chars().map(spec).collect()
    }

    /// The [`MARKS`] of each row of a shard in turn. A spreadsheet would take `2/8` for a date.
    pub(super) fn of_rows(&self, shard: Shard) -> impl Iterator<Item = [Cell<'static>; 3]> + use<> {
        let (job, total) = (self.to_string(), self.rows);
        shard.rows(total).map(move |row| {
            let [shard, row] = [(shard.number, shard.count), (row + 1, total)]
                .map(|(one, all)| format!("{one} of {all}"));
            [shard, row, job.clone()].map(Cell::text)
        })
    }
}

/// The kind, the columns and the settings of a mark of the first format, which has a letter for the
/// first two, and then the settings in full.
fn of_format_1(mark: &str) -> Option<(&str, String, &str)> {
    Some(match mark.split_at_checked(1)? {
        ("c", rest) => {
            let (values, ruleset) = rest.split_once("-r").unwrap_or((rest, ""));
            ("values", format!("A{values}"), ruleset)
        }
        ("p", limit) => ("periods", "ABCDEFGH".into(), limit),
        ("s", limit) => ("periods", "ABCDEFGHI".into(), limit),
        ("q" | "w", _) => ("quotients", "ABCDEFG".into(), mark),
        _ => return None,
    })
}

impl fmt::Display for JobMark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x{:08x}-{}-{}-{:08x}", self.labels, self.kind, self.columns, self.settings)
    }
}
