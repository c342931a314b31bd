//! Plans how to add up a period from the sums of whole months and of as few days as possible.

use dibs_domain::period::Period;
use jiff::civil::Date;

/// A period's sum is that of the `months` and the `added` days, less that of the `removed` days.
#[derive(Debug, Default)]
pub struct Plan {
    /// The first day of each.
    pub months: Vec<Date>,
    pub added: Vec<Date>,
    pub removed: Vec<Date>,
}

impl Plan {
    /// Days after `today` cost nothing to read, since they have next to no rows. The sum is right
    /// whatever day that is.
    pub fn new(period: Period, today: Date) -> Self {
        let cost = |days: &[Date]| days.iter().filter(|day| **day <= today).count();
        let touched =
            Period { from: period.from.first_of_month(), until: period.until.last_of_month() };
        let mut plan = Self::default();
        for first in touched.days().filter(|day| *day == day.first_of_month()) {
            let month = Period { from: first, until: first.last_of_month() };
            let (inside, outside): (Vec<Date>, Vec<Date>) =
                month.days().partition(|day| (period.from..=period.until).contains(day));
            if cost(&outside) < cost(&inside) {
                plan.months.push(first);
                plan.removed.extend(outside);
            } else {
                plan.added.extend(inside);
            }
        }
        plan
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_is_read_whole_if_that_leaves_fewer_days_to_read() {
        for (dates, expected) in [
            (["2026-01-01", "2026-03-31", "2026-06-01"], [3, 0, 0]),
            (["2026-01-30", "2026-03-29", "2026-06-01"], [2, 2, 2]),
            (["2026-02-10", "2026-02-11", "2026-06-01"], [0, 2, 0]),
            (["2026-02-03", "2026-03-04", "2026-03-04"], [2, 0, 29]),
        ] {
            let [from, until, today] = dates.map(|text| text.parse::<Date>().unwrap());
            let Plan { months, added, removed } = Plan::new(Period { from, until }, today);
            assert_eq!([months.len(), added.len(), removed.len()], expected, "{dates:?}");
        }
    }
}
