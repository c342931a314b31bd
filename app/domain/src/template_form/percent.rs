//! A percentage as it is typed: the share that comes off, or in [折](crate::zhe).

use crate::{locale::Locale, refusal::Reason, text, zhe};

/// The unit that is posted with a percentage in 折.
pub const ZHE: &str = "zhe";

/// Reads a percentage in the `unit` that was posted with it, as the percent that comes off.
pub fn read(typed: &str, unit: &str) -> Result<f64, Reason> {
    basis_points(typed, unit).map(|points| points as f64 / 100.0)
}

/// Restates a percentage as readers of `locale` do, and returns true if it is then in 折. One that
/// is not valid stays as it was typed, in its own unit.
pub fn restate(typed: &mut String, unit: &str, locale: Locale) -> bool {
    let (is_zhe, wants_zhe) = (unit == ZHE, locale == Locale::Chinese);
    match basis_points(typed, unit) {
        _ if is_zhe == wants_zhe => {}
        Ok(points @ 1..=10_000) if wants_zhe => *typed = zhe::typed(points as u16),
        Ok(points @ 1..=10_000) => *typed = (points as f64 / 100.0).to_string(),
        Err(Reason::Required) => {}
        _ => return is_zhe,
    }
    wants_zhe
}

fn basis_points(typed: &str, unit: &str) -> Result<i64, Reason> {
    match unit {
        ZHE => zhe::read(typed).map(i64::from),
        _ => text::decimal(&text::plain(typed).replace('%', ""), 2),
    }
}
