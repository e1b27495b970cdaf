//! Recomputes what a table states, cell by cell.

mod answers;
mod measure;
mod table;

pub(crate) use answers::{Answers, Question};
pub(crate) use measure::{Measure, game};
pub(crate) use table::{Row, Subject, Table};
