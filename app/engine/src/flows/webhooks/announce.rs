//! Writes down what happened, in the transaction that made it happen, if the shop is listening.

use dibs_domain::{
    coupon::Coupon,
    id::{CouponId, ShopId},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Topic;
use crate::{
    Result,
    flows::jobs::{self, Job},
    mechanisms::{
        batcher,
        db::{self, Conn},
    },
    owners::{coupons::refs, webhooks},
    shapes,
};

/// A batch is one message, unless its items come to more than this.
const MAX_MESSAGE_BYTES: usize = 512 << 10;

/// A webhook's body, on its way through the job table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    #[serde(rename = "type")]
    pub topic: Topic,
    pub created_at: Timestamp,
    pub shop_id: ShopId,
    pub items: Vec<Value>,
}

pub async fn is_wanted(conn: &mut Conn, shop: ShopId, topic: Topic) -> Result<bool> {
    Ok(webhooks::of_shop(conn, shop).await?.iter().any(|webhook| webhook.wants(topic)))
}

pub async fn items<T: Sync>(
    tx: &mut Conn,
    shop: ShopId,
    topic: Topic,
    things: &[T],
    shape: impl Fn(&T) -> Value + Send,
) -> Result<()> {
    if things.is_empty() || !is_wanted(tx, shop, topic).await? {
        return Ok(());
    }
    let items = things.iter().map(shape).collect();
    enqueue(tx, shop, topic, items).await
}

/// Their links are filled in later, by a worker, which knows the site's address.
pub async fn coupons(
    tx: &mut Conn,
    shop: ShopId,
    topic: Topic,
    coupons: &[&Coupon],
    now: Timestamp,
) -> Result<()> {
    if coupons.is_empty() || !is_wanted(tx, shop, topic).await? {
        return Ok(());
    }
    let ids: Vec<CouponId> = coupons.iter().map(|coupon| coupon.id).collect();
    let refs = refs::of(tx, &ids).await?;
    let item = |coupon: &&Coupon| {
        let mut item = json!(shapes::Coupon::of(coupon, now, String::new()));
        item["ref"] = json!(refs.get(&coupon.id));
        item
    };
    let items = coupons.iter().map(item).collect();
    enqueue(tx, shop, topic, items).await
}

async fn enqueue(tx: &mut Conn, shop_id: ShopId, topic: Topic, items: Vec<Value>) -> Result<()> {
    let created_at = db::now(tx).await?;
    let parts = batcher::split(items, MAX_MESSAGE_BYTES, |item| item.to_string().len());
    let job = |items| {
        // Leading with the time keeps the inserts into the messages' key close together.
        let id = format!("msg_{:011x}{:016x}", created_at.as_millisecond(), rand::random::<u64>());
        Job::Announce(Message { id, topic, created_at, shop_id, items })
    };
    let all: Vec<Job> = parts.into_iter().map(job).collect();
    jobs::enqueue(tx, &all, None).await
}
