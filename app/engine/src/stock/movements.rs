//! A product's movements: the log of changes to its stock. A movement is never changed or removed.

use dibs_domain::{id::ProductId, product::MovementKind};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn},
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

#[derive(Clone, Debug, serde::Serialize, utoipa::ToSchema)]
pub struct Movement {
    /// From 1, with no gaps.
    pub number: u64,
    pub kind: MovementKind,
    /// Negative when units went out.
    pub quantity: i64,
    /// After it.
    pub available: u32,
    /// A deduction's reference, a sale's name, or what the merchant wrote.
    pub note: String,
    pub happened_at: Timestamp,
}

/// Lists a product's movements, newest first.
pub(crate) async fn list(
    conn: &mut Conn,
    product: ProductId,
    page: Page,
) -> Result<Paged<Movement>> {
    let select = sqlx::query(
        "SELECT * FROM movements WHERE product_id = ? AND number < ? ORDER BY number DESC LIMIT ?",
    );
    let rows = select.bind(product.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    let movement = |row: &MySqlRow| {
        Ok(Movement {
            number: row.try_get("number")?,
            kind: row.word("kind")?,
            quantity: row.try_get("quantity")?,
            available: row.try_get("available")?,
            note: row.text("note")?.to_owned(),
            happened_at: row.time("happened_at")?,
        })
    };
    page.read(&rows, movement, |movement| movement.number)
}
