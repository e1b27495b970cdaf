//! Writes the search's letters to the other ranks, and reads theirs.
//!
//! A letter begins with the domain's definitions. A record for each couple follows: its state, the
//! name of its component, and then the facts, or else the nimber and the proof numbers.

use std::sync::atomic::Ordering::Relaxed;

use super::domain::Domain;
use super::facts::{Proved, WORD};
use super::news::{News, State};
use super::numbers::ProofNumbers;
use super::shared::Search;
use crate::engines::exchange::{Exchange, Report};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::runtime::store::{Reader, RecordError, Writer};
use crate::value::Nimber;

/// One thread's look at the post.
pub(super) struct Letters<'a, D> {
    pub(super) search: &'a Search,
    pub(super) exchange: &'a Exchange<News>,
    pub(super) domain: &'a D,
    pub(super) monitor: &'a Monitor,
    pub(super) key: &'a mut Vec<u64>,
    pub(super) spare: &'a mut Vec<usize>,
}

impl<D: Domain> Letters<'_, D> {
    pub(super) fn trade(mut self, report: &mut Report<News>, is_urgent: bool) -> Work<()> {
        let Self { search, exchange, domain, monitor, .. } = self;
        exchange.hand_in(report, is_urgent, monitor, |news, letter| self.write(news, letter));
        let least = exchange.least_kept(search.table.bytes());
        let release = |node: usize| _ = search.nodes.list[node].busy.fetch_sub(1, Relaxed);
        exchange.take_in(monitor, release, |sender, letter, marks| {
            domain.read_definitions(sender, &mut letter.record()?, monitor)?;
            while !letter.is_empty() {
                self.read(sender, &mut letter.record()?, least, marks)?;
            }
            Ok(())
        })
    }

    fn write(&mut self, news: &mut Vec<News>, letter: &mut Writer) {
        let (search, [mut record, mut records]) = (self.search, <[Writer; 2]>::default());
        // Of what has been said about a couple, its first state tells the most.
        news.sort_unstable_by_key(|news| {
            (news.component, news.nimber, !matches!(news.state, State::Settled(_)), news.state)
        });
        news.dedup_by_key(|news| (news.component, news.nimber));
        for &News { component, nimber, state } in &*news {
            let (facts, word) = (search.facts(component), nimber.0 / WORD);
            let numbers = facts.node().and_then(|node| search.nodes.list[node].numbers(nimber));
            search.table.read_key(component, self.key);
            let is_settled = matches!(state, State::Settled(_));
            if !self.domain.is_lasting(self.key) || !is_settled && numbers.is_none() {
                continue;
            }
            self.domain.write_name(self.key, record.number(state.number()));
            if let Some(numbers) = numbers.filter(|_| !is_settled) {
                record.number(nimber.0).number(numbers.packed());
            } else {
                let ruled_out =
                    || Proved::IsNot { word, bits: search.ruled_out(component, facts, word) };
                facts.nimber().map_or_else(ruled_out, Proved::Is).write(&mut record);
            }
            records.record(&mut record);
        }
        self.domain.write_definitions(&mut record);
        letter.record(&mut record);
        letter.rest(&records.written());
    }

    /// A fact below the class `least` is passed over, and so are proof numbers up to that class.
    fn read(
        &mut self,
        sender: usize,
        record: &mut Reader,
        least: u32,
        marks: &mut Vec<usize>,
    ) -> Result<(), RecordError> {
        let (search, state) = (self.search, State::of_number(record.number()?));
        let is_kept = match state {
            State::OnPath => true,
            State::Weighed(class) => class > least,
            State::Settled(class) => class >= least,
        };
        if !is_kept || !self.domain.read_name(sender, record, self.key)? {
            return Ok(());
        }
        if let State::Settled(_) = state {
            return search.restore((self.key, Nimber::ZERO), record);
        }
        let (nimber, numbers) = (Nimber(record.number()?), record.number()?);
        let (component, _) = search.table.insert(self.key);
        if search.has(component, search.facts(component), nimber).is_none()
            && let Some((number, _tenant)) = search.enter(component, self.spare)
        {
            let node = &search.nodes.list[number];
            node.set_numbers(nimber, Some(ProofNumbers::unpacked(numbers)));
            if state == State::OnPath && self.exchange.yields_to(sender) {
                node.busy.fetch_add(1, Relaxed);
                marks.push(number);
            }
        }
        Ok(())
    }
}
