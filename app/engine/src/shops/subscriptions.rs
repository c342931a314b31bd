//! Unsubscribes an address or a phone number from a shop's coupons.

use std::sync::Arc;

use dibs_domain::shop::Shop;
use dibs_infra::{Result, boxed};

use super::{cache, context::ShopsContext};
use crate::notify::unsubscribes;

/// Returns the shop and the address that an unsubscribe link is about.
#[boxed]
pub async fn subscription(cx: &ShopsContext, token: &str) -> Result<(Arc<Shop>, String)> {
    let (shop, address) = unsubscribes::open_token(&cx.notify, token).await?;
    Ok((cache::get(cx, shop).await?, address))
}

/// Stops a shop's coupon mail or texts to the address or number that an unsubscribe link is about.
#[boxed]
pub async fn unsubscribe(cx: &ShopsContext, token: &str) -> Result<()> {
    let (shop, address) = subscription(cx, token).await?;
    unsubscribes::add(&mut *cx.infra.db.conn().await?, shop.id, &address).await
}
