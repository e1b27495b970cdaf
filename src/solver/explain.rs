//! Why a position has its values: its options, the mex, the winning moves, and the condition of
//! tameness that fails. The reasons for several positions are found in one job.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::handle::Solver;
use super::questions::{CustomTask, Questions};
use super::worker::Worker;
use crate::engines::columns::{Column, Columns, Values, WinningMove};
use crate::rules::tartan::Tartan;
use crate::rules::{Component, Position, Scratch};
use crate::runtime::error::Error;
use crate::runtime::stop::Work;
use crate::value::{Class, NimValues, Play, tameness};

/// The most components, summed over the options of a position.
const MAX_LISTED: usize = 100_000;

/// A position's options with their values. It is displayed as `solve --explain` writes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The values of the position itself.
    pub values: Values,
    /// All of its options; or if they are too many, a winning move for each kind of play.
    pub options: Vec<ExplainedOption>,
    /// How many options are not listed.
    pub unlisted: u128,
    /// False if the options were too many to count, so that there may be more.
    pub is_counted: bool,
    pub(crate) position: Position,
    pub(crate) name: String,
    pub(crate) columns: Vec<Column>,
    /// What is to blame for a value that is not known.
    pub(crate) stopper: String,
}

impl Explanation {
    /// The class can be explained only by the nim-values.
    pub(crate) fn columns_for(asked: &[Column]) -> Vec<Column> {
        let lacks_values = asked.contains(&Column::Class) && !asked.contains(&Column::NimValues);
        lacks_values.then_some(Column::NimValues).into_iter().chain(asked.iter().copied()).collect()
    }
}

/// One option of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainedOption {
    /// What the move leaves.
    pub position: Position,
    /// The values of the option.
    pub values: Values,
    /// For a wild option, the numbers of the conditions of tameness that it is known to fail.
    pub fails: Vec<usize>,
}

impl ExplainedOption {
    pub(crate) fn is_wild(&self) -> bool {
        self.values.class() == Some(Class::Wild)
    }
}

impl Position {
    pub(crate) fn listed_options(&self) -> Result<Vec<Self>, Error> {
        self.options(MAX_LISTED)?.ok_or_else(|| {
            Error::Limit(format!(
                "options are listed only where they have at most {MAX_LISTED} components in all"
            ))
        })
    }

    /// How many options it has, and whether that is all. Moves in unequal parts leave unequal sums.
    fn count_options(&self) -> Result<(u128, bool), Error> {
        self.distinct_places().into_iter().try_fold((0, true), |(all, is_all), place| {
            let (count, is_whole) = count_options(&self.components[place])?;
            Ok((all + count, is_all && is_whole))
        })
    }
}

fn count_options(component: &Component) -> Result<(u128, bool), Error> {
    Ok(match component {
        Component::Nim(size) => ((*size).into(), true),
        Component::Heap(game, size) if game.is_basic() => (game.count_moves(*size as usize), true),
        Component::Heap(game, size) => {
            let mut count = 0;
            let walk = game.options(*size as usize, |_| {
                count += 1;
                if count >= 3 * MAX_LISTED { Break(()) } else { Continue(()) }
            });
            (count as u128, walk.is_continue())
        }
        Component::Keyed(rules, key) => {
            if let Some(Tartan(games)) = rules.tartan() {
                let count = |at: usize| count_options(&Component::Heap(games[at].clone(), key[at]));
                let (rows, columns) = (count(0)?, count(1)?);
                return Ok((rows.0 * columns.0, rows.1 && columns.1));
            }
            let (mut met, mut moves) = (FxHashSet::default(), 0);
            let walk = component.options(&mut Scratch::default(), |mut option| {
                option.sort_unstable();
                moves += usize::from(!met.insert(option));
                let is_enough = moves + met.len() > 3 * MAX_LISTED;
                Ok::<_, Error>(if is_enough { Break(()) } else { Continue(()) })
            })?;
            (met.len() as u128, walk.is_continue())
        }
    })
}

