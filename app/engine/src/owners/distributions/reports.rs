//! The workbooks that have been asked for, and their files once they are built.

use dibs_domain::id::DistributionId;

use crate::{Result, error::inserted, mechanisms::db::Conn};

/// `false` if it was already asked for.
pub async fn request(tx: &mut Conn, id: DistributionId, variant: &str) -> Result<bool> {
    let insert =
        sqlx::query("INSERT INTO distribution_reports (distribution_id, variant) VALUES (?, ?)");
    inserted(insert.bind(id.0).bind(variant.as_bytes()).execute(tx).await)
}

pub async fn file(conn: &mut Conn, id: DistributionId, variant: &str) -> Result<Option<u64>> {
    let select = sqlx::query_scalar(
        "SELECT file_id FROM distribution_reports WHERE distribution_id = ? AND variant = ?",
    );
    Ok(select.bind(id.0).bind(variant.as_bytes()).fetch_optional(conn).await?.flatten())
}

/// `false` if another worker built it first.
pub async fn fulfil(tx: &mut Conn, id: DistributionId, variant: &str, file: u64) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE distribution_reports SET file_id = ? WHERE distribution_id = ? AND variant = ? AND file_id IS NULL",
    );
    Ok(update.bind(file).bind(id.0).bind(variant.as_bytes()).execute(tx).await?.rows_affected()
        == 1)
}

pub async fn withdraw(tx: &mut Conn, id: DistributionId, variant: &str) -> Result<()> {
    let delete = sqlx::query(
        "DELETE FROM distribution_reports WHERE distribution_id = ? AND variant = ? AND file_id IS NULL",
    );
    delete.bind(id.0).bind(variant.as_bytes()).execute(tx).await?;
    Ok(())
}
