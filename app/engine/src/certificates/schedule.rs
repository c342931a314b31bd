//! When to order a certificate: in good time, and within the authority's limits.

use std::time::Duration;

use dibs_infra::tls::Certificate;
use jiff::{SignedDuration, Timestamp};

/// Let's Encrypt allows a name five failed validations an hour. The extra minute covers the time
/// from the start of a try to its failure.
const MAX_TRIES_IN_WINDOW: usize = 5;
const WINDOW: SignedDuration = SignedDuration::from_mins(61);
/// The delay after a try doubles from the first of these to the second.
const FIRST_DELAY: SignedDuration = SignedDuration::from_mins(2);
const MAX_DELAY: SignedDuration = SignedDuration::from_hours(6);
/// The longest wait that an authority can ask for. Let's Encrypt counts certificates by the week.
const MAX_WAIT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Default)]
pub struct Schedule {
    /// The number of tries since the last certificate.
    pub tries: u32,
    pub recent_tries: Vec<Timestamp>,
    /// No try may come before this, even if the operator asks.
    pub earliest_try_at: Timestamp,
    pub next_try_at: Timestamp,
}

impl Schedule {
    /// Counts a try that starts now, and plans the next as if it had failed. So a worker that dies
    /// in every try also backs off.
    pub fn start_try(&mut self, now: Timestamp) {
        if self.recent_tries.len() >= MAX_TRIES_IN_WINDOW {
            self.recent_tries.remove(0);
        }
        self.recent_tries.push(now);
        let is_full = self.recent_tries.len() >= MAX_TRIES_IN_WINDOW;
        self.earliest_try_at = if is_full { self.recent_tries[0] + WINDOW } else { now };
        let delay = MAX_DELAY.min(FIRST_DELAY * 2_i32.pow(self.tries.min(10)));
        self.next_try_at = self.earliest_try_at.max(now + delay);
        self.tries += 1;
    }

    /// Allows no try during a wait that the authority asked for.
    pub fn hold_off(&mut self, now: Timestamp, wait: Duration) {
        self.earliest_try_at = self.earliest_try_at.max(now + wait.min(MAX_WAIT));
        self.next_try_at = self.next_try_at.max(self.earliest_try_at);
    }

    /// Plans to renew a new certificate when that is `due`. If it is due already, as by a wrong
    /// clock, the back-off goes on. Otherwise a week's allowance of certificates would go in seconds.
    pub fn plan_renewal(&mut self, now: Timestamp, due: Timestamp) {
        if due > now {
            self.tries = 0;
            self.next_try_at = self.earliest_try_at.max(due);
        }
    }
}

/// Returns when a certificate is due for renewal, which is when a third of its life is left.
pub fn renewal_time(certificate: &Certificate) -> Timestamp {
    last_part(certificate, 3)
}

/// True if less than a quarter of a certificate's life is left, so that it should have been renewed.
pub fn is_overdue(certificate: &Certificate, now: Timestamp) -> bool {
    now > last_part(certificate, 4)
}

/// Returns the start of the last of so many equal parts of a certificate's life.
fn last_part(certificate: &Certificate, parts: i32) -> Timestamp {
    certificate.expires_at - certificate.expires_at.duration_since(certificate.valid_from) / parts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the minutes at which eleven failing tries start, if each starts at the time `when`.
    fn minutes(when: fn(&Schedule) -> Timestamp) -> Vec<i64> {
        let mut schedule = Schedule::default();
        let try_once = |_| {
            let now = when(&schedule);
            schedule.start_try(now);
            now.as_second() / 60
        };
        (0..11).map(try_once).collect()
    }

    #[test]
    fn failures_back_off_and_no_hour_has_over_five_tries_however_often_the_operator_asks() {
        assert_eq!(minutes(|it| it.next_try_at), [0, 2, 6, 14, 30, 62, 126, 254, 510, 870, 1_230]);
        assert_eq!(minutes(|it| it.earliest_try_at), [0, 0, 0, 0, 0, 61, 61, 61, 61, 61, 122]);
    }

    #[test]
    fn only_a_certificate_that_is_not_yet_due_ends_the_back_off() {
        let now = Timestamp::UNIX_EPOCH;
        for (due, tries, next) in [(-60, 1, 120), (86_400, 0, 86_400)] {
            let mut schedule = Schedule::default();
            schedule.start_try(now);
            schedule.plan_renewal(now, now + SignedDuration::from_secs(due));
            assert_eq!((schedule.tries, schedule.next_try_at.as_second()), (tries, next));
        }
    }

    #[test]
    fn a_wait_that_the_authority_asks_for_is_kept_up_to_a_week() {
        for (asked, kept) in [(7_200, 7_200), (u64::MAX, 604_800)] {
            let mut schedule = Schedule::default();
            schedule.start_try(Timestamp::UNIX_EPOCH);
            schedule.hold_off(Timestamp::UNIX_EPOCH, Duration::from_secs(asked));
            let times = [schedule.earliest_try_at, schedule.next_try_at];
            assert_eq!(times.map(|time| time.as_second()), [kept; 2]);
        }
    }
}
