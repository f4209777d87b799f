//! Checking an archive that is read in pieces, in any order and by any number of readers.

use std::iter::Sum;
use std::ops::BitXor;

use crc32fast::Hasher;

/// What some bytes add to their array's CRC-32. A CRC is linear, so the `^` of all the pieces'
/// shares is the CRC of the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Checksum(pub u32);

impl Checksum {
    /// The share of a piece that has this many bytes after it.
    pub(super) fn of(mut piece: Hasher, bytes_after: u64) -> Self {
        piece.combine(&Hasher::new_with_initial_len(0, bytes_after));
        Self(piece.finalize())
    }
}

impl BitXor for Checksum {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Sum for Checksum {
    fn sum<Shares: Iterator<Item = Self>>(shares: Shares) -> Self {
        shares.fold(Self::default(), BitXor::bitxor)
    }
}
