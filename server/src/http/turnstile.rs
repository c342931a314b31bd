//! Throttles public requests so that they start a few at a time, in order of arrival. If ten
//! thousand ran at once, each step of a till's request would wait behind them all, and each of them
//! would hold its memory for the whole time.

use std::{num::NonZero, thread::available_parallelism, time::Duration};

use futures_util::future::poll_immediate;
use tokio::{sync::Semaphore, time::timeout};

/// The permits for each core, of which a running request holds one. Fewer would make the group
/// commits that requests wait for smaller.
const TURNS_A_CORE: usize = 128;
/// A request needs this many permits to start. It counts for more than a running one because it is
/// about to compete for the CPU.
const TURNS_TO_START: usize = 16;
/// A request that runs longer than this is waiting for something, so it gives up its permit and
/// goes on.
const LONGEST_TURN: Duration = Duration::from_millis(100);

pub struct Turnstile(Semaphore);

impl Turnstile {
    pub fn new() -> Self {
        let cores = available_parallelism().map_or(1, NonZero::get);
        Self(Semaphore::new(TURNS_A_CORE * cores + TURNS_TO_START))
    }

    pub async fn pass<T>(&self, mut work: impl Future<Output = T> + Unpin) -> T {
        let turns = self.0.acquire_many(TURNS_TO_START as u32).await;
        if let Some(done) = poll_immediate(&mut work).await {
            return done;
        }
        let turn = turns.ok().and_then(|mut turns| turns.split(1));
        if let Ok(done) = timeout(LONGEST_TURN, &mut work).await {
            return done;
        }
        drop(turn);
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
        let turnstile = Turnstile(Semaphore::new(TURNS_TO_START));
        let mut stalled = Box::pin(turnstile.pass(pending::<()>()));
        assert!((&mut stalled).now_or_never().is_none());
        assert!(turnstile.pass(ready(())).now_or_never().is_none());
        tokio::select! {
            () = stalled => unreachable!(),
            answer = turnstile.pass(ready(7)) => assert_eq!(answer, 7),
        }
    }

    #[tokio::test]
    async fn a_request_that_has_started_keeps_only_one_turn() {
        let turnstile = Turnstile(Semaphore::new(TURNS_TO_START + 1));
        let mut waiting = Box::pin(turnstile.pass(pending::<()>()));
        assert!((&mut waiting).now_or_never().is_none());
        assert_eq!(turnstile.pass(ready(7)).now_or_never(), Some(7));
    }
}
