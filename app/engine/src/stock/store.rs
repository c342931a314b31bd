//! The SQL for the `stock` table.

use std::collections::HashMap;

use dibs_domain::{
    claim::Stock,
    id::{OfferId, StockId, TemplateId},
    refusal::Code,
};
use dibs_infra::{
    Result,
    cache::CacheKey,
    db::{Columns, Conn, Locked, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

/// Inserts a row with nothing issued, which stays locked until the commit.
pub async fn insert(tx: &mut Tx, id: impl Into<StockId>, total: u32) -> Result<StockLock> {
    let (id, insert) =
        (id.into(), sqlx::query("INSERT INTO stock (id, total, issued) VALUES (?, ?, 0)"));
    insert.bind(id.0).bind(total).execute(&mut **tx).await?;
    Ok(Locked::new(tx, id, LockWitness(())))
}

/// Locks a template's stock row, and reads it.
pub async fn lock(tx: &mut Tx, id: TemplateId) -> Result<(StockLock, Stock)> {
    let stock =
        select(tx, "SELECT total, issued FROM stock WHERE id = ? FOR UPDATE", id.into()).await?;
    Ok((Locked::new(tx, id.into(), LockWitness(())), stock))
}

/// Locks those of the templates' stock rows that nobody else has locked, then runs `read` in the
/// same round trip. Returns the locks and the rows of `read`, which must have a `kind` column.
pub async fn lock_skip_locked(
    tx: &mut Tx,
    ids: &[TemplateId],
    read: Sql,
) -> Result<(HashMap<TemplateId, StockLock>, Vec<MySqlRow>)> {
    let lock = Sql::new("SELECT 'locked' AS kind, id FROM stock FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0))
        .then(" FOR UPDATE SKIP LOCKED");
    let (mut locks, mut rows) = (HashMap::new(), Vec::new());
    for row in lock.followed_by(read).fetch(tx).await? {
        if row.text("kind")? == "locked" {
            let id = TemplateId(row.number("id")?);
            locks.insert(id, Locked::new(tx, id.into(), LockWitness(())));
        } else {
            rows.push(row);
        }
    }
    Ok((locks, rows))
}

/// Writes back a locked row's counts.
pub async fn save(tx: &mut Tx, lock: &StockLock, stock: Stock) -> Result<()> {
    let id = *lock.held_by(tx);
    let update = sqlx::query("UPDATE stock SET total = ?, issued = ? WHERE id = ?");
    update.bind(stock.total).bind(stock.issued).bind(id.0).execute(&mut **tx).await?;
    tx.invalidate(StockKey(id));
    Ok(())
}

/// Deletes a locked row, in a deferred statement.
pub fn delete(tx: &mut Tx, lock: &StockLock) {
    let id = *lock.held_by(tx);
    tx.invalidate(StockKey(id));
    Sql::new("DELETE FROM stock WHERE id = ").value(id.0).defer(tx);
}

/// A template's stock row after a batch of coupons was issued.
pub struct StockChange<'a> {
    pub lock: &'a StockLock,
    pub stock: Stock,
    /// The number of coupons that the batch issued.
    pub newly_issued: u32,
    /// True if any of them went to an email address or a phone number. Until one has, claims need
    /// not look for coupons that a shopper holds under those.
    pub is_addressed: bool,
}

/// Saves the stock rows of batches that issued coupons, in a deferred statement. The rows all
/// exist, but an upsert changes many rows faster than an `UPDATE` with a `CASE`.
pub fn save_issues(tx: &mut Tx, issues: &[StockChange]) {
    let mut rows = Vec::new();
    for StockChange { lock, stock, newly_issued, is_addressed } in issues {
        let id = *lock.held_by(tx);
        tx.invalidate(StockKey(id));
        // For a template, the `movements` column counts the coupons ever issued.
        rows.push((id.0, stock.total, stock.issued, newly_issued, is_addressed));
    }
    Sql::defer_insert(
        tx,
        "INSERT INTO stock (id, total, issued, movements, is_addressed) VALUES ",
        rows,
        " ON DUPLICATE KEY UPDATE issued = VALUES(issued), movements = movements + VALUES(movements), \
         is_addressed = is_addressed OR VALUES(is_addressed)",
    );
}

/// Returns how many coupons a template has ever issued, which its row keeps in the `movements`
/// column. Unlike `issued`, this count does not fall when a coupon is revoked.
pub async fn ever_issued(conn: &mut Conn, id: TemplateId) -> Result<u64> {
    Ok(sqlx::query_scalar("SELECT movements FROM stock WHERE id = ?")
        .bind(id.0)
        .fetch_one(conn)
        .await?)
}

/// Takes units from an offer's stock for new orders, in a deferred statement. The caller must hold
/// the sale's lock.
pub fn take<T, W>(tx: &mut Tx, sale_lock: &Locked<T, W>, id: OfferId, units: u32) {
    sale_lock.held_by(tx);
    let update = Sql::new("UPDATE stock SET issued = issued + ").value(units);
    update.then(" WHERE id = ").value(id.0).defer(tx);
    tx.invalidate(StockKey(id.into()));
}

/// Reads these stock rows without locking them.
pub async fn many(conn: &mut Conn, ids: Vec<StockId>) -> Result<HashMap<StockId, Stock>> {
    let rows = Sql::new("SELECT * FROM stock FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0))
        .fetch(conn)
        .await?;
    rows.iter().map(|row| Ok((StockId(row.try_get("id")?), from_row(row)?))).collect()
}

pub fn from_row(row: &MySqlRow) -> Result<Stock> {
    Ok(Stock { total: row.try_get("total")?, issued: row.try_get("issued")? })
}

/// Runs a statement that selects one stock row by its id.
pub async fn select(conn: &mut Conn, statement: &'static str, id: StockId) -> Result<Stock> {
    from_row(&sqlx::query(statement).bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

/// The lock on one stock row. For a template, it also guards the template's own row.
pub type StockLock = Locked<StockId, LockWitness>;

/// A stock row's entry in the local cache.
pub struct StockKey(pub StockId);

impl CacheKey for StockKey {}

/// Locks a template's stock row just before the transaction's next statement, in the same round
/// trip.
pub fn lock_deferred(tx: &mut Tx, id: TemplateId) -> StockLock {
    Sql::new("SELECT id INTO @locked FROM stock WHERE id = ")
        .value(id.0)
        .then(" FOR UPDATE")
        .defer(tx);
    Locked::new(tx, id.into(), LockWitness(()))
}

/// Locks several templates' stock rows as [`lock_deferred`] does, with one statement. The locks are
/// in the order of `ids`.
pub fn lock_all_deferred(tx: &mut Tx, ids: &[TemplateId]) -> Vec<StockLock> {
    if !ids.is_empty() {
        Sql::new("SELECT SUM(issued) INTO @locked FROM stock FORCE INDEX (PRIMARY) WHERE id")
            .among(ids.iter().map(|id| id.0))
            .then(" FOR UPDATE")
            .defer(tx);
    }
    ids.iter().map(|id| Locked::new(tx, StockId::from(*id), LockWitness(()))).collect()
}
