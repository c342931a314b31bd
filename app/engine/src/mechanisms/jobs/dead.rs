//! Jobs that have run out of tries wait here for a person.

use crate::{
    Page, Paged, Result,
    mechanisms::db::{Conn, Db},
};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Dead {
    pub id: u64,
    pub payload: String,
    pub tries: u32,
    pub last_error: String,
}

pub async fn dead(conn: &mut Conn, page: Page) -> Result<Paged<Dead>> {
    let select = sqlx::query_as(
        "SELECT id, LEFT(payload, 1000) AS payload, tries, last_error FROM jobs \
         WHERE run_at IS NULL AND id < ? ORDER BY id DESC LIMIT ?",
    );
    Ok(page.cut(select.bind(page.below()).bind(page.rows()).fetch_all(conn).await?, |job| job.id))
}

/// With no id, all of them.
pub async fn retry_dead(db: &Db, id: Option<u64>) -> Result<()> {
    // Going down by id, a job that dies again meanwhile is not retried twice.
    let (lowest, mut highest) = id.map_or((0, u64::MAX), |id| (id, id));
    loop {
        let select = sqlx::query_scalar(
            "SELECT id FROM jobs WHERE run_at IS NULL AND id BETWEEN ? AND ? ORDER BY id DESC LIMIT 1000",
        );
        let ids: Vec<u64> =
            select.bind(lowest).bind(highest).fetch_all(&mut *db.conn().await?).await?;
        let Some(last) = ids.last() else { return Ok(()) };
        let update = sqlx::query(
            "UPDATE jobs SET run_at = UTC_TIMESTAMP(3), tries = 0 WHERE run_at IS NULL AND id BETWEEN ? AND ?",
        );
        update.bind(last).bind(highest).execute(&mut *db.conn().await?).await?;
        highest = last - 1;
    }
}

/// Returns its payload, if it was there and dead.
pub async fn remove_dead(tx: &mut Conn, id: u64) -> Result<Option<String>> {
    let select =
        sqlx::query_scalar("SELECT payload FROM jobs WHERE id = ? AND run_at IS NULL FOR UPDATE");
    let payload = select.bind(id).fetch_optional(&mut *tx).await?;
    sqlx::query("DELETE FROM jobs WHERE id = ? AND run_at IS NULL").bind(id).execute(tx).await?;
    Ok(payload)
}
