//! Lets a batch that computes for long share its thread with the others.

use std::time::{Duration, Instant};

const LENGTH: Duration = Duration::from_millis(2);

/// The time for which a batch has had the thread. Batches run side by side only where they wait, so
/// one whose items can be slow to compute calls [`Self::yield_if_spent`] between them.
pub struct TimeSlice(Instant);

impl TimeSlice {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub async fn yield_if_spent(&mut self) {
        if self.0.elapsed() >= LENGTH {
            tokio::task::yield_now().await;
            *self = Self::start();
        }
    }
}
