//! The messages that were sent to webhooks, and how each fared. They are kept for 30 days.

use dibs_domain::{
    id::{DeliveryId, WebhookId},
    refusal::Code,
};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Tx},
    inserted,
    sql::Sql,
};
use jiff::Timestamp;
use serde::Serialize;
use sqlx::{Row, mysql::MySqlRow};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::store::Topic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumString, IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DeliveryStatus {
    Pending,
    Delivered,
    Failed,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Delivery {
    pub id: DeliveryId,
    /// Its `webhook-id` header, which a resend keeps.
    pub message_id: String,
    #[serde(rename = "type")]
    pub topic: String,
    pub items: u32,
    pub status: DeliveryStatus,
    pub tries: u32,
    /// Of the last try: the HTTP status, or why there was none.
    pub outcome: String,
    pub created_at: Timestamp,
    pub tried_at: Option<Timestamp>,
}

/// Everything that is needed to post one delivery.
pub struct PendingDelivery {
    pub url: String,
    pub secret: String,
    pub message_id: Vec<u8>,
    pub body: String,
    pub tries: u32,
}

macro_rules! select_deliveries {
    ($rest:literal) => {
        concat!(
            "SELECT d.*, type, items FROM webhook_deliveries d STRAIGHT_JOIN webhook_messages m ",
            "ON m.id = message_id WHERE webhook_id = ? AND ",
            $rest
        )
    };
}

/// Stores a message's body. Returns `false` if it was already stored.
pub(super) async fn insert_message(
    tx: &mut Tx,
    id: &str,
    topic: Topic,
    items: usize,
    body: &str,
) -> Result<bool> {
    let insert = sqlx::query(
        "INSERT INTO webhook_messages (id, type, items, body, created_at) VALUES (?, ?, ?, ?, UTC_TIMESTAMP(3))",
    );
    let insert = insert.bind(id.as_bytes()).bind(<&str>::from(topic)).bind(items as u32);
    inserted(insert.bind(body).execute(&mut **tx).await)
}

pub(super) async fn insert(
    tx: &mut Tx,
    id: DeliveryId,
    webhook: WebhookId,
    message: &str,
    now: Timestamp,
) -> Result<()> {
    Sql::new(
        "INSERT INTO webhook_deliveries (id, webhook_id, message_id, state, created_at) VALUES ",
    )
    .value((id.0, webhook.0, message, "pending", now))
    .execute(tx)
    .await?;
    Ok(())
}

/// Reads a delivery that is still to be sent. Returns `None` if it was delivered or given up, or if
/// its webhook is gone.
pub(super) async fn pending(conn: &mut Conn, id: DeliveryId) -> Result<Option<PendingDelivery>> {
    let select = sqlx::query_as(
        "SELECT url, secret, message_id, body, tries FROM webhook_deliveries d \
         JOIN webhooks w ON w.id = webhook_id JOIN webhook_messages m ON m.id = message_id \
         WHERE d.id = ? AND state = 'pending'",
    );
    let delivery = |(url, secret, message_id, body, tries)| PendingDelivery {
        url,
        secret,
        message_id,
        body,
        tries,
    };
    Ok(select.bind(id.0).fetch_optional(conn).await?.map(delivery))
}

/// Counts a try, and stores its outcome and the delivery's new status.
pub(super) async fn record_try(
    conn: &mut Conn,
    id: DeliveryId,
    status: DeliveryStatus,
    outcome: &str,
) -> Result<()> {
    let update = sqlx::query(
        "UPDATE webhook_deliveries SET state = ?, tries = tries + 1, outcome = LEFT(?, 255), \
         tried_at = UTC_TIMESTAMP(3) WHERE id = ?",
    );
    update.bind(<&str>::from(status)).bind(outcome).bind(id.0).execute(conn).await?;
    Ok(())
}

pub(crate) async fn get(conn: &mut Conn, webhook: WebhookId, id: DeliveryId) -> Result<Delivery> {
    let select = sqlx::query(select_deliveries!("d.id = ?")).bind(webhook.0).bind(id.0);
    from_row(&select.fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

pub(crate) async fn list(
    conn: &mut Conn,
    webhook: WebhookId,
    page: Page,
) -> Result<Paged<Delivery>> {
    let select = sqlx::query(select_deliveries!("d.id < ? ORDER BY d.id DESC LIMIT ?"));
    let rows = select.bind(webhook.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    page.read(&rows, from_row, |delivery| delivery.id.0)
}

fn from_row(row: &MySqlRow) -> Result<Delivery> {
    Ok(Delivery {
        id: DeliveryId(row.try_get("id")?),
        message_id: row.text("message_id")?.to_owned(),
        topic: row.try_get("type")?,
        items: row.try_get("items")?,
        status: row.word("state")?,
        tries: row.try_get("tries")?,
        outcome: row.try_get("outcome")?,
        created_at: row.time("created_at")?,
        tried_at: row.maybe_time("tried_at")?,
    })
}

pub(in crate::notify) const SWEEP_DELIVERIES: &str = "DELETE FROM webhook_deliveries \
    WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL 30 DAY ORDER BY created_at LIMIT ?";
/// Deletes messages two days after their deliveries, so that a resend on the last day has all its
/// tries.
pub(in crate::notify) const SWEEP_MESSAGES: &str = "DELETE FROM webhook_messages \
    WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL 32 DAY ORDER BY created_at LIMIT ?";
