//! The errors that this node has met, in groups, and when the operator should next hear of them.
//! It is all in memory, since MySQL may be what failed.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const MAX_GROUPS: usize = 20;
const MAX_MESSAGE_CHARS: usize = 500;
/// One cause brings several errors, which should share a mail.
const GATHER: Duration = Duration::from_secs(5);
/// The gap between mails doubles from the first to the last. As long without an error resets it.
const FIRST_GAP: Duration = Duration::from_secs(5 * 60);
const LAST_GAP: Duration = Duration::from_secs(60 * 60);
const RETRY: Duration = Duration::from_secs(60);

/// Errors whose messages differ only in their numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trouble {
    /// The latest one's, as is the request's id.
    pub message: String,
    pub request: Option<String>,
    pub count: u64,
    pub last_at: Timestamp,
}

/// What the operator has not yet been told. `count` includes the groups that did not fit.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    pub count: u64,
    pub troubles: Vec<Trouble>,
}

#[derive(Clone, Default)]
pub struct Alerts(Arc<Mutex<Log>>);

#[derive(Default)]
struct Log {
    all: Digest,
    untold: Digest,
    last_error: Option<Instant>,
    not_before: Option<Instant>,
    gap: Duration,
}

impl Digest {
    /// The latest group goes last.
    fn add(&mut self, mut trouble: Trouble) {
        let words = |it: &Trouble| it.message.replace(|c: char| c.is_ascii_digit(), "");
        let own = words(&trouble);
        if let Some(place) = self.troubles.iter().position(|other| words(other) == own) {
            trouble.count += self.troubles.remove(place).count;
        } else if self.troubles.len() == MAX_GROUPS {
            self.troubles.remove(0);
        }
        self.troubles.push(trouble);
    }
}

impl Alerts {
    pub fn raise(&self, message: &str, request: Option<String>) {
        self.raise_at(Instant::now(), message, request);
    }

    fn raise_at(&self, now: Instant, message: &str, request: Option<String>) {
        let message = message.chars().take(MAX_MESSAGE_CHARS).collect();
        let trouble = Trouble { message, request, count: 1, last_at: Timestamp::now() };
        let log = &mut *self.log();
        if log.last_error.replace(now).is_none_or(|last| now - last > LAST_GAP) {
            log.gap = FIRST_GAP;
        }
        if log.untold.count == 0 {
            log.not_before = log.not_before.max(Some(now + GATHER));
        }
        for digest in [&mut log.all, &mut log.untold] {
            digest.count += 1;
            digest.add(trouble.clone());
        }
    }

    /// Since this node started.
    pub fn all(&self) -> Digest {
        self.log().all.clone()
    }

    /// If a mail is due, it counts as sent unless it is put back.
    pub(crate) fn take_due(&self, now: Instant) -> Option<Digest> {
        let mut log = self.log();
        (log.untold.count > 0 && log.not_before <= Some(now)).then(|| {
            (log.not_before, log.gap) = (Some(now + log.gap), LAST_GAP.min(log.gap * 2));
            std::mem::take(&mut log.untold)
        })
    }

    pub(crate) fn put_back(&self, now: Instant, digest: Digest) {
        let mut log = self.log();
        let newer = std::mem::replace(&mut log.untold, digest);
        log.untold.count += newer.count;
        newer.troubles.into_iter().for_each(|trouble| log.untold.add(trouble));
        log.not_before = Some(now + RETRY);
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_hours_of_errors_make_seven_mails_and_a_later_error_is_told_at_once() {
        let (alerts, start, mut mails) = (Alerts::default(), Instant::now(), Vec::new());
        for second in 0..6 * 3_600 {
            let now = start + Duration::from_secs(second);
            if second < 10_800 || second == 20_000 {
                alerts.raise_at(now, &format!("row {second} is gone"), None);
            }
            mails.extend(alerts.take_due(now).map(|mail| (second, mail)));
        }
        let times: Vec<u64> = mails.iter().map(|(second, _)| *second).collect();
        assert_eq!(times, [5, 305, 905, 2_105, 4_505, 8_105, 11_705, 20_005]);
        assert_eq!(mails.iter().map(|(_, mail)| mail.troubles[0].count).sum::<u64>(), 10_801);
    }

    #[test]
    fn a_mail_that_was_not_sent_is_tried_again_with_what_came_since() {
        let (alerts, start) = (Alerts::default(), Instant::now());
        ('a'..='z').for_each(|kind| alerts.raise_at(start, &kind.to_string(), None));
        let mail = alerts.take_due(start + GATHER).unwrap();
        alerts.raise_at(start + GATHER, "z", Some("f00".into()));
        alerts.put_back(start + GATHER, mail);
        assert!(alerts.take_due(start + RETRY).is_none());
        let Digest { count, troubles } = alerts.take_due(start + GATHER + RETRY).unwrap();
        assert_eq!((count, troubles.len(), troubles[MAX_GROUPS - 1].count), (27, MAX_GROUPS, 2));
    }
}
