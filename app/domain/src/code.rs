//! Coupon codes: how they are generated, normalised and displayed.

use icu_properties::{CodePointSetData, props::Dash};
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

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
        Self::from_number(rand::random_range(..(ALPHABET.len() as u128).pow(LENGTH as u32)))
    }

    /// Writes a number as a code. The characters of [`ALPHABET`] are its digits, the highest first.
    pub fn from_number(mut number: u128) -> Self {
        let radix = ALPHABET.len() as u128;
        let mut letters = ['0'; LENGTH];
        for letter in letters.iter_mut().rev() {
            *letter = ALPHABET[(number % radix) as usize].into();
            number /= radix;
        }
        Self(String::from_iter(letters))
    }

    /// Undoes [`Self::from_number`]. A public code has no number.
    pub fn number(&self) -> Option<u128> {
        let append = |number: u128, byte: u8| {
            let digit = ALPHABET.iter().position(|letter| *letter == byte)?;
            Some(number * ALPHABET.len() as u128 + digit as u128)
        };
        (self.0.len() == LENGTH).then(|| self.0.bytes().try_fold(0, append))?
    }

    /// Normalises a typed code, ignoring case, spaces, dashes and what stands in for them, invisible
    /// marks and full-width forms. Every typed code goes through this one function.
    pub fn read(typed: &str) -> Self {
        if looks_random(typed) {
            return Self(typed.to_owned());
        }
        let code = Self(text::plain(typed).replace(is_filler, "").to_uppercase().nfc().collect());
        let key = code.key();
        if looks_random(&key) { Self(key) } else { code }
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
        // Thai, Hindi and many other scripts write vowels and tones as combining marks.
        let is_word = code.0.chars().all(|c| c.is_alphanumeric() || is_combining_mark(c))
            && code.key().starts_with(char::is_alphanumeric);
        match code.0.chars().count() {
            0 => Err(Reason::Required),
            _ if !is_word => Err(Reason::NotPublicCode),
            MIN_PUBLIC_CHARS..=MAX_PUBLIC_CHARS => Ok(code),
            1..MIN_PUBLIC_CHARS => Err(Reason::TooShort { min: MIN_PUBLIC_CHARS as i64 }),
            _ => Err(Reason::TooLong { max: MAX_PUBLIC_CHARS as i64 }),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns what a public code is matched by. It also ignores the letters that people cannot type
    /// reliably, which the code itself keeps so that it reads as the merchant wrote it. MySQL stores
    /// this, so a change to it needs a migration.
    pub fn key(&self) -> String {
        // Japanese keyboards type the long-vowel mark for a dash, and Turkish `i` has a dotted capital.
        let visible = self.0.replace(|c| c == 'ー' || text::is_invisible(c), "");
        visible.replace('İ', "I").replace('ẞ', "SS")
    }

    /// True if the code has the form of a coupon's or an order's own, and so is no public code.
    pub fn is_random(&self) -> bool {
        looks_random(&self.0)
    }

    /// Formats a random code in groups of five, for reading aloud. A public code is a word, and is
    /// left whole.
    pub fn spaced(&self) -> String {
        if !looks_random(&self.0) {
            return self.0.clone();
        }
        [0, GROUP, 2 * GROUP].map(|start| &self.0[start..start + GROUP]).join("-")
    }

    /// Formats a random code as its last group, for a list with no room. A public code is left whole.
    pub fn short(&self) -> String {
        match looks_random(&self.0) {
            true => format!("…{}", &self.0[LENGTH - GROUP..]),
            false => self.0.clone(),
        }
    }
}

/// True for the whole of a code that [`CouponCode::random`] could have made.
pub fn looks_random(code: &str) -> bool {
    code.len() == LENGTH && code.bytes().all(|byte| ALPHABET.contains(&byte))
}

/// True for a character that is no part of any code. No letter or digit is one.
fn is_filler(c: char) -> bool {
    let is_separator = c.is_whitespace()
        || matches!(c, '_' | '.' | '。')
        || CodePointSetData::new::<Dash>().contains(c);
    (is_separator || text::is_invisible(c)) && !c.is_alphanumeric()
}
