//! Tables whose rows are positions, with their certificates.

use std::path::PathBuf;

use clap::Args;

use super::options::ColumnOptions;
use super::output::{Output, OutputOptions, destination};
use super::{Failure, Session};
use crate::report::Cell;
use crate::{Column, Position, Values, certificate};

/// The names of the rows, and their positions.
pub(super) type Named = (Vec<String>, Vec<Position>);

#[derive(Args)]
pub(super) struct PositionOptions {
    #[command(flatten)]
    pub(super) columns: ColumnOptions,
    #[command(flatten)]
    pub(super) output: OutputOptions,
    /// Also write a certificate of the outcomes and Grundy values found, for `nimtab verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
}

impl PositionOptions {
    /// `keys` head the rows of the table, where they are not the names.
    pub(super) fn write(
        &self,
        session: &Session,
        output: &Output,
        (names, positions): &Named,
        keys: Option<&[String]>,
    ) -> Result<(), Failure> {
        let (columns, keys) = (output.columns(self.columns.get())?, keys.unwrap_or(names));
        let Some(proof) = self.proof.as_deref().map(destination).transpose()? else {
            return write(
                session,
                output,
                keys,
                columns,
                session.solver.solve(positions, columns)?,
            );
        };
        if proof.is_same_as(&output.to) {
            return Err(Failure::Input(format!("--proof and the table would both go to {proof}")));
        }
        let proved = session.solver.prove(positions, columns)?;
        // Neither file is lost for the failure of the other.
        let certified = session.write_bytes(&proof, |out| {
            certificate::write(out, names.iter().zip(&proved.rows), &proved.claims)
        });
        certified.and(write(session, output, keys, columns, proved.values))
    }
}

pub(super) fn write(
    session: &Session,
    output: &Output,
    names: &[String],
    columns: &[Column],
    values: Vec<Values>,
) -> Result<(), Failure> {
    let keys = names.iter().map(|name| [Cell::text(name)]);
    session.write_values(output, &["position"], columns, keys.zip(values))
}
