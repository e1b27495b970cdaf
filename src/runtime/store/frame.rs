//! The unit that reaches the disk whole or not at all: a head, and a body of named sections.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::error::RecordError;
use super::record::{Reader, Writer};

/// The mark, the length of the body, the hash of the body, and the hash of those three.
pub(super) const HEAD: usize = 32;
const MARK: [u8; 8] = *b"\nframe:\n";

/// A topic as the frame names it, its records, and their place in the file.
type RawSection<'a> = (&'a str, &'a [u8], Range<u64>);

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) start: u64,
    len: u64,
    hash: u64,
}

impl Frame {
    /// The bytes of the frame with these sections.
    pub(super) fn pack<'a>(sections: impl Iterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
        let mut frame = Writer(vec![0; HEAD]);
        sections.for_each(|(topic, records)| _ = frame.bytes(topic.as_bytes()).bytes(records));
        Self::seal(frame.0)
    }

    /// Fills in the head before a body.
    pub(super) fn seal(mut frame: Vec<u8>) -> Vec<u8> {
        let (head, body) = frame.split_at_mut(HEAD);
        let fields = [MARK, (body.len() as u64).to_le_bytes(), xxh3_64(body).to_le_bytes()];
        let fields = fields.as_flattened();
        head.copy_from_slice(&[fields, &xxh3_64(fields).to_le_bytes()].concat());
        frame
    }

    /// The frame that starts here, if `head` is sound.
    pub(super) fn at(start: u64, head: &[u8]) -> Option<Self> {
        let &[MARK, len, hash, check] = head.as_chunks().0 else { return None };
        let [len, hash, check] = [len, hash, check].map(u64::from_le_bytes);
        (check == xxh3_64(&head[..HEAD - 8]) && len < 1 << 48).then_some(Self { start, len, hash })
    }

    pub(super) fn id(self) -> (u64, u64) {
        (self.len, self.hash)
    }

    pub(super) fn range(self) -> Range<u64> {
        self.start..self.body().end
    }

    pub(super) fn body(self) -> Range<u64> {
        let start = self.start + HEAD as u64;
        start..start + self.len
    }

    pub(super) fn has_body(self, body: &[u8]) -> bool {
        xxh3_64(body) == self.hash
    }

    pub(super) fn sections(self, body: &[u8]) -> Result<Vec<RawSection<'_>>, RecordError> {
        let (mut rest, mut sections) = (Reader(body), Vec::new());
        while !rest.is_empty() {
            let (topic, records) = (rest.text()?, rest.bytes()?);
            let end = self.body().end - rest.0.len() as u64;
            sections.push((topic, records, end - records.len() as u64..end));
        }
        Ok(sections)
    }
}
