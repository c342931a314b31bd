//! A shop's brand colour.

use std::fmt;

use crate::{refusal::Reason, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 3]);

impl Colour {
    pub const BLACK: Self = Self::new(0);
    pub const WHITE: Self = Self::new(0xffffff);
    /// The colour of Dibs itself, which a shop has until it picks its own.
    pub const DIBS: Self = Self::new(0xc2330f);

    pub const fn new(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Parses a hex colour such as `#c2330f`, with or without the `#`.
    pub fn parse(typed: &str) -> Result<Self, Reason> {
        let typed = text::plain(typed);
        let digits = typed.strip_prefix('#').unwrap_or(&typed);
        let number = u32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| digits.len() == 6 && !digits.starts_with('+'));
        number.map(Self::new).ok_or(Reason::NotColour)
    }

    /// True if black text reads better on this colour than white. The better of the two always
    /// meets WCAG's contrast ratio of 4.5 to 1.
    pub fn is_light(self) -> bool {
        self.luminance() > 0.179
    }

    /// Returns WCAG's contrast ratio, from 1 to 21.
    pub fn contrast(self, other: Self) -> f64 {
        let [one, other] = [self, other].map(|colour| colour.luminance() + 0.05);
        one.max(other) / one.min(other)
    }

    /// Returns this colour with up to 100 percent of another mixed in.
    pub(crate) fn mixed(self, other: Self, percent: u16) -> Self {
        Self(std::array::from_fn(|at| {
            let sum = u16::from(self.0[at]) * (100 - percent) + u16::from(other.0[at]) * percent;
            ((sum + 50) / 100) as u8
        }))
    }

    /// Returns this colour with each channel at `percent` of its value, which keeps its hue and
    /// saturation, or `None` if a channel would overflow.
    pub(crate) fn brightened(self, percent: u32) -> Option<Self> {
        let [red, green, blue] =
            self.0.map(|byte| u8::try_from((u32::from(byte) * percent + 50) / 100).ok());
        Some(Self([red?, green?, blue?]))
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.0.map(|byte| match f64::from(byte) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            share => ((share + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}
