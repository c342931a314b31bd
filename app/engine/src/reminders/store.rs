//! The SQL for reminders: who wants a mail before a drop or a sale opens.
//! The column `occasion_id` holds the campaign's id: a template's or a sale's.

use dibs_domain::{
    id::{AccountId, Campaign},
    locale::Locale,
};
use dibs_infra::{
    Result,
    batcher::MAX_BATCH,
    db::{Conn, Locked, Tx, Utc},
    locks,
    sql::Sql,
};
use jiff::Timestamp;

use crate::columns::DomainColumns;

/// Locks a campaign's reminders, so that none is added just as its `Remind` job finds none left and
/// ends.
pub async fn lock(tx: &mut Tx, campaign: Campaign) -> Result<ReminderLock> {
    locks::take(tx, "reminders", campaign.id()).await?;
    Ok(Locked::new(tx, campaign, LockWitness(())))
}

pub async fn add(
    tx: &mut Tx,
    lock: &ReminderLock,
    account: AccountId,
    language: Locale,
) -> Result<()> {
    let campaign = lock.held_by(tx);
    let insert =
        Sql::new("INSERT IGNORE INTO reminders (occasion_id, account_id, language) VALUES ");
    insert.value((campaign.id(), account.0, language.tag())).execute(tx).await.map(drop)
}

pub async fn remove(conn: &mut Conn, campaign: Campaign, account: AccountId) -> Result<()> {
    let delete = sqlx::query("DELETE FROM reminders WHERE occasion_id = ? AND account_id = ?");
    delete.bind(campaign.id()).bind(account.0).execute(conn).await?;
    Ok(())
}

pub async fn remove_all_of(tx: &mut Tx, account: AccountId) -> Result<()> {
    sqlx::query("DELETE FROM reminders WHERE account_id = ?")
        .bind(account.0)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Returns the language that a reminder was asked for in, or `None` if there is no reminder.
pub async fn get(
    conn: &mut Conn,
    campaign: Campaign,
    account: AccountId,
) -> Result<Option<Locale>> {
    let select =
        sqlx::query("SELECT language FROM reminders WHERE occasion_id = ? AND account_id = ?");
    let row = select.bind(campaign.id()).bind(account.0).fetch_optional(conn).await?;
    row.map(|row| row.language("language")).transpose()
}

/// Counts the reminders whose mail is not queued yet, stopping at `limit`.
pub async fn count_pending(conn: &mut Conn, campaign: Campaign, limit: u32) -> Result<u32> {
    let select = sqlx::query_scalar(
        "SELECT COUNT(*) FROM (SELECT 1 FROM reminders WHERE queued_at IS NULL AND occasion_id = ? LIMIT ?) AS found",
    );
    let count: i64 = select.bind(campaign.id()).bind(limit).fetch_one(conn).await?;
    Ok(count as u32)
}

/// Counts the pending reminders of accounts that have a phone number.
pub async fn count_pending_with_numbers(conn: &mut Conn, campaign: Campaign) -> Result<u32> {
    let select = sqlx::query_scalar(
        "SELECT COUNT(phone) FROM reminders JOIN accounts a ON a.id = account_id \
         WHERE queued_at IS NULL AND occasion_id = ?",
    );
    let count: i64 = select.bind(campaign.id()).fetch_one(conn).await?;
    Ok(count as u32)
}

/// Returns the opening that the campaign's queued reminders name, or `None` if none is queued.
pub async fn named_opening(conn: &mut Conn, campaign: Campaign) -> Result<Option<Timestamp>> {
    let select = sqlx::query_scalar("SELECT opens_at FROM reminder_openings WHERE campaign_id = ?");
    Ok(select.bind(campaign.id()).fetch_optional(conn).await?.map(|Utc(time)| time))
}

/// Marks a batch of pending reminders as queued for this opening, and returns their accounts.
pub async fn mark_queued(
    tx: &mut Tx,
    lock: &ReminderLock,
    opens_at: Timestamp,
) -> Result<Vec<AccountId>> {
    let campaign = lock.held_by(tx);
    let insert = Sql::new("INSERT IGNORE INTO reminder_openings (campaign_id, opens_at) VALUES ");
    insert.value((campaign.id(), opens_at)).execute(tx).await?;
    let select = sqlx::query_scalar(
        "SELECT account_id FROM reminders WHERE queued_at IS NULL AND occasion_id = ? LIMIT ?",
    );
    let ids: Vec<u64> =
        select.bind(campaign.id()).bind(MAX_BATCH as u32).fetch_all(&mut **tx).await?;
    let update = Sql::new(
        "UPDATE reminders FORCE INDEX (PRIMARY) SET queued_at = UTC_TIMESTAMP(3) WHERE occasion_id = ",
    );
    update.value(campaign.id()).then(" AND account_id").among(&ids).execute(tx).await?;
    Ok(ids.into_iter().map(AccountId).collect())
}

pub async fn mark_pending(tx: &mut Tx, lock: &ReminderLock, accounts: &[u64]) -> Result<()> {
    let campaign = lock.held_by(tx);
    let update = Sql::new(
        "UPDATE reminders FORCE INDEX (PRIMARY) SET queued_at = NULL WHERE occasion_id = ",
    );
    update.value(campaign.id()).then(" AND account_id").among(accounts).execute(tx).await.map(drop)
}

/// Makes a batch of queued reminders pending again. With the last batch, it forgets the opening
/// that they named.
pub async fn start_over(tx: &mut Tx, lock: &ReminderLock) -> Result<()> {
    let campaign = lock.held_by(tx);
    let select = sqlx::query_scalar(
        "SELECT account_id FROM reminders WHERE queued_at IS NOT NULL AND occasion_id = ? LIMIT ?",
    );
    let ids: Vec<u64> =
        select.bind(campaign.id()).bind(MAX_BATCH as u32).fetch_all(&mut **tx).await?;
    if ids.len() < MAX_BATCH {
        let delete = sqlx::query("DELETE FROM reminder_openings WHERE campaign_id = ?");
        delete.bind(campaign.id()).execute(&mut **tx).await?;
    }
    mark_pending(tx, lock, &ids).await
}

/// Deletes the openings that passed more than a week ago.
pub const SWEEP_OPENINGS: &str =
    "DELETE FROM reminder_openings WHERE opens_at < UTC_TIMESTAMP(3) - INTERVAL 7 DAY LIMIT ?";

/// Deletes the reminders whose mail was queued more than a week ago.
pub const SWEEP_REMINDERS: &str =
    "DELETE FROM reminders WHERE queued_at < UTC_TIMESTAMP(3) - INTERVAL 7 DAY LIMIT ?";

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

/// Proves that the transaction holds the lock on the reminders of one drop or sale.
pub type ReminderLock = Locked<Campaign, LockWitness>;
