//! An in-process cache that loads once a key, however many ask.

use std::{hash::Hash, sync::Arc, time::Duration};

use tokio::sync::OnceCell;

use crate::Result;

const MAX_ENTRIES: u64 = 10_000;

/// Each entry is a cell, put in before its load starts. Forgetting removes the cell, so a load in
/// flight fills one that nobody will read again.
pub struct Memo<K, V>(moka::sync::Cache<K, Arc<OnceCell<Result<V>>>>);

impl<K, V> Memo<K, V>
where
    K: Hash + Eq + Clone + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    pub fn new(lifetime: Duration) -> Self {
        Self(moka::sync::Cache::builder().max_capacity(MAX_ENTRIES).time_to_live(lifetime).build())
    }

    /// An error is shared with those already waiting, but not remembered.
    pub async fn get(&self, key: K, load: impl Future<Output = Result<V>>) -> Result<V> {
        let cell = self.0.get_with_by_ref(&key, Arc::default);
        let value = cell.get_or_init(|| load).await.clone();
        if value.is_err() {
            self.forget(&key);
        }
        value
    }

    pub fn forget(&self, key: &K) {
        self.0.invalidate(key);
    }

    pub fn forget_all(&self) {
        self.0.invalidate_all();
    }
}
