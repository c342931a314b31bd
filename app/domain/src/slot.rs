//! Quarters of an hour, by which sums are kept that must fit the days of any time zone.

use jiff::Timestamp;

/// Every time zone's offset is a whole number of these, so no slot lies across a midnight.
const SLOT_SECONDS: i64 = 15 * 60;

/// Returns the start of the quarter of an hour that a time lies in. Sums that are kept by slot can
/// be added up into the days of any zone.
pub fn start(time: Timestamp) -> Timestamp {
    let second = time.as_second();
    Timestamp::from_second(second - second.rem_euclid(SLOT_SECONDS)).unwrap_or(time)
}
