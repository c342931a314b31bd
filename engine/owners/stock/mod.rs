//! How many there are of a thing, and how many are gone. Whatever changes a template, or issues
//! from it, locks its row here first.

pub mod gate;

use std::time::Duration;

use dibs_domain::{claim::Stock, id::TemplateId, refusal::Code};

use crate::{
    Engine, Result,
    mechanisms::{db::Conn, memo::Memo},
};

pub type Memory = Memo<TemplateId, Stock>;

pub fn memory() -> Memory {
    Memo::new(Duration::from_secs(1))
}

pub async fn insert(tx: &mut Conn, id: TemplateId, total: u32) -> Result<()> {
    let insert = sqlx::query("INSERT INTO stock (id, total, issued) VALUES (?, ?, 0)");
    insert.bind(id.0).bind(total).execute(tx).await?;
    Ok(())
}

pub async fn lock(tx: &mut Conn, id: TemplateId) -> Result<Stock> {
    select(tx, "SELECT total, issued FROM stock WHERE id = ? FOR UPDATE", id).await
}

/// Writes back what [`lock`] returned, changed.
pub async fn save(tx: &mut Conn, id: TemplateId, stock: Stock) -> Result<()> {
    let update = sqlx::query("UPDATE stock SET total = ?, issued = ? WHERE id = ?");
    update.bind(stock.total).bind(stock.issued).bind(id.0).execute(tx).await?;
    Ok(())
}

/// For showing, not deciding: it can be a second behind another node's claims.
pub async fn recent(engine: &Engine, id: TemplateId) -> Result<Stock> {
    let load = async {
        let mut conn = engine.db.conn().await?;
        select(&mut conn, "SELECT total, issued FROM stock WHERE id = ?", id).await
    };
    engine.stock.get(id, load).await
}

/// After a commit that changed the stock.
pub fn forget(engine: &Engine, id: TemplateId) {
    engine.stock.forget(&id);
}

async fn select(conn: &mut Conn, statement: &'static str, id: TemplateId) -> Result<Stock> {
    let row = sqlx::query_as(statement).bind(id.0).fetch_optional(conn).await?;
    let (total, issued) = row.ok_or(Code::NotFound)?;
    Ok(Stock { total, issued })
}
