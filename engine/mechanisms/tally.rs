//! Counts that lapse, for throttling. Redis shares them between nodes, and each node keeps its own
//! as well, so that losing Redis does not lift a throttle.

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use redis::Script;
use sha2::{Digest, Sha256};

use super::redis::Redis;

/// A count lapses this long after its first addition.
pub const WINDOW: Duration = Duration::from_secs(15 * 60);
const MAX_LOCAL_COUNTS: u64 = 100_000;

static ADD: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/tally_add.lua")));

pub struct Tally {
    redis: Redis,
    local: moka::sync::Cache<String, Arc<AtomicU32>>,
}

impl Tally {
    pub fn new(redis: Redis) -> Self {
        let local = moka::sync::Cache::builder().max_capacity(MAX_LOCAL_COUNTS);
        Self { redis, local: local.time_to_live(WINDOW).build() }
    }

    pub async fn count(&self, subject: &str) -> u32 {
        let key = self.key(subject);
        let shared: Option<Option<u32>> = self.redis.command(redis::cmd("GET").arg(&key)).await;
        let own = self.local.get(&key).map(|count| count.load(Ordering::Relaxed));
        shared.flatten().max(own).unwrap_or(0)
    }

    pub async fn add(&self, subject: &str) {
        let key = self.key(subject);
        self.local.get_with_by_ref(&key, Arc::default).fetch_add(1, Ordering::Relaxed);
        self.redis.script::<()>(ADD.key(key).arg(WINDOW.as_secs())).await;
    }

    /// Hashed, because a subject is whatever somebody typed.
    fn key(&self, subject: &str) -> String {
        self.redis.key(format_args!("tally:{}", hex::encode(&Sha256::digest(subject)[..16])))
    }
}
