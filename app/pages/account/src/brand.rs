//! Finds the shop that a page belongs to, so that a detour from that page can wear its brand.

use std::sync::Arc;

use dibs_domain::shop::Shop;
use dibs_web::RequestContext;

/// Returns the shop whose public page has this path. No page is worth refusing for want of its
/// brand, so an error gives none.
pub async fn shop_at(cx: &RequestContext, path: &str) -> Option<Arc<Shop>> {
    cx.shop_at(path).await.ok()
}
