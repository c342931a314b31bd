//! Times as the operator's pages show them.

use dibs_web::Language;
use jiff::Timestamp;

/// Formats a time relative to now, since the installation has no time zone of its own.
pub fn ago(language: Language, now: Timestamp, time: Timestamp) -> String {
    language.ago(now, time)
}
