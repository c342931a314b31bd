//! A shop's brand colour.

use std::fmt;

use crate::{refusal::Reason, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 3]);

impl Colour {
    /// Parses a hex colour such as `#c2330f`, with or without the `#`.
    pub fn parse(typed: &str) -> Result<Self, Reason> {
        let typed = text::plain(typed);
        let digits = typed.strip_prefix('#').unwrap_or(&typed);
        let number = u32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| digits.len() == 6 && !digits.starts_with('+'));
        let [_, rgb @ ..] = number.ok_or(Reason::NotColour)?.to_be_bytes();
        Ok(Self(rgb))
    }

    /// True if black text reads better on this colour than white. The better of the two always
    /// meets WCAG's contrast ratio of 4.5 to 1.
    pub fn is_light(self) -> bool {
        let [red, green, blue] = self.0.map(|byte| match f64::from(byte) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            share => ((share + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}
