//! Finds the shop that a public page belongs to, and keeps a shop's customer to that shop.

use std::sync::Arc;

use dibs_domain::{account::Shopper, code::CouponCode, refusal::Code, shop::Shop};
use dibs_engine::{
    Result,
    coupons::{drops, wallet},
    goods::sales,
    series::{self, CurrentDrop},
    shops::storefront,
};

use crate::RequestContext;

impl RequestContext {
    /// Returns the shop whose public page has this path. A path that leads nowhere is `not_found`.
    pub async fn shop_at(&self, path: &str) -> Result<Arc<Shop>> {
        let engine = self.engine();
        let path = path.split(['?', '#']).next().unwrap_or_default();
        let parts = Vec::from_iter(path.split('/').skip(1));
        Ok(match parts[..] {
            ["s", slug, ..] | ["drops", "by", slug, ..] => {
                storefront::by_slug(&engine.shops, slug).await?
            }
            ["drops", "series", id, ..] => {
                let current = series::current_drop(&engine.series, parse_id(id)?).await?;
                let CurrentDrop::Drop(id) = current else { return Err(Code::NotFound.into()) };
                drops::get(&engine.coupons, id).await?.shop
            }
            ["drops", id, ..] => drops::get(&engine.coupons, parse_id(id)?).await?.shop,
            ["flash-sales", id, ..] => sales::public(&engine.goods, parse_id(id)?).await?.shop,
            ["offers", id, ..] => sales::of_offer(&engine.goods, parse_id(id)?).await?.shop,
            ["products", id, ..] => {
                let offer = sales::nearest_offer(&engine.goods, parse_id(id)?).await?;
                sales::of_offer(&engine.goods, offer).await?.shop
            }
            ["c", code, ..] => {
                let coupon = wallet::by_code(&engine.coupons, &CouponCode::read(code)).await?;
                wallet::describe(&engine.coupons, coupon).await?.shop
            }
            _ => return Err(Code::NotFound.into()),
        })
    }

    /// Returns the caller of a route whose path names a drop, a sale, an offer or a coupon. It
    /// refuses another shop's customer, and looks nothing up for anyone but a customer.
    pub async fn shopper_here(&self) -> Result<Shopper> {
        let shopper = self.shopper()?;
        if shopper.kind.shop().is_some() {
            let path = self.uri.path().trim_start_matches("/api/v1");
            shopper.require_reach(Box::pin(self.shop_at(path)).await?.id)?;
        }
        Ok(shopper)
    }
}

fn parse_id<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.parse().map_err(|_| Code::NotFound.into())
}
