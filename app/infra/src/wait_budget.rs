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
/// cached values that may be shown stale. Once that is spent, a page renders as in an outage.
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

    use futures_util::FutureExt;

    use super::*;
    use crate::cache::{InOutage, LocalCache};

    #[tokio::test]
    async fn a_request_that_has_spent_its_budget_waits_no_more() {
        let cache = LocalCache::with_stale_fallback(Duration::ZERO);
        cache.get(1, async { Ok("old") }).await.unwrap();
        with_wait_budget(async {
            assert_eq!(cache.get_or(InOutage::ServeStale, 1, pending()).await.unwrap(), "old");
            assert_eq!(spend(pending::<()>()).now_or_never(), Some(None));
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
