//! Keeps the gates in step with the batches that did not ask them, a few times a second.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use dibs_domain::id::StockId;
use dibs_infra::Infra;
use futures_util::future::join_all;

use super::gate;

const DELAY: Duration = Duration::from_millis(200);

/// The units left of each claimable whose gate has yet to be told.
#[derive(Clone, Default)]
pub struct LateUpdates(Arc<Mutex<HashMap<StockId, u32>>>);

impl LateUpdates {
    /// Has a gate's stock overwritten soon, with the last value that is given for it by then.
    pub fn schedule(&self, infra: &Arc<Infra>, id: StockId, remaining: u32) {
        let mut pending = self.pending();
        if pending.is_empty() {
            infra.background.spawn(self.clone().send_after_delay(infra.clone()));
        }
        pending.insert(id, remaining);
    }

    /// Drops a gate's update, for a batch that has newer figures.
    pub fn cancel(&self, id: StockId) {
        self.pending().remove(&id);
    }

    async fn send_after_delay(self, infra: Arc<Infra>) {
        tokio::time::sleep(DELAY).await;
        let updates = std::mem::take(&mut *self.pending()).into_iter();
        join_all(updates.map(|(id, remaining)| gate::overwrite(&infra, id, remaining, &[]))).await;
    }

    fn pending(&self) -> MutexGuard<'_, HashMap<StockId, u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
