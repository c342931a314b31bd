//! Slows bulk work, such as an import or an export, while urgent batches are running on this node.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

const MAX_PAUSE: Duration = Duration::from_secs(2);

/// Counts the urgent tasks that are running. Clones share the count.
#[derive(Clone, Default)]
pub struct BulkThrottle {
    urgent_tasks: Arc<AtomicUsize>,
}

/// A guard that keeps bulk work throttled for as long as it lives.
pub(crate) struct UrgentTask(Arc<AtomicUsize>);

impl BulkThrottle {
    /// Bulk work calls this between its steps, holding no lock. While anything urgent is running,
    /// it sleeps nine times as long as the step took, so the work gets a tenth of the time.
    pub async fn pause(&self, step_began: Instant) {
        if self.urgent_tasks.load(Ordering::Relaxed) > 0 {
            tokio::time::sleep((step_began.elapsed() * 9).min(MAX_PAUSE)).await;
        }
    }

    pub(crate) fn urgent_task(&self) -> UrgentTask {
        self.urgent_tasks.fetch_add(1, Ordering::Relaxed);
        UrgentTask(self.urgent_tasks.clone())
    }
}

impl Drop for UrgentTask {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}
