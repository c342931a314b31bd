//! The SQL for mailings and their unsent messages.

use dibs_domain::{
    holder::Holder,
    id::{MailingId, ShopId},
};
use dibs_infra::{
    Error, Page, Paged, Result,
    db::{Columns, Conn, Tx},
    mailer::without_addresses,
    sql::Sql,
};
use serde::Serialize;
use sqlx::mysql::MySqlRow;
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::columns::ACCOUNT_NAME;

const MAX_REPLY_CHARS: usize = 255;

/// How far a mailing has got. Each of its messages is in one of the counts.
#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
#[schema(as = MailingCounts)]
pub struct Counts {
    pub waiting: u32,
    /// The mail server or the provider of texts accepted them.
    pub sent: u32,
    /// A test shop showed them to its staff in place of sending them.
    pub shown: u32,
    /// It refused their recipients.
    pub refused: u32,
    /// They were never handed over, or were texts that the provider did not confirm.
    pub skipped: u32,
    /// They were waiting when the merchant stopped the mailing.
    pub stopped: u32,
}

/// Why a message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, EnumString, IntoStaticStr)]
#[schema(as = UnsentCause)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Refused,
    Unsubscribed,
    /// The account has no verified address.
    NoAddress,
    /// No mail server was set up, so it was only written to a folder.
    NoServer,
    /// By its turn, the coupon was used, revoked or expired, or the drop or sale had closed.
    TooLate,
    /// The number is not a mobile's.
    NotMobile,
    /// The number is in a country that texts may not go to.
    OtherCountry,
    /// By its turn, texts of its kind were no longer set up.
    NoTexts,
    /// The day's texts were used up, and it would have come too late the next day.
    OverCap,
    /// The provider twice gave no answer about the text, which may or may not have arrived.
    Unconfirmed,
}

#[derive(Clone, Debug)]
pub struct Unsent {
    pub id: u64,
    pub recipient: Holder,
    /// The recipient's username, if it is an account.
    pub username: Option<String>,
    pub cause: Cause,
    /// The words of the mail server or the provider, if it refused.
    pub reply: String,
}

/// The two ways by which a message can go. It says of each whether something is true of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Channels {
    pub mail: bool,
    pub texts: bool,
}

pub(super) fn add(tx: &mut Tx, id: MailingId, shop: ShopId, count: u32, by: Channels) {
    let insert = Sql::new("INSERT INTO mailings (id, shop_id, total, has_mail, has_texts) VALUES ");
    let insert = insert.value((id.0, shop.0, count, by.mail, by.texts));
    let insert = insert.then(" ON DUPLICATE KEY UPDATE total = total + ").value(count);
    let insert = insert.then(", has_mail = has_mail OR ").value(by.mail);
    insert.then(", has_texts = has_texts OR ").value(by.texts).defer(tx);
}

/// Returns the channels by which a mailing has had messages.
pub async fn channels(conn: &mut Conn, id: MailingId) -> Result<Channels> {
    let select = sqlx::query_as("SELECT has_mail, has_texts FROM mailings WHERE id = ?");
    let found: Option<(bool, bool)> = select.bind(id.0).fetch_optional(conn).await?;
    Ok(found.map(|(mail, texts)| Channels { mail, texts }).unwrap_or_default())
}

/// Stops a mailing, with whatever is added to it later. Returns `false` if it was stopped already.
pub async fn stop(tx: &mut Tx, id: MailingId, shop: ShopId) -> Result<bool> {
    add(tx, id, shop, 0, Channels::default());
    let update = Sql::new("UPDATE mailings SET is_stopped = TRUE WHERE NOT is_stopped AND id = ");
    Ok(update.value(id.0).execute(tx).await?.rows_affected() == 1)
}

pub(super) async fn is_stopped(conn: &mut Conn, id: MailingId) -> Result<bool> {
    let select = sqlx::query("SELECT 1 FROM mailings WHERE id = ? AND is_stopped");
    Ok(select.bind(id.0).fetch_optional(conn).await?.is_some())
}

