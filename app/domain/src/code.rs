//! The code on a coupon.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::{refusal::Reason, text};

/// No two of these are easily confused, in print or read aloud from a screen.
pub const ALPHABET: &[u8] = b"34679ACDEFGHJKMNPQRTWXY";
/// Fifteen of 23 characters carry 67 bits.
pub const LENGTH: usize = 15;
const GROUP: usize = 5;
const MIN_PUBLIC_CHARS: usize = 3;
const MAX_PUBLIC_CHARS: usize = 32;
/// Room for a coupon's whole link.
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

    /// The one normalisation of a code: case, spaces, dashes and full-width forms don't count.
    pub fn read(typed: &str) -> Self {
        let filler = |c: char| c.is_whitespace() || matches!(c, '-' | '‐'..='―' | '−');
        Self(text::plain(typed).replace(filler, "").to_uppercase())
    }

    /// A code at a checkout or a till, where people also paste the coupon's link.
    pub fn offered(typed: &str) -> Result<Self, Reason> {
        if typed.chars().count() > MAX_OFFERED_CHARS {
            return Err(Reason::TooLong { max: MAX_OFFERED_CHARS as i64 });
        }
        Ok(Self::read(typed.rsplit_once("/c/").map_or(typed, |(_, code)| code)))
    }

    /// A code that a merchant chooses, such as `WELCOME10`.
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

    /// In groups, for reading aloud. A public code is a word, and stays one.
    pub fn spaced(&self) -> String {
        if self.0.len() != LENGTH || !self.0.bytes().all(|byte| ALPHABET.contains(&byte)) {
            return self.0.clone();
        }
        let characters: Vec<char> = self.0.chars().collect();
        characters.chunks(GROUP).map(String::from_iter).collect::<Vec<_>>().join("-")
    }
}
