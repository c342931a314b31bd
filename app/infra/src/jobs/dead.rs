//! Jobs that have run out of tries wait here for a person.

use crate::{
    Page, Paged, Result,
    db::{Conn, Db, Tx},
    sql::Sql,
};

/// A dead job that nobody retries is discarded after this many days.
pub const DEAD_KEPT_DAYS: u32 = 90;

#[derive(Clone, Debug)]
pub struct DeadJob {
    pub id: u64,
    pub payload: String,
    pub tries: u32,
    pub last_error: String,
}

impl DeadJob {
    /// Reads its kind from the start of its payload, which is cut short here and so may not parse.
    pub fn kind(&self) -> Option<&str> {
        self.payload.strip_prefix(r#"{"job":""#)?.split('"').next()
    }
}

/// Lists the dead jobs, newest first.
pub async fn dead(conn: &mut Conn, page: Page) -> Result<Paged<DeadJob>> {
    let select = sqlx::query_as(
        "SELECT id, LEFT(payload, 1000) AS payload, tries, last_error FROM jobs \
         WHERE run_at IS NULL AND id < ? ORDER BY id DESC LIMIT ?",
    );
    let rows = select.bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    let job = |(id, payload, tries, last_error)| DeadJob { id, payload, tries, last_error };
    Ok(page.cut(rows.into_iter().map(job).collect(), |job| job.id))
}

/// Makes a dead job due again, with a fresh count of tries. With no id, it retries all of them.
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
        let update = Sql::new(
            "UPDATE jobs FORCE INDEX (PRIMARY) SET run_at = UTC_TIMESTAMP(3), tries = 0 \
             WHERE run_at IS NULL AND id",
        );
        update.among(&ids).execute(&mut *db.conn().await?).await?;
        highest = last - 1;
    }
}

/// Returns up to a thousand jobs that have been dead for over [`DEAD_KEPT_DAYS`].
pub async fn long_dead(conn: &mut Conn) -> Result<Vec<u64>> {
    let select = sqlx::query_scalar(
        "SELECT id FROM jobs WHERE run_at IS NULL AND put_back_at < UTC_TIMESTAMP(3) - INTERVAL ? DAY \
         ORDER BY id LIMIT 1000",
    );
    Ok(select.bind(DEAD_KEPT_DAYS).fetch_all(conn).await?)
}

/// Deletes a job if it is dead, and returns its payload.
pub async fn remove_dead(tx: &mut Tx, id: u64) -> Result<Option<String>> {
    let select =
        sqlx::query_scalar("SELECT payload FROM jobs WHERE id = ? AND run_at IS NULL FOR UPDATE");
    let payload = select.bind(id).fetch_optional(&mut **tx).await?;
    if payload.is_some() {
        sqlx::query("DELETE FROM jobs WHERE id = ?").bind(id).execute(&mut **tx).await?;
    }
    Ok(payload)
}
