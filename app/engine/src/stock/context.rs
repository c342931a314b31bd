//! What this feature's functions are given: connections, other features, and its own state.

use std::{sync::Arc, time::Duration};

use dibs_domain::{claim::Stock, id::StockId};
use dibs_infra::{Infra, cache::LocalCache};

use super::store::StockKey;

#[derive(Clone)]
pub struct StockContext {
    pub(super) infra: Arc<Infra>,
    pub(super) cache: LocalCache<StockId, Stock>,
}

impl StockContext {
    pub(crate) fn new(infra: &Arc<Infra>, cache: &LocalCache<StockId, Stock>) -> Arc<Self> {
        Arc::new(Self { infra: infra.clone(), cache: cache.clone() })
    }
}

/// Makes the cache that [`StockContext`] is given.
pub fn new_cache(infra: &Infra) -> LocalCache<StockId, Stock> {
    let cache = LocalCache::with_stale_fallback(Duration::from_secs(1));
    let listening = cache.clone();
    infra.cache.on_invalidate(move |StockKey(id)| listening.invalidate(id));
    cache
}
