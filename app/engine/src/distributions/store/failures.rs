//! The rows that got no coupon, and why.

use dibs_domain::id::DistributionId;
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::Row;

const MAX_VALUE_CHARS: usize = 255;

#[derive(Clone, Debug, serde::Serialize, utoipa::ToSchema)]
pub struct RowFailure {
    pub row: u32,
    /// The start of the cell that was read.
    pub value: String,
    /// `invalid`, `duplicate`, `unknown_account`, `limit_reached`, `sold_out` or `cancelled`.
    pub code: String,
}

impl RowFailure {
    pub fn new(row: &dibs_lists::Row, code: &str) -> Self {
        let value = row.value().chars().take(MAX_VALUE_CHARS).collect();
        Self { row: row.number, value, code: code.to_owned() }
    }
}

pub(in crate::distributions) async fn insert(
    tx: &mut Tx,
    id: DistributionId,
    failures: &[RowFailure],
) -> Result<()> {
    if !failures.is_empty() {
        let insert = Sql::new(
            "INSERT INTO distribution_failures (distribution_id, list_row, code, value) VALUES ",
        );
        insert
            .values(failures.iter().map(|f| (id.0, f.row, &f.code, &f.value)))
            .execute(tx)
            .await?;
    }
    Ok(())
}

/// Lists a distribution's failures in the list's own order, up to and including `last_row`.
pub(in crate::distributions) async fn list(
    conn: &mut Conn,
    id: DistributionId,
    page: Page,
    last_row: u32,
) -> Result<Paged<RowFailure>> {
    let select = sqlx::query(
        "SELECT list_row, code, value FROM distribution_failures \
         WHERE distribution_id = ? AND list_row > ? AND list_row <= ? ORDER BY list_row LIMIT ?",
    );
    let select = select.bind(id.0).bind(page.after.unwrap_or(0)).bind(last_row).bind(page.rows());
    let rows = select.fetch_all(conn).await?;
    let failures = rows.iter().map(|row| {
        Ok(RowFailure {
            row: row.try_get(0)?,
            code: row.text("code")?.into(),
            value: row.try_get(2)?,
        })
    });
    Ok(page.cut(failures.collect::<Result<_>>()?, |failure| failure.row.into()))
}
