//! One job's rows, dealt out to several runs and joined again.

mod merge;

use std::fmt;
use std::str::FromStr;

use xxhash_rust::xxh3::Xxh3Default;

pub(crate) use merge::{Merger, Refusal};

use crate::Column;
use crate::driver::PeriodRow;
use crate::notation::characters;
use crate::report::Cell;

/// What a shard's table has after its values, so that any format can carry it.
pub(crate) const MARKS: [&str; 3] = ["shard", "row", "job"];
const MAX_SHARDS: u64 = 1_000_000;

/// Part `number`, from 1, of `count`.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    number: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        let (number, count) = numbers.ok_or("expected I/N, such as 2/8")?;
        Self::new(number, count)
            .ok_or_else(|| format!("in I/N, I must be from 1 to N, and N at most {MAX_SHARDS}"))
    }
}

impl Shard {
    fn new(number: u64, count: u64) -> Option<Self> {
        ((1..=count).contains(&number) && count <= MAX_SHARDS).then_some(Self { number, count })
    }

    /// The row, from 0, that it gets in this round of dealing. Each round starts one shard further
    /// on: otherwise one of 8 shards would get all the codes that end in 7.
    fn row(self, round: u64) -> u64 {
        let place = (self.number - 1 + self.count - round % self.count) % self.count;
        round.saturating_mul(self.count).saturating_add(place)
    }

    /// Its rows, of so many in all.
    fn rows(self, total: u64) -> impl Iterator<Item = u64> {
        (0..).map(move |round| self.row(round)).take_while(move |&row| row < total)
    }

    /// Keeps its share of all the rows.
    pub(crate) fn select<T>(self, rows: &mut Vec<T>) {
        let mut numbers = 0..;
        rows.retain(|_| numbers.next().is_some_and(|row| self.row(row / self.count) == row));
    }
}

/// What is asked of each row.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Task {
    Values(Vec<Column>),
    /// With the largest heap to compute.
    Period(u64),
}

impl Task {
    pub(crate) fn header(&self) -> Vec<&'static str> {
        match self {
            Self::Values(columns) => {
                ["position"].into_iter().chain(columns.iter().map(|c| c.name())).collect()
            }
            Self::Period(_) => [&["code"][..], &PeriodRow::COLUMNS].concat(),
        }
    }
}

/// All that the shards of one job have in common.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Job {
    task: Task,
    rows: u64,
    /// Of the keys of all rows, without what a format may change in them.
    hash: u32,
}

impl Job {
    pub(crate) fn new(task: Task, keys: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let (mut hasher, mut rows) = (Xxh3Default::new(), 0);
        for key in keys {
            let plain = characters(key.as_ref()).into_iter().filter(|&c| c != ' ');
            hasher.update(plain.chain(['\n']).collect::<String>().as_bytes());
            rows += 1;
        }
        Self { task, rows, hash: hasher.digest() as u32 }
    }

    fn parse(text: &str, rows: u64) -> Option<Self> {
        let (hash, task) = text.strip_prefix('x')?.split_once('-')?;
        let column = |digit: char| Column::ALL.get(digit.to_digit(36)? as usize).copied();
        let task = match task.split_at_checked(1)? {
            ("c", digits) => Task::Values(digits.chars().map(column).collect::<Option<_>>()?),
            ("p", limit) => Task::Period(limit.parse().ok()?),
            _ => return None,
        };
        Some(Self { task, rows, hash: u32::from_str_radix(hash, 16).ok()? })
    }

    /// The [`MARKS`] of each row of a shard in turn. A spreadsheet would take `2/8` for a date.
    pub(crate) fn marks(&self, shard: Shard) -> impl Iterator<Item = Vec<Cell<'static>>> + use<> {
        let (job, total) = (self.to_string(), self.rows);
        shard.rows(total).map(move |row| {
            let [shard, row] = [(shard.number, shard.count), (row + 1, total)]
                .map(|(one, all)| format!("{one} of {all}"));
            [shard, row, job.clone()].map(Cell::text).into()
        })
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x{:08x}-", self.hash)?;
        match &self.task {
            Task::Period(limit) => write!(f, "p{limit}"),
            Task::Values(columns) => {
                f.write_str("c")?;
                columns.iter().try_for_each(|&column| write!(f, "{}", column as u8))
            }
        }
    }
}