impl Solver {
    /// Why each position has its values in these columns.
    ///
    /// ```
    /// let why = nimtab::Solver::new()?.explain(&["T4".parse()?], &[nimtab::Column::Grundy])?;
    /// assert_eq!(why[0].options.len(), 4);
    /// assert!(why[0].to_string().contains("wins by a move to T1+T1"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn explain(
        &self,
        positions: &[Position],
        columns: &[Column],
    ) -> Result<Vec<Explanation>, Error> {
        let columns = Explanation::columns_for(columns);
        let (shown, plays) = (Columns::of(&columns), Columns::of(&columns).plays());
        // A table marks the options that win by their outcomes.
        let asked: Columns =
            columns.iter().copied().chain(plays.clone().map(Column::outcome_in)).collect();
        let with_moves = asked.iter().chain(plays.clone().map(Column::move_in)).collect();
        let lists = positions.iter().map(|position| position.options(MAX_LISTED));
        let lists: Vec<_> = lists.collect::<Result<_, _>>()?;
        let rows: Vec<_> =
            positions.iter().chain(lists.iter().flatten().flatten()).cloned().collect();
        let wanted =
            |row| if lists.get(row).is_some_and(Option::is_none) { with_moves } else { asked };
        let wanted: Vec<_> = (0..rows.len()).map(wanted).collect();

        let failures: Vec<_> = positions.iter().map(|_| OnceLock::new()).collect();
        let custom_tasks = failures.iter().enumerate().filter_map(|(row, found)| {
            let options = lists[row].as_ref().filter(|_| shown.has(Column::Class))?;
            let work = Box::new(move |worker: &mut Worker| {
                failed_conditions(&positions[row], options, worker)
                    .map(|failed| _ = found.set(failed))
            });
            Some(CustomTask { work, row: Some(row) })
        });
        let custom_tasks = &custom_tasks.collect::<Vec<_>>();
        let rows = Questions { positions: &rows, columns: &wanted, ..Questions::default() };
        let mut values = self.answer(&Questions { custom_tasks, ..rows })?.values;

        let mut later = values.split_off(positions.len()).into_iter();
        let explain = |(row, values): (usize, Values)| {
            let (position, mut unlisted) = (&positions[row], (0, true));
            let options: Vec<_> = if let Some(list) = &lists[row] {
                list.iter().cloned().zip(later.by_ref()).collect()
            } else {
                let (moves, (count, is_counted)) =
                    (self.winning_options(&values, asked)?, position.count_options()?);
                unlisted = (count.saturating_sub(moves.len() as u128), is_counted);
                moves
            };
            let mut fails = failures[row].get().into_iter().flatten();
            let mut next = || fails.next().cloned().unwrap_or_default();
            let option = |(position, values)| ExplainedOption { position, values, fails: next() };
            Ok(Explanation {
                values,
                options: options.into_iter().map(option).collect(),
                unlisted: unlisted.0,
                is_counted: unlisted.1,
                position: position.clone(),
                name: position.to_string(),
                columns: columns.clone(),
                stopper: "a limit".into(),
            })
        };
        values.into_iter().enumerate().map(explain).collect()
    }

    fn winning_options(
        &self,
        values: &Values,
        columns: Columns,
    ) -> Result<Vec<(Position, Values)>, Error> {
        let found = Play::BOTH.into_iter().filter_map(|play| match values.move_in(play)? {
            WinningMove::To(option) => Some(option.clone()),
            WinningMove::None => None,
        });
        let mut options: Vec<_> = found.collect();
        options.dedup_by_key(|option| option.clone().sorted());
        let solved = self.solve(&options, &columns.iter().collect::<Vec<_>>())?;
        Ok(options.into_iter().zip(solved).collect())
    }
}

/// For each option of a wild position, the numbers of the conditions of tameness that it fails.
fn failed_conditions(
    position: &Position,
    options: &[Position],
    worker: &mut Worker,
) -> Work<Vec<Vec<usize>>> {
    if worker.misere.tame_values(&position.components)?.is_some() {
        return Ok(Vec::new());
    }
    let both = |worker: &mut Worker, sum| {
        Work::Ok(NimValues::new(worker.normal.of_sum(sum)?, worker.misere.misere_grundy(sum)?))
    };
    let tame = |worker: &mut Worker, games: &[Position]| {
        games
            .iter()
            .map(|game| worker.misere.tame_values(&game.components))
            .collect::<Work<Vec<_>>>()
    };
    let (values, classes) = (both(worker, &position.components)?, tame(worker, options)?);
    let wild = || (0..options.len()).filter(|&place| classes[place].is_none());
    let tame_options: Vec<_> = classes.iter().flatten().copied().collect();
    let mut fails = vec![Vec::new(); options.len()];
    for place in wild() {
        let theirs = both(worker, &options[place].components)?;
        fails[place].extend(tameness::failed_among_options(values, theirs, &tame_options));
    }
    // The replies cost far more than the options, so they are solved only if need be.
    if values.class_if_tame() != Class::Wild && fails.iter().all(Vec::is_empty) {
        for place in wild() {
            let Some(replies) = options[place].options(MAX_LISTED)? else { continue };
            let replies: Vec<_> = tame(worker, &replies)?.into_iter().flatten().collect();
            fails[place].extend(tameness::failed_among_replies(values, &replies));
        }
    }
    Ok(fails)
}
