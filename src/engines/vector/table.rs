//! One frame, and what is known of its cells.

use super::frame::Frame;
use super::genera::Genera;
use super::losses::Losses;
use super::mexes::{Mexes, Rule};
use super::misere::{Phyla, Valued};
use crate::engines::columns::{Column, Columns, Values};
use crate::rules::vector::{Sizes, VectorGame};
use crate::runtime::error::Error;
use crate::runtime::machine::prefetch;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::value::{Nimber, Outcome, Phylum, Play};

/// One value of every cell.
#[derive(Clone, Copy)]
enum Sheet {
    Losses(Play),
    Mexes(Play),
    Phyla,
    Genera,
    NimHeaps,
}

impl Sheet {
    /// Those that the columns need, each after those that it rests on.
    fn all_for(columns: Columns) -> impl Iterator<Item = Self> + Clone {
        let has_class = columns.need_class();
        let [normal, misere] = Play::BOTH.map(|play| {
            if has_class || columns.need_grundy(play) {
                Some(Self::Mexes(play))
            } else {
                columns.need_outcome(play).then_some(Self::Losses(play))
            }
        });
        let nim_heaps = columns.has(Column::ShortGenus).then_some(Self::NimHeaps);
        [
            normal,
            misere,
            has_class.then_some(Self::Phyla),
            columns.need_genus().then_some(Self::Genera),
            nim_heaps,
        ]
        .into_iter()
        .flatten()
    }

    /// The least that it takes for this many rows.
    fn bytes(self, frame: &Frame, rows: usize) -> usize {
        let cells = rows * frame.width();
        match self {
            Self::Losses(_) => Losses::ring_bytes(frame, rows),
            Self::Mexes(_) => Mexes::bytes(frame, cells),
            Self::Genera => 2 * Mexes::bytes(frame, cells),
            Self::Phyla | Self::NimHeaps => cells,
        }
    }
}

pub(crate) struct Table {
    frame: Frame,
    losses: [Losses; 2],
    mexes: [Mexes; 2],
    phyla: Phyla,
    genera: Genera,
    nim_heaps: Vec<bool>,
}

impl Table {
    /// An empty table for all positions up to these heaps. It is refused if the columns cannot fit in
    /// this much `memory`. `name` spells the position, for that message.
    pub(crate) fn new(
        game: &VectorGame,
        heaps: &Sizes,
        (columns, memory): (Columns, u64),
        name: impl Fn() -> String,
    ) -> Result<Self, Error> {
        let last = Sheet::all_for(columns).last();
        let job = || match last {
            Some(Sheet::Losses(_)) => format!("the outcome of {}", name()),
            Some(Sheet::Mexes(_)) => format!("the Grundy value of {}", name()),
            Some(Sheet::Phyla) => format!("the class of {}", name()),
            _ => format!("the genus of {}", name()),
        };
        let Some(table) = Self::widened(game, heaps, |side| side) else {
            let most = Frame::MAX_CELLS;
            let cells =
                heaps.iter().map(|&heap| u128::from(heap) + 1).fold(1, u128::saturating_mul);
            return Err(if matches!(last, Some(Sheet::Losses(_))) {
                Error::Limit(format!("{} needs a sweep of more than {most} positions", job()))
            } else {
                Error::memory(&job(), cells.max(most.into()).saturating_mul(4), memory)
            });
        };
        match table.refusal(heaps, columns, memory) {
            Some((needed, most)) => Err(Error::memory(&job(), needed.into(), most)),
            None => Ok(table),
        }
    }

    /// With room for later positions: `widen` makes each side longer.
    pub(super) fn widened(
        game: &VectorGame,
        heaps: &Sizes,
        widen: impl Fn(u64) -> u64,
    ) -> Option<Self> {
        let (losses, mexes, phyla, genera, nim_heaps) = Default::default();
        Some(Self {
            frame: Frame::new(game, heaps, widen)?,
            losses,
            mexes,
            phyla,
            genera,
            nim_heaps,
        })
    }

