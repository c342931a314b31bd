//! Notes on a draw's row how far the sweep of its entries has got.

use dibs_domain::{draw::ENTRIES_KEPT_DAYS, id::StockId};
use dibs_infra::{Result, db::Db, sql::Sql};
use sqlx::Row;

use super::store::DrawKey;

/// Returns a draw whose entries are to be deleted: one whose sweep was cut off, or else one that has
/// been over and unchanged for [`ENTRIES_KEPT_DAYS`]. From now on it shows no list and gives no prize.
///
/// This needs no lock of a drop or a sale, since whatever gives a prize also holds the draw's row.
pub async fn start_sweep(db: &Db) -> Result<Option<StockId>> {
    let is_due = Sql::new(
        "(entry_rows = 'deleting' OR entry_rows = 'kept' AND state IN ('drawn', 'cancelled') \
         AND saved_at < UTC_TIMESTAMP(3) - INTERVAL ",
    );
    let (is_due, mut tx) = (is_due.value(ENTRIES_KEPT_DAYS).then(" DAY)"), db.begin().await?);
    // The search takes no locks, so it waits for no draw that is taking entries.
    let select = Sql::new("SELECT id FROM draws WHERE ").part(&is_due).then(" LIMIT 1");
    let Some(row) = select.fetch(&mut tx).await?.pop() else { return Ok(None) };
    let id = StockId(row.try_get("id")?);
    let lock = Sql::new("SELECT id FROM draws FORCE INDEX (PRIMARY) WHERE id = ").value(id.0);
    if lock.then(" AND ").part(&is_due).then(" FOR UPDATE").fetch(&mut tx).await?.is_empty() {
        return Ok(None);
    }
    Sql::new("UPDATE draws SET entry_rows = 'deleting' WHERE id = ").value(id.0).defer(&mut tx);
    tx.invalidate(DrawKey(id));
    tx.commit().await.map(|()| Some(id))
}

/// Notes that all of a draw's entries have been deleted.
pub async fn finish_sweep(db: &Db, id: StockId) -> Result<()> {
    let update = Sql::new("UPDATE draws SET entry_rows = 'deleted' WHERE id = ").value(id.0);
    update.execute(&mut *db.conn().await?).await.map(drop)
}
