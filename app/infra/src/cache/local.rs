//! An in-process cache that runs one load for a key, however many callers ask for it at once.
//!
//! It is built on `quick_cache` and not on `moka`, whose large generic code would be compiled again
//! for each key and value type, in every crate that awaits a look-up.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use dibs_domain::refusal::Code;
use quick_cache::sync::Cache;
use tokio::sync::{OnceCell, Semaphore};

use crate::{Result, wait_budget};

const MAX_ENTRIES: usize = 10_000;
/// A value that was last loaded longer ago than this is not served in an outage.
const MAX_STALENESS: Duration = Duration::from_secs(24 * 60 * 60);

/// What a look-up does when its load fails with `busy`, as it does while MySQL is down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InOutage {
    /// Returns the error.
    Fail,
    /// Returns the last value that was loaded, as it also does when the request's wait budget runs
    /// out. This is only for what is displayed, and never for what grants or decides anything.
    ServeStale,
}

/// Shortens a lifetime by up to a quarter at random, so that entries made together do not all
/// expire together.
pub fn jittered(lifetime: Duration) -> Duration {
    lifetime.mul_f32(rand::random_range(0.75..1.0))
}

/// An in-process cache whose entries expire. Clones share their entries.
#[derive(Clone)]
pub struct LocalCache<K, V>(Arc<Shared<K, V>>);

struct Shared<K, V> {
    lifetime: Duration,
    /// An entry is inserted empty, before its load starts. Invalidating removes it, so a load that
    /// is in flight at that moment fills an entry that nobody will read again.
    entries: Cache<K, Arc<Entry<V>>>,
    /// Held while an entry is inserted, so that callers who miss together get the same one.
    inserting: Mutex<()>,
    /// The last value that was loaded for each key, and when.
    last_values: Option<Cache<K, (V, Instant)>>,
}

struct Entry<V> {
    expires_at: Instant,
    value: OnceCell<Result<V>>,
    /// The caller who loads holds the one permit, and then closes this to wake all the others.
    loading: Semaphore,
}

impl<K: Hash + Eq + Clone, V: Clone> LocalCache<K, V> {
    pub fn new(lifetime: Duration) -> Self {
        Self::build(lifetime, None)
    }

    /// Makes a cache that also keeps each key's last value, for [`InOutage::ServeStale`].
    pub fn with_stale_fallback(lifetime: Duration) -> Self {
        Self::build(lifetime, Some(Cache::new(MAX_ENTRIES)))
    }

    fn build(lifetime: Duration, last_values: Option<Cache<K, (V, Instant)>>) -> Self {
        let (entries, inserting) = (Cache::new(MAX_ENTRIES), Mutex::default());
        Self(Arc::new(Shared { lifetime, entries, inserting, last_values }))
    }

    /// Returns the cached value, if there is one. A busy caller tries this before it makes a load, whose
    /// future would add its size to the caller's own.
    pub fn peek(&self, key: &K) -> Option<V> {
        let entry = self.0.entries.get(key).filter(|entry| Instant::now() < entry.expires_at)?;
        entry.value.get()?.as_ref().ok().cloned()
    }

    /// Returns the cached value, or else loads it. An error is shared with the callers who are
    /// already waiting, but is not cached.
    pub fn get(
        &self,
        key: K,
        load: impl Future<Output = Result<V>>,
    ) -> impl Future<Output = Result<V>> {
        self.get_or(InOutage::Fail, key, load)
    }

    /// Looks up as [`Self::get`] does, and lets the caller choose what happens in an outage.
    pub async fn get_or(
        &self,
        in_outage: InOutage,
        key: K,
        load: impl Future<Output = Result<V>>,
    ) -> Result<V> {
        let entry = self.entry(&key);
        if let Some(Ok(value)) = entry.value.get() {
            return Ok(value.clone());
        }
        // Unless it is boxed, every caller's future has room for several copies of the load.
        let mut load = Some(Box::pin(load));
        let fallback = || (in_outage == InOutage::ServeStale).then(|| self.last_value(&key))?;
        let has_fallback = fallback().is_some();
        let mut value = self.fill(&key, &entry, has_fallback, &mut load).await;
        // Another caller's load may have begun before the row was committed, so its `not_found`
        // proves nothing to this caller. The next load begins after now.
        if load.is_some() && value.as_ref().is_err_and(|error| error.code() == Some(Code::NotFound))
        {
            value = self.fill(&key, &self.entry(&key), false, &mut load).await;
        }
        value.or_else(|error| match error.code() {
            Some(Code::Busy) => fallback().ok_or(error),
            _ => Err(error),
        })
    }

