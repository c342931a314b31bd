//! Locks several stock rows, changes them in memory and writes them back together. A product's
//! stock changes only here, and only with a movement, so it always equals the sum of its movements.

use std::collections::BTreeMap;

use dibs_domain::{
    claim::Stock,
    id::{OfferId, ProductId, StockId},
    product::MovementKind,
};
use dibs_infra::{
    Result,
    db::{Columns, Locked, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::Row;

use super::store::{self, StockKey};

/// The stock rows that a transaction has locked, with the changes that it has yet to write.
#[derive(Default)]
pub struct LockedStockRows {
    rows: BTreeMap<StockId, Locked<StockRow, LockWitness>>,
    /// The movements to insert. Each is the product's id, the movement's number, its kind, its
    /// signed quantity, the units left after it, and a note.
    movements: Vec<(u64, u64, &'static str, i64, u32, String)>,
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
struct LockWitness;

struct StockRow {
    stock: Stock,
    /// The number of the product's latest movement.
    movements: u64,
    is_changed: bool,
}

impl LockedStockRows {
    /// Locks and reads these rows, and returns MySQL's time once it has them. It locks in id order,
    /// so that two transactions cannot deadlock over the same rows. Lock products before offers.
    pub async fn lock(&mut self, tx: &mut Tx, ids: Vec<StockId>) -> Result<Timestamp> {
        let select = Sql::new(
            "SELECT id, total, issued, movements FROM stock FORCE INDEX (PRIMARY) WHERE id",
        )
        .among(ids.iter().map(|id| id.0))
        .then(" ORDER BY id FOR UPDATE; SELECT UTC_TIMESTAMP(3) AS now");
        let mut rows = select.fetch(tx).await?;
        let now = rows.pop().ok_or(sqlx::Error::RowNotFound)?.time("now")?;
        for row in rows {
            let stock = store::from_row(&row)?;
            let locked =
                StockRow { stock, movements: row.try_get("movements")?, is_changed: false };
            self.rows.insert(StockId(row.try_get("id")?), Locked::new(tx, locked, LockWitness));
        }
        Ok(now)
    }

    /// Returns a row's stock, with the changes so far. It panics unless the row was locked.
    pub fn stock(&self, id: impl Into<StockId>) -> Stock {
        self.rows[&id.into()].stock
    }

    /// Changes a product's stock, and records the movement. The caller must have checked that the
    /// units are there. `note` says what the movement was for.
    pub fn apply(&mut self, product: ProductId, kind: MovementKind, quantity: u32, note: &str) {
        let row = self.row(product.into());
        match (kind.changes_total(), kind.is_inward()) {
            (true, true) => row.stock.total += quantity,
            (true, false) => row.stock.total -= quantity,
            (false, true) => row.stock.issued -= quantity,
            (false, false) => row.stock.issued += quantity,
        }
        row.movements += 1;
        let change = i64::from(quantity) * if kind.is_inward() { 1 } else { -1 };
        let movement =
            (product.0, row.movements, kind.into(), change, row.stock.remaining(), note.to_owned());
        self.movements.push(movement);
    }

    /// Returns an offer's stock for the caller to change. Offers have no movements.
    pub fn offer(&mut self, id: OfferId) -> &mut Stock {
        &mut self.row(id.into()).stock
    }

    /// Returns a locked row, and marks it as changed.
    fn row(&mut self, id: StockId) -> &mut StockRow {
        let row = self.rows.get_mut(&id).expect("its stock row was locked");
        row.is_changed = true;
        row
    }

    /// Writes the movements and the changed rows. The statements are deferred, so they can share
    /// the commit's round trip.
    pub fn write(&self, tx: &mut Tx, now: Timestamp) {
        let rows = self.movements.iter().map(|(id, number, kind, change, left, note)| {
            (id, number, kind, change, left, note, now)
        });
        let head = "INSERT INTO movements (product_id, number, kind, quantity, available, note, happened_at) VALUES ";
        Sql::defer_insert(tx, head, rows, "");
        let held = self.rows.iter().map(|(id, row)| (id, row.held_by(tx)));
        let changed = Vec::from_iter(held.filter(|(_, row)| row.is_changed));
        changed.iter().for_each(|(id, _)| tx.invalidate(StockKey(**id)));
        Sql::defer_insert(
            tx,
            "INSERT INTO stock (id, total, issued, movements) VALUES ",
            changed
                .iter()
                .map(|(id, row)| (id.0, row.stock.total, row.stock.issued, row.movements)),
            " ON DUPLICATE KEY UPDATE total = VALUES(total), issued = VALUES(issued), movements = VALUES(movements)",
        );
    }
}
