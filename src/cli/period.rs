//! `period`: proved periods of heap games.

use clap::Args;

use super::failure::Failure;
use super::games::GameOptions;
use super::table::{Context, TableArguments};
use crate::solver::PeriodRow;
use crate::tables::Query;

/// The period of each game's Grundy sequence, where the values prove one
#[derive(Args)]
#[command(after_help = "\
Examples:
  nimtab period kayles 0.156 subtract-1-3-4
  nimtab period '0.??' '4.?' --limit 10000
  nimtab period 0.3F laskers-nim all-but-1-2-5
  nimtab period subtract-within-14 --where 'period>100'
  nimtab period 0.6 grundy --limit 200000 --statistics")]
pub(super) struct Period {
    #[command(flatten)]
    games: GameOptions,
    /// The largest heap to compute
    #[arg(long, value_name = "N", default_value_t = PeriodRow::DEFAULT_LIMIT, allow_negative_numbers = true)]
    limit: u64,
    /// Also the rare heaps, the zeros and the sparse space of the heaps that were computed
    #[arg(long)]
    statistics: bool,
}

impl TableArguments for Period {
    fn query(&self, _: &Context) -> Result<Query, Failure> {
        Ok(Query::periods(self.games.get()?, self.limit, self.statistics))
    }
}
