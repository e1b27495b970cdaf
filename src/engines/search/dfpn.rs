//! One thread's descent through the couples.

use std::sync::atomic::Ordering::Relaxed;

use super::depth_first::{Descent, OpenStacks};
use super::domain::Domain;
use super::expand::Expander;
use super::facts::{Facts, Proved, SMALL, WORD};
use super::leads::{Lead, Tally, Test};
use super::letters::Letters;
use super::news::{News, State};
use super::node::{Choice, Choices, SearchNode, Tenant};
use super::numbers::{Guess, ProofNumbers};
use super::shared::Search;
use crate::engines::exchange::{Exchange, Noise, Report, class};
use crate::runtime::machine::deeper;
use crate::runtime::memo::Entry;
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::{Stopped, Work};
use crate::value::Nimber;

/// The options that are made between two looks at the monitor: a few milliseconds.
const DESCENT: u64 = 5_000;
/// The next batch is listed once the best move looks dearer than this for each option so far.
const BATCH_WORK: f64 = 36.0;
/// The share of a first guess at a loss that stands for the options which are not yet listed.
const UNLISTED: f32 = 0.6;
/// How much dearer the test of a part looks for each nimber already ruled out, up to eight of them.
const ESCALATION: f32 = 1.6;
/// A smaller part that is this many nimbers ahead of the largest waits while that one is tested,
/// since finding a nimber costs more for each value below it.
const HEAD_START: u64 = 2;

/// The proof numbers of a couple are told to other ranks once it has taken this many options.
const WEIGHED: u64 = 100;

/// The sweep passes one node for this many options, once there are more than a few nodes. It goes
/// faster where a node lists all its options at once, since such lists are long and cheap to make again.
const WORK_PER_SWEPT_NODE: u64 = 64;
const WORK_PER_SWEPT_WHOLE_LIST: u64 = 14;
const FEW_NODES: usize = 4096;

/// A search below a couple ends when a number reaches its threshold.
#[derive(Clone, Copy)]
struct Thresholds {
    win: f32,
    loss: f32,
    either: f32,
}

const UNBOUNDED: Thresholds =
    Thresholds { win: f32::INFINITY, loss: f32::INFINITY, either: f32::INFINITY };

/// One thread's buffers and progress in a search.
pub(crate) struct Searcher<'a, D: Domain> {
    pub(super) search: &'a Search,
    pub(super) domain: D,
    monitor: &'a Monitor,
    expander: Expander<D::Scratch>,
    stacks: OpenStacks,
    /// The free nodes that this thread has at hand during a question.
    spare: Vec<usize>,
    /// The couples that have been visited, with their hints at the time, if they are to be learned from.
    pub(super) visited: Option<Vec<(Entry, Nimber, u16)>>,
    /// What is to be told to other ranks, and the noise by which this one steers apart from them.
    report: Report<News>,
    noise: Option<Noise>,
    /// Whether this thread has settled the couple that it is leaving.
    has_settled: bool,
    /// The expander's work at which the present descent ends.
    descent_end: u64,
    /// Whether the present descent has listed or proved anything.
    has_news: bool,
    /// The present depth, and the greatest of the present descent.
    depths: (u32, u32),
}

impl<'a, D: Domain> Searcher<'a, D> {
    pub(crate) fn new(search: &'a Search, domain: D, monitor: &'a Monitor) -> Self {
        let (stacks, spare, visited, descent_end, has_news, depths) = Default::default();
        let (report, has_settled) = Default::default();
        let expander = Expander::new(domain.scratch());
        let noise = search.exchange.as_ref().and_then(Exchange::noise);
        Self {
            search,
            domain,
            monitor,
            expander,
            stacks,
            spare,
            visited,
            report,
            noise,
            has_settled,
            descent_end,
            has_news,
            depths,
        }
    }

    /// The nimber, if it has been found.
    pub(crate) fn known_nimber(&self, key: &[u64]) -> Option<Nimber> {
        self.search.known_nimber(key).or_else(|| self.domain.known_nimber(key))
    }

    /// Whether the component has this nimber.
    pub(crate) fn has_nimber(&mut self, key: &[u64], nimber: Nimber) -> Work<bool> {
        // Such a couple has a move to every smaller nimber, so it is better to try those in turn.
        if nimber.0 >= WORD {
            return Ok(self.nimber_below(key, Nimber(nimber.0.saturating_add(1)))? == Some(nimber));
        }
        self.settle(self.search.table.insert(key).0, nimber)
    }

