//! Times for the rows of lists, which leave the year out while nobody could doubt it.

use dibs_domain::{local_time, shop::Shop};
use jiff::Timestamp;

use crate::Language;

/// A date this near to today, before or after, can lie in only one year.
const NEAR_SECONDS: u64 = 150 * 86_400;

impl Language {
    pub fn brief_time(self, time: Timestamp, shop: &Shop, now: Timestamp) -> String {
        let format = if is_near(time, now) { "format-near-time" } else { "format-time" };
        shop.time_zone.to_datetime(time).strftime(&self.say(format)).to_string()
    }

    pub fn brief_date(self, time: Timestamp, shop: &Shop, now: Timestamp) -> String {
        let format = if is_near(time, now) { "format-near-date" } else { "format-date" };
        shop.time_zone.to_datetime(time).strftime(&self.say(format)).to_string()
    }

    /// Formats a time relative to now, for pages that belong to no shop and so have no time zone.
    pub fn ago(self, now: Timestamp, time: Timestamp) -> String {
        let (unit, count) = match now.duration_since(time).as_secs().max(0) {
            seconds @ ..120 => ("seconds", seconds),
            seconds @ ..7_200 => ("minutes", seconds / 60),
            seconds @ ..172_800 => ("hours", seconds / 3_600),
            seconds => ("days", seconds / 86_400),
        };
        self.fill(&format!("ago-{unit}"), &[("count", count.into())])
    }

    /// Formats the end of a period. An end at midnight is shown as the day before.
    pub fn brief_end(self, end: Timestamp, shop: &Shop, now: Timestamp) -> String {
        match local_time::last_day(end, &shop.time_zone) {
            Some(day) => {
                let format = if is_near(end, now) { "format-near-date" } else { "format-date" };
                let date = day.strftime(&self.say(format)).to_string();
                self.fill("end-of-day", &[("date", date.into())])
            }
            None => self.brief_time(end, shop, now),
        }
    }
}

fn is_near(time: Timestamp, now: Timestamp) -> bool {
    time.as_second().abs_diff(now.as_second()) < NEAR_SECONDS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_far_time_needs_its_year() {
        let at = |text: &str| text.parse::<Timestamp>().unwrap();
        let now = at("2026-12-29T12:00:00Z");
        assert!(is_near(at("2026-10-01T12:00:00Z"), now));
        assert!(is_near(at("2027-01-04T12:00:00Z"), now));
        assert!(!is_near(at("2025-12-29T12:00:00Z"), now));
        assert!(!is_near(at("2027-07-01T12:00:00Z"), now));
    }
}
