//! The SQL for series. A series' row is also the lock for its occurrences and its next drop.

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
    db::{Columns, Conn, Locked, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

const MAX_DUE: u32 = 200;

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

/// Reads one of a shop's series. Another shop's is `not_found`.
pub async fn in_shop(conn: &mut Conn, shop: ShopId, id: SeriesId) -> Result<Series> {
    Ok(Some(get(conn, id).await?).filter(|series| series.shop == shop).ok_or(Code::NotFound)?)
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

pub async fn running_in(conn: &mut Conn, shop: ShopId) -> Result<Vec<SeriesId>> {
    let select = "SELECT id FROM series WHERE shop_id = ? AND state = 'running'";
    let ids: Vec<u64> = sqlx::query_scalar(select).bind(shop.0).fetch_all(conn).await?;
    Ok(ids.into_iter().map(SeriesId).collect())
}

pub async fn count_unended(conn: &mut Conn, shop: ShopId) -> Result<i64> {
    let select = "SELECT COUNT(*) FROM series WHERE shop_id = ? AND state <> 'ended'";
    Ok(sqlx::query_scalar(select).bind(shop.0).fetch_one(conn).await?)
}

/// Returns the running series that a worker must see to, or just `only` if it is one of them: those
/// whose next drop has opened or ended, and those whose template can no longer be copied. Suspended
/// shops are left out.
pub async fn due(conn: &mut Conn, only: Option<SeriesId>) -> Result<Vec<Series>> {
    let select = Sql::new(
        "SELECT s.* FROM series s STRAIGHT_JOIN templates model ON model.id = s.template_id \
         LEFT JOIN occurrences o ON o.series_id = s.id AND o.opens_at = s.planned_to \
         LEFT JOIN templates d ON d.id = o.template_id \
         WHERE s.state = 'running' AND (s.planned_to <= UTC_TIMESTAMP(3) \
         OR d.state = 'ended' OR COALESCE(d.opens_at, d.published_at) <= UTC_TIMESTAMP(3) \
         OR model.state = 'ended' OR model.audience <> 'drop') \
         AND NOT (SELECT is_suspended FROM shops WHERE id = s.shop_id)",
    );
    let select = only.into_iter().fold(select, |sql, id| sql.then(" AND s.id = ").value(id.0));
    let select = select.then(" ORDER BY s.planned_to LIMIT ").value(MAX_DUE);
    let read = |row| dibs_infra::unless_damaged(Columns::number(row, "id")?, from_row(row));
    select.fetch(conn).await?.iter().map(read).filter_map(Result::transpose).collect()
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
