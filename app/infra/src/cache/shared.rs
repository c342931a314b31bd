//! Reads through Redis. A writer deletes the entry after its commit, and a load that was in flight
//! at that moment cannot put the old value back, because it has lost its lease.

use dibs_domain::refusal::Code;
use redis::Script;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use super::{
    invalidation::{CacheKey, Listeners},
    local::{LocalCache, jittered},
};
use crate::{Error, Result, clock::Clock, redis::Redis};

/// The longest that a lost deletion can leave an old value in sight.
pub const LIFETIME: Duration = Duration::from_secs(8);
const LIFETIME_MS: u64 = LIFETIME.as_millis() as u64;

static GET: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/cache_get.lua")));
static FILL: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/cache_fill.lua")));

/// Identifies a load that callers may share: the Redis key, a hash of what Redis had for it, and
/// `trusted_from_ms`.
type LoadKey = (String, [u8; 32], i64);

/// A read-through cache in Redis, which all nodes share.
#[derive(Clone)]
pub struct SharedCache {
    redis: Redis,
    clock: Clock,
    /// Entries loaded before this time may have missed a deletion by this node.
    trusted_from_ms: Arc<AtomicI64>,
    /// The loads that are running on this node, so that callers who miss together share one.
    loads: Arc<LocalCache<LoadKey, Arc<[u8]>>>,
    listeners: Listeners,
}

impl SharedCache {
    pub fn new(redis: Redis, clock: Clock) -> Self {
        Self {
            redis,
            clock,
            trusted_from_ms: Arc::default(),
            loads: Arc::new(LocalCache::new(LIFETIME)),
            listeners: Listeners::default(),
        }
    }

    /// Returns the same cache over another Redis connection.
    pub fn through(&self, redis: Redis) -> Self {
        Self { redis, ..self.clone() }
    }

    /// Has `listener` called for each key of its type that this node invalidates. A local cache
    /// uses it to remove its own copy.
    pub fn on_invalidate<K: CacheKey>(&self, listener: impl Fn(&K) + Send + Sync + 'static) {
        self.listeners.add(listener);
    }

    /// Returns the entry from Redis, or else loads it and stores it there.
    pub async fn get<T>(
        &self,
        key: impl CacheKey,
        load: impl Future<Output = Result<T>>,
    ) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        let load = Box::pin(load);
        let Some(name) = key.redis_name() else { return load.await };
        let (key, now_ms) = (self.redis.key(name), self.clock.now().as_millisecond());
        let lease = format!("lease:{}", rand::random::<u64>());
        let Some(seen) =
            self.redis.script::<Vec<u8>>(GET.key(&key).arg(lease).arg(LIFETIME_MS)).await
        else {
            return load.await;
        };
        if let Some(value) = self.parse_if_trusted(&seen) {
            return Ok(value);
        }
        // Callers share a load only if Redis gave them the same lease or entry. One who comes after
        // a deletion gets a new lease, and so cannot join a load that began before the write.
        let load_key = (
            key.clone(),
            Sha256::digest(&seen).into(),
            self.trusted_from_ms.load(Ordering::Acquire),
        );
        let fill = async {
            let entry = serde_json::to_vec(&(now_ms, load.await?)).map_err(Error::failed)?;
            let lifetime_ms = jittered(LIFETIME).as_millis() as u64;
            self.redis.script::<()>(FILL.key(&key).arg(seen).arg(&entry).arg(lifetime_ms)).await;
            self.loads.invalidate(&load_key);
            Ok(Arc::from(entry))
        };
        let entry = self.loads.get(load_key.clone(), fill).await?;
        Ok(serde_json::from_slice::<(i64, T)>(&entry).map_err(Error::failed)?.1)
    }

    /// Invalidates the entries that differ from what `load` gives, or for which it finds nothing.
    /// Returns their keys.
    pub async fn reconcile<K: CacheKey + Copy, T: Serialize, F: Future<Output = Result<T>>>(
        &self,
        keys: Vec<K>,
        load: impl Fn(K) -> F,
    ) -> Result<Vec<K>> {
        let (mut wrong, full_name) =
            (Vec::new(), |key: &K| self.redis.key(key.redis_name().unwrap_or_default()));
        let entries =
            self.redis.values::<Vec<u8>>(&Vec::from_iter(keys.iter().map(full_name))).await;
        for (key, entry) in keys.into_iter().zip(entries) {
            let Some(cached) = entry.and_then(|entry| self.parse_if_trusted::<Value>(&entry))
            else {
                continue;
            };
            let stored = match load(key).await {
                Err(error) if error.code() == Some(Code::NotFound) => Value::Null,
                stored => serde_json::to_value(stored?).map_err(Error::failed)?,
            };
            wrong.extend((cached != stored).then_some(key));
        }
        self.invalidate_now(wrong.iter().copied()).await;
        Ok(wrong)
    }

    /// Parses an entry, unless its load time is too old to trust. One from before this node's
    /// connection may be from a backup, or have missed a deletion in the outage.
    fn parse_if_trusted<T: DeserializeOwned>(&self, entry: &[u8]) -> Option<T> {
        let (loaded_ms, value): (i64, T) = serde_json::from_slice(entry).ok()?;
        let oldest_ms = (self.clock.now() - self.redis.up_for()?.min(LIFETIME)).as_millisecond();
        (loaded_ms > self.trusted_from_ms.load(Ordering::Acquire).max(oldest_ms)).then_some(value)
    }

    /// Invalidates entries whose rows this caller has not changed. A caller that changes a row uses
    /// [`crate::db::Tx::invalidate`] instead.
    pub fn invalidate_now<K: CacheKey>(
        &self,
        keys: impl IntoIterator<Item = K>,
    ) -> impl Future<Output = ()> {
        self.invalidate(keys.into_iter().map(|key| Box::new(key) as _).collect())
    }

    /// Invalidates entries in Redis and in the local caches. For a key that is in both, Redis goes
    /// first, or a local cache could fill itself again from the old entry there.
    pub(crate) async fn invalidate(&self, keys: Vec<Box<dyn CacheKey>>) {
        let (mut names, mut in_redis, mut only_local) = (Vec::new(), Vec::new(), Vec::new());
        for key in keys {
            match key.redis_name() {
                Some(name) => {
                    names.push(self.redis.key(name));
                    in_redis.push(key);
                }
                None => only_local.push(key),
            }
        }
        self.listeners.notify(&only_local);
        if !names.is_empty()
            && self.redis.command::<()>(redis::cmd("DEL").arg(names)).await.is_none()
        {
            self.trusted_from_ms.fetch_max(self.clock.now().as_millisecond(), Ordering::AcqRel);
        }
        self.listeners.notify(&in_redis);
    }
}
