//! The SQL for series and their occurrences. A series' row is the lock for both.

use anyhow::anyhow;
use dibs_domain::{
    id::{SeriesId, ShopId, TemplateId},
    refusal::Code,
    schedule::Schedule,
    series::{Plan, Series},
};
use dibs_infra::{
    Page, Paged, Result,
    cache::CacheKey,
    db::{Columns, Conn, Locked, Tx, Utc},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

const MAX_DUE: u32 = 200;

/// Records one of a series' times, which was either published or skipped.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub opens_at: Timestamp,
    /// The drop that was published for this time, or `None` if the time was skipped.
    pub drop: Option<TemplateId>,
}

async fn upsert(tx: &mut Tx, series: &Series) -> Result<()> {
    let Plan { template, schedule, stock, open_minutes } = &series.plan;
    let state = <&str>::from(series.state);
    Sql::insert(
        tx,
        "INSERT INTO series (id, shop_id, state, template_id, cron, stock, open_minutes, planned_to) VALUES ",
        [(
            series.id.0, series.shop.0, state, template.0, schedule.as_str(), stock, open_minutes,
            series.planned_to,
        )],
        " ON DUPLICATE KEY UPDATE state = VALUES(state), template_id = VALUES(template_id), cron = VALUES(cron), \
         stock = VALUES(stock), open_minutes = VALUES(open_minutes), planned_to = VALUES(planned_to)",
    )
    .await
}

pub async fn get(conn: &mut Conn, id: SeriesId) -> Result<Series> {
    select(conn, "SELECT * FROM series WHERE id = ?", id).await
}

pub async fn lock(tx: &mut Tx, id: SeriesId) -> Result<LockedSeries> {
    let series = select(tx, "SELECT * FROM series WHERE id = ? FOR UPDATE", id).await?;
    Ok(Locked::new(tx, series, LockWitness(())))
}

pub async fn of_shop(conn: &mut Conn, shop: ShopId, page: Page) -> Result<Paged<Series>> {
    let select =
        sqlx::query("SELECT * FROM series WHERE shop_id = ? AND id < ? ORDER BY id DESC LIMIT ?");
    let rows = select.bind(shop.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    page.read(&rows, from_row, |series| series.id.0)
}

pub async fn count_unended(conn: &mut Conn, shop: ShopId) -> Result<i64> {
    let select = "SELECT COUNT(*) FROM series WHERE shop_id = ? AND state <> 'ended'";
    Ok(sqlx::query_scalar(select).bind(shop.0).fetch_one(conn).await?)
}

/// Returns the running series whose last planned time has come, except those of suspended shops.
pub async fn due(conn: &mut Conn) -> Result<Vec<Series>> {
    let select = sqlx::query(
        "SELECT * FROM series WHERE state = 'running' AND planned_to <= UTC_TIMESTAMP(3) \
         AND NOT (SELECT is_suspended FROM shops WHERE id = shop_id) ORDER BY planned_to LIMIT ?",
    );
    select.bind(MAX_DUE).fetch_all(conn).await?.iter().map(from_row).collect()
}

/// Inserts occurrences. The primary key is the last guard against publishing one time twice.
pub async fn add_occurrences(tx: &mut Tx, series: &LockedSeries, all: &[Occurrence]) -> Result<()> {
    let id = series.held_by(tx).id;
    let rows = all
        .iter()
        .map(|occurrence| (id.0, occurrence.opens_at, occurrence.drop.map(|drop| drop.0)));
    Sql::insert(tx, "INSERT INTO occurrences (series_id, opens_at, template_id) VALUES ", rows, "")
        .await
}

pub async fn remove_occurrence(
    tx: &mut Tx,
    series: &LockedSeries,
    opens_at: Timestamp,
) -> Result<()> {
    let id = series.held_by(tx).id;
    let delete = sqlx::query("DELETE FROM occurrences WHERE series_id = ? AND opens_at = ?");
    delete.bind(id.0).bind(Utc(opens_at)).execute(&mut **tx).await?;
    Ok(())
}

/// Lists a series' occurrences, the latest first. The page's cursor is an opening in Unix seconds.
pub async fn occurrences(conn: &mut Conn, id: SeriesId, page: Page) -> Result<Paged<Occurrence>> {
    let before = page.after.and_then(|second| Timestamp::from_second(second.try_into().ok()?).ok());
    let select = Sql::new("SELECT * FROM occurrences WHERE series_id = ").value(id.0);
    let select =
        before.into_iter().fold(select, |sql, time| sql.then(" AND opens_at < ").value(time));
    let rows = select.then(" ORDER BY opens_at DESC LIMIT ").value(page.rows()).fetch(conn).await?;
    let read = |row: &MySqlRow| {
        Ok(Occurrence {
            opens_at: row.time("opens_at")?,
            drop: row.maybe_id("template_id", TemplateId)?,
        })
    };
    page.read(&rows, read, |occurrence| occurrence.opens_at.as_second() as u64)
}

async fn select(conn: &mut Conn, statement: &'static str, id: SeriesId) -> Result<Series> {
    from_row(&sqlx::query(statement).bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

fn from_row(row: &MySqlRow) -> Result<Series> {
    let schedule = Schedule::parse(row.text("cron")?);
    Ok(Series {
        id: SeriesId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        state: row.word("state")?,
        plan: Plan {
            template: TemplateId(row.try_get("template_id")?),
            schedule: schedule.map_err(|damage| anyhow!("a stored schedule: {damage:?}"))?,
            stock: row.try_get("stock")?,
            open_minutes: row.try_get("open_minutes")?,
        },
        planned_to: row.time("planned_to")?,
    })
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

pub type LockedSeries = Locked<Series, LockWitness>;

/// Names the local cache's entry for the drop that a series' link leads to.
pub struct SeriesKey(pub SeriesId);

impl CacheKey for SeriesKey {}

pub async fn insert(tx: &mut Tx, new: Series) -> Result<LockedSeries> {
    upsert(tx, &new).await?;
    Ok(Locked::new(tx, new, LockWitness(())))
}

pub async fn save(tx: &mut Tx, series: &LockedSeries) -> Result<()> {
    let series = series.held_by(tx);
    tx.invalidate(SeriesKey(series.id));
    upsert(tx, series).await
}
