//! Parsing and formatting of times in a shop's time zone.

use jiff::{
    Timestamp, ToSpan, Unit,
    civil::{Date, DateTime, Time},
    tz::{AmbiguousOffset, TimeZone},
};

use crate::{refusal::Reason, text};

/// Says which end of the day a date without a time stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayBoundary {
    Start,
    /// The date means the first instant of the next day, since every end is exclusive.
    End,
}

/// Reads RFC 3339, a local time such as `2030-01-31 09:30`, or a bare date. Dates start with the
/// year, because `01/02/2030` has two meanings.
pub fn read(typed: &str, zone: &TimeZone, edge: DayBoundary) -> Result<Timestamp, Reason> {
    let typed = text::plain(typed);
    let time = typed.parse().or_else(|_| local(&typed, zone, edge))?;
    if !(2000..3000).contains(&time.to_zoned_datetime(TimeZone::UTC).year()) {
        return Err(Reason::NotTime);
    }
    // MySQL keeps milliseconds, and what was stored must equal what was checked.
    time.round(Unit::Millisecond).map_err(|_| Reason::NotTime)
}

fn local(typed: &str, zone: &TimeZone, edge: DayBoundary) -> Result<Timestamp, Reason> {
    let spelled = typed.replace(['T', 't', '日'], " ");
    let (date, time) = spelled.split_once(' ').unwrap_or((&spelled, ""));
    let date = date.replace(['/', '.', '年', '月'], "-");
    let date = Date::strptime("%Y-%m-%d", date).map_err(|_| Reason::NotTime)?;
    let Some(time) = text::filled(time) else {
        let day = if edge == DayBoundary::End { date.tomorrow() } else { Ok(date) };
        let start = day.and_then(|day| day.to_zoned_datetime(zone.clone()));
        return start.map(|start| start.timestamp()).map_err(|_| Reason::NotTime);
    };
    let time = Time::strptime("%H:%M", time).or_else(|_| Time::strptime("%H:%M:%S%.f", time));
    let moment = zone.to_ambiguous_timestamp(date.to_datetime(time.map_err(|_| Reason::NotTime)?));
    match moment.offset() {
        AmbiguousOffset::Gap { .. } => Err(Reason::SkippedTime),
        AmbiguousOffset::Fold { .. } => Err(Reason::RepeatedTime),
        AmbiguousOffset::Unambiguous { .. } => moment.unambiguous().map_err(|_| Reason::NotTime),
    }
}

/// Reads a time of day such as `14:30`, `14.30` or `2:30 pm`. `24:00` is midnight.
pub fn time_of_day(typed: &str) -> Result<Time, Reason> {
    let typed = text::plain(typed).to_lowercase().replace(' ', "").replace('.', ":");
    let formats = ["%H:%M", "%H:%M:00", "%I:%M%p", "%I%p"];
    match &*typed {
        "" => Err(Reason::Required),
        "24:00" => Ok(Time::midnight()),
        _ => {
            formats.iter().find_map(|f| Time::strptime(f, &typed).ok()).ok_or(Reason::NotTimeOfDay)
        }
    }
}

/// Formats a time as the value of a `datetime-local` input.
pub fn typed(time: Timestamp, zone: &TimeZone) -> String {
    let local: DateTime = zone.to_datetime(time);
    let whole_minute = local.second() == 0 && local.subsec_nanosecond() == 0;
    if whole_minute { local.strftime("%Y-%m-%dT%H:%M").to_string() } else { local.to_string() }
}

/// Formats a time for a workbook's cell, in a way that sorts.
pub fn cell(time: Timestamp, zone: &TimeZone) -> String {
    zone.to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// Returns the same time on the zone's clocks, `days` later. A time that the clocks skip moves on
/// with them, and of one that they repeat this is the first.
pub fn add_days(time: Timestamp, days: i64, zone: &TimeZone) -> Timestamp {
    time.to_zoned_datetime(zone.clone()).saturating_add(days.days()).timestamp()
}

/// Returns the last day before `end`, if `end` falls exactly between two local days.
pub fn last_day(end: Timestamp, zone: &TimeZone) -> Option<Date> {
    let local = end.to_zoned_datetime(zone.clone());
    (local.start_of_day().ok()? == local).then(|| local.date().yesterday().ok())?
}
