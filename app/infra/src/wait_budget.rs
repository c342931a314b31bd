//! One time limit that the waits of a request share. A page makes several reads in a row, and would
//! otherwise queue behind a crowd for each of them.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use tokio::time::timeout;

const BUDGET: Duration = Duration::from_secs(3);

tokio::task_local! {
    static LEFT: Cell<Duration>;
}

/// Runs a request with a budget for its waits: for the public's part of the MySQL pool, and for
/// others' loads of values that may be shown stale. Once that is spent, a page renders as in an outage.
pub fn with_wait_budget<F: Future>(request: F) -> impl Future<Output = F::Output> {
    LEFT.scope(Cell::new(BUDGET), request)
}

/// Waits out of the request's budget, if it has one. Returns `None` if that runs out first.
pub(crate) async fn spend<F: Future>(wait: F) -> Option<F::Output> {
    let Ok(before) = LEFT.try_with(Cell::get) else { return Some(wait.await) };
    if before.is_zero() {
        return None;
    }
    let began = Instant::now();
    let outcome = timeout(before, wait).await;
    LEFT.with(|left| left.set(before.saturating_sub(began.elapsed())));
    outcome.ok()
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use futures_util::{FutureExt, future::join};
    use tokio::sync::Notify;

    use super::*;
    use crate::cache::{InOutage, LocalCache};

    async fn cache_with_old_value() -> LocalCache<u8, &'static str> {
        let cache = LocalCache::with_stale_fallback(Duration::from_secs(600));
        cache.get(1, async { Ok("old") }).await.unwrap();
        cache.invalidate(&1);
        cache
    }

    #[tokio::test]
    async fn a_load_that_outlasts_the_budget_finishes_and_no_other_begins() {
        let (cache, given_up) = (cache_with_old_value().await, Notify::new());
        let slow_load = async {
            given_up.notified().await;
            Ok("new")
        };
        let loader = with_wait_budget(cache.get_or(InOutage::ServeStale, 1, slow_load));
        let waiter = with_wait_budget(async {
            let value = cache.get_or(InOutage::ServeStale, 1, async { Ok("second load") }).await;
            given_up.notify_one();
            value
        });
        let (loaded, waited) = join(loader, waiter).await;
        assert_eq!((loaded.unwrap(), waited.unwrap()), ("new", "old"));
    }

    #[tokio::test]
    async fn a_request_that_has_spent_its_budget_waits_no_more() {
        let cache = cache_with_old_value().await;
        let mut other = Box::pin(cache.get(1, pending()));
        assert!((&mut other).now_or_never().is_none());
        with_wait_budget(async {
            assert_eq!(cache.get_or(InOutage::ServeStale, 1, pending()).await.unwrap(), "old");
            assert_eq!(spend(pending::<()>()).now_or_never(), Some(None));
            drop(other);
            // What decides anything is never stale, and neither is a value that has no older one.
            assert_eq!(cache.get(1, async { Ok("new") }).await.unwrap(), "new");
            let first = cache.get_or(InOutage::ServeStale, 2, async { Ok("first") });
            assert_eq!(first.await.unwrap(), "first");
        })
        .await;
        assert_eq!(with_wait_budget(spend(pending::<()>())).now_or_never(), None);
        assert_eq!(spend(async { 7 }).await, Some(7));
    }
}