pub(super) fn count_sent(id: MailingId) -> Sql {
    update(id, "sent = sent + 1")
}

/// Counts a message whose dead job the operator dropped.
pub(super) fn count_discarded(id: MailingId) -> Sql {
    update(id, "skipped = skipped + 1")
}

pub(super) fn uncount(id: MailingId) -> Sql {
    update(id, "total = total - 1")
}

pub(super) fn count_unsent(id: MailingId, to: &Holder, cause: Cause, reply: &str) -> [Sql; 2] {
    // A shop is never told an account's address, and a server's words often repeat it.
    let reply = if to.account().is_some() { &without_addresses(reply) } else { reply };
    let reply = String::from_iter(reply.chars().take(MAX_REPLY_CHARS));
    let insert = Sql::new(
        "INSERT INTO unsent_messages (created_at, mailing_id, recipient, cause, reply) \
         VALUES (UTC_TIMESTAMP(3), ",
    );
    let insert = insert.value(id.0).then(", ");
    let count =
        if cause == Cause::Refused { "refused = refused + 1" } else { "skipped = skipped + 1" };
    [update(id, count), insert.values([&*to.to_string(), cause.into(), &reply]).then(")")]
}

fn update(id: MailingId, change: &'static str) -> Sql {
    Sql::new("UPDATE mailings SET ").then(change).then(" WHERE id = ").value(id.0)
}

/// Returns a mailing's counts, or `None` if it has never had a message. The column `sent` of a test
/// shop's mailing counts what was shown.
pub async fn counts(conn: &mut Conn, id: MailingId) -> Result<Option<Counts>> {
    let select = Sql::new(
        "SELECT IF(is_test, 0, sent) AS sent, IF(is_test, sent, 0) AS shown, refused, skipped, \
         IF(is_stopped, 0, total - sent - refused - skipped) AS waiting, \
         IF(is_stopped, total - sent - refused - skipped, 0) AS stopped \
         FROM mailings m JOIN shops s ON s.id = m.shop_id WHERE m.id = ",
    );
    let read = |row: &MySqlRow| {
        Ok(Counts {
            waiting: row.number("waiting")?,
            sent: row.number("sent")?,
            shown: row.number("shown")?,
            refused: row.number("refused")?,
            skipped: row.number("skipped")?,
            stopped: row.number("stopped")?,
        })
    };
    select.value(id.0).fetch(conn).await?.first().map(read).transpose()
}

/// Lists a mailing's refused and skipped messages, newest first.
pub async fn unsent(conn: &mut Conn, id: MailingId, page: Page) -> Result<Paged<Unsent>> {
    let select = Sql::new("SELECT u.id, recipient, cause, reply, ").then(ACCOUNT_NAME).then(
        " AS username FROM unsent_messages u LEFT JOIN accounts \
         ON accounts.id = IF(recipient LIKE 'account:%', CAST(SUBSTRING(recipient, 9) AS UNSIGNED), NULL) \
         WHERE mailing_id = ",
    );
    let select = select.value(id.0).then(" AND u.id < ").value(page.below());
    let rows = select.then(" ORDER BY u.id DESC LIMIT ").value(page.rows()).fetch(conn).await?;
    let read = |row: &MySqlRow| {
        let recipient = Holder::try_from(row.text("recipient")?.to_owned());
        Ok(Unsent {
            id: row.number("id")?,
            recipient: recipient.map_err(|why| Error::from(anyhow::anyhow!(why)))?,
            username: row.maybe_text("username")?.map(str::to_owned),
            cause: row.word("cause")?,
            reply: row.text("reply")?.to_owned(),
        })
    };
    page.read(&rows, read, |unsent| unsent.id)
}

/// Deletes the recipients of unsent messages after 30 days. The counts stay.
pub(super) const SWEEP_UNSENT: &str =
    "DELETE FROM unsent_messages WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL 30 DAY LIMIT ?";
