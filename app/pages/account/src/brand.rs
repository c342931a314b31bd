//! Finds the shop that a page belongs to, so that a detour from that page can wear its brand.

use std::sync::Arc;

use dibs_domain::{code::CouponCode, shop::Shop};
use dibs_engine::{
    coupons::{drops, wallet},
    goods::sales,
    series::{self, CurrentDrop},
    shops::storefront,
};
use dibs_web::RequestContext;

/// Returns the shop whose public page has this path. A path that leads nowhere has none.
pub async fn shop_at(cx: &RequestContext, path: &str) -> Option<Arc<Shop>> {
    let engine = cx.engine();
    let parts = Vec::from_iter(path.split(['?', '#']).next()?.split('/').skip(1));
    match parts[..] {
        ["s", slug, ..] | ["drops", "by", slug, ..] => {
            storefront::by_slug(&engine.shops, slug).await.ok()
        }
        ["drops", "series", id, ..] => {
            let current = series::current_drop(&engine.series, id.parse().ok()?).await.ok()?;
            let CurrentDrop::Drop(id) = current else { return None };
            Some(drops::get(&engine.coupons, id).await.ok()?.shop)
        }
        ["drops", id, ..] => Some(drops::get(&engine.coupons, id.parse().ok()?).await.ok()?.shop),
        ["flash-sales", id, ..] => {
            Some(sales::public(&engine.goods, id.parse().ok()?).await.ok()?.shop)
        }
        ["offers", id, ..] => {
            Some(sales::of_offer(&engine.goods, id.parse().ok()?).await.ok()?.shop)
        }
        ["products", id, ..] => {
            let offer = sales::nearest_offer(&engine.goods, id.parse().ok()?).await.ok()?;
            Some(sales::of_offer(&engine.goods, offer).await.ok()?.shop)
        }
        ["c", code, ..] => {
            let coupon = wallet::by_code(&engine.coupons, &CouponCode::read(code)).await.ok()?;
            Some(wallet::describe(&engine.coupons, coupon).await.ok()?.shop)
        }
        _ => None,
    }
}
