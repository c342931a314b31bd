//! Throttles public requests so that they start a few at a time, in order of arrival. If ten
//! thousand ran at once, each step of a till's request would wait behind them all, and each of them
//! would hold its memory for the whole time.

use std::{num::NonZero, thread::available_parallelism, time::Duration};

use futures_util::future::poll_immediate;
use tokio::{sync::Semaphore, time::timeout};

/// The permits for each core, of which a running request holds one. Fewer would make the group
/// commits that requests wait for smaller.
const PERMITS_PER_CORE: usize = 128;
/// A request needs this many permits to start. It counts for more than a running one because it is
/// about to compete for the CPU.
const PERMITS_TO_START: usize = 16;
/// A request that runs longer than this is waiting for something, so it gives up its permit and
/// goes on.
const MAX_PERMIT_HOLD: Duration = Duration::from_millis(100);

pub struct StartThrottle(Semaphore);

impl StartThrottle {
    pub fn new() -> Self {
        let cores = available_parallelism().map_or(1, NonZero::get);
        Self(Semaphore::new(PERMITS_PER_CORE * cores + PERMITS_TO_START))
    }

    /// Runs `work` once it may start. It holds [`PERMITS_TO_START`] permits for its first poll,
    /// then one until it ends or [`MAX_PERMIT_HOLD`] has passed.
    pub async fn run<T>(&self, mut work: impl Future<Output = T> + Unpin) -> T {
        let permits = self.0.acquire_many(PERMITS_TO_START as u32).await;
        if let Some(done) = poll_immediate(&mut work).await {
            return done;
        }
        let permit = permits.ok().and_then(|mut permits| permits.split(1));
        if let Ok(done) = timeout(MAX_PERMIT_HOLD, &mut work).await {
            return done;
        }
        drop(permit);
        work.await
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_request_waits_for_a_turn_but_not_for_a_stalled_one_to_end() {
        let start_throttle = StartThrottle(Semaphore::new(PERMITS_TO_START));
        let mut stalled = Box::pin(start_throttle.run(pending::<()>()));
        assert!((&mut stalled).now_or_never().is_none());
        assert!(start_throttle.run(ready(())).now_or_never().is_none());
        tokio::select! {
            () = stalled => unreachable!(),
            answer = start_throttle.run(ready(7)) => assert_eq!(answer, 7),
        }
    }

    #[tokio::test]
    async fn a_request_that_has_started_keeps_only_one_turn() {
        let start_throttle = StartThrottle(Semaphore::new(PERMITS_TO_START + 1));
        let mut waiting = Box::pin(start_throttle.run(pending::<()>()));
        assert!((&mut waiting).now_or_never().is_none());
        assert_eq!(start_throttle.run(ready(7)).now_or_never(), Some(7));
    }
}
