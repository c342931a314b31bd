//! This node's list of ended sessions. Every node polls MySQL for them, so a session ends whatever
//! any cache holds.

use std::{
    sync::atomic::{AtomicI64, AtomicU64, Ordering},
    time::{Duration, Instant},
};

use super::store::SessionId;

/// How long an ended session stays on the list. It is well above the time that the caches together
/// can hold a session. `SWEEP_REVOCATIONS` has the same period in SQL.
const RETENTION: Duration = Duration::from_secs(60 * 60);

pub struct EndedSessions {
    pub(super) ids: moka::sync::Cache<SessionId, ()>,
    /// When the last poll began, in Unix seconds by MySQL's clock.
    pub(super) polled_at_seconds: AtomicI64,
    pub(super) made_at: Instant,
    /// When the list goes out of date, in milliseconds after `made_at`.
    pub(super) current_until_ms: AtomicU64,
}

impl Default for EndedSessions {
    fn default() -> Self {
        // No capacity: dropping an entry early would bring a session back.
        let ids = moka::sync::Cache::builder().time_to_live(RETENTION).build();
        Self {
            ids,
            polled_at_seconds: 0.into(),
            made_at: Instant::now(),
            current_until_ms: 0.into(),
        }
    }
}

impl EndedSessions {
    /// Says whether the last poll is recent enough for cached sessions to be trusted.
    pub fn is_current(&self) -> bool {
        self.made_at.elapsed()
            < Duration::from_millis(self.current_until_ms.load(Ordering::Acquire))
    }

    pub fn add(&self, ids: &[SessionId]) {
        ids.iter().for_each(|id| self.ids.insert(*id, ()));
    }

    pub fn contains(&self, id: &SessionId) -> bool {
        self.ids.contains_key(id)
    }
}
