//! Inserts coupons, and finds them by id, code, holder or origin.

use std::{collections::HashMap, ops::RangeInclusive};

use dibs_domain::{
    code::CouponCode,
    coupon::{Channel, Coupon},
    holder::Holder,
    id::{AccountId, CouponId, DistributionId, RedemptionId, ShopId, TemplateId},
    refusal::Code,
};
use dibs_infra::{
    Page, Paged, Result,
    cache::CacheKey,
    changes::Changes,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use super::{codes::CodeMatches, wallet_entries};
use crate::{columns::DomainColumns, stock::TicketId};

/// How a coupon came to be issued: its [`Channel`], with the details that its row stores.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Drop(TicketId),
    Draw(TicketId),
    /// A distribution sent it, for this row of its list.
    Distribution(DistributionId, u32),
    /// The shop issued it singly, through the API or on its pages.
    Api,
    /// It records one use of a public code.
    PublicCode,
    /// It records one use of an automatic offer.
    Automatic,
}

impl From<Source> for Channel {
    fn from(source: Source) -> Self {
        match source {
            Source::Drop(_) => Self::Drop,
            Source::Draw(_) => Self::Draw,
            Source::Distribution(..) => Self::Distribution,
            Source::Api => Self::Api,
            Source::PublicCode => Self::PublicCode,
            Source::Automatic => Self::Automatic,
        }
    }
}

/// A coupon that has been issued in memory, and is yet to be inserted.
pub struct NewCoupon {
    pub coupon: Coupon,
    /// Its number among the holder's coupons of this template, from 1. It is 0 if there is no
    /// holder.
    pub ordinal: u32,
    pub source: Source,
    /// The number of its own code among the template's, if it has one.
    pub own_number: Option<u32>,
}

/// Inserts the coupons in a deferred statement, and invalidates the wallets that they go into.
pub fn insert<'a>(tx: &mut Tx, coupons: impl Iterator<Item = &'a NewCoupon> + Clone) {
    coupons.clone().filter_map(|new| new.coupon.wallet).for_each(|id| tx.invalidate(WalletKey(id)));
    wallet_entries::insert(tx, coupons.clone().map(|new| &new.coupon));
    let rows = coupons.map(|NewCoupon { coupon, ordinal, source, .. }| {
        let (ticket, distribution, row) = match *source {
            Source::Drop(ticket) | Source::Draw(ticket) => (Some(ticket), None, None),
            Source::Distribution(id, row) => (None, Some(id.0), Some(row)),
            Source::Api | Source::PublicCode | Source::Automatic => (None, None, None),
        };
        (
            coupon.id.0,
            coupon.template.0,
            coupon.code.as_str(),
            coupon.holder.as_ref().map(Holder::to_string),
            ordinal,
            coupon.wallet.map(|account| account.0),
            <&str>::from(coupon.source),
            ticket,
            distribution,
            row,
            <&str>::from(coupon.state),
            coupon.issued_at,
            coupon.valid_from,
            coupon.expires_at,
            coupon.own_code.as_deref(),
        )
    });
    Sql::defer_insert(
        tx,
        "INSERT INTO coupons (id, template_id, code, holder, ordinal, wallet_id, source, ticket, \
         distribution_id, list_row, state, issued_at, valid_from, expires_at, own_code) VALUES ",
        rows,
        "",
    );
}

/// Names a shop's coupons in the record of changes.
pub fn changes(shop: ShopId) -> Changes {
    Changes { table: "coupons", scope: shop.0 }
}

