//! What this feature's functions are given: connections, other features, and its own state.

use std::{sync::Arc, time::Duration};

use dibs_domain::id::{EntryId, StockId};
use dibs_infra::{Infra, batcher::Batcher, cache::LocalCache};

use super::views::{Request, Summary};
use crate::{
    claims::{ClaimsContext, Win},
    coupons::CouponsContext,
    draw_state::DrawKey,
    goods::GoodsContext,
    identity::IdentityContext,
    shops::ShopsContext,
};

#[derive(Clone)]
pub struct DrawsContext {
    pub(super) infra: Arc<Infra>,
    pub(super) identity: Arc<IdentityContext>,
    pub(super) shops: Arc<ShopsContext>,
    pub(super) coupons: Arc<CouponsContext>,
    pub(super) goods: Arc<GoodsContext>,
    pub(super) claims: Arc<ClaimsContext>,
    pub(super) state: Arc<DrawsState>,
    for_batches: Option<Arc<Self>>,
}

impl DrawsContext {
    #[expect(clippy::too_many_arguments, reason = "one for each thing that draws use")]
    pub(crate) fn new(
        infra: &Arc<Infra>,
        identity: &Arc<IdentityContext>,
        shops: &Arc<ShopsContext>,
        coupons: &Arc<CouponsContext>,
        goods: &Arc<GoodsContext>,
        claims: &Arc<ClaimsContext>,
        state: &Arc<DrawsState>,
        for_batches: Option<&Arc<Self>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            identity: identity.clone(),
            shops: shops.clone(),
            coupons: coupons.clone(),
            goods: goods.clone(),
            claims: claims.clone(),
            state: state.clone(),
            for_batches: for_batches.cloned(),
        })
    }

    /// Returns the same context on the connections that batches run on.
    pub(super) fn for_batches(&self) -> &Self {
        self.for_batches.as_deref().unwrap_or(self)
    }
}

/// Holds this node's queues of entries, and its cache of what pages show of draws.
pub struct DrawsState {
    pub(super) entries: Batcher<StockId, Request, Win<EntryId>>,
    pub(super) summaries: LocalCache<StockId, Summary>,
}

impl DrawsState {
    /// Makes the queues and the cache. `batches` has the connections that the batches run on.
    pub(crate) fn new(batches: &Infra) -> Self {
        let summaries = LocalCache::with_stale_fallback(Duration::from_secs(1));
        let listening = summaries.clone();
        batches.cache.on_invalidate(move |DrawKey(id)| listening.invalidate(id));
        Self { entries: Batcher::new("entries", &batches.background), summaries }
    }
}
