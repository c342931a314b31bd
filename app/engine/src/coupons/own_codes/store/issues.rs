//! The SQL that hands out a template's next codes, under its stock row's lock.

use std::collections::{HashMap, VecDeque};

use dibs_domain::{
    coupon::Coupon,
    id::{CouponId, TemplateId},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use crate::coupons::store::rows;

/// A template's next codes in order, each with its number.
pub type NextCodes = VecDeque<(u32, String)>;

/// Selects up to `count` of a template's next codes, as rows whose `kind` is `own_code`. It reads the
/// cursor itself, so it can follow the lock in the same round trip.
///
/// With `BETWEEN`, MySQL would read all of the template's codes and filter them.
pub fn select_next(template: TemplateId, count: usize) -> Sql {
    Sql::new(
        "SELECT 'own_code' AS kind, template_id AS id, number, code FROM stock FORCE INDEX (PRIMARY) \
         STRAIGHT_JOIN own_codes FORCE INDEX (by_number) ON number > movements AND template_id = ",
    )
    .value(template.0)
    .then(" WHERE stock.id = ")
    .value(template.0)
    .then(" ORDER BY number LIMIT ")
    .value(count as u64)
}

/// Reads one template's rows of [`select_next`], among those of other statements that have a `kind`.
pub fn next_in(found: &[MySqlRow], template: TemplateId) -> Result<NextCodes> {
    let mut next = NextCodes::new();
    for row in found {
        if row.text("kind")? == "own_code" && row.number::<TemplateId>("id")? == template {
            next.push_back((row.number("number")?, row.text("code")?.to_owned()));
        }
    }
    Ok(next)
}

/// Records which coupon got each code, in a deferred statement. The rows go at the end of their
/// template's range, so they cost no random write.
pub fn insert(tx: &mut Tx, given: impl Iterator<Item = (TemplateId, u32, CouponId)>) {
    let head = "INSERT INTO own_code_issues (template_id, number, coupon_id) VALUES ";
    let values = given.map(|(template, number, coupon)| (template.0, number, coupon.0));
    Sql::defer_insert(tx, head, values, "");
}

/// Returns the coupon that got each of these codes, if one has.
pub async fn coupons(
    conn: &mut Conn,
    template: TemplateId,
    numbers: &[u32],
) -> Result<HashMap<u32, Coupon>> {
    let select = Sql::new(
        "SELECT number, c.* FROM own_code_issues i FORCE INDEX (PRIMARY) \
         STRAIGHT_JOIN coupons c FORCE INDEX (PRIMARY) ON c.id = coupon_id WHERE i.template_id = ",
    );
    let found = select.value(template.0).then(" AND number").among(numbers).fetch(conn).await?;
    found.iter().map(|row| Ok((row.try_get("number")?, rows::from_row(row)?))).collect()
}