    /// Returns the values of these keys, with one load for all that are not cached. A key that the
    /// load does not find is left out. Callers who miss together do not share their loads.
    pub async fn get_many<F>(
        &self,
        keys: Vec<K>,
        load: impl FnOnce(Vec<K>) -> F,
    ) -> Result<HashMap<K, V>>
    where
        F: Future<Output = Result<Vec<(K, V)>>>,
    {
        let (mut found, mut missing) = (HashMap::new(), HashMap::new());
        for key in keys {
            let entry = self.entry(&key);
            match entry.value.get().cloned() {
                Some(Ok(value)) => _ = found.insert(key, value),
                _ => _ = missing.insert(key, entry),
            }
        }
        if missing.is_empty() {
            return Ok(found);
        }
        let wanted = Vec::from_iter(missing.keys().cloned());
        for (key, value) in load(wanted).await? {
            if let Some(entry) = missing.get(&key) {
                _ = entry.value.set(Ok(value.clone()));
            }
            found.insert(key, value);
        }
        Ok(found)
    }

    /// Returns the key's entry, after inserting an empty one if it has none that is still good.
    fn entry(&self, key: &K) -> Arc<Entry<V>> {
        let current = || self.0.entries.get(key).filter(|entry| Instant::now() < entry.expires_at);
        current().unwrap_or_else(|| {
            let _inserting = self.0.inserting.lock().unwrap_or_else(PoisonError::into_inner);
            current().unwrap_or_else(|| {
                let expires_at = Instant::now() + jittered(self.0.lifetime);
                let (value, loading) = (OnceCell::new(), Semaphore::new(1));
                let entry = Arc::new(Entry { expires_at, value, loading });
                self.0.entries.insert(key.clone(), entry.clone());
                entry
            })
        })
    }

    /// Waits for the entry's value. It takes and runs `load` only if no other load is running.
    ///
    /// With a fallback, the wait for another caller's load comes out of the wait budget. The budget
    /// never stops a load: its statement would keep its connection while the next caller took another.
    async fn fill(
        &self,
        key: &K,
        entry: &Entry<V>,
        has_fallback: bool,
        load: &mut Option<impl Future<Output = Result<V>>>,
    ) -> Result<V> {
        let queueing = entry.loading.acquire();
        let _permit = match has_fallback {
            true => Box::pin(wait_budget::spend(queueing)).await.ok_or(Code::Busy)?,
            false => queueing.await,
        };
        let run = async {
            let loaded = load.take().expect("a load runs at most once").await;
            self.record(key, &loaded);
            loaded
        };
        let value = entry.value.get_or_init(|| run).await.clone();
        entry.loading.close();
        value
    }

    /// Updates the key's last value after a load. If the load failed, it removes the entry.
    fn record(&self, key: &K, loaded: &Result<V>) {
        match (&self.0.last_values, loaded) {
            (Some(last), Ok(value)) => last.insert(key.clone(), (value.clone(), Instant::now())),
            (Some(last), Err(error)) if error.code() == Some(Code::NotFound) => {
                _ = last.remove(key)
            }
            _ => {}
        }
        if loaded.is_err() {
            self.invalidate(key);
        }
    }

    fn last_value(&self, key: &K) -> Option<V> {
        let (value, loaded_at) = self.0.last_values.as_ref()?.get(key)?;
        (loaded_at.elapsed() < MAX_STALENESS).then_some(value)
    }

    /// Lists the keys that were loaded within this time. A cache with no stale fallback lists none.
    pub fn loaded_within(&self, time: Duration) -> Vec<K> {
        let last_values = self.0.last_values.iter().flat_map(Cache::iter);
        last_values.filter(|(_, (_, at))| at.elapsed() < time).map(|(key, _)| key).collect()
    }

    pub fn invalidate(&self, key: &K) {
        self.0.entries.remove(key);
    }

    pub fn invalidate_all(&self) {
        self.0.entries.clear();
    }
}

#[cfg(test)]
mod tests;
