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
/// How long a mail waits after its first error. One cause brings several errors, which should share
/// a mail.
const GATHER_FOR: Duration = Duration::from_secs(5);
/// The gap between mails doubles from this up to `LAST_GAP`. It starts over once there has been no
/// error for `LAST_GAP`.
const FIRST_GAP: Duration = Duration::from_secs(5 * 60);
const LAST_GAP: Duration = Duration::from_secs(60 * 60);
const RETRY: Duration = Duration::from_secs(60);

/// A group of errors whose messages differ only in their numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ErrorGroup {
    /// The latest error's message.
    pub message: String,
    /// The id of the request that met the latest error, if a request did.
    pub request: Option<String>,
    pub count: u64,
    pub last_at: Timestamp,
}

/// A summary of errors. `count` includes those whose groups did not fit.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    pub count: u64,
    pub troubles: Vec<ErrorGroup>,
}

/// The node's log of errors. Clones share it.
#[derive(Clone, Default)]
pub struct Alerts(Arc<Mutex<Log>>);

#[derive(Default)]
struct Log {
    all: Digest,
    /// The errors that the operator has not been mailed yet.
    unreported: Digest,
    last_error: Option<Instant>,
    /// The earliest time for the next mail.
    not_before: Option<Instant>,
    /// How long after the next mail the one after it must wait.
    gap: Duration,
}

impl Digest {
    /// Merges a group with any like it, and puts it last. If the list is full, the oldest group
    /// goes.
    fn add(&mut self, mut group: ErrorGroup) {
        let words = |other: &ErrorGroup| other.message.replace(|c: char| c.is_ascii_digit(), "");
        let own = words(&group);
        if let Some(index) = self.troubles.iter().position(|other| words(other) == own) {
            group.count += self.troubles.remove(index).count;
        } else if self.troubles.len() == MAX_GROUPS {
            self.troubles.remove(0);
        }
        self.troubles.push(group);
    }
}

impl Alerts {
    /// Records an error, with the id of the request that met it.
    pub fn raise(&self, message: &str, request: Option<String>) {
        self.raise_at(Instant::now(), message, request);
    }

    fn raise_at(&self, now: Instant, message: &str, request: Option<String>) {
        let message = message.chars().take(MAX_MESSAGE_CHARS).collect();
        let group = ErrorGroup { message, request, count: 1, last_at: Timestamp::now() };
        let log = &mut *self.log();
        if log.last_error.replace(now).is_none_or(|last| now - last > LAST_GAP) {
            log.gap = FIRST_GAP;
        }
        if log.unreported.count == 0 {
            log.not_before = log.not_before.max(Some(now + GATHER_FOR));
        }
        for digest in [&mut log.all, &mut log.unreported] {
            digest.count += 1;
            digest.add(group.clone());
        }
    }

    /// Returns the errors since this node started.
    pub fn all(&self) -> Digest {
        self.log().all.clone()
    }

    /// Takes the unreported errors, if a mail is due. They count as sent unless they are put back.
    pub fn take_due(&self, now: Instant) -> Option<Digest> {
        let mut log = self.log();
        (log.unreported.count > 0 && log.not_before <= Some(now)).then(|| {
            (log.not_before, log.gap) = (Some(now + log.gap), LAST_GAP.min(log.gap * 2));
            std::mem::take(&mut log.unreported)
        })
    }

    /// Puts back a digest whose mail could not be sent, to be tried again in a minute.
    pub fn put_back(&self, now: Instant, digest: Digest) {
        let mut log = self.log();
        let newer = std::mem::replace(&mut log.unreported, digest);
        log.unreported.count += newer.count;
        newer.troubles.into_iter().for_each(|group| log.unreported.add(group));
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
        let mail = alerts.take_due(start + GATHER_FOR).unwrap();
        alerts.raise_at(start + GATHER_FOR, "z", Some("f00".into()));
        alerts.put_back(start + GATHER_FOR, mail);
        assert!(alerts.take_due(start + RETRY).is_none());
        let Digest { count, troubles } = alerts.take_due(start + GATHER_FOR + RETRY).unwrap();
        assert_eq!((count, troubles.len(), troubles[MAX_GROUPS - 1].count), (27, MAX_GROUPS, 2));
    }
}
