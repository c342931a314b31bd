//! The SQL for redemptions, which are written under the shop's checkout lock.

use std::collections::HashMap;

use dibs_domain::{
    id::{AccountId, BranchId, RedemptionId, ShopId, TemplateId},
    redemption::Redemption,
    reference::Reference,
    refusal::Code,
};
use dibs_infra::{
    Page, Paged, Result,
    batcher::MAX_BATCH,
    changes::Changes,
    db::{Columns, Conn, Tx},
    scan::Scan,
    sql::Sql,
};
use jiff::Timestamp;
use serde::Serialize;
use sqlx::{Row, mysql::MySqlRow};

use crate::{columns::DomainColumns, coupons::CheckoutLock};

pub async fn by_refs(
    conn: &mut Conn,
    shop: ShopId,
    refs: &[&Reference],
) -> Result<Vec<Redemption>> {
    let rows = select_by_refs(shop, refs).fetch(conn).await?;
    from_rows(conn, &rows).await
}

pub fn select_by_refs(shop: ShopId, refs: &[&Reference]) -> Sql {
    let select = Sql::new("SELECT * FROM redemptions FORCE INDEX (by_ref) WHERE shop_id = ");
    select.value(shop.0).then(" AND ref").among(refs.iter().map(|reference| reference.as_str()))
}

/// Reads the rows of [`select_by_refs`].
pub async fn from_rows(conn: &mut Conn, rows: &[MySqlRow]) -> Result<Vec<Redemption>> {
    let mut found = rows.iter().map(from_row).collect::<Result<Vec<_>>>()?;
    name_codes(conn, &mut found).await.map(|()| found)
}

pub async fn get(conn: &mut Conn, shop: ShopId, id: RedemptionId) -> Result<Redemption> {
    let select = sqlx::query("SELECT * FROM redemptions WHERE id = ? AND shop_id = ?");
    from_row(&select.bind(id.0).bind(shop.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

pub async fn redemptions_by_ids(
    conn: &mut Conn,
    shop: ShopId,
    ids: &[RedemptionId],
) -> Result<Vec<Redemption>> {
    let select =
        Sql::new("SELECT * FROM redemptions FORCE INDEX (PRIMARY) WHERE shop_id = ").value(shop.0);
    select
        .then(" AND id")
        .among(ids.iter().map(|id| id.0))
        .fetch(conn)
        .await?
        .iter()
        .map(from_row)
        .collect()
}

pub async fn scan(conn: &mut Conn, scan: &Scan, page: Page) -> Result<Paged<Redemption>> {
    let mut found = scan.page(conn, page, from_row, |redemption| redemption.id.0).await?;
    name_codes(conn, &mut found.items).await.map(|()| found)
}

/// Gives their templates' names to the codes that release 1 stored without one.
async fn name_codes(conn: &mut Conn, redemptions: &mut [Redemption]) -> Result<()> {
    let mut unnamed = Vec::new();
    for redemption in redemptions {
        for (used, priced) in redemption.uses.iter().zip(&mut redemption.price.codes) {
            if priced.name.is_empty() {
                unnamed.push((used.template, &mut priced.name));
            }
        }
    }
    if !unnamed.is_empty() {
        let ids = Vec::from_iter(unnamed.iter().map(|(id, _)| *id));
        let names = template_names(conn, &ids).await?;
        for (id, name) in unnamed {
            *name = names.get(&id).cloned().unwrap_or_default();
        }
    }
    Ok(())
}

pub async fn template_names(
    conn: &mut Conn,
    ids: &[TemplateId],
) -> Result<HashMap<TemplateId, String>> {
    let select =
        Sql::new("SELECT id, name FROM templates WHERE id").among(ids.iter().map(|id| id.0));
    let rows = select.fetch(conn).await?;
    rows.iter()
        .map(|row| Ok((TemplateId(row.try_get("id")?), row.text("name")?.to_owned())))
        .collect()
}

/// Returns up to one batch of holds whose time is up, in one shop or, with `None`, in any.
pub async fn lapsed(conn: &mut Conn, shop: Option<ShopId>) -> Result<Vec<(ShopId, Reference)>> {
    let select = sqlx::query(
        "SELECT shop_id, ref FROM redemptions FORCE INDEX (by_lapse) \
         WHERE held_until <= UTC_TIMESTAMP(3) AND shop_id = COALESCE(?, shop_id) LIMIT ?",
    );
    let rows = select.bind(shop.map(|id| id.0)).bind(MAX_BATCH as u32).fetch_all(conn).await?;
    rows.iter().map(|row| Ok((ShopId(row.try_get("shop_id")?), row.reference("ref")?))).collect()
}

/// Names a shop's redemptions in the record of changes.
pub fn changes(shop: ShopId) -> Changes {
    Changes { table: "redemptions", scope: shop.0 }
}

/// Inserts the new redemptions and updates the others, which changed `now`, in deferred statements.
pub fn save(tx: &mut Tx, lock: &CheckoutLock, redemptions: &[&Redemption], now: Timestamp) {
    let shop = *lock.held_by(tx);
    let rows = redemptions.iter().map(|redemption| {
        (
            redemption.id.0,
            shop.0,
            redemption.reference.as_str(),
            <&str>::from(redemption.state),
            redemption.holder.as_ref().map(ToString::to_string),
            redemption.branch.map(|id| id.0),
            redemption.account.map(|id| id.0),
            redemption.is_at_till,
            to_json(&redemption.price),
            to_json(&redemption.uses),
            redemption.price.total(),
            redemption.price.discount(),
            redemption.price.refunded(),
            redemption.created_at,
            redemption.held_until,
            redemption.confirmed_at,
            now,
        )
    });
    Sql::defer_insert(
        tx,
        "INSERT INTO redemptions (id, shop_id, ref, state, holder, branch_id, account_id, is_at_till, \
         price, uses, total, discount, refunded, created_at, held_until, confirmed_at, updated_at) VALUES ",
        rows,
        " ON DUPLICATE KEY UPDATE state = VALUES(state), holder = VALUES(holder), \
         branch_id = VALUES(branch_id), account_id = VALUES(account_id), price = VALUES(price), \
         uses = VALUES(uses), total = VALUES(total), discount = VALUES(discount), \
         refunded = VALUES(refunded), held_until = VALUES(held_until), confirmed_at = VALUES(confirmed_at), \
         updated_at = VALUES(updated_at)",
    );
    changes(shop).record(tx, redemptions.iter().map(|redemption| redemption.id.0), now);
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("prices and uses have only text as keys")
}

fn from_row(row: &MySqlRow) -> Result<Redemption> {
    let created_at = row.time("created_at")?;
    Ok(Redemption {
        id: RedemptionId(row.try_get("id")?),
        reference: row.reference("ref")?,
        state: row.word("state")?,
        holder: row.maybe_holder("holder")?,
        branch: row.maybe_id("branch_id", BranchId)?,
        account: row.maybe_id("account_id", AccountId)?,
        is_at_till: row.try_get("is_at_till")?,
        price: row.json("price")?,
        uses: row.json("uses")?,
        created_at,
        updated_at: row.maybe_time("updated_at")?.unwrap_or(created_at),
        held_until: row.maybe_time("held_until")?,
        confirmed_at: row.maybe_time("confirmed_at")?,
    })
}