    pub(crate) fn nimber(&mut self, key: &[u64]) -> Work<Nimber> {
        Ok(self.nimber_below(key, Nimber(u64::MAX))?.expect("a mex is below the number of options"))
    }

    /// The component's nimber, if that is below the bound.
    fn nimber_below(&mut self, key: &[u64], bound: Nimber) -> Work<Option<Nimber>> {
        let (component, _) = self.search.table.insert(key);
        loop {
            let least = self.search.least_possible(component, self.search.facts(component));
            if least >= bound {
                return Ok(None);
            } else if self.settle(component, least)? {
                return Ok(Some(least));
            }
        }
    }

    fn settle(&mut self, component: Entry, nimber: Nimber) -> Work<bool> {
        let (exchange, began) = (self.search.exchange.as_ref(), self.expander.work);
        let (mut length, mut guess) = (exchange.map_or(DESCENT, |to| to.stride), None);
        loop {
            if let Some(has) = self.search.has(component, self.search.facts(component), nimber) {
                return Ok(has);
            }
            // Even the shortest turn has one descent.
            if guess.is_none() { self.monitor.check_limits(0) } else { self.monitor.check() }?;
            if self.search.is_full() {
                return Err(Stopped::Memory);
            }
            let start = self.expander.work;
            (self.descent_end, self.has_news, self.depths) = (start + length, false, (0, 0));
            let Self { search, domain, expander, monitor, .. } = self;
            let guess =
                *guess.get_or_insert_with(|| expander.guess((search, domain), component, monitor));
            let descent = self.visit(component, nimber, guess, UNBOUNDED);
            let work = self.expander.work - start;
            if self.has_news && self.search.nodes.list.count() > FEW_NODES {
                self.search.table.read_key(component, &mut self.expander.key);
                let is_in_batches = self.domain.orders_options(&self.expander.key);
                let pace =
                    if is_in_batches { WORK_PER_SWEPT_NODE } else { WORK_PER_SWEPT_WHOLE_LIST };
                self.search.sweep((work / pace) as usize, &mut self.spare);
            }
            let traded = exchange.map_or(Ok(()), |exchange| {
                // The others must hear at once of the end of a long question.
                let Self { search, ref domain, monitor, .. } = *self;
                let is_urgent = self.expander.work - began >= exchange.stride
                    && search.has(component, search.facts(component), nimber).is_some();
                let (key, spare) = (&mut self.expander.key, &mut self.spare);
                self.report.work += work;
                let letters = Letters { search, exchange, domain, monitor, key, spare };
                letters.trade(&mut self.report, is_urgent)
            });
            self.search.nodes.give_all_back(&mut self.spare);
            self.monitor.advance(work);
            traded.and(descent)?;
            // In a long game the way down may take a whole descent.
            length = if self.has_news { length } else { length.saturating_mul(2).min(1 << 40) };
        }
    }

    fn record(&mut self, component: Entry, proved: Proved) {
        (self.has_news, self.has_settled) = (true, true);
        self.search.record(&self.domain, component, proved, &mut self.expander.key);
    }

    fn visit(
        &mut self,
        component: Entry,
        nimber: Nimber,
        guess: Guess,
        thresholds: Thresholds,
    ) -> Work<()> {
        /// The work that a descent gains for each new level, so that a long game is not entered
        /// again and again.
        const LEVEL: u64 = 8;
        self.depths.0 += 1;
        if self.depths.0 > self.depths.1 {
            (self.depths.1, self.descent_end) = (self.depths.0, self.descent_end + LEVEL);
            if self.depths.1.is_multiple_of(1024) {
                self.monitor.check_limits(0)?;
            }
        }
        let result = deeper(|| {
            if guess.is_small() {
                return self.settle_small(component, nimber);
            }
            let search = self.search;
            let Some((number, tenant)) = search.enter(component, &mut self.spare) else {
                return Ok(());
            };
            let node = &search.nodes.list[number];
            if let Some(visited) = self.visited.as_mut().filter(|_| node.numbers(nimber).is_none())
            {
                let hints = self.expander.hints((search, &self.domain), component, self.monitor);
                visited.push((component, nimber, hints));
            }
            node.is_recent.store(true, Relaxed);
            node.busy.fetch_add(1, Relaxed);
            let start = self.expander.work;
            let mut steps =
                std::iter::repeat_with(|| self.step((node, &tenant), nimber, guess, thresholds));
            let end = steps.find(|goes_on| !matches!(goes_on, Ok(true)));
            node.busy.fetch_sub(1, Relaxed);
            if let Some(exchange) = &search.exchange {
                self.report((component, nimber), node, self.expander.work - start, exchange);
            }
            if search.has(component, search.facts(component), nimber).is_some() {
                node.set_numbers(nimber, None);
                drop(tenant);
                search.free_if_done(number, &mut self.spare);
            }
            end.transpose().map(drop)
        });
        self.depths.0 -= 1;
        result
    }

