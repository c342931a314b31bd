//! The workbooks that have been asked for, and their files once they are built.

use dibs_domain::id::DistributionId;
use dibs_infra::{
    Result,
    db::{Conn, Tx},
    files, inserted,
};

/// Records that a workbook is wanted. Returns false if it was already asked for.
pub(in crate::distributions) async fn request(
    tx: &mut Tx,
    id: DistributionId,
    variant: &str,
) -> Result<bool> {
    let insert =
        sqlx::query("INSERT INTO distribution_reports (distribution_id, variant) VALUES (?, ?)");
    inserted(insert.bind(id.0).bind(variant.as_bytes()).execute(&mut **tx).await)
}

/// Returns the id of a workbook's file, or `None` until it is built.
pub(in crate::distributions) async fn file(
    conn: &mut Conn,
    id: DistributionId,
    variant: &str,
) -> Result<Option<u64>> {
    let select = sqlx::query_scalar(
        "SELECT file_id FROM distribution_reports WHERE distribution_id = ? AND variant = ?",
    );
    Ok(select.bind(id.0).bind(variant.as_bytes()).fetch_optional(conn).await?.flatten())
}

/// Records a workbook's file. Returns false if another worker built it first, or if the request is
/// gone.
pub(in crate::distributions) async fn fulfil(
    tx: &mut Tx,
    id: DistributionId,
    variant: &str,
    file: u64,
) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE distribution_reports SET file_id = ? WHERE distribution_id = ? AND variant = ? AND file_id IS NULL",
    );
    Ok(update
        .bind(file)
        .bind(id.0)
        .bind(variant.as_bytes())
        .execute(&mut **tx)
        .await?
        .rows_affected()
        == 1)
}

/// Deletes the request for a workbook, unless it has been built.
pub(in crate::distributions) async fn withdraw(
    tx: &mut Tx,
    id: DistributionId,
    variant: &str,
) -> Result<()> {
    let delete = sqlx::query(
        "DELETE FROM distribution_reports WHERE distribution_id = ? AND variant = ? AND file_id IS NULL",
    );
    delete.bind(id.0).bind(variant.as_bytes()).execute(&mut **tx).await?;
    Ok(())
}

/// Deletes the workbooks with statuses whose files have ids below `oldest`.
pub(in crate::distributions) async fn delete_statuses_before(
    conn: &mut Conn,
    id: DistributionId,
    oldest: u64,
) -> Result<()> {
    let select = sqlx::query_scalar(
        "SELECT file_id FROM distribution_reports WHERE distribution_id = ? AND variant LIKE 'Status %' AND file_id < ?",
    );
    let stale: Vec<u64> = select.bind(id.0).bind(oldest).fetch_all(&mut *conn).await?;
    for file in stale {
        delete(conn, id, file).await?;
    }
    Ok(())
}

/// Deletes the oldest workbooks of a distribution's shop, until the rest take at most `max_bytes`.
/// The newest stays whatever its size, since somebody is waiting for it.
pub(in crate::distributions) async fn trim(
    tx: &mut Tx,
    of: DistributionId,
    max_bytes: u64,
) -> Result<()> {
    let select = sqlx::query_as(
        "SELECT d.id, r.file_id, f.bytes FROM distributions own \
         JOIN distributions d ON d.shop_id = own.shop_id AND d.is_erased = FALSE \
         JOIN distribution_reports r ON r.distribution_id = d.id JOIN files f ON f.id = r.file_id \
         WHERE own.id = ? ORDER BY r.file_id DESC",
    );
    let built: Vec<(u64, u64, u64)> = select.bind(of.0).fetch_all(&mut **tx).await?;
    let mut total = 0;
    for (place, (id, file, bytes)) in built.into_iter().enumerate() {
        total += bytes;
        if place > 0 && total > max_bytes {
            delete(tx, DistributionId(id), file).await?;
        }
    }
    Ok(())
}

async fn delete(conn: &mut Conn, id: DistributionId, file: u64) -> Result<()> {
    // The file goes first, so that after a failure the next request finds what is left.
    files::delete(conn, file).await?;
    let delete =
        sqlx::query("DELETE FROM distribution_reports WHERE distribution_id = ? AND file_id = ?");
    delete.bind(id.0).bind(file).execute(conn).await?;
    Ok(())
}
