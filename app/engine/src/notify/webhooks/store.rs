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
use serde::Serialize;
use serde_json::json;
use sqlx::{Row, mysql::MySqlRow};
use utoipa::ToSchema;

use super::topics::Topic;

/// The condition that the newest message that was tried at the webhook `it` has not been accepted.
/// It is NULL if none has been tried.
pub const IS_FAILING: &str = "(SELECT state FROM webhook_deliveries d \
    WHERE webhook_id = it.id AND tries > 0 ORDER BY d.id DESC LIMIT 1) <> 'delivered'";

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Webhook {
    pub id: WebhookId,
    pub url: String,
    /// Empty for all, including types that are added later.
    pub events: Vec<Topic>,
    /// Signs its messages, as Standard Webhooks describes.
    pub secret: String,
    pub created_at: Timestamp,
    /// True if the newest message that was tried has not been accepted.
    pub failing: bool,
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
    let select = Sql::new("SELECT it.*, ").then(IS_FAILING);
    let select = select.then(" AS is_failing FROM webhooks it WHERE shop_id = ").value(shop.0);
    select.then(" ORDER BY id DESC").fetch(conn).await?.iter().map(from_row).collect()
}

/// Returns those of a shop's webhooks that want a topic.
pub async fn subscribers(conn: &mut Conn, shop: ShopId, topic: Topic) -> Result<Vec<WebhookId>> {
    let select = Sql::new("SELECT id FROM webhooks WHERE shop_id = ").value(shop.0).then(" AND ");
    select.part(&wants(topic)).fetch(conn).await?.iter().map(|row| row.number("id")).collect()
}

/// Returns the condition that a webhook wants a topic.
pub fn wants(topic: Topic) -> Sql {
    Sql::new("(events = '[]' OR INSTR(events, ").value(json!(topic).to_string()).then("))")
}

fn from_row(row: &MySqlRow) -> Result<Webhook> {
    Ok(Webhook {
        id: WebhookId(row.try_get("id")?),
        url: row.try_get("url")?,
        events: row.json("events")?,
        secret: row.try_get("secret")?,
        created_at: row.time("created_at")?,
        failing: row.maybe_text("is_failing")? == Some("1"),
    })
}
