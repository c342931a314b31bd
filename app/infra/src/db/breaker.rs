//! What a node knows of MySQL: whether it is up, and which server is the primary. While it is down,
//! every statement fails at once, those in flight too. A connection is used only until the next
//! outage or change of primary.

use std::{ops::Range, sync::Arc, time::Duration};

use tokio::{
    sync::{Notify, watch},
    time::Instant,
};

use super::{server::Server, write_health::WriteHealth};

/// How long a node reads from a group's primary after a health check has committed on it. The group
/// can replace that server at any moment, so a node waits as long before it uses a new primary. By
/// then, no other node reads from the old one.
pub(super) const LEASE: Duration = Duration::from_secs(2);

/// Tracks whether MySQL is up. It says "up", and takes any server for the primary, until a
/// [health check](super::health_check) says otherwise.
#[derive(Clone, Debug)]
pub struct CircuitBreaker {
    state: watch::Sender<State>,
    /// Asks the health check to look again at once.
    pub(super) doubt: Arc<Notify>,
    pub(super) writes: WriteHealth,
}

#[derive(Debug)]
struct State {
    /// When the last outage ended, or the primary last changed. It is `None` during an outage.
    up_since: Option<Instant>,
    primary: Option<Primary>,
}

/// The last server that passed a health check.
#[derive(Debug)]
struct Primary {
    server: Server,
    /// When this node learned that it is the primary.
    found_at: Instant,
    /// When its last check began.
    checked_at: Instant,
}

impl Primary {
    /// Says whether other nodes may still read from the member of its group that led before it.
    fn is_too_new(&self) -> bool {
        self.server.is_in_group && self.checked_at < self.found_at + LEASE
    }
}

impl State {
    fn has_lease_run_out(&self) -> bool {
        self.primary
            .as_ref()
            .is_some_and(|it| it.server.is_in_group && it.checked_at.elapsed() > LEASE)
    }
}

impl Default for CircuitBreaker {
    fn default() -> Self {
        let state = State { up_since: Some(Instant::now()), primary: None };
        Self {
            state: watch::Sender::new(state),
            doubt: Arc::default(),
            writes: WriteHealth::default(),
        }
    }
}

impl CircuitBreaker {
    pub fn is_up(&self) -> bool {
        self.up_since().is_some()
    }

    /// Returns when the last outage ended or the primary last changed, or `None` during an outage.
    pub(super) fn up_since(&self) -> Option<Instant> {
        self.state.borrow().up_since
    }

    pub(super) fn primary(&self) -> Option<Server> {
        self.state.borrow().primary.as_ref().map(|primary| primary.server.clone())
    }

    pub(super) fn is_in_group(&self) -> bool {
        self.state.borrow().primary.as_ref().is_some_and(|primary| primary.server.is_in_group)
    }

    /// Records whether MySQL is up, and returns `true` if that is a change.
    pub(super) fn set(&self, is_up: bool) -> bool {
        self.state.send_if_modified(|state| {
            let is_change = state.up_since.is_some() != is_up;
            if is_change {
                state.up_since = is_up.then(Instant::now);
            }
            is_change
        })
    }

    /// Records that `server` has passed a health check, which ran `during` this time. Returns `true`
    /// if that ends an outage, or replaces another primary. A group's primary counts as down for
    /// the first [`LEASE`] that this node knows it, since it may have been chosen just now.
    pub(super) fn confirm(&self, server: Server, during: Range<Instant>) -> bool {
        let mut is_change = false;
        self.state.send_if_modified(|state| {
            let is_awaited = state.has_lease_run_out();
            let is_replaced = state.primary.as_ref().is_some_and(|old| old.server != server);
            if is_replaced {
                self.writes.clear();
            }
            let known = state.primary.take().filter(|_| !is_replaced);
            let found_at = known.map_or(during.end, |known| known.found_at);
            let primary = Primary { server, found_at, checked_at: during.start };
            if state.primary.insert(primary).is_too_new() {
                return state.up_since.take().is_some();
            }
            is_change = is_replaced || state.up_since.is_none();
            if is_change {
                state.up_since = Some(Instant::now());
            }
            is_change || is_awaited
        });
        is_change
    }

    /// Waits for the next health check if the last is so old that the group may have chosen another
    /// primary, as when this node itself was frozen.
    pub(super) async fn wait_for_lease(&self) {
        _ = self.state.subscribe().wait_for(|state| !state.has_lease_run_out()).await;
    }

    /// Runs `work`. Returns `None` as soon as [`Self::up_since`] is no longer `since`.
    pub(super) async fn while_up<T>(
        &self,
        since: Instant,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let mut state = self.state.subscribe();
        tokio::select! {
            biased;
            _ = state.wait_for(|state| state.up_since != Some(since)) => None,
            done = work => Some(done),
        }
    }
}

#[cfg(test)]
mod tests;
