//! Time-based one-time passwords, by RFC 6238, with the parameters that every authenticator app
//! supports: HMAC-SHA-1, six digits and steps of 30 seconds.

use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use sha1::Sha1;

const STEP_SECONDS: i64 = 30;
/// A code may be this many steps early or late, for a phone's clock and a person's typing.
const DRIFT_STEPS: i64 = 1;
const BASE32: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/// The key that the server and an authenticator app share.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TotpKey(pub [u8; 20]);

impl TotpKey {
    /// Returns the step near `now` that has this code, or the latest if several do.
    pub fn step_of(&self, code: u32, now: Timestamp) -> Option<i64> {
        let step = now.as_second().div_euclid(STEP_SECONDS);
        (step - DRIFT_STEPS..=step + DRIFT_STEPS).rfind(|step| self.code_at(*step) == code)
    }

    fn code_at(&self, step: i64) -> u32 {
        let mut mac = Hmac::<Sha1>::new_from_slice(&self.0).expect("HMAC takes any key");
        mac.update(&step.to_be_bytes());
        let hash = mac.finalize().into_bytes();
        let at = usize::from(hash[19] & 0x0f);
        u32::from_be_bytes([hash[at] & 0x7f, hash[at + 1], hash[at + 2], hash[at + 3]]) % 1_000_000
    }

    /// Writes the key as it is typed into an app, in the base 32 of RFC 4648.
    pub fn to_base32(&self) -> String {
        let letters = |five_bytes: &[u8]| {
            let bits = five_bytes.iter().fold(0_u64, |bits, byte| (bits << 8) | u64::from(*byte));
            (0..8).rev().map(move |place| char::from(BASE32[((bits >> (5 * place)) & 31) as usize]))
        };
        self.0.chunks(5).flat_map(letters).collect()
    }

    /// Returns the `otpauth:` address that an app reads from a QR code. The app lists the key under
    /// `issuer` and `user`, neither of which may hold a colon.
    pub fn uri(&self, issuer: &str, user: &str) -> String {
        let [issuer, user] = [issuer, user]
            .map(|name| utf8_percent_encode(&name.replace(':', " "), NON_ALPHANUMERIC).to_string());
        format!("otpauth://totp/{issuer}:{user}?secret={}&issuer={issuer}", self.to_base32())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_codes_of_rfc_6238_are_accepted_within_one_step() {
        let key = TotpKey(*b"12345678901234567890");
        assert_eq!(key.to_base32(), "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ");
        for (second, code) in [(59, 287_082), (1_111_111_109, 81_804), (20_000_000_000, 353_130)] {
            let found = [-60, -30, 0, 30, 60]
                .map(|late| key.step_of(code, Timestamp::from_second(second + late).unwrap()));
            let step = Some(second / 30);
            assert_eq!(found, [None, step, step, step, None]);
        }
    }
}
