//! What this feature's functions are given: connections, other features, and its own state.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use dibs_domain::{
    id::{ShopId, TemplateId},
    template::Template,
};
use dibs_infra::{Infra, Paged, cache::LocalCache};

use super::templates::{DropView, Listing, PublishedTemplate, TemplateKey};
use crate::{
    identity::IdentityContext, notify::NotifyContext, shops::ShopsContext, stock::StockContext,
};

#[derive(Clone)]
pub struct CouponsContext {
    pub(super) infra: Arc<Infra>,
    pub(super) notify: Arc<NotifyContext>,
    pub(super) identity: Arc<IdentityContext>,
    pub(super) shops: Arc<ShopsContext>,
    pub(super) stock: Arc<StockContext>,
    pub(super) caches: Arc<CouponCaches>,
    /// The `dibs` binary, which is run as a child process to read a file of own codes.
    pub(super) program: PathBuf,
}

impl CouponsContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        notify: &Arc<NotifyContext>,
        identity: &Arc<IdentityContext>,
        shops: &Arc<ShopsContext>,
        stock: &Arc<StockContext>,
        caches: &Arc<CouponCaches>,
        program: &Path,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            notify: notify.clone(),
            identity: identity.clone(),
            shops: shops.clone(),
            stock: stock.clone(),
            caches: caches.clone(),
            program: program.to_owned(),
        })
    }
}

/// This node's in-process caches of published templates and of lists of drops.
pub struct CouponCaches {
    pub(super) templates: LocalCache<TemplateId, Arc<PublishedTemplate>>,
    /// The first page of each list of drops, by its shop (`None` for all shops), kind and page size.
    pub(super) drop_lists: LocalCache<(Option<ShopId>, Listing, u32), Paged<DropView>>,
    /// Templates that were loaded many at a time, for a customer's coupons.
    pub(super) of_coupons: LocalCache<TemplateId, Arc<Template>>,
    /// Each shop's live automatic offers, with the revision at which they were read.
    pub(super) automatic: LocalCache<ShopId, (u64, Arc<Vec<Template>>)>,
}

/// Automatic offers are checked against their revision, so they can be kept for long.
const AUTOMATIC_LIFETIME: Duration = Duration::from_secs(60);
const LIFETIME: Duration = Duration::from_secs(1);

impl CouponCaches {
    pub(crate) fn new(infra: &Infra) -> Self {
        let caches = Self {
            templates: LocalCache::with_stale_fallback(LIFETIME),
            drop_lists: LocalCache::with_stale_fallback(LIFETIME),
            of_coupons: LocalCache::new(LIFETIME),
            automatic: LocalCache::new(AUTOMATIC_LIFETIME),
        };
        let of_coupons = caches.of_coupons.clone();
        let (templates, drop_lists) = (caches.templates.clone(), caches.drop_lists.clone());
        infra.cache.on_invalidate(move |TemplateKey(id)| {
            templates.invalidate(id);
            of_coupons.invalidate(id);
            drop_lists.invalidate_all();
        });
        caches
    }
}
