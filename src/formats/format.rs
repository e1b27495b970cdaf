//! The formats in which a table can be written.

use std::io;
use std::path::Path;

/// A format of a [`Table`](crate::Table), as `--format` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Values parted by commas.
    Csv,
    /// Values parted by tabs.
    Tsv,
    /// A table of Markdown.
    Markdown,
    /// A document of LaTeX.
    Latex,
    /// Lines of n and a(n), for the OEIS.
    Bfile,
    /// One line of numbers with commas, for the OEIS.
    Terms,
    /// An array with an object for each row.
    Json,
}

impl Format {
    /// The format that the extension of a file's name stands for.
    #[must_use]
    pub fn of_extension(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "md" | "markdown" => Self::Markdown,
            "tex" | "latex" => Self::Latex,
            "bfile" => Self::Bfile,
            "terms" => Self::Terms,
            "json" => Self::Json,
            _ => return None,
        })
    }

    /// The format of a file of this name: that of its extension, or else CSV.
    ///
    /// # Errors
    /// With [`io::ErrorKind::InvalidInput`] if the extension promises a picture, or another kind of
    /// file that a table is not written as.
    pub fn for_file(path: &Path) -> io::Result<Self> {
        const PICTURES: &str = "png svg pdf eps ps jpg jpeg gif bmp tif tiff webp";
        const OTHERS: &str = "xls xlsx ods doc docx odt rtf htm html xml yaml yml toml jsonl ndjson \
            ipynb parquet feather arrow npy npz pkl pickle rds mat h5 db sqlite spr zip gz bz2 xz zst";
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_among = |names: &str| names.split(' ').any(|name| extension == name);
        let way_on = if is_among(PICTURES) {
            "save it as .csv, and draw that as .svg or .png with `nimtab plot`"
        } else if is_among(OTHERS) {
            "end the name in .csv, .tsv, .md, .tex, .json, .bfile or .terms, or name the format"
        } else {
            return Ok(Self::of_extension(path).unwrap_or(Self::Csv));
        };
        let cause = format!("a table is not written as .{}: {way_on}", extension.display());
        Err(io::Error::new(io::ErrorKind::InvalidInput, cause))
    }

    /// Whether it holds only one numbered sequence of numbers.
    pub(crate) fn is_sequence(self) -> bool {
        matches!(self, Self::Bfile | Self::Terms)
    }
}
