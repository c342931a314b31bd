//! Solves a proof-of-work puzzle. It works in short slices, so that the page stays responsive.

use sha2::{Digest, Sha256};

use crate::polling;

/// How long the solver hashes before it yields to the browser.
const SLICE_MS: i64 = 40;

/// Finds the number that, appended to `salt`, has the SHA-256 `digest`. It tries each in order. If
/// none fits, it returns `limit`, which the server will reject.
pub async fn find_number(salt: &str, digest: &[u8], limit: u32) -> u32 {
    let (salted, mut yielded_at) = (Sha256::new_with_prefix(salt), polling::monotonic_ms());
    for number in 0..limit {
        if salted.clone().chain_update(number.to_string()).finalize()[..] == *digest {
            return number;
        }
        if number % 1_000 == 0 && polling::monotonic_ms() - yielded_at > SLICE_MS {
            polling::pause(0).await;
            yielded_at = polling::monotonic_ms();
        }
    }
    limit
}
