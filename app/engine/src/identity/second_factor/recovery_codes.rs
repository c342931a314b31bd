//! Makes, reads and hashes recovery codes.

use dibs_domain::id::AccountId;
use dibs_infra::secret::Secret;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::identity::login_codes;

const COUNT: usize = 10;
/// Each character has five bits, so a code has 80: too many to guess, even from its hash.
const CHARS: usize = 16;
/// Crockford's base 32, which leaves out the letters that pass for digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

pub const HASH_BYTES: usize = 16;
pub type CodeHash = [u8; HASH_BYTES];

/// A recovery code, in lowercase and with no dashes.
pub struct RecoveryCode(String);

impl RecoveryCode {
    /// Derives an account's codes from a request's `seed`, which is never stored. So a repeat of
    /// that request can be shown the same ones, and nobody else can.
    pub fn derive_all(secret: &Secret, seed: &str, made_at: Timestamp) -> Vec<Self> {
        let purpose = format!("recovery codes {} {seed}", made_at.as_millisecond());
        let letter = |byte: &u8| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()]);
        let bytes = secret.key::<{ COUNT * CHARS }>(&purpose);
        bytes.chunks(CHARS).map(|code| Self(code.iter().map(letter).collect())).collect()
    }

    /// Reads a code, whatever its case, spaces and dashes, and with O for 0, or I or L for 1.
    pub fn parse(typed: &str) -> Option<Self> {
        let text = login_codes::without_fillers(typed).to_lowercase();
        let text = text.replace('o', "0").replace(['i', 'l'], "1");
        let is_code = text.len() == CHARS && text.bytes().all(|byte| ALPHABET.contains(&byte));
        is_code.then_some(Self(text))
    }

    /// Hashes the code with no key, so that it still works after the installation's secret is lost.
    pub fn hash_for(&self, account: AccountId) -> CodeHash {
        let digest = Sha256::digest(format!("{account} {}", self.0));
        std::array::from_fn(|index| digest[index])
    }

    /// Writes the code in four groups, as `3f9a-k2m8-x0qd-7hce`.
    pub fn printed(&self) -> String {
        [0, 4, 8, 12].map(|start| &self.0[start..start + 4]).join("-")
    }
}
