//! This node's clock. MySQL's clock decides every deadline, and this one follows it, so that nodes
//! agree on the time even if their machines don't.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use jiff::{SignedDuration, Timestamp};

/// A smaller difference is left alone, so that the clock does not jitter.
const TOLERANCE_MS: i64 = 50;

#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// The correction that is added to the machine's time.
    offset_ms: Arc<AtomicI64>,
    /// A simulated error in the machine's clock, for tests and fault runs.
    error: SignedDuration,
    /// True if this clock never follows MySQL's.
    ignores_mysql: bool,
    /// True if MySQL follows this clock instead, on the connections of the node that has it.
    leads_mysql: bool,
}

impl Clock {
    /// Makes a clock that behaves as on a machine whose own is wrong by `error`.
    pub fn wrong_by(error: SignedDuration) -> Self {
        Self { error, ..Self::default() }
    }

    /// Makes a clock that stays wrong, to show that nothing rests on it.
    pub fn skewed(error: SignedDuration) -> Self {
        Self { ignores_mysql: true, ..Self::wrong_by(error) }
    }

    /// Makes a clock that can be [set](Self::set), for a node that acts out a past.
    pub fn settable() -> Self {
        Self { ignores_mysql: true, leads_mysql: true, ..Self::default() }
    }

    /// Sets a [settable](Self::settable) clock, which runs on from there.
    pub fn set(&self, time: Timestamp) {
        assert!(self.leads_mysql, "only MySQL sets a real clock");
        let offset = time.duration_since(Timestamp::now());
        self.offset_ms.store(offset.as_millis() as i64, Ordering::Relaxed);
    }

    /// Returns the statement that gives a MySQL session this clock's time, if it must have it.
    pub(crate) fn session_setting(&self) -> Option<String> {
        self.leads_mysql.then(|| {
            let now = self.now();
            format!("SET timestamp = {}.{:03}", now.as_second(), now.subsec_millisecond())
        })
    }

    /// Returns the time in whole milliseconds, as MySQL stores it.
    pub fn now(&self) -> Timestamp {
        let now = Timestamp::now() + self.error + SignedDuration::from_millis(self.offset_ms());
        now - SignedDuration::from_nanos((now.subsec_nanosecond() % 1_000_000).into())
    }

    /// Returns how far MySQL's clock is ahead of the machine's.
    pub fn offset_ms(&self) -> i64 {
        self.offset_ms.load(Ordering::Relaxed)
    }

    /// Corrects this clock by the time that MySQL has just answered. `asked_at` is the machine's
    /// time when the query was sent. A slow answer proves only a large difference, so a smaller one
    /// is ignored.
    pub fn follow(&self, asked_at: Timestamp, mysql_time: Timestamp) {
        let uncertainty = Timestamp::now().duration_since(asked_at).abs() / 2;
        let offset_ms =
            mysql_time.duration_since(asked_at + uncertainty + self.error).as_millis() as i64;
        let is_off =
            (offset_ms - self.offset_ms()).abs() > uncertainty.as_millis() as i64 + TOLERANCE_MS;
        if is_off && !self.ignores_mysql {
            self.offset_ms.store(offset_ms, Ordering::Relaxed);
        }
    }
}