    /// Notes what the other ranks should hear of a visit that has made `work` options.
    fn report(
        &mut self,
        (component, nimber): (Entry, Nimber),
        node: &SearchNode,
        work: u64,
        exchange: &Exchange<News>,
    ) {
        let work = work + u64::from(node.work.load(Relaxed));
        node.work.store(work.try_into().unwrap_or(u32::MAX), Relaxed);
        let (news, report) = (|state| News { component, nimber, state }, &mut self.report);
        if std::mem::take(&mut self.has_settled) {
            report.news.extend(exchange.sends(work).then(|| news(State::Settled(class(work)))));
        } else if self.expander.work >= self.descent_end {
            report.path.push(news(State::OnPath));
        } else if work >= WEIGHED {
            report.news.push(news(State::Weighed(class(work))));
        }
    }

    fn settle_small(&mut self, component: Entry, nimber: Nimber) -> Work<()> {
        let Self { search, domain, monitor, stacks, expander, has_news, report, .. } = self;
        let Expander { scratch, key, work, .. } = expander;
        let news = &mut report.news;
        *has_news = true;
        Descent { search, domain: &*domain, monitor, stacks, scratch, key, work, news }
            .settle(component, nimber)
    }

    /// Updates the couple's numbers and searches its most promising move, unless it is time to go up.
    fn step(
        &mut self,
        (node, tenant): (&SearchNode, &Tenant),
        nimber: Nimber,
        guess: Guess,
        thresholds: Thresholds,
    ) -> Work<bool> {
        let (search, component) = (self.search, tenant.component);
        // The batches are read before the facts, since the options left out of a batch were
        // recorded as facts before the batch was set.
        let last = tenant.batches().enumerate().last();
        let facts = search.facts(component);
        if search.has(component, facts, nimber).is_some() {
            return Ok(false);
        }
        let Some((earlier, last)) = last else {
            return Ok(self
                .list(component, 0, nimber)?
                .map(|batch| tenant.choices.set(batch.into()))
                .is_some());
        };

        let so_far = || node.numbers(nimber).unwrap_or_else(|| guess.beside(nimber));
        let (mut tally, mut ruled_out) = (Tally::new(self.noise, so_far), facts.small());
        for smaller in nimber.lower() {
            if smaller.0 == SMALL || smaller.0 > 0 && smaller.0.is_multiple_of(WORD) {
                ruled_out = search.ruled_out(component, facts, smaller.0 / WORD);
            }
            if ruled_out >> (smaller.0 % WORD) & 1 == 0 {
                let lead = Lead { busy: 0, ..self.lead(component, facts, &guess, smaller) };
                tally.add(lead, smaller.0 as u32);
            }
        }
        for batch in tenant.batches().take(earlier + 1) {
            self.expander.work += 1 + batch.list.len() as u64 / 32;
            let mut sides = &batch.sides[..];
            for choice in &batch.list {
                let its_sides;
                (its_sides, sides) = sides.split_at(choice.sides as usize);
                tally.add(self.follow(component, choice, its_sides, nimber)?, choice.hash);
            }
        }
        if let Some(first) = last.end {
            // The next batch may well have a move that is known to win, or a cheaper one.
            if f64::from(tally.win) > BATCH_WORK * f64::from(first) {
                let listed = self.list(component, first, nimber)?;
                return Ok(listed.map(|batch| last.next.set(batch.into())).is_some());
            }
            tally.sum += UNLISTED * guess.by_size().loss;
        }
        let Some((_, best)) = tally.best else {
            self.record(component, Proved::Is(nimber));
            return Ok(false);
        };
        if tally.win == 0.0 {
            self.record(component, Proved::is_not(nimber));
            return Ok(false);
        }
        let kept = guess.kept(nimber);
        let numbers = ProofNumbers::open(tally.win * kept.win, tally.sum * kept.loss);
        node.set_numbers(nimber, Some(numbers));
        let enough = numbers.win >= thresholds.win
            || numbers.loss >= thresholds.loss
            || numbers.either() >= thresholds.either;
        if enough || self.expander.work >= self.descent_end {
            return Ok(false);
        }

        let (mut win_limit, mut loss_limit) = (thresholds.win, thresholds.loss);
        if thresholds.either.is_finite() {
            if numbers.win < numbers.loss {
                win_limit = win_limit.min(thresholds.either);
            } else {
                loss_limit = loss_limit.min(thresholds.either);
            }
        }
        let at_least = |limit: f32, now: f32| limit.max(now * 1.01);
        let loss = at_least(tally.patience(win_limit / kept.win), best.numbers.loss);
        let room = (loss_limit - numbers.loss) / kept.loss;
        let win = at_least(best.numbers.win + room, best.numbers.win);
        let thresholds = match best.test {
            None => Thresholds { win, loss, ..UNBOUNDED },
            Some(Test { work, weight }) => {
                let slack = (win - best.numbers.win).min(loss - best.numbers.loss);
                Thresholds { either: at_least(work + slack / weight, work), ..UNBOUNDED }
            }
        };
        let mut next = best.couple.0;
        if let (Entry::NONE, Some(choice)) = (next, best.choice) {
            next =
                self.expander.resolve((search, &self.domain), component, choice, self.monitor)?;
        }
        self.visit(next, best.couple.1, *best.guess, thresholds)?;
        Ok(true)
    }

