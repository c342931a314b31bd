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
        // The file goes first, so that after a failure the next request finds what is left.
        files::delete(conn, file).await?;
        let delete = sqlx::query(
            "DELETE FROM distribution_reports WHERE distribution_id = ? AND file_id = ?",
        );
        delete.bind(id.0).bind(file).execute(&mut *conn).await?;
    }
    Ok(())
}
