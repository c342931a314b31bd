//! Tests of cron schedules, including changes to and from daylight saving.

#![allow(clippy::unwrap_used)]

use dibs_domain::{refusal::Reason, rules::Weekday, schedule::Schedule};
use jiff::{Timestamp, civil::time, tz::TimeZone};

fn times(cron: &str, after: &str, count: usize) -> Vec<String> {
    let (schedule, zone) =
        (Schedule::parse(cron).unwrap(), TimeZone::get("America/New_York").unwrap());
    let at_once = Vec::from_iter(schedule.times(after.parse().unwrap(), &zone).take(count));
    // A worker asks for one time after another, and must get the same times.
    let next = |last: &Timestamp| schedule.times(*last, &zone).next();
    let one_by_one = std::iter::successors(after.parse().ok(), next).skip(1).take(count);
    assert_eq!(at_once, Vec::from_iter(one_by_one));
    at_once.iter().map(|time| time.strftime("%d %H:%M").to_string()).collect()
}

#[test]
fn each_time_comes_once_when_the_clocks_change() {
    // Times are in UTC. New York skips 02:00 to 03:00 on 10 March 2030, and repeats 01:00 to 02:00
    // on 3 November.
    for (cron, after, expected) in [
        ("0 10 * * *", "2030-03-09T00:00Z", ["09 15:00", "10 14:00", "11 14:00"]),
        ("30 2 * * *", "2030-03-09T00:00Z", ["09 07:30", "10 07:30", "11 06:30"]),
        ("30 2 * * *", "2030-03-10T07:10Z", ["10 07:30", "11 06:30", "12 06:30"]),
        ("30 * * * *", "2030-03-10T06:00Z", ["10 06:30", "10 07:30", "10 08:30"]),
        ("30 1 * * *", "2030-11-02T00:00Z", ["02 05:30", "03 05:30", "04 06:30"]),
        ("30 1 * * *", "2030-11-03T06:10Z", ["04 06:30", "05 06:30", "06 06:30"]),
        ("30 * * * *", "2030-11-03T04:00Z", ["03 04:30", "03 05:30", "03 07:30"]),
        (" 0  10 * * MON-FRI ", "2030-11-01T00:00Z", ["01 14:00", "04 15:00", "05 15:00"]),
    ] {
        assert_eq!(times(cron, after, 3), expected, "{cron} after {after}");
    }
}

#[test]
fn only_five_fields_are_a_schedule() {
    for typed in ["* * * * * *", "0 10 * *", "61 * * * *", "every day"] {
        assert_eq!(Schedule::parse(typed).unwrap_err(), Reason::NotCron, "{typed}");
    }
    assert_eq!(times("0 0 30 2 *", "2030-01-01T00:00Z", 1), [""; 0]);
}

#[test]
fn the_plain_form_reads_back_as_it_was_typed() {
    let schedule = Schedule::weekly(&[Weekday::Sun, Weekday::Mon], time(9, 5, 0, 0)).unwrap();
    assert_eq!(schedule.as_weekly(), Some((vec![Weekday::Mon, Weekday::Sun], time(9, 5, 0, 0))));
    assert_eq!(times(schedule.as_str(), "2030-07-01T00:00Z", 2), ["01 13:05", "07 13:05"]);
    assert_eq!(Schedule::parse("0 9 1 * *").unwrap().as_weekly(), None);
}
