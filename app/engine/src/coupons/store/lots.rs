//! Timers for coupons' expiry. Coupons that are issued together expire together, so one row (a lot)
//! serves a whole batch, and no claim pays for an index on the expiry.

use dibs_domain::{
    coupon::Coupon,
    id::{ShopId, TemplateId},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx, Utc},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use super::{rows, search::IdRange};

/// The most lots that [`due`] returns.
const MAX_DUE: u32 = 100;

/// A timer for the coupons that one batch issued.
pub struct Lot {
    due_at: Timestamp,
    /// The id of the batch's first coupon. Other batches' coupons may lie between it and `last`.
    first: u64,
    last: u64,
    pub template: TemplateId,
    issued_at: Timestamp,
    /// True if the timer is for the notice before the expiry, and false if for the expiry itself.
    pub is_notice: bool,
}

/// Inserts timers in a deferred statement. Each is a batch's first coupon, its last coupon, the
/// time when the timer is due, and whether it is for a notice.
pub(in crate::coupons) fn insert<'a>(
    tx: &mut Tx,
    lots: impl IntoIterator<Item = (&'a Coupon, &'a Coupon, Timestamp, bool)>,
) {
    let row = |(first, last, due_at, is_notice): (&Coupon, &Coupon, _, _)| {
        (due_at, first.id.0, last.id.0, first.template.0, first.issued_at, is_notice)
    };
    Sql::defer_insert(
        tx,
        "INSERT IGNORE INTO coupon_lots (due_at, first_coupon, last_coupon, template_id, issued_at, is_notice) VALUES ",
        lots.into_iter().map(row),
        "",
    );
}

/// Inserts a timer for a coupon whose expiry was put off, in a deferred statement.
pub(crate) fn time_new_expiry(tx: &mut Tx, coupon: &Coupon) {
    if !coupon.is_public_use() {
        insert(tx, [(coupon, coupon, coupon.expires_at, false)]);
    }
}

/// Returns the lots that are due, earliest first.
pub(in crate::coupons) async fn due(conn: &mut Conn) -> Result<Vec<Lot>> {
    let select = sqlx::query(
        "SELECT * FROM coupon_lots WHERE due_at <= UTC_TIMESTAMP(3) ORDER BY due_at LIMIT ?",
    );
    let lot = |row: &MySqlRow| {
        Ok(Lot {
            due_at: row.time("due_at")?,
            first: row.try_get("first_coupon")?,
            last: row.try_get("last_coupon")?,
            template: TemplateId(row.try_get("template_id")?),
            issued_at: row.time("issued_at")?,
            is_notice: row.try_get("is_notice")?,
        })
    };
    select.bind(MAX_DUE).fetch_all(conn).await?.iter().map(lot).collect()
}

/// Deletes a lot, so that only this transaction handles it. Returns `false` if another node took it
/// first.
pub(in crate::coupons) async fn take(tx: &mut Tx, lot: &Lot) -> Result<bool> {
    let delete = sqlx::query("DELETE FROM coupon_lots WHERE due_at = ? AND first_coupon = ?");
    Ok(delete.bind(Utc(lot.due_at)).bind(lot.first).execute(&mut **tx).await?.rows_affected() == 1)
}

/// Keeps an expiry's lot that was taken, for [`expired_between`], in a deferred statement.
pub(in crate::coupons) fn keep_expired(tx: &mut Tx, shop: ShopId, lot: &Lot) {
    Sql::new("INSERT IGNORE INTO expired_lots (shop_id, due_at, first_coupon, last_coupon, template_id) VALUES ")
        .value((shop.0, lot.due_at, lot.first, lot.last, lot.template.0))
        .defer(tx);
}

/// Returns a range of ids for each of a shop's templates, which has all its coupons under `below`
/// that expired in a period. One statement reads both tables, since a lot may be moving between them.
pub(super) async fn expired_between(
    conn: &mut Conn,
    shop: ShopId,
    (since, now): (Timestamp, Timestamp),
    below: u64,
) -> Result<Vec<IdRange>> {
    let condition = Sql::new(" shop_id = ").value(shop.0).then(" AND first_coupon < ").value(below);
    let condition = condition.then(" AND due_at BETWEEN ").value(since).then(" AND ").value(now);
    let select = Sql::new(
        "SELECT template_id, MIN(first_coupon) AS lowest, MAX(last_coupon) AS highest \
         FROM (SELECT template_id, first_coupon, last_coupon FROM expired_lots WHERE",
    )
    .part(&condition)
    .then(
        " UNION ALL SELECT template_id, first_coupon, last_coupon FROM coupon_lots \
         STRAIGHT_JOIN templates t ON t.id = template_id WHERE NOT is_notice AND",
    )
    .part(&condition)
    .then(") AS lots GROUP BY template_id");
    let range = |row: &MySqlRow| {
        Ok(IdRange {
            template: row.number("template_id")?,
            lowest: row.number("lowest")?,
            below: below.min(row.number::<u64>("highest")? + 1),
        })
    };
    select.fetch(conn).await?.iter().map(range).collect()
}

/// Reads the coupons of a lot, whatever their state.
pub(in crate::coupons) async fn coupons(conn: &mut Conn, lot: &Lot) -> Result<Vec<Coupon>> {
    let select = sqlx::query(
        "SELECT * FROM coupons FORCE INDEX (by_template) \
         WHERE template_id = ? AND id BETWEEN ? AND ? AND issued_at = ?",
    );
    let select =
        select.bind(lot.template.0).bind(lot.first).bind(lot.last).bind(Utc(lot.issued_at));
    select.fetch_all(conn).await?.iter().map(rows::from_row).collect()
}
