//! The fields of a record. A number takes seven bits a byte, the lowest first (LEB128).

use super::error::RecordError;
use crate::runtime::memo::MAX_KEY_WORDS;

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Writer(pub(super) Vec<u8>);

impl Writer {
    #[inline]
    pub(crate) fn number(&mut self, number: impl Into<u64>) -> &mut Self {
        let mut number = number.into();
        while number > 0x7f {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
        self
    }

    /// Writes the count, and then each item.
    pub(crate) fn numbers<N: Into<u64>>(
        &mut self,
        numbers: impl ExactSizeIterator<Item = N>,
    ) -> &mut Self {
        self.number(numbers.len() as u64);
        numbers.fold(self, Self::number)
    }

    /// Rising numbers, as the steps between them.
    pub(crate) fn rising(&mut self, numbers: &[u32]) -> &mut Self {
        let mut last = 0;
        self.numbers(numbers.iter().map(|&number| number - std::mem::replace(&mut last, number)))
    }

    /// Writes the count, and then each item.
    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len() as u64).0.extend_from_slice(bytes);
        self
    }

    /// Copies the fields that are left in a record.
    pub(crate) fn rest(&mut self, record: &Reader) -> &mut Self {
        self.0.extend_from_slice(record.0);
        self
    }

    /// The fields so far, to be read.
    pub(crate) fn written(&self) -> Reader<'_> {
        Reader(&self.0)
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    /// Adds the fields of `record` as one string of bytes, and empties it.
    pub(crate) fn record(&mut self, record: &mut Self) {
        self.bytes(&record.0);
        record.0.clear();
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    /// A key as a string of bytes, without the zeros that fill its last word. One byte of that word
    /// always stays, so that the string tells how many words there are.
    pub(crate) fn key(&mut self, key: &[u64]) -> &mut Self {
        let bytes: &[u8] = bytemuck::cast_slice(key);
        let filling = bytes.iter().rev().take(7).take_while(|&&byte| byte == 0).count();
        self.bytes(&bytes[..bytes.len() - filling])
    }
}

/// Reads what the [`Writer`]'s methods of the same names wrote.
#[derive(Clone)]
pub(crate) struct Reader<'a>(pub(super) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn of(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// The fields that are left.
    pub(crate) fn as_bytes(&self) -> &'a [u8] {
        self.0
    }

    pub(crate) fn record(&mut self) -> Result<Self, RecordError> {
        self.bytes().map(Self)
    }

    pub(super) fn records(section: &'a [u8]) -> Result<Vec<Self>, RecordError> {
        let mut rest = Self(section);
        std::iter::from_fn(|| (!rest.is_empty()).then(|| rest.record())).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn number<N: TryFrom<u64>>(&mut self) -> Result<N, RecordError> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = *self.0.split_off_first().ok_or(RecordError::Malformed)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return N::try_from(number).map_err(|_| RecordError::Malformed);
            }
        }
        Err(RecordError::Malformed)
    }

    /// Replaces the contents of `numbers`.
    pub(crate) fn numbers<N: TryFrom<u64>>(
        &mut self,
        numbers: &mut Vec<N>,
    ) -> Result<(), RecordError> {
        numbers.clear();
        (0..self.number::<usize>()?).try_for_each(|_| self.number().map(|next| numbers.push(next)))
    }

    pub(crate) fn rising(&mut self, numbers: &mut Vec<u32>) -> Result<(), RecordError> {
        self.numbers(numbers)?;
        let sums = numbers.iter_mut().try_fold(0_u32, |last, step| {
            *step = last.checked_add(*step)?;
            Some(*step)
        });
        sums.map(drop).ok_or(RecordError::Malformed)
    }

    #[inline]
    pub(crate) fn bytes(&mut self) -> Result<&'a [u8], RecordError> {
        let count: usize = self.number()?;
        self.0.split_off(..count).ok_or(RecordError::Malformed)
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, RecordError> {
        str::from_utf8(self.bytes()?).map_err(|_| RecordError::Malformed)
    }

    /// Replaces the contents of `key`.
    #[inline]
    pub(crate) fn key(&mut self, key: &mut Vec<u64>) -> Result<(), RecordError> {
        let bytes = self.bytes()?;
        if !(1..=8 * MAX_KEY_WORDS).contains(&bytes.len()) {
            return Err(RecordError::Malformed);
        }
        key.clear();
        let (words, rest) = bytes.as_chunks();
        key.extend(words.iter().copied().map(u64::from_ne_bytes));
        if !rest.is_empty() {
            let last = rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            key.push(u64::from_le(last));
        }
        Ok(())
    }
}
