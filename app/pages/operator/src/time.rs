//! Times as the operator's pages show them.

use dibs_web::Language;
use jiff::Timestamp;

/// Formats a time relative to now, since the installation has no time zone of its own.
pub fn ago(language: Language, now: Timestamp, time: Timestamp) -> String {
    let (unit, count) = match now.duration_since(time).as_secs().max(0) {
        seconds @ ..120 => ("seconds", seconds),
        seconds @ ..7_200 => ("minutes", seconds / 60),
        seconds @ ..172_800 => ("hours", seconds / 3_600),
        seconds => ("days", seconds / 86_400),
    };
    language.fill(&format!("ago-{unit}"), &[("count", count.into())])
}
