//! This node's idea of the time. What decides a claim is MySQL's, and this one follows it, so that
//! nodes agree on when a drop opens even if their machines don't.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use jiff::{SignedDuration, Timestamp};

/// A smaller difference is left alone, so that the clock does not jitter.
const TOLERANCE_MS: i64 = 50;

#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// From the machine's time.
    offset_ms: Arc<AtomicI64>,
    /// Stands for a fault of the machine's, in rehearsals.
    error: SignedDuration,
    is_stubborn: bool,
}

impl Clock {
    /// As on a machine whose clock is wrong by `error`.
    pub fn wrong_by(error: SignedDuration) -> Self {
        Self { error, ..Self::default() }
    }

    /// A clock that stays wrong, to show that nothing rests on it.
    pub fn skewed(error: SignedDuration) -> Self {
        Self { is_stubborn: true, ..Self::wrong_by(error) }
    }

    /// In whole milliseconds, as MySQL stores it.
    pub fn now(&self) -> Timestamp {
        let now = Timestamp::now() + self.error + SignedDuration::from_millis(self.offset_ms());
        now - SignedDuration::from_nanos((now.subsec_nanosecond() % 1_000_000).into())
    }

    /// How far MySQL's clock is ahead of the machine's.
    pub fn offset_ms(&self) -> i64 {
        self.offset_ms.load(Ordering::Relaxed)
    }

    /// MySQL has just answered `told`. A slow answer proves only a large difference.
    pub(crate) fn follow(&self, asked_at: Timestamp, told: Timestamp) {
        let doubt = Timestamp::now().duration_since(asked_at).abs() / 2;
        let offset_ms = told.duration_since(asked_at + doubt + self.error).as_millis() as i64;
        let is_off = (offset_ms - self.offset_ms()).abs() > doubt.as_millis() as i64 + TOLERANCE_MS;
        if is_off && !self.is_stubborn {
            self.offset_ms.store(offset_ms, Ordering::Relaxed);
        }
    }
}
