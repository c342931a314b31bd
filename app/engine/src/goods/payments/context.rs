//! What the payments' functions are given: connections, other features, and the provider's client.

use std::{sync::Arc, time::Duration};

use dibs_domain::id::ShopId;
use dibs_infra::{Infra, cache::LocalCache, payments::Providers};

use super::store::accounts::AccountKey;
use crate::{goods::GoodsContext, identity::IdentityContext};

/// The `cx` that the payments' functions take.
pub struct PaymentsContext {
    pub(super) infra: Arc<Infra>,
    pub(super) identity: Arc<IdentityContext>,
    pub(super) goods: Arc<GoodsContext>,
    pub(super) state: Arc<PaymentsState>,
}

impl PaymentsContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        identity: &Arc<IdentityContext>,
        goods: &Arc<GoodsContext>,
        state: &Arc<PaymentsState>,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            identity: identity.clone(),
            goods: goods.clone(),
            state: state.clone(),
        })
    }

    /// Names the address of the demo's stand-in for Stripe.
    pub(crate) fn pretend_at(&self, url: &str) {
        self.state.providers.pretend_at(url);
    }
}

/// This node's client for the provider, and its cache of which shops have an account there.
pub struct PaymentsState {
    pub(super) providers: Providers,
    pub(super) is_connected: LocalCache<ShopId, bool>,
}

impl PaymentsState {
    pub(crate) fn new(requests: &Infra, stripe_url: Option<&str>) -> Self {
        let is_connected = LocalCache::with_stale_fallback(Duration::from_secs(1));
        let cache: LocalCache<ShopId, bool> = is_connected.clone();
        requests.cache.on_invalidate(move |AccountKey(shop)| cache.invalidate(shop));
        Self { providers: Providers::new(stripe_url), is_connected }
    }
}
