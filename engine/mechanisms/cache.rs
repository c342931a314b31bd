//! Reads through Redis. A writer deletes the entry after its commit, and a load that was in flight
//! at that moment cannot put the old value back, because it has lost its lease.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use redis::Script;
use serde::{Serialize, de::DeserializeOwned};

use super::{clock::Clock, redis::Redis};
use crate::{Error, Result};

/// The longest that a lost deletion can leave an old value in sight.
const LIFETIME_MS: i64 = Duration::from_secs(8).as_millis() as i64;

static GET: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/cache_get.lua")));
static FILL: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/cache_fill.lua")));

pub struct Cache {
    redis: Redis,
    clock: Clock,
    /// Entries loaded before this time may have missed a deletion by this node.
    trusted_from_ms: AtomicI64,
}

impl Cache {
    pub fn new(redis: Redis, clock: Clock) -> Self {
        Self { redis, clock, trusted_from_ms: AtomicI64::new(0) }
    }

    pub async fn get<T>(&self, name: String, load: impl Future<Output = Result<T>>) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        let (key, now_ms) = (self.redis.key(name), self.clock.now().as_millisecond());
        let lease = format!("lease:{}", rand::random::<u64>());
        let Some(seen) = self.redis.script::<Vec<u8>>(GET.key(&key).arg(lease).arg(LIFETIME_MS)).await
        else {
            return load.await;
        };
        // An entry carries its age, since Redis may come back from a backup with old ones.
        let oldest_ms = self.trusted_from_ms.load(Ordering::Acquire).max(now_ms - LIFETIME_MS);
        if let Ok((loaded_ms, value)) = serde_json::from_slice::<(i64, T)>(&seen)
            && loaded_ms > oldest_ms
        {
            return Ok(value);
        }
        let value = load.await?;
        let entry = serde_json::to_vec(&(now_ms, &value)).map_err(Error::failed)?;
        self.redis.script::<()>(FILL.key(&key).arg(seen).arg(entry).arg(LIFETIME_MS)).await;
        Ok(value)
    }

    pub async fn forget(&self, names: Vec<String>) {
        if names.is_empty() {
            return;
        }
        let keys: Vec<String> = names.into_iter().map(|name| self.redis.key(name)).collect();
        if self.redis.command::<()>(redis::cmd("DEL").arg(keys)).await.is_none() {
            self.trusted_from_ms.fetch_max(self.clock.now().as_millisecond(), Ordering::AcqRel);
        }
    }
}
