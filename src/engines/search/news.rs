//! What the search says of a couple to the other ranks.

use crate::engines::exchange::{Exchange, Grain};
use crate::runtime::memo::Entry;
use crate::runtime::monitor::Monitor;
use crate::value::Nimber;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct News {
    pub(super) component: Entry,
    pub(super) nimber: Nimber,
    pub(super) state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    /// A thread is on the couple.
    OnPath,
    /// Its proof numbers rest on work of this [class](crate::engines::exchange::class).
    Weighed(u32),
    /// It has been settled, at a cost of this class.
    Settled(u32),
}

impl State {
    pub(super) fn number(self) -> u32 {
        match self {
            Self::OnPath => 0,
            Self::Weighed(class) => 1 + 2 * class,
            Self::Settled(class) => 2 + 2 * class,
        }
    }

    pub(super) fn of_number(number: u32) -> Self {
        match number {
            0 => Self::OnPath,
            _ if number % 2 == 1 => Self::Weighed(number / 2),
            _ => Self::Settled(number / 2 - 1),
        }
    }
}

pub(super) fn exchange(channel: String, monitor: &Monitor) -> Option<Exchange<News>> {
    Exchange::on(channel, Grain { stride: 1000, fact: 1 }, monitor)
}
