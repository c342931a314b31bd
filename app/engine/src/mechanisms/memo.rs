//! An in-process cache that loads once a key, however many ask.

use std::{
    hash::Hash,
    sync::Arc,
    time::{Duration, Instant},
};

use dibs_domain::refusal::Code;
use moka::{Expiry, sync::Cache};
use tokio::sync::OnceCell;

use crate::Result;

const MAX_ENTRIES: u64 = 10_000;
/// A value that nobody has asked for in this long is not kept for an outage.
const SPARE_IDLE: Duration = Duration::from_secs(24 * 60 * 60);

tokio::task_local! {
    static IS_SHOWING: ();
}

/// Inside this, a memo whose load is `busy` gives the last value that it had. So it is only for
/// what is shown, and never for what grants or decides.
pub fn showing<T>(work: impl Future<Output = T>) -> impl Future<Output = T> {
    IS_SHOWING.scope((), work)
}

/// A lifetime, less up to a quarter at random, so that entries made together don't lapse together.
pub struct UpTo(pub Duration);

impl UpTo {
    pub fn pick(&self) -> Duration {
        self.0.mul_f32(rand::random_range(0.75..1.0))
    }
}

impl<K, V> Expiry<K, V> for UpTo {
    fn expire_after_create(&self, _: &K, _: &V, _: Instant) -> Option<Duration> {
        Some(self.pick())
    }
}

pub struct Memo<K, V> {
    /// Each entry is a cell, put in before its load starts. Forgetting removes the cell, so a load
    /// in flight fills one that nobody will read again.
    cells: Cache<K, Arc<OnceCell<Result<V>>>>,
    /// What each key last loaded as, and when.
    spares: Option<Cache<K, (V, Instant)>>,
}

impl<K, V> Memo<K, V>
where
    K: Hash + Eq + Clone + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    pub fn new(lifetime: Duration) -> Self {
        let cells = Cache::builder().max_capacity(MAX_ENTRIES).expire_after(UpTo(lifetime)).build();
        Self { cells, spares: None }
    }

    /// It keeps each key's last value, for [`showing`].
    pub fn with_spares(lifetime: Duration) -> Self {
        let spares = Cache::builder().max_capacity(MAX_ENTRIES).time_to_idle(SPARE_IDLE).build();
        Self { spares: Some(spares), ..Self::new(lifetime) }
    }

    /// An error is shared with those already waiting, but not remembered.
    pub async fn get(&self, key: K, load: impl Future<Output = Result<V>>) -> Result<V> {
        let cell = self.cells.get_with_by_ref(&key, Arc::default);
        if let Some(Ok(value)) = cell.get() {
            return Ok(value.clone());
        }
        // Boxed, or every caller's future would have room for several copies of the load.
        let mut load = Some(Box::pin(load));
        let mut value = self.share(&key, &cell, &mut load).await;
        // Another's load may have looked before the thing was there. The next one begins after now.
        if load.is_some() && value.as_ref().is_err_and(|error| error.code() == Some(Code::NotFound))
        {
            value =
                self.share(&key, &self.cells.get_with_by_ref(&key, Arc::default), &mut load).await;
        }
        value.or_else(|error| {
            let may_be_old = error.code() == Some(Code::Busy) && IS_SHOWING.try_get().is_ok();
            let spares = self.spares.as_ref().filter(|_| may_be_old);
            spares.and_then(|spares| spares.get(&key)).map(|(value, _)| value).ok_or(error)
        })
    }

    /// Takes `load` only if it runs it.
    async fn share(
        &self,
        key: &K,
        cell: &OnceCell<Result<V>>,
        load: &mut Option<impl Future<Output = Result<V>>>,
    ) -> Result<V> {
        let run = async {
            let loaded = self.note(key, load.take().expect("a load runs at most once").await);
            if loaded.is_err() {
                self.forget(key);
            }
            loaded
        };
        cell.get_or_init(|| run).await.clone()
    }

    fn note(&self, key: &K, loaded: Result<V>) -> Result<V> {
        match (&self.spares, &loaded) {
            (Some(spares), Ok(value)) => {
                spares.insert(key.clone(), (value.clone(), Instant::now()))
            }
            (Some(spares), Err(error)) if error.code() == Some(Code::NotFound) => {
                spares.invalidate(key);
            }
            _ => {}
        }
        loaded
    }

    /// Of a memo with spares.
    pub fn loaded_within(&self, time: Duration) -> Vec<K> {
        let spares = self.spares.iter().flat_map(Cache::iter);
        spares.filter(|(_, (_, at))| at.elapsed() < time).map(|(key, _)| (*key).clone()).collect()
    }

    pub fn forget(&self, key: &K) {
        self.cells.invalidate(key);
    }

    pub fn forget_all(&self) {
        self.cells.invalidate_all();
    }
}
