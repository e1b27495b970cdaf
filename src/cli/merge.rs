//! `merge`: the shards of a job, or stores, joined.

use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::Failure;
use super::layout::LayoutOptions;
use super::message::tell;
use super::output::OutputOptions;
use super::session::{Session, tell_of_torn_ends};
use super::source::Source;
use crate::runtime::store::StoreError;
use crate::tables::{Merger, Refusal};

/// Join the shards of one job, or join stores
#[derive(Args)]
#[command(after_help = "\
The table is that of the job without --shard, by default in the format of the first shard. Stores
are added to the store that --out names. It exits 1 on a conflict, and 3 if a shard is missing.

Examples:
  nimtab merge part-1.csv part-2.csv --out periods.csv
  nimtab merge store-1 store-2 --out store
  nimtab merge store --out smaller --compact
  find parts -name '*.csv' | nimtab merge --files-from - --out all.csv")]
pub(super) struct Merge {
    /// Tables that --shard wrote, in any order; or folders that --store made
    #[arg(value_name = "FILE", required_unless_present = "files_from")]
    files: Vec<PathBuf>,
    /// Also join those that LIST names, one a line; - is standard input
    #[arg(long, value_name = "LIST")]
    files_from: Option<PathBuf>,
    /// Write a new store that has each result once, and opens faster
    #[arg(long)]
    compact: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    layout: LayoutOptions,
}

impl Merge {
    pub(super) fn run(&self, session: &Session) -> Result<(), Failure> {
        let files = self.all_files()?;
        if let Some(path) = files.iter().find(|path| self.compact && !path.is_dir()) {
            let cause = "is not a folder that --store made, and only stores can be compacted";
            return Err(Failure::Input(format!("--compact: {} {cause}", path.display())));
        }
        if !files.iter().any(|path| path.is_dir()) {
            return self.join_tables(&files, session);
        }
        if let Some(file) = files.iter().find(|path| path.is_file()) {
            let cause = "is a file among folders: merge tables and stores apart";
            return Err(Failure::Input(format!("{} {cause}", file.display())));
        }
        self.join_stores(&files, session)
    }

    fn all_files(&self) -> Result<Vec<PathBuf>, Failure> {
        let mut files = self.files.clone();
        if let Some(list) = &self.files_from {
            let list = Source::read(list)?;
            files.extend(list.text.lines().filter(|line| !line.is_empty()).map(PathBuf::from));
            if files.is_empty() {
                let cause = "names no file; give one table or store a line";
                return Err(Failure::Input(format!("--files-from: {} {cause}", list.name)));
            }
        }
        Ok(files)
    }

    fn join_tables(&self, files: &[PathBuf], session: &Session) -> Result<(), Failure> {
        let request = self.layout.request(&self.output.conditions);
        if request.layout.is_none() || request.chooses() {
            self.output.refuse_sequence()?;
        }
        let (mut output, mut merger) = (self.output.any()?, Merger::default());
        for path in files {
            let source = Source::read(path)?;
            merger.add(&source.name, &source.text).map_err(|refusal| match refusal {
                Refusal::Unreadable(fault) => source.failure(&fault),
                Refusal::Conflict(fault) => Failure::Differs(source.describe(&fault)),
            })?;
        }
        output.format = self.output.named_format().or(merger.format).unwrap_or(output.format);
        session.write(&output, merger.finish(&request)?)
    }

    /// Nothing is added unless all of the stores are sound and agree.
    fn join_stores(&self, folders: &[PathBuf], session: &Session) -> Result<(), Failure> {
        let OutputOptions { out, format, .. } = &self.output;
        let Some(out) = out.as_ref().filter(|out| *out != Path::new("-") && format.is_none())
        else {
            let cause = "stores are joined into a folder: give --out DIR, and no --format";
            return Err(Failure::Input(cause.into()));
        };
        let failure = |error: &StoreError| match error {
            StoreError::Conflict(_) => Failure::Differs(format!("conflict: {error}")),
            StoreError::Stopped => {
                Failure::Missing("the stores were not all checked, and none was joined".into())
            }
            StoreError::Taken(_) => Failure::Input(format!("--compact: {error}")),
            _ => error.into(),
        };
        let Session { solver, stop, .. } = session;
        let (stop, opened) = (stop.clone(), tell_of_torn_ends);
        let (bytes, done) = if self.compact {
            (solver.write_compact(out, folders, stop, opened, failure)?, "written")
        } else {
            (solver.join_stores(out, folders, stop, opened, failure)?, "added")
        };
        tell(format_args!("{}: {bytes} bytes {done}", out.display()));
        Ok(())
    }
}
