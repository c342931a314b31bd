//! Queues the webhook messages about coupons.

use std::collections::{HashMap, HashSet};

use dibs_domain::{
    coupon::Coupon,
    id::{CouponId, ShopId},
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;
use serde_json::json;

use super::{store::refs, templates};
use crate::{
    notify::webhooks::{self, Topic, items::CouponItem},
    payloads,
};

/// Queues webhook messages about these coupons, if the shop subscribes to `topic`. The coupons'
/// links are left empty, and are filled in later by a worker, which knows the site's address.
pub async fn announce(
    tx: &mut Tx,
    shop: ShopId,
    topic: Topic,
    coupons: &[&Coupon],
    now: Timestamp,
) -> Result<()> {
    if coupons.is_empty() || !webhooks::is_wanted(tx, shop, topic).await? {
        return Ok(());
    }
    let ids: Vec<CouponId> = coupons.iter().map(|coupon| coupon.id).collect();
    let refs = refs::of(tx, &ids).await?;
    let ids: HashSet<_> = coupons.iter().map(|coupon| coupon.template).collect();
    let found = templates::many(tx, Vec::from_iter(ids)).await?;
    let specs: HashMap<_, _> = found.iter().map(|it| (it.id, &it.spec)).collect();
    let item = |coupon: &&Coupon| {
        json!(CouponItem {
            coupon: payloads::Coupon::of(coupon, specs[&coupon.template], now, String::new()),
            reference: refs.get(&coupon.id).cloned(),
        })
    };
    let items = coupons.iter().map(item).collect();
    webhooks::enqueue_messages(tx, shop, topic, items).await
}
