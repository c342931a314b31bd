//! The time zones that a shop had before its present one.
//!
//! Daily sums are kept by the shop's day, and a refund or a revocation is taken off the day that
//! was first counted. So a moment must stay on its day for good, whatever zone the shop moves to.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::place;

/// Older zones are forgotten. Their moments may then fall on a neighbouring day.
const MAX_KEPT: usize = 50;
/// Days are counted in the old zone for this long after a change, by when every node knows of it.
const HANDOVER: SignedDuration = SignedDuration::from_mins(1);

/// Each zone's id with the moment until which days were counted in it, the oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FormerZones(Vec<(Timestamp, String)>);

impl FormerZones {
    /// Records that the shop is leaving the zone with this id.
    pub fn leave(&mut self, id: &str, now: Timestamp) {
        if self.0.len() >= MAX_KEPT {
            self.0.remove(0);
        }
        self.0.push((now + HANDOVER, id.to_owned()));
    }

    /// Returns the zone that decides which day a moment is counted on.
    pub fn at(&self, time: Timestamp, present: &TimeZone) -> TimeZone {
        let former = self.0.iter().find(|(until, _)| time < *until);
        former.and_then(|(_, id)| place::time_zone(id).ok()).unwrap_or_else(|| present.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
