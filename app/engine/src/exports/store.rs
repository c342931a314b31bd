//! The SQL of exports.

use dibs_domain::{
    id::{ExportId, ShopId},
    refusal::{Code, Reason},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    files,
    sql::Sql,
};
use serde_json::json;
use sha2::{Digest, Sha256};
use sqlx::mysql::MySqlRow;

use super::export::{Export, Request, State};

/// A finished export can be downloaded for this long. Its file is swept an hour after it was
/// stored, which leaves time for a download that has begun.
pub const KEPT_MINUTES: u32 = 30;
/// An export that no worker has finished in this time is given up.
const UNFINISHED_HOURS: u32 = 24;
/// An asker who was told to try again has this long to do so.
const DEFERRED_MINUTES: u32 = 10;
/// A job that has sent no heartbeat for this long is taken to have lost its worker.
const SILENT_SECONDS: u32 = 10;

/// A row outlasts its file, so that every file counts towards the quota.
pub(super) const SWEEP: &str = "DELETE FROM exports \
    WHERE expires_at < UTC_TIMESTAMP(3) - INTERVAL 1 HOUR ORDER BY expires_at LIMIT ?";

fn name(state: State) -> &'static str {
    state.into()
}

fn hash(request: &Request) -> String {
    hex::encode(Sha256::digest(json!(request).to_string()))
}

/// Starts a query of a shop's exports that have not expired.
fn select(shop: ShopId) -> Sql {
    Sql::new("SELECT id, request, state, file_id, started_at, ")
        .then("IF(state = 'building' AND heartbeat_at > UTC_TIMESTAMP(3) - INTERVAL ")
        .value(SILENT_SECONDS)
        .then(" SECOND, 1, 0) AS is_running FROM exports WHERE shop_id = ")
        .value(shop.0)
        .then(" AND expires_at > UTC_TIMESTAMP(3)")
}

fn from_row(row: &MySqlRow) -> Result<Export> {
    Ok(Export {
        id: ExportId(row.number("id")?),
        state: row.word("state")?,
        started_at: row.maybe_time("started_at")?,
        is_running: row.number::<u8>("is_running")? == 1,
        request: row.json("request")?,
        file: row.maybe_id("file_id", std::convert::identity)?,
    })
}

pub(super) async fn get(conn: &mut Conn, shop: ShopId, id: ExportId) -> Result<Export> {
    let rows = select(shop).then(" AND id = ").value(id.0).fetch(conn).await?;
    from_row(rows.first().ok_or(Code::NotFound.because(Reason::ExportGone))?)
}

/// Returns the oldest export for this request that is in one of `states`, or, with `or_deferred`,
/// that its asker was told to come back for.
pub(super) async fn same_as(
    conn: &mut Conn,
    shop: ShopId,
    request: &Request,
    states: &[State],
    or_deferred: bool,
) -> Result<Option<Export>> {
    let select = select(shop).then(" AND request_hash = ").value(hash(request));
    let select = select.then(" AND (state").among(states.iter().copied().map(name));
    let select = select.then(" OR (").value(or_deferred);
    let select = select.then(" AND deferred_until > UTC_TIMESTAMP(3))) ORDER BY id LIMIT 1");
    select.fetch(conn).await?.first().map(from_row).transpose()
}

pub(super) async fn count_unfinished(conn: &mut Conn, shop: ShopId) -> Result<usize> {
    let select = select(shop).then(" AND state").among(State::UNFINISHED.map(name));
    Ok(select.fetch(conn).await?.len())
}

pub(super) async fn insert(
    conn: &mut Conn,
    shop: ShopId,
    id: ExportId,
    request: &Request,
) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO exports (id, shop_id, request, request_hash, state, expires_at) \
         VALUES (?, ?, ?, ?, 'queued', UTC_TIMESTAMP(3) + INTERVAL ? HOUR)",
    );
    let insert = insert.bind(id.0).bind(shop.0).bind(json!(request).to_string());
    insert.bind(hash(request)).bind(UNFINISHED_HOURS).execute(conn).await?;
    Ok(())
}

/// Records that a job is at work on an export. Returns false if that has finished, been cancelled
/// or expired.
pub(super) async fn heartbeat(conn: &mut Conn, id: ExportId) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE exports FORCE INDEX (PRIMARY) SET state = 'building', heartbeat_at = UTC_TIMESTAMP(3), \
         started_at = COALESCE(started_at, UTC_TIMESTAMP(3)) \
         WHERE id = ? AND state IN ('queued', 'building') AND expires_at > UTC_TIMESTAMP(3)",
    );
    Ok(update.bind(id.0).execute(conn).await?.rows_affected() == 1)
}

/// Gives an export its last state. Returns false if it had one already.
pub(super) async fn finish(
    conn: &mut Conn,
    id: ExportId,
    state: State,
    file: Option<u64>,
) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE exports SET state = ?, file_id = ?, expires_at = UTC_TIMESTAMP(3) + INTERVAL ? MINUTE \
         WHERE id = ? AND state IN ('queued', 'building')",
    );
    let update = update.bind(name(state)).bind(file).bind(KEPT_MINUTES).bind(id.0);
    Ok(update.execute(conn).await?.rows_affected() == 1)
}

/// Records whether an export's asker has been told to try again, or has had the last answer.
pub(super) async fn set_deferred(conn: &mut Conn, id: ExportId, is_deferred: bool) -> Result<()> {
    let update = Sql::new("UPDATE exports SET deferred_until = ");
    let update = match is_deferred {
        true => update.then("UTC_TIMESTAMP(3) + INTERVAL ").value(DEFERRED_MINUTES).then(" MINUTE"),
        false => update.then("NULL"),
    };
    update.then(" WHERE id = ").value(id.0).execute(conn).await.map(drop)
}

/// Deletes a shop's oldest finished exports, until at most `max_count` are left, of `max_bytes` in
/// all. The newest stays whatever its size, since somebody is waiting for it.
pub(super) async fn trim(
    conn: &mut Conn,
    shop: ShopId,
    max_count: usize,
    max_bytes: u64,
) -> Result<()> {
    let select = sqlx::query_as(
        "SELECT e.id, f.id, f.bytes FROM exports e LEFT JOIN files f ON f.id = e.file_id \
         WHERE e.shop_id = ? AND e.state NOT IN ('queued', 'building') ORDER BY e.expires_at DESC, e.id DESC",
    );
    let finished: Vec<(u64, Option<u64>, Option<u64>)> =
        select.bind(shop.0).fetch_all(&mut *conn).await?;
    let mut total = 0;
    for (place, (id, file, bytes)) in finished.into_iter().enumerate() {
        total += bytes.unwrap_or(0);
        if place >= max_count || (place > 0 && total > max_bytes) {
            // The row goes first. If its file is then left behind, the sweep finds it.
            sqlx::query("DELETE FROM exports WHERE id = ?").bind(id).execute(&mut *conn).await?;
            if let Some(file) = file {
                files::delete(conn, file).await?;
            }
        }
    }
    Ok(())
}
