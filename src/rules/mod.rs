//! The rules of each game. Nothing here knows of search or threads.

pub(crate) mod heap;
pub(crate) mod nim;
mod position;
pub(crate) mod sprouts;
#[cfg(test)]
mod tests;

pub(crate) use position::Component;
pub use position::Position;

/// Whether a walk over options goes on, or went to its end.
pub type Flow = std::ops::ControlFlow<()>;

/// The moves of an impartial game. A component is named by a *key* of whole words; components
/// with equal keys have the same game tree.
pub trait Ruleset: Sync {
    /// Buffers that one thread reuses, so that an option costs no allocation.
    type Scratch: Default;

    /// A size that is smaller for every part of every option.
    fn rank(&self, component: &[u64]) -> u64;

    /// Calls `visit` with each option, split into components, until it breaks off. An option may
    /// come more than once.
    fn options(
        &self,
        component: &[u64],
        scratch: &mut Self::Scratch,
        visit: impl FnMut(&Sum) -> Flow,
    ) -> Flow;
}

/// The keys of a sum's components, in one reusable buffer.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    /// Each key follows its length.
    words: Vec<u64>,
}

impl Sum {
    pub(crate) fn clear(&mut self) {
        self.words.clear();
    }

    /// Adds a component.
    #[inline]
    pub fn push(&mut self, key: &[u64]) {
        self.words.push(key.len() as u64);
        self.words.extend_from_slice(key);
    }

    /// Becomes the sum of these heaps, less the empty ones.
    pub(crate) fn of_heaps(&mut self, heaps: &[u64]) -> &Self {
        self.clear();
        heaps.iter().filter(|&&heap| heap > 0).for_each(|&heap| self.push(&[heap]));
        self
    }

    /// The key of each component.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = &[u64]> {
        Self::parts_of(&self.words)
    }

    /// The keys in words that hold each key after its length.
    #[inline]
    pub(crate) fn parts_of(mut rest: &[u64]) -> impl Iterator<Item = &[u64]> {
        std::iter::from_fn(move || {
            let (&len, tail) = rest.split_first()?;
            let key;
            (key, rest) = tail.split_at(len as usize);
            Some(key)
        })
    }
}