    fn list(&mut self, component: Entry, first: u32, wanted: Nimber) -> Work<Option<Choices>> {
        self.has_news = true;
        let Self { search, domain, monitor, expander, .. } = self;
        let batch = expander.expand((search, domain), component, (first, wanted), monitor)?;
        self.has_settled = batch.is_none();
        Ok(batch)
    }

    #[inline]
    fn lead<'c>(
        &self,
        component: Entry,
        facts: Facts,
        guess: &'c Guess,
        nimber: Nimber,
    ) -> Lead<'c> {
        let (numbers, busy) = match (self.search.has(component, facts, nimber), facts.node()) {
            (Some(false), _) => (ProofNumbers::WON, 0),
            (Some(true), _) => (ProofNumbers::LOST, 0),
            (None, Some(node)) => {
                let node = &self.search.nodes.list[node];
                (
                    node.numbers(nimber).unwrap_or_else(|| guess.beside(nimber)),
                    node.busy.load(Relaxed),
                )
            }
            (None, None) => (guess.beside(nimber), 0),
        };
        Lead { numbers, busy, couple: (component, nimber), guess, choice: None, test: None }
    }

    /// What is known of a choice of `component`, added to \*`nimber`.
    #[inline]
    fn follow<'c>(
        &mut self,
        component: Entry,
        choice: &'c Choice,
        sides: &'c [(Entry, Guess)],
        nimber: Nimber,
    ) -> Work<Lead<'c>> {
        let search = self.search;
        let mut main = Entry(choice.main.load(Relaxed));
        if main == Entry::NONE && search.table.may_hold(choice.hash) {
            main =
                self.expander.resolve((search, &self.domain), component, choice, self.monitor)?;
        }
        let facts = if main == Entry::NONE { Facts::default() } else { search.facts(main) };
        let mut nimber = nimber + Nimber(choice.nimber.into());
        // One open part, as a rule the largest, is asked for the nimber that is wanted. The others
        // are tested for their least possible one, and the search goes to the smallest of them.
        let (mut last, mut tested, mut tests) = ((main, facts, &choice.guess), None, 0.0);
        for &(side, ref guess) in sides.iter().rev() {
            let facts = search.facts(side);
            if let Some(known) = facts.nimber() {
                nimber += known;
                continue;
            }
            if let Some(known) = last.1.nimber() {
                (nimber, last) = (nimber + known, (side, facts, guess));
                continue;
            }
            let mut lead = self.lead(side, facts, guess, search.least_possible(side, facts));
            if tested.is_none() && last.0 == main {
                let least = match main {
                    Entry::NONE => Nimber::ZERO,
                    _ => search.least_possible(main, last.1),
                };
                if lead.couple.1.0 >= least.0 + HEAD_START {
                    lead = Lead { choice: Some(choice), ..self.lead(main, last.1, last.2, least) };
                    last = (side, facts, guess);
                }
            }
            let weight = ESCALATION.powi(lead.couple.1.0.min(8) as i32);
            let test = Test { work: lead.numbers.either().max(1.0), weight };
            (tested, tests) = (Some(Lead { test: Some(test), ..lead }), tests + test.work * weight);
        }
        let (last, facts, guess) = last;
        Ok(match tested {
            Some(lead) => Lead {
                numbers: ProofNumbers {
                    win: guess.by_size().win + tests,
                    loss: guess.by_size().loss + tests,
                },
                ..lead
            },
            None => Lead { choice: Some(choice), ..self.lead(last, facts, guess, nimber) },
        })
    }
}
