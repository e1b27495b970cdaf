//! Where a table goes, and in what format.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Failure;
use crate::Column;
use crate::report::{Destination, Format};
use crate::shard::{Job, Shard};

#[derive(Args)]
pub(super) struct OutputOptions {
    /// Replace FILE, whole or not at all [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// The format of the table [default: by the extension of --out, else csv]
    #[arg(long, ignore_case = true)]
    pub(super) format: Option<Format>,
}

pub(super) struct Output {
    pub(super) to: Destination,
    pub(super) format: Format,
    /// If the table is a shard.
    pub(super) part: Option<(Job, Shard)>,
}

impl OutputOptions {
    /// The format that the user named, by `--format` or by an extension.
    pub(super) fn named_format(&self) -> Option<Format> {
        self.format.or_else(|| Format::of_extension(self.out.as_ref()?))
    }

    /// For a table whose rows are numbered, so that it can be a b-file.
    pub(super) fn sequence(&self) -> Result<Output, Failure> {
        let to = self.out.as_deref().map_or(Ok(Destination::Stdout), destination)?;
        Ok(Output { to, format: self.named_format().unwrap_or(Format::Csv), part: None })
    }

    pub(super) fn table(&self) -> Result<Output, Failure> {
        if self.named_format() == Some(Format::Bfile) {
            return Err(Failure::Input(
                "a b-file holds one numbered sequence: only strips, heaps, census --summary and \
                 sprouts of the family S or A write one, and no shard does"
                    .into(),
            ));
        }
        self.sequence()
    }
}

impl Output {
    pub(super) fn csv(path: &Path) -> Result<Self, Failure> {
        Ok(Self { to: destination(path)?, format: Format::Csv, part: None })
    }

    /// Those of the columns asked for that the format holds: for a b-file, the one of numbers.
    pub(super) fn columns<'c>(&self, asked: &'c [Column]) -> Result<&'c [Column], Failure> {
        if self.format != Format::Bfile {
            return Ok(asked);
        }
        let mut numbers =
            asked.iter().filter(|c| matches!(c, Column::Grundy | Column::MisereGrundy));
        match (numbers.next(), numbers.next()) {
            (Some(column), None) => Ok(std::slice::from_ref(column)),
            _ => Err(Failure::Input(
                "a b-file holds one column of numbers: give --columns grundy or --columns misere_grundy".into(),
            )),
        }
    }

    /// Whether the notes under a table appear on standard output.
    pub(super) fn shows_notes_here(&self) -> bool {
        matches!((&self.to, self.format), (Destination::Stdout, Format::Markdown | Format::Latex))
    }
}

pub(super) fn destination(path: &Path) -> Result<Destination, Failure> {
    Destination::at(path).map_err(|error| Failure::writing(path.display(), &error))
}
