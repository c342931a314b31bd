//! Lets batches wait for the end of a run that they are going to queue behind anyway.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{RwLock, RwLockWriteGuard},
    time::timeout,
};

/// A run that takes longer than this is held up, and some of those who wait may not need it at all.
const MAX_WAIT: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub struct Turn(Arc<RwLock<()>>);

impl Turn {
    /// Marks a run as under way, until the guard is dropped.
    pub async fn take(&self) -> RwLockWriteGuard<'_, ()> {
        self.0.write().await
    }

    pub(super) async fn wait(&self) {
        _ = timeout(MAX_WAIT, self.0.read()).await;
    }
}
