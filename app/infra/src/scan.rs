//! Reads a page of rows under conditions that no index serves, at a bounded cost.

use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use crate::{
    Page, Paged, Result,
    changes::{self, Changes},
    db::{Columns, Conn},
    sql::Sql,
};

/// The most rows that one page tests against the conditions.
pub const MAX_SCANNED: u32 = 50_000;
/// The most [recorded changes](changes) that one page tests.
const MAX_CHANGES: u32 = 1_000;

/// A search of a table with the columns `id` and `created_at`, newest first. A page that reaches
/// [`MAX_SCANNED`] may be short or empty, and the next one goes on from there.
pub struct Scan {
    /// The table with its index, and a `WHERE` that the index serves.
    pub source: Sql,
    pub conditions: Vec<Sql>,
    pub from: Option<Timestamp>,
    /// The end of the period, which is exclusive.
    pub until: Option<Timestamp>,
    /// Keeps to the rows that were made or changed at or after a time. The table then needs the
    /// column `updated_at`.
    pub updated_since: Option<(Changes, Timestamp)>,
}

impl Scan {
    pub async fn page<T>(
        &self,
        conn: &mut Conn,
        page: Page,
        read: fn(&MySqlRow) -> Result<T>,
        key: fn(&T) -> u64,
    ) -> Result<Paged<T>> {
        let Some((changes, since)) = self.updated_since else {
            return self.whole_page(conn, page, read, key).await;
        };
        let older = changes.older_ids(conn, since, page.below(), MAX_CHANGES).await?;
        let source = self.source.clone().then(" AND (id >= ");
        let source = source.value(changes::first_recent_id(since)).then(" OR id").among(&older);
        let mut conditions = self.conditions.clone();
        conditions.push(Sql::new("COALESCE(updated_at, created_at) >= ").value(since));
        let narrowed = Self { source: source.then(")"), conditions, ..*self };
        let found = narrowed.whole_page(conn, page, read, key).await?;
        let beyond = older.get(MAX_CHANGES as usize - 1).copied();
        Ok(Paged { next: found.next.or(beyond), items: found.items })
    }

    /// Reads a page of everything that the source has, whenever it changed.
    async fn whole_page<T>(
        &self,
        conn: &mut Conn,
        page: Page,
        read: fn(&MySqlRow) -> Result<T>,
        key: fn(&T) -> u64,
    ) -> Result<Paged<T>> {
        let is_narrowed = !self.conditions.is_empty() || self.from.is_some();
        let edge = if is_narrowed { self.edge(conn, page).await? } else { None };
        let mut select = self.select("*", page);
        if let Some((id, _)) = edge {
            select = select.then(" AND id >= ").value(id);
        }
        if let Some(from) = self.from {
            select = select.then(" AND created_at >= ").value(from);
        }
        for condition in &self.conditions {
            select = select.then(" AND (").part(condition).then(")");
        }
        let rows = select.then(" ORDER BY id DESC LIMIT ").value(page.rows()).fetch(conn).await?;
        let found = page.read(&rows, read, key)?;
        let beyond = edge.filter(|(_, time)| self.from.is_none_or(|from| *time >= from));
        Ok(Paged { next: found.next.or(beyond.map(|(id, _)| id)), items: found.items })
    }

    /// Finds the last row that the page may test, if there are so many.
    async fn edge(&self, conn: &mut Conn, page: Page) -> Result<Option<(u64, Timestamp)>> {
        let select = self.select("id", page).then(" ORDER BY id DESC LIMIT 1 OFFSET ");
        let rows = select.value(MAX_SCANNED - 1).fetch(conn).await?;
        let Some(id) = rows.first().map(|row| row.try_get::<u64, _>("id")).transpose()? else {
            return Ok(None);
        };
        // Only this row's time is read, so that the index alone can count the others.
        let select = self.select("created_at", page).then(" AND id = ").value(id);
        let rows = select.fetch(conn).await?;
        rows.first().map(|row| Ok((id, row.time("created_at")?))).transpose()
    }

    fn select(&self, columns: &'static str, page: Page) -> Sql {
        let select = Sql::new("SELECT ").then(columns).then(" FROM ").part(&self.source);
        let select = select.then(" AND id < ").value(page.below());
        match self.until {
            Some(until) => select.then(" AND created_at < ").value(until),
            None => select,
        }
    }
}
