//! Where a table goes, in what format, and which of its rows.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::failure::Failure;
use super::overwrite::note_output;
use crate::formats::plot::PictureFormat;
use crate::formats::{Destination, Format};
use crate::tables::{Condition, NO_SEQUENCE};

#[derive(Args)]
pub(super) struct OutputOptions {
    /// Replace FILE, whole or not at all; a name in .svg or .png gets a picture [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// The format of the table [default: by the extension of --out, else csv]
    #[arg(long, ignore_case = true)]
    pub(super) format: Option<Format>,
    /// Only the rows that meet this, such as outcome=P, class=tame or 'period>100', with = != < <= > >=; a b-file or terms then list their n
    #[arg(long = "where", id = "where", value_name = "CONDITION")]
    pub(super) conditions: Vec<Condition>,
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Csv, Self::Tsv, Self::Markdown, Self::Latex, Self::Bfile, Self::Terms, Self::Json]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Csv => ("csv", "RFC 4180, with a header"),
            Self::Tsv => ("tsv", "The same with tabs"),
            Self::Markdown => ("markdown", "A pipe table (.md)"),
            Self::Latex => ("latex", "A booktabs table, to compile or to input (.tex)"),
            Self::Bfile => ("bfile", "Lines of n and a(n), for the OEIS"),
            Self::Terms => ("terms", "One line of numbers with commas, for the OEIS"),
            Self::Json => ("json", "An array with an object for each row"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

pub(super) struct Output {
    pub(super) to: Destination,
    pub(super) format: Format,
    /// If it is a picture instead.
    pub(super) picture: Option<PictureFormat>,
}

impl OutputOptions {
    /// The format that the user named, by `--format` or by an extension.
    pub(super) fn named_format(&self) -> Option<Format> {
        self.format.or_else(|| Format::of_extension(self.out.as_ref()?))
    }

    /// For a table that may be a b-file or a picture.
    pub(super) fn any(&self) -> Result<Output, Failure> {
        let Some(path) = self.out.as_deref().filter(|_| self.format.is_none()) else {
            return self.text();
        };
        match PictureFormat::of(path) {
            None => self.text(),
            picture => Ok(Output { to: destination(path)?, format: Format::Csv, picture }),
        }
    }

    fn text(&self) -> Result<Output, Failure> {
        let path = self.out.as_deref().unwrap_or(Path::new("-"));
        let format = self.format.map_or_else(|| Format::for_file(path), Ok);
        let format = format.map_err(|error| Failure::writing(path.display(), &error))?;
        Ok(Output { to: destination(path)?, format, picture: None })
    }

    pub(super) fn refuse_sequence(&self) -> Result<(), Failure> {
        if self.named_format().is_some_and(Format::is_sequence) {
            return Err(Failure::Input(NO_SEQUENCE.into()));
        }
        Ok(())
    }

    pub(super) fn table(&self) -> Result<Output, Failure> {
        self.refuse_sequence().and_then(|()| self.text())
    }
}

impl Output {
    /// Where the certificate of this table goes.
    pub(super) fn beside(&self, path: &Path) -> Result<Destination, Failure> {
        let proof = destination(path)?;
        if proof.is_same_as(&self.to) {
            return Err(Failure::Input(format!("--proof and the table would both go to {proof}")));
        }
        Ok(proof)
    }
}

pub(super) fn destination(path: &Path) -> Result<Destination, Failure> {
    let to = Destination::at(path).map_err(|error| Failure::writing(path.display(), &error))?;
    note_output(&to).map(|()| to)
}
