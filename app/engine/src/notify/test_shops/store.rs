//! The SQL for the messages that test shops keep.

use dibs_domain::{
    holder::Holder,
    id::{AccountId, ShopId},
};
use dibs_infra::{
    Error, Page, Paged, Result,
    db::{Columns, Conn, Tx},
    locks,
    sql::Sql,
};
use jiff::Timestamp;
use serde::Serialize;
use sqlx::mysql::MySqlRow;
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::columns::ACCOUNT_NAME;

/// The most messages that a shop keeps. A new one pushes out the oldest.
pub const MAX_KEPT: u32 = 500;
/// A message is kept this long at most, as [`SWEEP_MESSAGES`] says too.
pub const KEPT_DAYS: u32 = 7;

pub(crate) const SWEEP_MESSAGES: &str =
    "DELETE FROM test_messages WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL 7 DAY LIMIT ?";

/// The way by which a message would have gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, EnumString, IntoStaticStr)]
#[schema(as = MessageChannel)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Channel {
    Email,
    Text,
}

/// What a message says. A text has only a body.
#[derive(Clone, Debug)]
pub struct Content {
    pub channel: Channel,
    pub subject: Option<String>,
    pub body: String,
    pub html: Option<String>,
}

/// A mail or a text that a test shop would have sent.
#[derive(Clone, Debug)]
pub struct TestMessage {
    pub id: u64,
    pub recipient: Holder,
    /// The recipient's name, if it is an account. One that a code made has none here: its name is
    /// its address or number, and it may have done no more than ask for a reminder.
    pub username: Option<String>,
    pub content: Content,
    pub created_at: Timestamp,
}

/// Says whether a shop is a test shop. That never changes, so it needs no lock.
pub async fn is_test(conn: &mut Conn, shop: ShopId) -> Result<bool> {
    let select = Sql::new("SELECT id FROM shops WHERE is_test AND id = ").value(shop.0);
    Ok(!select.fetch(conn).await?.is_empty())
}

/// Returns the statements that add a message, and delete what that puts past [`MAX_KEPT`]. They
/// take the shop's lock on its messages, so that the bound holds among several workers.
pub(super) fn add(shop: ShopId, to: &Holder, content: Content) -> [Sql; 3] {
    let Content { channel, subject, body, html } = content;
    let insert = Sql::new(
        "INSERT INTO test_messages (created_at, shop_id, channel, recipient, subject, body, html) \
         VALUES (UTC_TIMESTAMP(3), ",
    );
    let texts = [Some(to.to_string()), subject, Some(body), html];
    let insert = insert.value(shop.0).then(", ").value(<&str>::from(channel)).then(", ");
    let trim = Sql::new("DELETE FROM test_messages WHERE shop_id = ").value(shop.0);
    let trim =
        trim.then(" AND id <= (SELECT id FROM (SELECT id FROM test_messages WHERE shop_id = ");
    let trim = trim.value(shop.0).then(" ORDER BY id DESC LIMIT 1 OFFSET ").value(MAX_KEPT);
    [
        locks::statement("test mail", shop.0),
        insert.values(texts).then(")"),
        trim.then(") AS first_too_old)"),
    ]
}

/// Lists a shop's messages, newest first.
pub async fn list(conn: &mut Conn, shop: ShopId, page: Page) -> Result<Paged<TestMessage>> {
    let select = Sql::new(
        "SELECT m.*, IF(accounts.username LIKE CONCAT('user-', accounts.id, '-%'), NULL, ",
    );
    let select = select.then(ACCOUNT_NAME).then(
        ") AS username FROM test_messages m LEFT JOIN accounts \
         ON accounts.id = IF(recipient LIKE 'account:%', CAST(SUBSTRING(recipient, 9) AS UNSIGNED), NULL) \
         WHERE m.shop_id = ",
    );
    let select = select.value(shop.0).then(" AND m.id < ").value(page.below());
    let rows = select.then(" ORDER BY m.id DESC LIMIT ").value(page.rows()).fetch(conn).await?;
    page.read(&rows, from_row, |message| message.id)
}

/// Deletes the messages to an account, in a deferred statement.
pub fn erase_of_account(tx: &mut Tx, account: AccountId) {
    let recipient = Holder::Account(account).to_string();
    Sql::new("DELETE FROM test_messages WHERE recipient = ").value(recipient).defer(tx);
}

fn from_row(row: &MySqlRow) -> Result<TestMessage> {
    let recipient = Holder::try_from(row.text("recipient")?.to_owned());
    Ok(TestMessage {
        id: row.number("id")?,
        recipient: recipient.map_err(|why| Error::from(anyhow::anyhow!(why)))?,
        username: row.maybe_text("username")?.map(str::to_owned),
        content: Content {
            channel: row.word("channel")?,
            subject: row.maybe_text("subject")?.map(str::to_owned),
            body: row.text("body")?.to_owned(),
            html: row.maybe_text("html")?.map(str::to_owned),
        },
        created_at: row.time("created_at")?,
    })
}
