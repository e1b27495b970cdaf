//! Threads, limits, memory, the lock-free table, the store and the post between ranks. Nothing here knows a game.

pub(crate) mod agenda;
pub(crate) mod error;
pub(crate) mod machine;
pub(crate) mod memo;
pub(crate) mod monitor;
pub(crate) mod ranks;
pub(crate) mod scheduler;
pub(crate) mod stop;
pub(crate) mod store;
