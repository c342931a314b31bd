//! This node's queue of strangers who wait to become guests, and its rate limit by IP address.

use std::{
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use dibs_domain::{id::AccountId, refusal::Refusal};
use dibs_infra::{Infra, batcher::Batcher, rate_counters};

use crate::identity::sessions::{SessionCache, SessionId};

/// The most guests that a node makes for one IP address in [`WINDOW`]. A full stadium may share an
/// address.
pub const MAX_PER_ADDRESS: u32 = 100_000;
const WINDOW: Duration = rate_counters::WINDOW;
const MAX_ADDRESSES: usize = 100_000;

pub struct GuestQueue {
    /// The batches' connections.
    pub(super) infra: Infra,
    pub(super) sessions: Arc<SessionCache>,
    pub(super) waiting: Batcher<(), Option<IpAddr>, (AccountId, SessionId)>,
    /// When each address's window began, and how many guests it has had since. The counts are this
    /// node's own, as admission's are, so that a guest costs no trip to Redis.
    counts: quick_cache::sync::Cache<IpAddr, (Instant, u32)>,
}

impl GuestQueue {
    pub(crate) fn new(batches: &Infra, sessions: &Arc<SessionCache>) -> Self {
        let Infra { background, bulk_throttle, .. } = batches;
        Self {
            infra: batches.clone(),
            sessions: sessions.clone(),
            waiting: Batcher::new("guests", background).with_priority_over(bulk_throttle),
            counts: quick_cache::sync::Cache::new(MAX_ADDRESSES),
        }
    }

    /// Counts a guest against an address, or refuses with `rate_limited`. Only the running batch
    /// calls this, so no count is lost.
    pub(super) fn count(&self, from: Option<IpAddr>) -> Result<(), Refusal> {
        let Some(address) = from else { return Ok(()) };
        let current = self.counts.get(&address).filter(|(began, _)| began.elapsed() < WINDOW);
        let (began, count) = current.unwrap_or_else(|| (Instant::now(), 0));
        if count >= MAX_PER_ADDRESS {
            return Err(rate_counters::refusal());
        }
        self.counts.insert(address, (began, count + 1));
        Ok(())
    }
}
