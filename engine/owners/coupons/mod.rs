//! Issued coupons.

pub mod wallet;

use anyhow::anyhow;
use dibs_domain::{
    code::CouponCode,
    coupon::Coupon,
    holder::Holder,
    id::{AccountId, CouponId, TemplateId},
    refusal::Code,
};
use sqlx::{Row, mysql::MySqlRow};

use crate::{
    Page, Paged, Result,
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
};

pub type TicketId = [u8; 16];

/// How a coupon came to be issued.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Drop(TicketId),
}

pub struct NewCoupon {
    pub coupon: Coupon,
    pub ordinal: u32,
    pub wallet: Option<AccountId>,
    pub source: Source,
}

pub async fn insert(tx: &mut Conn, coupons: &[NewCoupon]) -> Result<()> {
    let rows = coupons.iter().map(|NewCoupon { coupon, ordinal, wallet, source }| {
        let Source::Drop(ticket) = source;
        (
            coupon.id.0,
            coupon.template.0,
            coupon.code.as_str(),
            coupon.holder.as_ref().map(Holder::to_string),
            ordinal,
            wallet.map(|account| account.0),
            "drop",
            ticket,
            <&str>::from(coupon.state),
            coupon.issued_at,
            coupon.valid_from,
            coupon.expires_at,
        )
    });
    let insert = Sql::new(
        "INSERT INTO coupons (id, template_id, code, holder, ordinal, wallet_id, source, ticket, \
         state, issued_at, valid_from, expires_at) VALUES ",
    );
    insert.values(rows).execute(tx).await?;
    Ok(())
}

pub async fn by_ids(conn: &mut Conn, ids: &[CouponId]) -> Result<Vec<Coupon>> {
    let select = Sql::new("SELECT * FROM coupons WHERE id").among(ids.iter().map(|id| id.0));
    select.fetch(conn).await?.iter().map(from_row).collect()
}

pub async fn by_code(conn: &mut Conn, code: &CouponCode) -> Result<Coupon> {
    let select = sqlx::query("SELECT * FROM coupons WHERE code = ?").bind(code.as_str().as_bytes());
    from_row(&select.fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

pub async fn of_template(conn: &mut Conn, template: TemplateId, page: Page) -> Result<Paged<Coupon>> {
    let select = sqlx::query(
        "SELECT * FROM coupons FORCE INDEX (by_template) \
         WHERE template_id = ? AND id < ? ORDER BY id DESC LIMIT ?",
    );
    paged(&select.bind(template.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?, page)
}

/// The newest `most` that a holder has of a template.
pub async fn of_holder(
    conn: &mut Conn,
    template: TemplateId,
    holder: &Holder,
    most: u32,
) -> Result<Vec<Coupon>> {
    let select = sqlx::query(
        "SELECT * FROM coupons FORCE INDEX (by_holder) \
         WHERE template_id = ? AND holder = ? AND state <> 'revoked' ORDER BY ordinal DESC LIMIT ?",
    );
    let select = select.bind(template.0).bind(holder.to_string().into_bytes()).bind(most);
    select.fetch_all(conn).await?.iter().map(from_row).collect()
}

fn paged(rows: &[MySqlRow], page: Page) -> Result<Paged<Coupon>> {
    Ok(page.cut(rows.iter().map(from_row).collect::<Result<_>>()?, |coupon| coupon.id.0))
}

fn from_row(row: &MySqlRow) -> Result<Coupon> {
    let holder = row.maybe_text("holder")?.map(|stored| Holder::try_from(stored.to_owned()));
    Ok(Coupon {
        id: CouponId(row.try_get("id")?),
        template: TemplateId(row.try_get("template_id")?),
        code: CouponCode::read(row.text("code")?),
        holder: holder.transpose().map_err(|damage| anyhow!("a coupon's holder: {damage}"))?,
        state: row.word("state")?,
        issued_at: row.time("issued_at")?,
        valid_from: row.time("valid_from")?,
        expires_at: row.time("expires_at")?,
    })
}
