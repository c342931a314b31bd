//! The code on a coupon.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::text;

/// No two of these are easily confused, in print or read aloud from a screen.
pub const ALPHABET: &[u8] = b"34679ACDEFGHJKMNPQRTWXY";
/// Fifteen of 23 characters carry 67 bits.
pub const LENGTH: usize = 15;
const GROUP: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CouponCode(String);

impl CouponCode {
    pub fn random() -> Self {
        let mut rng = rand::rng();
        Self((0..LENGTH).map(|_| char::from(ALPHABET[rng.random_range(..ALPHABET.len())])).collect())
    }

    /// The one normalisation of a code: case, spaces, dashes and full-width forms don't count.
    pub fn read(typed: &str) -> Self {
        let filler = |c: char| c.is_whitespace() || matches!(c, '-' | '‐'..='―' | '−');
        Self(text::plain(typed).replace(filler, "").to_uppercase())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// In groups, for reading aloud.
    pub fn spaced(&self) -> String {
        let characters: Vec<char> = self.0.chars().collect();
        characters.chunks(GROUP).map(String::from_iter).collect::<Vec<_>>().join("-")
    }
}