    /// The bytes that are needed and the most that there may be, if those are too few.
    pub(super) fn refusal(
        &self,
        heaps: &Sizes,
        columns: Columns,
        memory: u64,
    ) -> Option<(u64, u64)> {
        let rows = self.rows_to(heaps)?;
        let bytes = |sheet: Sheet| sheet.bytes(&self.frame, rows) as u64;
        // A value is below the number of cells, and must fit in one.
        let has_mexes = Sheet::all_for(columns).any(|sheet| matches!(sheet, Sheet::Mexes(_)));
        let is_vast = has_mexes && rows * self.frame.width() > u32::MAX as usize;
        let most = if is_vast { memory.min(4 * u64::from(u32::MAX)) } else { memory };
        Some((Sheet::all_for(columns).map(bytes).sum(), most)).filter(|&(needed, _)| needed > most)
    }

    #[inline]
    fn rows_to(&self, heaps: &Sizes) -> Option<usize> {
        Some(self.frame.cell(heaps)? / self.frame.width() + 1)
    }

    /// How many cells of the sheet are known.
    #[inline]
    fn known(&self, sheet: Sheet) -> usize {
        match sheet {
            Sheet::Losses(play) => self.losses[play as usize].rows * self.frame.width(),
            Sheet::Mexes(play) => self.mexes[play as usize].values.len(),
            Sheet::Phyla => self.phyla.by_cell.len(),
            Sheet::Genera => self.genera.settled,
            Sheet::NimHeaps => self.nim_heaps.len(),
        }
    }

    /// How many cells are yet to be swept before these heaps have the columns; `None` if they have no cell.
    #[inline]
    pub(crate) fn lacking(&self, heaps: &Sizes, columns: Columns) -> Option<usize> {
        let known = |sheet| match sheet {
            Sheet::Losses(play) => self.known(sheet).max(self.known(Sheet::Mexes(play))),
            _ => self.known(sheet),
        };
        let least = Sheet::all_for(columns).map(known).min().unwrap_or(usize::MAX);
        Some((self.frame.cell(heaps)? + 1).saturating_sub(least))
    }

    /// Sweeps up to these heaps, with all sheets abreast. After a stop it goes on from there.
    pub(crate) fn fill(&mut self, heaps: &Sizes, columns: Columns, monitor: &Monitor) -> Work<()> {
        let (end, width) = (self.rows_to(heaps).expect("it has their cell"), self.frame.width());
        let sheets = Sheet::all_for(columns);
        let missing = |sheet: Sheet| {
            let bytes = |rows| sheet.bytes(&self.frame, rows);
            bytes(end).saturating_sub(bytes(self.known(sheet) / width))
        };
        monitor.check_room(sheets.clone().map(missing).sum())?;
        let is_by_bits = sheets.clone().all(|sheet| matches!(sheet, Sheet::Losses(_)));
        let batch = self.frame.batch() * if is_by_bits && width >= 64 { 32 } else { 1 };
        let least = sheets.clone().map(|sheet| self.known(sheet) / width).min().unwrap_or(end);
        for start in (least..end).step_by(batch) {
            for sheet in sheets.clone() {
                self.extend(sheet, end.min(start + batch), end, monitor)?;
            }
            monitor.advance((width * batch.min(end - start)) as u64);
        }
        Ok(())
    }

