//! Who wants a mail before a drop or a sale opens.

use dibs_domain::{
    id::{AccountId, Campaign},
    locale::Locale,
};

use crate::{
    Result,
    mechanisms::{
        batcher::MAX_BATCH,
        db::{Conn, Db},
        locks,
        sql::{Columns, Sql},
    },
};

pub async fn lock(tx: &mut Conn, of: Campaign) -> Result<()> {
    locks::take(tx, "reminders", of.id()).await
}

pub async fn add(tx: &mut Conn, of: Campaign, account: AccountId, language: Locale) -> Result<()> {
    let insert =
        Sql::new("INSERT IGNORE INTO reminders (occasion_id, account_id, language) VALUES ");
    insert.value((of.id(), account.0, language.tag())).execute(tx).await.map(drop)
}

pub async fn remove(conn: &mut Conn, of: Campaign, account: AccountId) -> Result<()> {
    let delete = sqlx::query("DELETE FROM reminders WHERE occasion_id = ? AND account_id = ?");
    delete.bind(of.id()).bind(account.0).execute(conn).await?;
    Ok(())
}

pub async fn remove_all(tx: &mut Conn, account: AccountId) -> Result<()> {
    sqlx::query("DELETE FROM reminders WHERE account_id = ?").bind(account.0).execute(tx).await?;
    Ok(())
}

/// The language that it was asked for in.
pub async fn get(conn: &mut Conn, of: Campaign, account: AccountId) -> Result<Option<Locale>> {
    let select =
        sqlx::query("SELECT language FROM reminders WHERE occasion_id = ? AND account_id = ?");
    let row = select.bind(of.id()).bind(account.0).fetch_optional(conn).await?;
    row.map(|row| row.language("language")).transpose()
}

/// How many are not queued yet, counted up to `most`.
pub async fn pending(conn: &mut Conn, of: Campaign, most: u32) -> Result<u32> {
    let select = sqlx::query_scalar(
        "SELECT COUNT(*) FROM (SELECT 1 FROM reminders WHERE queued_at IS NULL AND occasion_id = ? LIMIT ?) AS found",
    );
    let count: i64 = select.bind(of.id()).bind(most).fetch_one(conn).await?;
    Ok(count as u32)
}

/// Marks a batch as queued.
pub async fn take(tx: &mut Conn, of: Campaign) -> Result<Vec<AccountId>> {
    let select = sqlx::query_scalar(
        "SELECT account_id FROM reminders WHERE queued_at IS NULL AND occasion_id = ? LIMIT ?",
    );
    let ids: Vec<u64> = select.bind(of.id()).bind(MAX_BATCH as u32).fetch_all(&mut *tx).await?;
    let update = Sql::new(
        "UPDATE reminders FORCE INDEX (PRIMARY) SET queued_at = UTC_TIMESTAMP(3) WHERE occasion_id = ",
    );
    update.value(of.id()).then(" AND account_id").among(&ids).execute(tx).await?;
    Ok(ids.into_iter().map(AccountId).collect())
}

pub async fn sweep(db: &Db) -> Result<()> {
    db.sweep("DELETE FROM reminders WHERE queued_at < UTC_TIMESTAMP(3) - INTERVAL 7 DAY LIMIT ?")
        .await
}
