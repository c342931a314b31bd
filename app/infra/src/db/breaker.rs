//! What a node knows of MySQL: whether it is up, and which server is the primary. While it is down,
//! every statement fails at once, those in flight too. A connection is used only until the next
//! outage or change of primary.

use std::{sync::Arc, time::Duration};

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
    /// The last server that passed a health check, and when that check began.
    primary: Option<(Server, Instant)>,
    /// A group's new primary that is not in use yet, and when its first check ended.
    successor: Option<(Server, Instant)>,
}

impl State {
    /// Notes a new primary of a group, and says whether other nodes may still read from the old one.
    fn must_wait_for(&mut self, server: &Server, checked_at: Instant) -> bool {
        let known = self.successor.take().filter(|(known, _)| known == server);
        let found_at = known.map_or_else(Instant::now, |(_, at)| at);
        self.successor = (checked_at < found_at + LEASE).then(|| (server.clone(), found_at));
        self.successor.is_some()
    }

    fn has_lease_run_out(&self) -> bool {
        matches!(&self.primary, Some((server, at)) if server.is_in_group && at.elapsed() > LEASE)
    }
}

impl Default for CircuitBreaker {
    fn default() -> Self {
        let state = State { up_since: Some(Instant::now()), primary: None, successor: None };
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
        self.state.borrow().primary.as_ref().map(|(server, _)| server.clone())
    }

    pub(super) fn is_in_group(&self) -> bool {
        self.state.borrow().primary.as_ref().is_some_and(|(server, _)| server.is_in_group)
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

    /// Records that `server` has passed a health check that began at `checked_at`. Returns `true`
    /// if that ends an outage, or replaces another primary. A group's new primary counts as down
    /// for the first [`LEASE`].
    pub(super) fn confirm(&self, server: Server, checked_at: Instant) -> bool {
        let mut is_change = false;
        self.state.send_if_modified(|state| {
            let is_awaited = state.has_lease_run_out();
            let is_new = state.primary.as_ref().is_some_and(|(old, _)| old.name != server.name);
            if is_new && server.is_in_group && state.must_wait_for(&server, checked_at) {
                return state.up_since.take().is_some();
            }
            state.successor = None;
            if is_new {
                self.writes.clear();
            }
            is_change = is_new || state.up_since.is_none();
            if is_change {
                state.up_since = Some(Instant::now());
            }
            state.primary = Some((server, checked_at));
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
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn member(name: &str) -> Server {
        Server { name: name.into(), is_in_group: true }
    }

    #[tokio::test]
    async fn work_ends_with_an_outage_or_a_new_primary_and_does_not_come_back() {
        let breaker = CircuitBreaker::default();
        let may_run = |since| breaker.while_up(since, async {}).now_or_never().flatten().is_some();
        let first = breaker.up_since().unwrap();
        for _ in 0..2 {
            assert!(!breaker.confirm(member("a"), Instant::now()) && may_run(first));
        }
        assert!(!breaker.confirm(member("b"), Instant::now()) && !may_run(first));
        assert!(breaker.confirm(member("b"), Instant::now() + LEASE) && !may_run(first));
        let second = breaker.up_since().unwrap();
        assert!(breaker.set(false) && breaker.confirm(member("b"), Instant::now()));
        assert!(!may_run(second) && may_run(breaker.up_since().unwrap()));
    }

    #[test]
    fn a_new_primary_is_used_only_once_every_lease_on_an_earlier_one_has_run_out() {
        let breaker = CircuitBreaker::default();
        let is_up_after = |name, checked_at| {
            breaker.confirm(member(name), checked_at);
            breaker.is_up()
        };
        assert!(is_up_after("a", Instant::now()));
        let before_b = Instant::now();
        assert!(!is_up_after("b", before_b) && !is_up_after("b", before_b + LEASE / 2));
        // The wait begins again for each new primary.
        let before_c = Instant::now() - Duration::from_nanos(1);
        assert!(!is_up_after("c", before_c + LEASE));
        assert_eq!(breaker.primary(), Some(member("a")));
        assert!(is_up_after("c", Instant::now() + LEASE));
        assert_eq!(breaker.primary(), Some(member("c")));
    }

    #[tokio::test]
    async fn a_group_whose_primary_was_checked_long_ago_waits_for_the_next_check() {
        let (breaker, long_ago) = (CircuitBreaker::default(), Instant::now() - LEASE * 2);
        breaker.confirm(Server { is_in_group: false, ..member("a") }, long_ago);
        assert!(breaker.wait_for_lease().now_or_never().is_some());
        breaker.confirm(member("a"), long_ago);
        let mut waiting = Box::pin(breaker.wait_for_lease());
        assert!((&mut waiting).now_or_never().is_none());
        breaker.confirm(member("a"), Instant::now());
        assert!(waiting.now_or_never().is_some());
    }
}