pub async fn by_ids(conn: &mut Conn, ids: &[CouponId]) -> Result<Vec<Coupon>> {
    let select = Sql::new("SELECT * FROM coupons FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0));
    select.fetch(conn).await?.iter().map(from_row).collect()
}

/// Finds a coupon by the code that Dibs gave it. A use of a public code is `not_found`.
pub async fn by_code(conn: &mut Conn, code: &CouponCode) -> Result<Coupon> {
    let select =
        Sql::new("SELECT * FROM coupons c WHERE source NOT IN ('public_code', 'automatic') AND ");
    let select = select.part(&CodeMatches::read(conn, &[code]).await?.condition());
    from_row(select.fetch(conn).await?.first().ok_or(Code::NotFound)?)
}

/// Lists a template's coupons, newest first.
pub async fn of_template(
    conn: &mut Conn,
    template: TemplateId,
    page: Page,
) -> Result<Paged<Coupon>> {
    let select = sqlx::query(
        "SELECT * FROM coupons FORCE INDEX (by_template) \
         WHERE template_id = ? AND id < ? ORDER BY id DESC LIMIT ?",
    );
    paged(
        &select.bind(template.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?,
        page,
    )
}

/// Returns up to `limit` of a holder's coupons of a template, newest first, without revoked ones.
pub async fn of_holder(
    conn: &mut Conn,
    template: TemplateId,
    holder: &Holder,
    limit: u32,
) -> Result<Vec<Coupon>> {
    let select = sqlx::query(
        "SELECT * FROM coupons FORCE INDEX (by_holder) \
         WHERE template_id = ? AND holder = ? AND state <> 'revoked' ORDER BY ordinal DESC LIMIT ?",
    );
    let select = select.bind(template.0).bind(holder.to_string().into_bytes()).bind(limit);
    select.fetch_all(conn).await?.iter().map(from_row).collect()
}

/// Returns the largest number of a template's coupons that any one holder has.
pub async fn most_held(conn: &mut Conn, template: TemplateId) -> Result<u32> {
    let select = sqlx::query_scalar(
        "SELECT COUNT(*) FROM coupons WHERE template_id = ? AND holder IS NOT NULL AND state <> 'revoked' \
         GROUP BY holder ORDER BY 1 DESC LIMIT 1",
    );
    let most: Option<i64> = select.bind(template.0).fetch_optional(conn).await?;
    Ok(most.unwrap_or(0) as u32)
}

/// Returns the coupons that a distribution issued in this range of ids, in id order.
pub async fn of_distribution(
    conn: &mut Conn,
    distribution: DistributionId,
    ids: RangeInclusive<u64>,
) -> Result<Vec<Coupon>> {
    let select = sqlx::query(
        "SELECT * FROM coupons WHERE id BETWEEN ? AND ? AND distribution_id = ? ORDER BY id",
    );
    select
        .bind(ids.start())
        .bind(ids.end())
        .bind(distribution.0)
        .fetch_all(conn)
        .await?
        .iter()
        .map(from_row)
        .collect()
}

/// Returns the coupons that a distribution issued in this range of ids, by their rows in its list.
pub async fn by_list_row(
    conn: &mut Conn,
    distribution: DistributionId,
    ids: RangeInclusive<u64>,
) -> Result<HashMap<u32, Coupon>> {
    let select =
        sqlx::query("SELECT * FROM coupons WHERE id BETWEEN ? AND ? AND distribution_id = ?");
    let rows =
        select.bind(ids.start()).bind(ids.end()).bind(distribution.0).fetch_all(conn).await?;
    rows.iter().map(|row| Ok((row.try_get("list_row")?, from_row(row)?))).collect()
}

pub fn paged(rows: &[MySqlRow], page: Page) -> Result<Paged<Coupon>> {
    page.read(rows, from_row, |coupon| coupon.id.0)
}

pub fn from_row(row: &MySqlRow) -> Result<Coupon> {
    Ok(Coupon {
        id: CouponId(row.try_get("id")?),
        template: TemplateId(row.try_get("template_id")?),
        code: CouponCode::read(row.text("code")?),
        own_code: row.maybe_text("own_code")?.map(str::to_owned),
        holder: row.maybe_holder("holder")?,
        wallet: row.maybe_id("wallet_id", AccountId)?,
        state: row.word("state")?,
        redemption: row.maybe_id("redemption_id", RedemptionId)?,
        held_until: row.maybe_time("held_until")?,
        source: row.word("source")?,
        issued_at: row.time("issued_at")?,
        valid_from: row.time("valid_from")?,
        expires_at: row.time("expires_at")?,
        updated_at: row.maybe_time("updated_at")?,
    })
}

/// The key of the Redis entry that holds a wallet's newest coupons.
pub struct WalletKey(pub AccountId);

impl CacheKey for WalletKey {
    fn redis_name(&self) -> Option<String> {
        Some(format!("wallet:{}", self.0))
    }
}
