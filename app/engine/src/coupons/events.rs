//! The webhook messages about coupons.

use std::{
    collections::{HashMap, HashSet},
    time::Instant,
};

use dibs_domain::{
    coupon::{Channel, Coupon, Status},
    id::ShopId,
};
use dibs_infra::{
    Result,
    db::{Conn, Tx},
    jobs::Next,
};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    context::CouponsContext,
    jobs::AnnounceIssued,
    store::{self, refs},
    templates,
};
use crate::{
    localizer::Localizer,
    notify::webhooks::{self, Message, Topic, items::CouponItem},
    payloads,
};

/// The job for a batch of no more coupons than this is not bulk work.
const FEW_COUPONS: usize = 16;

/// Queues webhook messages about these coupons, if the shop subscribes to `topic`.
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
    let items = items(tx, coupons, now).await?;
    webhooks::enqueue_messages(tx, shop, topic, items).await
}

/// Hands a batch's coupons to the shop's webhooks, as they were when they were issued.
pub async fn announce_issued(
    cx: &CouponsContext,
    localizer: &dyn Localizer,
    AnnounceIssued { shop, coupons, expires_at }: AnnounceIssued,
) -> Result<Next> {
    let (began, mut conn) = (Instant::now(), cx.infra.db.conn().await?);
    let mut issued = store::by_ids(&mut conn, &coupons).await?;
    issued.sort_by_key(|coupon| coupon.id);
    for coupon in &mut issued {
        (coupon.state, coupon.expires_at) = (Status::Unused, expires_at);
        (coupon.redemption, coupon.held_until, coupon.updated_at) = (None, None, None);
    }
    let Some(first) = issued.first() else { return Ok(Next::Done) };
    let items = items(&mut conn, &Vec::from_iter(&issued), first.issued_at).await?;
    drop(conn);
    // The ids follow from the coupons, so a second run of this job finds its messages stored.
    let messages = Message::split(shop, Topic::CouponIssued, items, (first.issued_at, first.id.0));
    let next = webhooks::fan_out(&cx.notify, localizer, messages).await?;
    // A rush makes these faster than they can be sent without slowing it.
    if coupons.len() > FEW_COUPONS {
        cx.infra.bulk_throttle.pause(began).await;
    }
    Ok(next)
}

/// Makes a message's item for each coupon. The links are left empty, and are filled in by the job
/// that hands it on, which knows the site's address.
async fn items(conn: &mut Conn, coupons: &[&Coupon], now: Timestamp) -> Result<Vec<Value>> {
    let given = coupons.iter().filter(|coupon| coupon.source == Channel::Api);
    let refs = refs::of(conn, &Vec::from_iter(given.map(|coupon| coupon.id))).await?;
    let ids: HashSet<_> = coupons.iter().map(|coupon| coupon.template).collect();
    let found = templates::many(conn, Vec::from_iter(ids)).await?;
    let specs: HashMap<_, _> = found.iter().map(|it| (it.id, &it.spec)).collect();
    let item = |coupon: &&Coupon| {
        json!(CouponItem {
            coupon: payloads::Coupon::of(coupon, specs[&coupon.template], now, String::new()),
            reference: refs.get(&coupon.id).cloned(),
        })
    };
    Ok(coupons.iter().map(item).collect())
}
