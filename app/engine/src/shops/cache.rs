//! Shops, read through this node's cache.

use std::sync::Arc;

use dibs_domain::{id::ShopId, shop::Shop};
use dibs_infra::{Result, cache::InOutage};

use super::{context::ShopsContext, store};

/// Returns a shop with its branches, even if it is suspended.
pub async fn get(cx: &ShopsContext, id: ShopId) -> Result<Arc<Shop>> {
    match cx.caches.shops.peek(&id) {
        Some(shop) => Ok(shop),
        None => Box::pin(lookup(cx, id, InOutage::Fail)).await,
    }
}

async fn lookup(cx: &ShopsContext, id: ShopId, in_outage: InOutage) -> Result<Arc<Shop>> {
    let load = async {
        let mut conn = cx.infra.db.conn().await?;
        Ok(Arc::new(Shop {
            branches: cx.caches.branches.current(&mut conn, id).await?,
            ..store::fresh(&mut conn, id).await?
        }))
    };
    cx.caches.shops.get_or(in_outage, id, load).await
}

/// Returns a shop unless it is suspended. Whatever acts for a shop or buys from it uses this.
pub async fn active(cx: &ShopsContext, id: ShopId) -> Result<Arc<Shop>> {
    let shop = get(cx, id).await?;
    shop.require_active()?;
    Ok(shop)
}

/// Returns a shop for a public page, unless it is suspended. In an outage it may be stale.
pub async fn for_display(cx: &ShopsContext, id: ShopId) -> Result<Arc<Shop>> {
    let shop = lookup(cx, id, InOutage::ServeStale).await?;
    shop.require_active()?;
    Ok(shop)
}
