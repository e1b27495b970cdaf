//! What a frame says about the keys of a section, so that a reader may skip work.
//!
//! A label is a section of its own, just before the one that it describes. A program that knows no
//! labels therefore reads all the same records, and a false label can only cost time.

use super::record::{Reader, Writer};

pub(super) const TOPIC: &str = "label";
/// The version of `Rules::simplest` and of the built-in ranks. It must rise when either changes.
const KEYS: u64 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Label {
    /// The keys are the simplest, and all records have this rank.
    Rank(u64),
    /// The keys are those that a search uses.
    Simplest,
    /// The keys may be of components that a search would replace.
    #[default]
    Unknown,
}

impl Label {
    /// Whether its records may have a rank that is `wanted`.
    pub(crate) fn may_hold(self, wanted: impl Fn(&u64) -> bool) -> bool {
        !matches!(self, Self::Rank(rank) if !wanted(&rank))
    }

    /// The label of another version is `Unknown`.
    pub(super) fn read(section: &[u8]) -> Self {
        let mut record = Reader(Reader(section).bytes().unwrap_or_default());
        match record.number() {
            Ok(KEYS) if record.is_empty() => Self::Simplest,
            Ok(KEYS) => record.number().map_or(Self::Unknown, Self::Rank),
            _ => Self::Unknown,
        }
    }

    pub(super) fn section(self) -> Option<Writer> {
        let (mut record, mut section) = (Writer::default(), Writer::default());
        match self {
            Self::Rank(rank) => record.number(KEYS).number(rank),
            Self::Simplest => record.number(KEYS),
            Self::Unknown => return None,
        };
        section.bytes(&record.0);
        Some(section)
    }
}
