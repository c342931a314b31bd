//! Proof of work: the caller must find the number that, appended to a salt, has a given SHA-256.
//!
//! A challenge is that number, encrypted together with what the solution is good for. So nothing is
//! stored.

use dibs_infra::seal::Seal;
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

/// The number is below this, so finding it takes half as many hashes on average.
const LIMIT: u32 = 500_000;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Challenge {
    /// To send back with the number.
    pub challenge: String,
    pub salt: String,
    /// The SHA-256, in hex, of the salt followed by the number in decimal.
    pub digest: String,
    /// The number is below this.
    pub limit: u32,
}

impl Challenge {
    /// Makes a challenge that encrypts what `terms` makes of its padded number.
    pub(crate) fn sealing<T: Serialize>(seal: &Seal, terms: impl FnOnce(u32) -> T) -> Self {
        let (salt, number) =
            (hex::encode(rand::random::<[u8; 16]>()), rand::random_range(0..LIMIT));
        Self {
            challenge: seal.seal_json(&terms(padded(number))),
            digest: hex::encode(Sha256::digest(format!("{salt}{number}"))),
            salt,
            limit: LIMIT,
        }
    }
}

/// Returns a challenge's terms, if `number` solves it. `sealed_number` finds the padded number in
/// them.
pub(crate) fn solved<T: DeserializeOwned>(
    seal: &Seal,
    (challenge, number): (&str, u32),
    sealed_number: impl FnOnce(&T) -> u32,
) -> Option<T> {
    seal.open_json(challenge)
        .filter(|terms| number < LIMIT && sealed_number(terms) == padded(number))
}

/// Gives every number seven digits, so that a challenge's length reveals nothing.
fn padded(number: u32) -> u32 {
    LIMIT * 2 + number
}
