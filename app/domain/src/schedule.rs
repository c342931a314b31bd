//! Cron schedules, which run in a shop's local time.

use croner::{
    Cron,
    parser::{CronParser, Seconds, Year},
};
use jiff::{SignedDuration, Timestamp, civil::Time, tz::TimeZone};
use strum::IntoEnumIterator;

use crate::{refusal::Reason, rules::Weekday, text};

const MAX_CHARS: usize = 200;
/// This is longer than any zone's clocks jump for daylight saving.
const LONGEST_JUMP: SignedDuration = SignedDuration::from_hours(3);

/// A cron schedule of five fields, which therefore fires at most once a minute.
#[derive(Clone, Debug)]
pub struct Schedule {
    text: String,
    cron: Box<Cron>,
}

impl Schedule {
    pub fn parse(typed: &str) -> Result<Self, Reason> {
        let text = text::line(&text::plain(typed), MAX_CHARS)?;
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed);
        let cron = parser.build().parse(&text).map_err(|_| Reason::NotCron)?;
        Ok(Self { text, cron: Box::new(cron) })
    }

    pub fn weekly(days: &[Weekday], time: Time) -> Result<Self, Reason> {
        text::at_least_one(days)?;
        let days =
            Vec::from_iter(Weekday::iter().filter(|day| days.contains(day)).map(<&str>::from));
        Self::parse(&format!("{} {} * * {}", time.minute(), time.hour(), days.join(",")))
    }

    /// Returns the days and the time, if this is a schedule that [`Self::weekly`] could have made.
    pub fn as_weekly(&self) -> Option<(Vec<Weekday>, Time)> {
        let [minute, hour, "*", "*", days] = Vec::from_iter(self.text.split(' '))[..] else {
            return None;
        };
        let day = |name| Weekday::iter().find(|day| <&str>::from(day) == name);
        let time = Time::new(hour.parse().ok()?, minute.parse().ok()?, 0, 0).ok()?;
        Some((days.split(',').map(day).collect::<Option<_>>()?, time))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Lists the scheduled times after `after`. A time that daylight saving skips is moved later by
    /// the length of the gap, and one that it repeats fires only the first time.
    pub fn times(&self, after: Timestamp, zone: &TimeZone) -> impl Iterator<Item = Timestamp> {
        let mut last = after;
        self.cron
            .iter_after(zone.to_datetime(after - LONGEST_JUMP))
            .map_while(|local| zone.to_timestamp(local).ok())
            .filter(move |time| {
                let is_later = *time > last;
                last = last.max(*time);
                is_later
            })
    }
}
