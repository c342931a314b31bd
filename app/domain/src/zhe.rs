//! Percentages as Chinese shops state them: in 折 (zhé), the tenths of the price that are still paid.
//! 12% off is 8.8折.

use crate::{refusal::Reason, text};

/// The whole price, both in basis points and in thousandths of a 折.
pub const WHOLE: u16 = 10_000;

/// Formats a discount as its number of 折.
pub fn figure(basis_points: u16) -> String {
    (f64::from(WHOLE.saturating_sub(basis_points)) / 1_000.0).to_string()
}

/// Formats a discount for a form's field, in a way that [`read`] reads back.
pub fn typed(basis_points: u16) -> String {
    let figure = figure(basis_points);
    if figure.starts_with("0.") { format!("{figure}折") } else { figure }
}

/// Reads `8.8`, `8.8折` or the spoken `88折` as the basis points that are taken off. A bare `0.88`
/// is refused: it is usually meant as 8.8折, and would take 91% off.
pub fn read(typed: &str) -> Result<u16, Reason> {
    let paid = match text::decimal(&typed.replace('折', ""), 3)? {
        1..1_000 if !typed.contains('折') => return Err(Reason::ZheMayBeFraction),
        paid @ 0..10_000 => paid,
        paid @ 11_000..100_000 if paid % 1_000 == 0 && paid % 10_000 != 0 => paid / 10,
        _ => return Err(Reason::ZheOutOfRange),
    };
    Ok(WHOLE - paid as u16)
}
