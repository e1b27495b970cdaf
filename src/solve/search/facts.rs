//! What has been proved of a land, as the table stores it.

/// Nimbers from here on are never asked about. No known land comes near it, and a search that
/// would need one gives up.
pub(crate) const NIMBERS: u8 = 32;

const KNOWN: u64 = 1 << NIMBERS;
const NODE_SHIFT: u8 = NIMBERS + 1;
/// The table's value has 56 bits.
pub(super) const MAX_NODES: usize = (1 << (56 - NODE_SHIFT)) - 1;

/// Bit k says that the land's nimber is not k; `KNOWN` says that the one clear bit is its nimber.
/// Proved bits are only ever set. Above them is the number of the land's search node, plus 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts(pub(super) u64);

impl Facts {
    pub(super) fn of_nimber(nimber: u8) -> Self {
        Self((KNOWN | (KNOWN - 1)) ^ 1 << nimber)
    }

    pub(super) fn excluding(nimber: u8) -> Self {
        Self(1 << nimber)
    }

    /// 2·k + 1 for the nimber k, or twice the bits of the nimbers that are ruled out.
    pub(super) fn to_stored(self) -> u64 {
        self.nimber().map_or(self.0 << 1, |nimber| u64::from(nimber) << 1 | 1)
    }

    pub(super) fn of_stored(stored: u64) -> Option<Self> {
        match (stored >> 1, stored & 1) {
            (excluded @ ..KNOWN, 0) => Some(Self(excluded)),
            (nimber, 1) if nimber < NIMBERS.into() => Some(Self::of_nimber(nimber as u8)),
            _ => None,
        }
    }

    pub(super) fn contradicts(self, other: Self) -> bool {
        Self(self.0 | other.0).nimber() == Some(NIMBERS)
    }

    pub(super) fn nimber(self) -> Option<u8> {
        (self.0 & KNOWN != 0).then(|| self.least_possible())
    }

    pub(super) fn excludes(self, nimber: u8) -> bool {
        self.0 >> nimber & 1 == 1
    }

    /// `NIMBERS` if all are excluded.
    pub(super) fn least_possible(self) -> u8 {
        (self.0 as u32).trailing_ones() as u8
    }

    pub(super) fn node(self) -> Option<usize> {
        ((self.0 >> NODE_SHIFT) as usize).checked_sub(1)
    }

    pub(super) fn with_node(self, node: Option<usize>) -> Self {
        Self((self.0 % (1 << NODE_SHIFT)) | (node.map_or(0, |node| node as u64 + 1) << NODE_SHIFT))
    }
}
