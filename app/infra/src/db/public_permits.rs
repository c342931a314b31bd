//! The part of the pool that requests from the public may use, and how long they queue for it.

use std::{
    cell::Cell,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use super::pool_options::ACQUIRE_TIMEOUT;

const PUBLIC_CONNECTIONS: usize = 12;

tokio::task_local! {
    static WAIT_LEFT: Cell<Duration>;
}

/// Runs a request whose waits for public connections share one time limit. A page makes several
/// reads in a row, and would otherwise queue behind a crowd for each. Once the time is spent, a read
/// that finds no connection free is `busy` at once, and the page renders as it does in an outage.
pub fn with_one_wait<F: Future>(request: F) -> impl Future<Output = F::Output> {
    WAIT_LEFT.scope(Cell::new(ACQUIRE_TIMEOUT), request)
}

#[derive(Clone)]
pub(super) struct PublicPermits(Arc<Semaphore>);

impl PublicPermits {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(PUBLIC_CONNECTIONS)))
    }

    /// Takes the permit for one connection, or returns `None` if none came free in time.
    pub async fn take(&self) -> Option<OwnedSemaphorePermit> {
        if let Ok(permit) = self.0.clone().try_acquire_owned() {
            return Some(permit);
        }
        let limit = WAIT_LEFT.try_with(Cell::get).unwrap_or(ACQUIRE_TIMEOUT);
        if limit.is_zero() {
            return None;
        }
        let began = Instant::now();
        let permit = timeout(limit, self.0.clone().acquire_owned()).await;
        _ = WAIT_LEFT.try_with(|left| left.set(limit.saturating_sub(began.elapsed())));
        permit.ok()?.ok()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, future::join_all};

    use super::*;

    #[tokio::test]
    async fn a_request_that_has_waited_its_time_takes_only_a_free_permit() {
        let permits = PublicPermits::new();
        let mut crowd = join_all((0..PUBLIC_CONNECTIONS).map(|_| permits.take())).await;
        with_one_wait(async {
            assert!(permits.take().await.is_none());
            assert!(matches!(permits.take().now_or_never(), Some(None)), "it waited again");
            crowd.pop();
            crowd.push(Some(permits.take().await.unwrap()));
        })
        .await;
        let next_request = with_one_wait(permits.take());
        assert!(next_request.now_or_never().is_none(), "it did not wait");
    }
}
