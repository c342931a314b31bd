//! Coupon codes: how they are generated, normalised and displayed.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::{refusal::Reason, text};

/// Random codes use these characters. No two are easily confused, in print or read aloud from a
/// screen.
pub const ALPHABET: &[u8] = b"34679ACDEFGHJKMNPQRTWXY";
/// The length of a random code. Fifteen characters from an alphabet of 23 carry 67 bits.
pub const LENGTH: usize = 15;
const GROUP: usize = 5;
const MIN_PUBLIC_CHARS: usize = 3;
const MAX_PUBLIC_CHARS: usize = 32;
/// The longest text accepted as a code, which leaves room for a coupon's whole link.
const MAX_OFFERED_CHARS: usize = 300;

#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema,
)]
pub struct CouponCode(String);

impl CouponCode {
    pub fn random() -> Self {
        let mut rng = rand::rng();
        Self(
            (0..LENGTH).map(|_| char::from(ALPHABET[rng.random_range(..ALPHABET.len())])).collect(),
        )
    }

    /// Normalises a typed code, ignoring case, spaces, dashes and full-width forms. Every typed
    /// code goes through this one function.
    pub fn read(typed: &str) -> Self {
        let filler = |c: char| c.is_whitespace() || matches!(c, '-' | '‐'..='―' | '−');
        Self(text::plain(typed).replace(filler, "").to_uppercase())
    }

    /// Reads a code presented at a checkout or a till, where people also paste the coupon's link.
    pub fn offered(typed: &str) -> Result<Self, Reason> {
        if typed.chars().count() > MAX_OFFERED_CHARS {
            return Err(Reason::TooLong { max: MAX_OFFERED_CHARS as i64 });
        }
        Ok(Self::read(typed.rsplit_once("/c/").map_or(typed, |(_, code)| code)))
    }

    /// Validates a public code, which a merchant chooses, such as `WELCOME10`.
    pub fn public(typed: &str) -> Result<Self, Reason> {
        let code = Self::read(typed);
        match code.0.chars().count() {
            0 => Err(Reason::Required),
            _ if !code.0.chars().all(char::is_alphanumeric) => Err(Reason::NotPublicCode),
            MIN_PUBLIC_CHARS..=MAX_PUBLIC_CHARS => Ok(code),
            1..MIN_PUBLIC_CHARS => Err(Reason::TooShort { min: MIN_PUBLIC_CHARS as i64 }),
            _ => Err(Reason::TooLong { max: MAX_PUBLIC_CHARS as i64 }),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Formats a random code in groups of five, for reading aloud. A public code is a word, and is
    /// left whole.
    pub fn spaced(&self) -> String {
        if self.0.len() != LENGTH || !self.0.bytes().all(|byte| ALPHABET.contains(&byte)) {
            return self.0.clone();
        }
        let characters: Vec<char> = self.0.chars().collect();
        characters.chunks(GROUP).map(String::from_iter).collect::<Vec<_>>().join("-")
    }
}
