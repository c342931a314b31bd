//! Reads through Redis. A writer deletes the entry after its commit, and a load that was in flight
//! at that moment cannot put the old value back, because it has lost its lease.

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use dibs_domain::refusal::Code;
use redis::Script;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{
    clock::Clock,
    memo::{Memo, UpTo},
    redis::Redis,
};
use crate::{Error, Result};

/// The longest that a lost deletion can leave an old value in sight.
pub const LIFETIME: Duration = Duration::from_secs(8);
const LIFETIME_MS: u64 = LIFETIME.as_millis() as u64;

static GET: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/cache_get.lua")));
static FILL: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/cache_fill.lua")));

/// A key, a hash of what Redis had for it, and `trusted_from_ms`.
type Flight = (String, [u8; 32], i64);

#[derive(Clone)]
pub struct Cache {
    redis: Redis,
    clock: Clock,
    /// Entries loaded before this time may have missed a deletion by this node.
    trusted_from_ms: Arc<AtomicI64>,
    flights: Arc<Memo<Flight, Arc<[u8]>>>,
}

impl Cache {
    pub fn new(redis: Redis, clock: Clock) -> Self {
        Self {
            redis,
            clock,
            trusted_from_ms: Arc::default(),
            flights: Arc::new(Memo::new(LIFETIME)),
        }
    }

    /// The same cache over another connection.
    pub fn through(&self, redis: Redis) -> Self {
        Self { redis, ..self.clone() }
    }

    pub async fn get<T>(&self, name: String, load: impl Future<Output = Result<T>>) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        let load = Box::pin(load);
        let (key, now_ms) = (self.redis.key(name), self.clock.now().as_millisecond());
        let lease = format!("lease:{}", rand::random::<u64>());
        let Some(seen) =
            self.redis.script::<Vec<u8>>(GET.key(&key).arg(lease).arg(LIFETIME_MS)).await
        else {
            return load.await;
        };
        if let Some(value) = self.believe(&seen) {
            return Ok(value);
        }
        // Those who saw the same thing share a load: a deletion since would have changed it.
        let flight = (
            key.clone(),
            Sha256::digest(&seen).into(),
            self.trusted_from_ms.load(Ordering::Acquire),
        );
        let fill = async {
            let entry = serde_json::to_vec(&(now_ms, load.await?)).map_err(Error::failed)?;
            let lifetime_ms = UpTo(LIFETIME).pick().as_millis() as u64;
            self.redis.script::<()>(FILL.key(&key).arg(seen).arg(&entry).arg(lifetime_ms)).await;
            self.flights.forget(&flight);
            Ok(Arc::from(entry))
        };
        let entry = self.flights.get(flight.clone(), fill).await?;
        Ok(serde_json::from_slice::<(i64, T)>(&entry).map_err(Error::failed)?.1)
    }

    /// Forgets the entries that differ from what `load` gives, or for which it finds nothing.
    /// Returns their keys.
    pub async fn reconcile<K: Copy, T: Serialize, F: Future<Output = Result<T>>>(
        &self,
        keys: Vec<K>,
        name: fn(K) -> String,
        load: impl Fn(K) -> F,
    ) -> Result<Vec<K>> {
        let (mut wrong, full_name) = (Vec::new(), |key: &K| self.redis.key(name(*key)));
        let entries =
            self.redis.values::<Vec<u8>>(&Vec::from_iter(keys.iter().map(full_name))).await;
        for (key, entry) in keys.into_iter().zip(entries) {
            let Some(cached) = entry.and_then(|entry| self.believe::<Value>(&entry)) else {
                continue;
            };
            let stored = match load(key).await {
                Err(error) if error.code() == Some(Code::NotFound) => Value::Null,
                stored => serde_json::to_value(stored?).map_err(Error::failed)?,
            };
            wrong.extend((cached != stored).then_some(key));
        }
        self.forget(wrong.iter().copied().map(name).collect()).await;
        Ok(wrong)
    }

    /// An entry carries its age. One from before this node's connection may be from a backup, or
    /// have missed a deletion in the outage.
    fn believe<T: DeserializeOwned>(&self, entry: &[u8]) -> Option<T> {
        let (loaded_ms, value): (i64, T) = serde_json::from_slice(entry).ok()?;
        let oldest_ms = (self.clock.now() - self.redis.up_for()?.min(LIFETIME)).as_millisecond();
        (loaded_ms > self.trusted_from_ms.load(Ordering::Acquire).max(oldest_ms)).then_some(value)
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
