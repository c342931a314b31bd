//! The SQL for deductions and their returns, which are written under the shop's deduction lock.

use dibs_domain::{
    deduction::{Deduction, Return},
    id::ShopId,
    reference::Reference,
};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn, Locked, Tx},
    locks,
    sql::Sql,
};
use serde_json::json;
use sqlx::mysql::MySqlRow;

use crate::columns::DomainColumns;

/// Takes the shop's deduction lock just before the transaction's next statement, in the same round
/// trip.
pub fn lock(tx: &mut Tx, shop: ShopId) -> DeductionLock {
    locks::take_deferred(tx, "deductions", shop.0);
    Locked::new(tx, shop, LockWitness(()))
}

pub async fn by_refs(conn: &mut Conn, shop: ShopId, refs: &[&Reference]) -> Result<Vec<Deduction>> {
    let select =
        Sql::new("SELECT * FROM deductions WHERE shop_id = ").value(shop.0).then(" AND ref");
    let deduction = |row: &MySqlRow| {
        Ok(Deduction {
            reference: row.reference("ref")?,
            lines: row.json("content")?,
            created_at: row.time("created_at")?,
        })
    };
    select
        .among(refs.iter().map(|reference| reference.as_str()))
        .fetch(conn)
        .await?
        .iter()
        .map(deduction)
        .collect()
}

/// Inserts the new deductions and updates the others, in a deferred statement.
pub fn save(tx: &mut Tx, lock: &DeductionLock, deductions: &[&Deduction]) -> Result<()> {
    let shop = lock.held_by(tx);
    let row = |deduction: &&Deduction| {
        Ok((
            shop.0,
            deduction.reference.as_str().to_owned(),
            serde_json::to_string(&deduction.lines)?,
            deduction.created_at,
        ))
    };
    let rows = deductions
        .iter()
        .map(row)
        .collect::<serde_json::Result<Vec<_>>>()
        .map_err(Error::failed)?;
    let head = "INSERT INTO deductions (shop_id, ref, content, created_at) VALUES ";
    Sql::defer_insert(tx, head, rows, " ON DUPLICATE KEY UPDATE content = VALUES(content)");
    Ok(())
}

pub async fn find_return(
    conn: &mut Conn,
    shop: ShopId,
    deduction_ref: &Reference,
    reference: &Reference,
) -> Result<Option<Return>> {
    let select = sqlx::query(
        "SELECT content FROM returns WHERE shop_id = ? AND deduction_ref = ? AND ref = ?",
    );
    let select = select
        .bind(shop.0)
        .bind(deduction_ref.as_str().as_bytes())
        .bind(reference.as_str().as_bytes());
    let found =
        |row: MySqlRow| Ok(Return { reference: reference.clone(), lines: row.json("content")? });
    select.fetch_optional(conn).await?.map(found).transpose()
}

pub async fn insert_return(
    tx: &mut Tx,
    lock: &DeductionLock,
    deduction_ref: &Reference,
    new_return: &Return,
) -> Result<()> {
    let shop = lock.held_by(tx);
    Sql::new("INSERT INTO returns (shop_id, deduction_ref, ref, content) VALUES ")
        .value((
            shop.0,
            deduction_ref.as_str(),
            new_return.reference.as_str(),
            json!(new_return.lines).to_string(),
        ))
        .execute(tx)
        .await?;
    Ok(())
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

/// A shop's lock for deductions. It stands in for the rows that a batch may be about to insert.
pub type DeductionLock = Locked<ShopId, LockWitness>;
