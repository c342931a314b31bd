//! The arithmetic of a draw, which anyone can repeat from its public data.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::id::EntryId;

/// The most entries that a draw accepts. Ranking takes 24 bytes of memory for each.
pub const MAX_ENTRIES: u32 = 5_000_000;

/// A draw's entries and ranks are kept, so that anyone can check it, until this many days after it
/// last gave a prize or was called off.
pub const ENTRIES_KEPT_DAYS: u32 = 400;

pub type Hash = [u8; 32];

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Allocation {
    #[default]
    FirstCome,
    /// Entries are taken during the window, and winners are picked when it closes.
    Draw,
}

/// What the seed and the entries prove about one line of the public list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct RankedEntry {
    pub id: EntryId,
    pub rank: u32,
    /// The original result, whatever has lapsed since.
    pub won: bool,
}

/// The two values that decide a draw's ranks. Both are known once the entries are frozen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub seed: Hash,
    pub entries_hash: Hash,
}

/// A reason why a draw's published results fail verification.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum VerificationError {
    #[error("the seed is not the one that was committed to")]
    Seed,
    #[error("the entry {0} is listed twice")]
    Twice(EntryId),
    #[error("the listed entries do not give the published entries_hash")]
    Entries,
    #[error("rank {rank} belongs to the entry {id}, but the list says otherwise")]
    Rank { rank: u32, id: EntryId },
    #[error("the winners are not the first {winners} ranks: see rank {rank}")]
    Winners { winners: u32, rank: u32 },
}

/// Returns the seed's hash. It is published before the draw, so the seed cannot be swapped later.
pub fn commitment(seed: &Hash) -> Hash {
    Sha256::digest(seed).into()
}

impl Outcome {
    /// Hashes the entries' ids, which must be in ascending order, and pairs the hash with the seed.
    pub fn new(seed: Hash, ids: &[EntryId]) -> Self {
        let lines = ids.iter().fold(Sha256::new(), |hash, id| hash.chain_update(format!("{id}\n")));
        Self { seed, entries_hash: lines.finalize().into() }
    }

    /// Returns an entry's sort key. The entry with the lowest key ranks first.
    pub fn key(&self, id: EntryId) -> Hash {
        let start = Sha256::new_with_prefix(self.seed).chain_update(self.entries_hash);
        start.chain_update(id.to_string()).finalize().into()
    }

    /// Sorts the entries by rank, starting with rank 1.
    pub fn rank(&self, ids: Vec<EntryId>) -> Vec<EntryId> {
        let start = |id| self.key(id)[..8].iter().fold(0, |n, byte| n << 8 | u64::from(*byte));
        let mut keyed: Vec<(u64, EntryId)> = ids.into_iter().map(|id| (start(id), id)).collect();
        keyed
            .sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| self.key(a.1).cmp(&self.key(b.1))));
        keyed.into_iter().map(|(_, id)| id).collect()
    }

    /// Checks that the seed matches the commitment, and that `list`, which must be in rank order,
    /// follows from the seed and the entries.
    pub fn verify(
        &self,
        committed: Hash,
        winners: u32,
        list: &[RankedEntry],
    ) -> Result<(), VerificationError> {
        if commitment(&self.seed) != committed {
            return Err(VerificationError::Seed);
        }
        let mut ids: Vec<EntryId> = list.iter().map(|entry| entry.id).collect();
        ids.sort_unstable();
        if let Some(pair) = ids.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(VerificationError::Twice(pair[0]));
        }
        if Self::new(self.seed, &ids) != *self {
            return Err(VerificationError::Entries);
        }
        for ((id, listed), rank) in self.rank(ids).into_iter().zip(list).zip(1..) {
            if (listed.id, listed.rank) != (id, rank) {
                return Err(VerificationError::Rank { rank, id });
            }
            if listed.won != (rank <= winners) {
                return Err(VerificationError::Winners { winners, rank });
            }
        }
        Ok(())
    }
}
