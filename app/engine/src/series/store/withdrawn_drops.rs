//! The SQL for the drops that a series has withdrawn, which no longer have an occurrence.

use dibs_domain::id::TemplateId;
use dibs_infra::{Result, db::Tx};

use super::rows::LockedSeries;

/// Records a withdrawal. A drop that has come back may be withdrawn again.
pub async fn add(tx: &mut Tx, series: &LockedSeries, drop: TemplateId) -> Result<()> {
    let id = series.held_by(tx).id;
    let insert = sqlx::query(
        "INSERT INTO withdrawn_drops (template_id, series_id) VALUES (?, ?) \
         ON DUPLICATE KEY UPDATE series_id = series_id",
    );
    insert.bind(drop.0).bind(id.0).execute(&mut **tx).await?;
    Ok(())
}
