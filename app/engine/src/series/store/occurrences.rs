//! The SQL for the times that a series has published or skipped.

use dibs_domain::id::{SeriesId, TemplateId};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Tx, Utc},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::mysql::MySqlRow;

use super::rows::LockedSeries;

/// The most occurrences that are read ahead. A series has more than one only if a merchant has
/// ended its drops or opened them early.
const MAX_AHEAD: u32 = 1_000;

/// Records one of a series' times, which was either published or skipped.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub opens_at: Timestamp,
    /// The drop that was published for this time, or `None` if the time was skipped.
    pub drop: Option<TemplateId>,
}

/// Inserts occurrences. The primary key is the last guard against publishing one time twice.
pub async fn add(tx: &mut Tx, series: &LockedSeries, all: &[Occurrence]) -> Result<()> {
    let id = series.held_by(tx).id;
    let rows = all
        .iter()
        .map(|occurrence| (id.0, occurrence.opens_at, occurrence.drop.map(|drop| drop.0)));
    Sql::insert(tx, "INSERT INTO occurrences (series_id, opens_at, template_id) VALUES ", rows, "")
        .await
}

pub async fn remove(tx: &mut Tx, series: &LockedSeries, opens_at: Timestamp) -> Result<()> {
    let id = series.held_by(tx).id;
    let delete = sqlx::query("DELETE FROM occurrences WHERE series_id = ? AND opens_at = ?");
    delete.bind(id.0).bind(Utc(opens_at)).execute(&mut **tx).await?;
    Ok(())
}

/// Lists a series' occurrences, the latest first. The page's cursor is an opening in Unix seconds.
pub async fn list(conn: &mut Conn, id: SeriesId, page: Page) -> Result<Paged<Occurrence>> {
    let before = page.after.and_then(|second| Timestamp::from_second(second.try_into().ok()?).ok());
    let select = Sql::new("SELECT * FROM occurrences WHERE series_id = ").value(id.0);
    let select =
        before.into_iter().fold(select, |sql, time| sql.then(" AND opens_at < ").value(time));
    let rows = select.then(" ORDER BY opens_at DESC LIMIT ").value(page.rows()).fetch(conn).await?;
    page.read(&rows, from_row, |occurrence| occurrence.opens_at.as_second() as u64)
}

/// Returns the occurrence at the time that the series is planned to, if there is one.
pub async fn last_planned(tx: &mut Tx, series: &LockedSeries) -> Result<Option<Occurrence>> {
    let select = sqlx::query("SELECT * FROM occurrences WHERE series_id = ? AND opens_at = ?");
    let select = select.bind(series.id.0).bind(Utc(series.planned_to));
    select.fetch_optional(&mut **tx).await?.as_ref().map(from_row).transpose()
}

/// Returns the occurrences after a time, the earliest first.
pub async fn after(conn: &mut Conn, id: SeriesId, time: Timestamp) -> Result<Vec<Occurrence>> {
    let select = sqlx::query(
        "SELECT * FROM occurrences WHERE series_id = ? AND opens_at > ? ORDER BY opens_at LIMIT ?",
    );
    let rows = select.bind(id.0).bind(Utc(time)).bind(MAX_AHEAD).fetch_all(conn).await?;
    rows.iter().map(from_row).collect()
}

/// Returns those of a series' `latest` drops that have neither closed nor ended.
pub async fn unclosed_drops(conn: &mut Conn, id: SeriesId, latest: u32) -> Result<Vec<TemplateId>> {
    let select = sqlx::query_scalar(
        "SELECT t.id FROM (SELECT template_id FROM occurrences WHERE series_id = ? ORDER BY opens_at DESC LIMIT ?) AS o \
         STRAIGHT_JOIN templates t ON t.id = o.template_id WHERE listed_until > UTC_TIMESTAMP(3)",
    );
    Ok(select.bind(id.0).bind(latest).fetch_all(conn).await?.into_iter().map(TemplateId).collect())
}

fn from_row(row: &MySqlRow) -> Result<Occurrence> {
    Ok(Occurrence {
        opens_at: row.time("opens_at")?,
        drop: row.maybe_id("template_id", TemplateId)?,
    })
}
