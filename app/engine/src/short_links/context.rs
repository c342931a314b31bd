//! What this feature's functions are given: connections, and its own caches.

use std::{sync::Arc, time::Duration};

use dibs_domain::id::{LinkTarget, ShopId};
use dibs_infra::{Infra, cache::LocalCache};

use super::store::{Link, LinksKey};

pub struct ShortLinksContext {
    pub(super) infra: Arc<Infra>,
    pub(super) caches: Arc<LinkCaches>,
}

impl ShortLinksContext {
    pub(crate) fn new(infra: &Arc<Infra>, caches: &Arc<LinkCaches>) -> Arc<Self> {
        Arc::new(Self { infra: infra.clone(), caches: caches.clone() })
    }
}

/// This node's in-process caches of links.
pub struct LinkCaches {
    /// The links of each shop's newest offers. For most shops that is all of them, so that a
    /// made-up slug is refused without a query.
    pub(super) recent: LocalCache<ShopId, Arc<[Link]>>,
    /// Older links that were opened. A link never changes, so these may stay longer.
    pub(super) older: LocalCache<(ShopId, String), LinkTarget>,
}

impl LinkCaches {
    pub(crate) fn new(infra: &Infra) -> Self {
        let recent = LocalCache::with_stale_fallback(Duration::from_secs(1));
        let invalidated = recent.clone();
        infra.cache.on_invalidate(move |LinksKey(shop)| invalidated.invalidate(shop));
        Self { recent, older: LocalCache::with_stale_fallback(Duration::from_secs(600)) }
    }
}
