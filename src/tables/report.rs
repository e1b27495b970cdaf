//! All that comes of a table's work, besides its rows.

use std::cell::Cell;
use std::rc::Rc;

use crate::runtime::error::Error;
use crate::solver::Proof;

#[derive(Default)]
pub(crate) struct Report {
    /// Markdown and LaTeX show them under the table.
    pub(crate) notes: Vec<String>,
    pub(crate) flaw: Option<Flaw>,
    /// Whether a stop came before all rows of the job were listed.
    pub(crate) is_list_cut: bool,
    /// In words, how far the rows that meet the conditions are complete, if not to the end.
    pub(crate) gap: Option<String>,
    pub(crate) certificate: Option<Certificate>,
    /// The rows that there will be, if their stream cannot tell.
    pub(crate) rows: u64,
    pub(crate) late: Rc<Late>,
}

/// What is learned only while the rows are taken.
#[derive(Default)]
pub(crate) struct Late {
    /// Why they have ended early.
    pub(crate) error: Cell<Option<Error>>,
    /// In words, how far the work came before a limit, where no row shows it.
    pub(crate) reach: Cell<Option<String>>,
}

/// Why a table that has been written is no full success.
pub(crate) enum Flaw {
    /// Some cells are not known.
    Unknown,
    /// It is incomplete in the way that the text says.
    Missing(String),
    /// Values differ that should not.
    Differs(String),
}

pub(crate) struct Certificate {
    pub(crate) proof: Proof,
    /// The text of each position that was to be proved.
    pub(crate) names: Vec<String>,
}
