//! Writes the letters of the search over shapes to the other ranks, and reads theirs.
//!
//! A letter is a list of places in the counts of busy couples, and then the facts. Each of those has
//! its class, its shape and its 16 bits.

use std::sync::atomic::Ordering::Relaxed;

use super::facts::Facts;
use super::shared::{News, ShapeSearch};
use crate::engines::exchange::{Exchange, Report};
use crate::rules::boards::shape::Shape;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::runtime::store::{Reader, RecordError, Writer};

/// One thread's look at the post. It must not hold the tables, which may have to grow.
pub(super) fn trade(
    (search, exchange): (&ShapeSearch, &Exchange<News>),
    report: &mut Report<News>,
    is_urgent: bool,
    monitor: &Monitor,
) -> Work<()> {
    exchange.hand_in(report, is_urgent, monitor, |news, letter| write(news, letter));
    let least = exchange.least_kept(search.bytes());
    let release = |place: usize| _ = search.busy[place].fetch_sub(1, Relaxed);
    exchange.take_in(monitor, release, |sender, letter, marks| {
        for _ in 0..letter.number::<usize>()? {
            let place = usize::from(letter.number::<u16>()?);
            if exchange.yields_to(sender) {
                search.busy[place].fetch_add(1, Relaxed);
                marks.push(place);
            }
        }
        while !letter.is_empty() {
            let (class, shape, facts) = read_fact(letter)?;
            if class >= least {
                search.restore(shape, facts.proved(), monitor)?;
            }
        }
        // The threads look whether a couple on their path is among these.
        search.news.fetch_add(1, Relaxed);
        Ok(())
    })
}

fn write(news: &[News], letter: &mut Writer) {
    let places = news.iter().filter_map(|news| match *news {
        News::OnPath(place) => Some(place),
        News::Settled { .. } => None,
    });
    let mut places: Vec<_> = places.collect();
    places.sort_unstable();
    places.dedup();
    letter.numbers(places.into_iter());
    for news in news {
        if let News::Settled { class, shape, facts } = *news {
            letter.number(class).number(shape.cells).number(shape.width).number(facts.0);
        }
    }
}

fn read_fact(letter: &mut Reader) -> Result<(u32, Shape, Facts), RecordError> {
    let (class, cells, width) = (letter.number()?, letter.number()?, letter.number()?);
    Ok((class, Shape { cells, width }, Facts(letter.number()?)))
}
