//! Counters that expire, for rate limits. Redis shares them between nodes, and each node keeps its
//! own as well, so that losing Redis does not lift a limit.

use dibs_domain::refusal::{Code, Reason, Refusal};
use redis::Script;
use sha2::{Digest, Sha256};
use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use crate::redis::Redis;

/// A count lapses this long after its first addition.
pub const WINDOW: Duration = Duration::from_secs(15 * 60);
const MAX_LOCAL_COUNTS: u64 = 100_000;

static ADD: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../lua/tally_add.lua")));

/// Returns the refusal for somebody whose count is at its limit.
pub fn refusal() -> Refusal {
    Code::RateLimited.because(Reason::TooManyTries { minutes: WINDOW.as_secs() as i64 / 60 })
}

pub struct RateCounters {
    redis: Redis,
    local: moka::sync::Cache<String, Arc<AtomicU32>>,
}

impl RateCounters {
    pub fn new(redis: Redis) -> Self {
        let local = moka::sync::Cache::builder().max_capacity(MAX_LOCAL_COUNTS);
        Self { redis, local: local.time_to_live(WINDOW).build() }
    }

    /// Returns each subject's count: this node's or the one in Redis, whichever is higher.
    pub async fn counts(&self, subjects: &[&str]) -> Vec<u32> {
        let keys: Vec<String> = subjects.iter().map(|subject| self.key(subject)).collect();
        let count =
            |(key, shared): (&String, Option<u32>)| self.local_count(key).max(shared).unwrap_or(0);
        keys.iter().zip(self.redis.values(&keys).await).map(count).collect()
    }

    /// Adds one to a subject's count, here and in Redis. Returns this node's own new count.
    pub async fn add(&self, subject: &str) -> u32 {
        let key = self.key(subject);
        let before = self.add_locally(&key);
        self.redis.script::<()>(ADD.key(key).arg(WINDOW.as_secs())).await;
        before + 1
    }

    // These two are not async, so that moka's code is compiled here, not in each caller's crate.

    fn local_count(&self, key: &str) -> Option<u32> {
        self.local.get(key).map(|count| count.load(Ordering::Relaxed))
    }

    fn add_locally(&self, key: &str) -> u32 {
        self.local.get_with_by_ref(key, Arc::default).fetch_add(1, Ordering::Relaxed)
    }

    /// Returns a subject's Redis key. It is hashed, because a subject is whatever somebody typed.
    fn key(&self, subject: &str) -> String {
        self.redis.key(format_args!("tally:{}", hex::encode(&Sha256::digest(subject)[..16])))
    }
}
