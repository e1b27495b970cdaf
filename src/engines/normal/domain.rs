//! One ruleset's search in normal play. A board that fits in a word is left to the search over shapes.

use std::ops::ControlFlow::Break;
use std::ops::Range;

use crate::engines::order::Order;
use crate::engines::search::{Domain, Proved, Search};
use crate::engines::shapes::{self, Descent, ShapeSearch};
use crate::rules::boards::shape::Shape;
use crate::rules::{FeatureList, Flow, Prior, Rules, Scratch, Sum};
use crate::runtime::monitor::Monitor;
use crate::runtime::stop::Work;
use crate::runtime::store::{Reader, RecordError, Topic, Writer};
use crate::value::{Nimber, Play};

/// What all threads share of the search.
pub(super) struct SearchTables {
    pub(super) rules: Rules,
    pub(super) search: Search,
    pub(super) order: Option<Order>,
    /// Weights that order the moves in place of the ruleset's own, while they are trained.
    #[cfg(feature = "internals")]
    pub(super) move_weights: Option<Vec<u8>>,
    shapes: Option<ShapeSearch>,
}

impl SearchTables {
    /// The search adds what it proves to the `topic`, and tells any other ranks of it.
    pub(super) fn new(rules: &Rules, topic: Option<Topic>, monitor: &Monitor) -> Self {
        let shapes = rules.shape_game().map(|game| {
            let channel = format!("shapes/{}", rules.id());
            ShapeSearch::new(game, game.weights()).telling(topic.clone(), channel, monitor)
        });
        Self {
            rules: rules.clone(),
            search: Search::new(topic, format!("nimbers/{}", rules.id()), monitor),
            order: rules.learned().map(|learned| Order::new(learned.weights())),
            #[cfg(feature = "internals")]
            move_weights: None,
            shapes,
        }
    }

    #[inline]
    fn as_shape(&self, key: &[u64]) -> Option<(&ShapeSearch, Shape)> {
        Some((self.shapes.as_ref()?, Shape::of_key(key)?))
    }

    /// Takes in the rest of a record, whose component equals the key plus a small nim heap.
    #[inline]
    pub(super) fn restore(
        &self,
        (key, heap): (&[u64], Nimber),
        facts: &mut Reader,
        monitor: &Monitor,
    ) -> Result<(), RecordError> {
        if let Some((shapes, shape)) = self.as_shape(key)
            && shapes.restore(shape, Proved::read(&mut facts.clone())?.plus(heap), monitor)?
        {
            return Ok(());
        }
        self.search.restore((key, heap), facts)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.search.bytes() + self.shapes.as_ref().map_or(0, ShapeSearch::bytes)
    }

    /// The number of components that have been visited.
    pub(super) fn count(&self) -> u64 {
        self.search.count() + self.shapes.as_ref().map_or(0, ShapeSearch::count)
    }

    pub(super) fn make_room(&mut self, monitor: &Monitor) {
        self.search.make_room(|key| self.rules.prior(key).options, monitor);
        if let Some(shapes) = &mut self.shapes {
            shapes.make_room(monitor);
        }
    }
}

/// A ruleset in normal play, as the search sees it.
#[derive(Clone, Copy)]
pub(super) struct NormalDomain<'a>(pub(super) &'a SearchTables);

#[derive(Default)]
pub(super) struct Buffers {
    pub(super) rules: Scratch,
    shapes: shapes::Buffers,
}

impl Domain for NormalDomain<'_> {
    type Scratch = Buffers;

    #[cfg(feature = "internals")]
    fn scratch(&self) -> Buffers {
        let mut buffers = Buffers::default();
        if let Some((learned, weights)) = self.0.rules.learned().zip(self.0.move_weights.clone()) {
            learned.order_moves(weights, &mut buffers.rules);
        }
        buffers
    }

    #[inline]
    fn options(
        &self,
        key: &[u64],
        numbers: Range<u64>,
        scratch: &mut Buffers,
        _: &Monitor,
        mut visit: impl FnMut(u64, &Sum, Nimber) -> Work<Flow>,
    ) -> Work<Flow> {
        self.0.rules.equal_options(
            key,
            Play::Normal,
            numbers.start,
            &mut scratch.rules,
            |number, sum, nimber| {
                let flow = visit(number, sum, nimber)?;
                Ok(if number + 1 < numbers.end { flow } else { Break(()) })
            },
        )
    }

    fn orders_options(&self, _: &[u64]) -> bool {
        self.0.rules.orders_options()
    }

    #[inline]
    fn prior(&self, key: &[u64]) -> Prior {
        self.0.rules.prior(key)
    }

    #[inline]
    fn known_nimber(&self, key: &[u64]) -> Option<Nimber> {
        let of_shape =
            || self.0.as_shape(key).and_then(|(shapes, shape)| shapes.known_nimber(shape));
        self.0.rules.known_grundy(key).or_else(of_shape)
    }

    fn order(&self) -> Option<&Order> {
        self.0.order.as_ref()
    }

    #[inline]
    fn features(&self, key: &[u64], list: &mut FeatureList) {
        self.0.rules.learned().inspect(|learned| learned.features(key, list));
    }

    #[inline]
    fn is_left_to_another(&self, key: &[u64]) -> bool {
        self.0.as_shape(key).is_some()
    }

    #[inline]
    fn ask_another(
        &self,
        key: &[u64],
        nimber: Nimber,
        scratch: &mut Buffers,
        monitor: &Monitor,
    ) -> Option<Work<bool>> {
        let (shapes, shape) = self.0.as_shape(key)?;
        Some(Descent::new(shapes, &mut scratch.shapes, monitor).has_nimber(shape, nimber))
    }

    #[inline]
    fn relatives(
        &self,
        key: &[u64],
        scratch: &mut Buffers,
        _: &Monitor,
        visit: impl FnMut(&Sum, Nimber) -> Flow,
    ) {
        self.0.rules.relatives(key, Play::Normal, &mut scratch.rules, visit);
    }

    fn is_lasting(&self, _: &[u64]) -> bool {
        true
    }

    fn write_key(&self, key: &[u64], record: &mut Writer) {
        record.key(key);
    }
}
