//! The time zones that a shop had before its present one.
//!
//! Daily sums are kept by the shop's day, and a refund or a revocation is taken off the day that
//! was first counted. So a moment must stay on its day for good, whatever zone the shop moves to.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::{place, slot};

/// Older zones are forgotten. Their moments may then fall on a neighbouring day.
const MAX_KEPT: usize = 50;
/// Days are counted in the old zone until the start of the slot that is this long after a change.
/// That leaves every node at least a minute to learn of it, and no slot lies in two zones.
const HANDOVER: SignedDuration = SignedDuration::from_mins(16);

/// Each zone's id with the moment until which days were counted in it, the oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FormerZones(Vec<(Timestamp, String)>);

impl FormerZones {
    /// Records that the shop is leaving the zone with this id.
    pub fn leave(&mut self, id: &str, now: Timestamp) {
        if self.0.len() >= MAX_KEPT {
            self.0.remove(0);
        }
        self.0.push((slot::start(now + HANDOVER), id.to_owned()));
    }

    /// Returns the zone that decides which day a moment is counted on.
    pub fn at(&self, time: Timestamp, present: &TimeZone) -> TimeZone {
        let former = self.0.iter().find(|(until, _)| time < *until);
        former.and_then(|(_, id)| place::time_zone(id).ok()).unwrap_or_else(|| present.clone())
    }

    /// Lists the offsets from UTC, in seconds, by which days are counted between two moments. Each
    /// comes with the moment from which it holds.
    pub fn offsets(
        &self,
        [from, until]: [Timestamp; 2],
        present: &TimeZone,
    ) -> Vec<(Timestamp, i64)> {
        let (mut offsets, mut time) = (Vec::new(), from);
        while time < until {
            let zone = self.at(time, present);
            offsets.push((time, i64::from(zone.to_offset(time).seconds())));
            let zone_left = self.0.iter().map(|(left, _)| *left).find(|left| time < *left);
            let clocks_changed = zone.following(time).next().map(|change| change.timestamp());
            time = zone_left.into_iter().chain(clocks_changed).min().unwrap_or(until);
        }
        offsets
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