    /// Sweeps one sheet up to the row `end`, on the way to the row `goal`.
    fn extend(&mut self, sheet: Sheet, end: usize, goal: usize, monitor: &Monitor) -> Work<()> {
        let (first, width) = (self.known(sheet), self.frame.width());
        if first >= end * width {
            return Ok(());
        }
        let Self { frame, losses, mexes, phyla, genera, nim_heaps } = self;
        match sheet {
            Sheet::Losses(play) => {
                let losses = &mut losses[play as usize];
                monitor.check_room(size_of_val(&losses.cells[..]))?;
                losses.extend(frame, play, end);
                return Ok(());
            }
            Sheet::Mexes(play) => {
                return mexes[play as usize].extend(frame, Rule::Play(play), [end, goal], monitor);
            }
            Sheet::Genera => return genera.extend(frame, &mexes[1].values, [end, goal], monitor),
            Sheet::Phyla | Sheet::NimHeaps => {}
        }
        let known = Valued { frame, values: mexes.each_ref().map(|mexes| &mexes.values[..]) };
        for row in first / width..end {
            let used = row * width + frame.row(row).len;
            for cell in first.max(row * width)..(row + 1) * width {
                // With multiples, a cell has as many options as a row has cells.
                if cell % 256 == 255 && cell > first {
                    monitor.check()?;
                }
                match (sheet, cell < used) {
                    (Sheet::Phyla, true) => phyla.push(known),
                    (Sheet::Phyla, false) => phyla.by_cell.push(Phylum::Firm),
                    (_, is_used) => nim_heaps.push(is_used && known.is_nim_heap(cell, nim_heaps)),
                }
            }
        }
        Ok(())
    }

    /// What is known of the position with these heaps, as far as the columns ask.
    #[inline]
    pub(crate) fn values(&self, heaps: &Sizes, columns: Columns) -> Values {
        let (mut values, cell) = (Values::default(), self.frame.cell(heaps).unwrap_or(usize::MAX));
        for play in Play::BOTH {
            if let Some(&value) = self.mexes[play as usize].values.get(cell) {
                values.set_grundy(play, Nimber(value.into()));
            } else if cell < self.known(Sheet::Losses(play)) {
                let is_lost = self.losses[play as usize].cells.binary_search(&cell).is_ok();
                values.set_outcome(play, Outcome::p_if(is_lost));
            }
        }
        if let Some(&phylum) = self.phyla.by_cell.get(cell) {
            values.class = Some(self.phyla.class(cell));
            values.set_phylum(phylum);
        }
        if columns.need_genus() && cell < self.known(Sheet::Genera) {
            values.set_exponents(self.genera.exponents(cell, &self.mexes[1].values));
        }
        if let Some(&is_nim_heap) = self.nim_heaps.get(cell) {
            values.set_nim_heap(is_nim_heap);
        }
        values
    }

    /// Starts to load what is known of these heaps. A list of positions may cross the rows.
    #[inline]
    pub(crate) fn prefetch(&self, heaps: &Sizes) {
        let cell = self.frame.cell(heaps).unwrap_or(usize::MAX);
        let sweeps = self.mexes.iter().chain(&self.genera.sweeps);
        sweeps.filter_map(|sweep| sweep.values.get(cell)).for_each(prefetch);
        self.phyla.by_cell.get(cell).into_iter().for_each(prefetch);
    }

    /// The `P`-positions that a sweep for the outcome alone has found, in the frame's order.
    pub(crate) fn losses(&self, play: Play) -> impl ExactSizeIterator<Item = Sizes> {
        self.losses[play as usize].cells.iter().map(|&cell| self.frame.heaps(cell))
    }

    pub(super) fn bytes(&self) -> u64 {
        let sheets = Play::BOTH.map(|play| [Sheet::Losses(play), Sheet::Mexes(play)]);
        let sheets = sheets.into_iter().flatten().chain([Sheet::Phyla, Sheet::NimHeaps]);
        let bytes = |sheet: Sheet| sheet.bytes(&self.frame, self.known(sheet) / self.frame.width());
        let lists = self.losses.iter().map(|losses| size_of_val(&losses.cells[..]));
        let genera = self.genera.sweeps.iter().map(|sweep| size_of_val(&sweep.values[..]));
        sheets.map(bytes).chain(lists).chain(genera).sum::<usize>() as u64
    }
}
