//! What this feature's functions are given: connections, other features, and its own state.

use std::{sync::Arc, time::Duration};

use dibs_domain::id::SeriesId;
use dibs_infra::{Infra, cache::LocalCache};

use super::{store::SeriesKey, views::CurrentDrop};
use crate::{coupons::CouponsContext, identity::IdentityContext, shops::ShopsContext};

#[derive(Clone)]
pub struct SeriesContext {
    pub(super) infra: Arc<Infra>,
    pub(super) identity: Arc<IdentityContext>,
    pub(super) shops: Arc<ShopsContext>,
    pub(super) coupons: Arc<CouponsContext>,
    pub(super) current_drops: LocalCache<SeriesId, CurrentDrop>,
}

impl SeriesContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        identity: &Arc<IdentityContext>,
        shops: &Arc<ShopsContext>,
        coupons: &Arc<CouponsContext>,
        current_drops: &LocalCache<SeriesId, CurrentDrop>,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            identity: identity.clone(),
            shops: shops.clone(),
            coupons: coupons.clone(),
            current_drops: current_drops.clone(),
        })
    }
}

/// Makes the cache that [`SeriesContext`] is given.
pub fn new_cache(infra: &Infra) -> LocalCache<SeriesId, CurrentDrop> {
    let cache = LocalCache::with_stale_fallback(Duration::from_secs(1));
    let listening = cache.clone();
    infra.cache.on_invalidate(move |SeriesKey(id)| listening.invalidate(id));
    cache
}
