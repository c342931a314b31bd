//! The `webhooks` table: the addresses at which a shop wants to hear of events.

use dibs_domain::{
    id::{ShopId, WebhookId},
    refusal::Code,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::{Row, mysql::MySqlRow};
use strum::{EnumIter, IntoStaticStr};
use utoipa::ToSchema;

/// The type of a webhook's message.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr, ToSchema,
)]
pub enum Topic {
    #[serde(rename = "coupon.issued")]
    #[strum(serialize = "coupon.issued")]
    CouponIssued,
    #[serde(rename = "coupon.expired")]
    #[strum(serialize = "coupon.expired")]
    CouponExpired,
    #[serde(rename = "coupon.revoked")]
    #[strum(serialize = "coupon.revoked")]
    CouponRevoked,
    #[serde(rename = "redemption.confirmed")]
    #[strum(serialize = "redemption.confirmed")]
    RedemptionConfirmed,
    #[serde(rename = "redemption.refunded")]
    #[strum(serialize = "redemption.refunded")]
    RedemptionRefunded,
    #[serde(rename = "distribution.finished")]
    #[strum(serialize = "distribution.finished")]
    DistributionFinished,
    #[serde(rename = "order.created")]
    #[strum(serialize = "order.created")]
    OrderCreated,
    #[serde(rename = "order.paid")]
    #[strum(serialize = "order.paid")]
    OrderPaid,
    #[serde(rename = "order.cancelled")]
    #[strum(serialize = "order.cancelled")]
    OrderCancelled,
    #[serde(rename = "order.expired")]
    #[strum(serialize = "order.expired")]
    OrderExpired,
    #[serde(rename = "order.refunded")]
    #[strum(serialize = "order.refunded")]
    OrderRefunded,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Webhook {
    pub id: WebhookId,
    pub url: String,
    /// Empty for all.
    pub events: Vec<Topic>,
    /// Signs its messages, as Standard Webhooks describes.
    pub secret: String,
    pub created_at: Timestamp,
}

impl Webhook {
    pub fn wants(&self, topic: Topic) -> bool {
        self.events.is_empty() || self.events.contains(&topic)
    }
}

pub async fn insert(tx: &mut Tx, shop: ShopId, webhook: &Webhook) -> Result<()> {
    Sql::new("INSERT INTO webhooks (id, shop_id, url, events, secret, created_at) VALUES ")
        .value((
            webhook.id.0,
            shop.0,
            &webhook.url,
            json!(webhook.events).to_string(),
            &webhook.secret,
            webhook.created_at,
        ))
        .execute(tx)
        .await?;
    Ok(())
}

pub async fn delete(tx: &mut Tx, id: WebhookId) -> Result<()> {
    sqlx::query("DELETE FROM webhooks WHERE id = ?").bind(id.0).execute(&mut **tx).await?;
    Ok(())
}

pub async fn get(conn: &mut Conn, shop: ShopId, id: WebhookId) -> Result<Webhook> {
    Ok(of_shop(conn, shop)
        .await?
        .into_iter()
        .find(|webhook| webhook.id == id)
        .ok_or(Code::NotFound)?)
}

/// Returns all of a shop's webhooks, newest first. A shop has only a few.
pub async fn of_shop(conn: &mut Conn, shop: ShopId) -> Result<Vec<Webhook>> {
    let select = sqlx::query("SELECT * FROM webhooks WHERE shop_id = ? ORDER BY id DESC");
    select.bind(shop.0).fetch_all(conn).await?.iter().map(from_row).collect()
}

fn from_row(row: &MySqlRow) -> Result<Webhook> {
    Ok(Webhook {
        id: WebhookId(row.try_get("id")?),
        url: row.try_get("url")?,
        events: row.json("events")?,
        secret: row.try_get("secret")?,
        created_at: row.time("created_at")?,
    })
}
