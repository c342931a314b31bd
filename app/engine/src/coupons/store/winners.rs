//! Reads who has a template's coupons, and what shows that nobody has been given one since.

use dibs_domain::{
    claim::Stock,
    id::{AccountId, TemplateId},
    refusal::Code,
};
use dibs_infra::{Result, db::Conn};
use sqlx::Row;

use crate::stock::{self, TicketId};

/// A template's stock, with two values of which one changes whenever a coupon is issued. The count
/// alone could come back after a restore.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Issued {
    pub stock: Stock,
    pub ever_issued: u64,
    newest_id: Option<u64>,
}

pub async fn issued_so_far(conn: &mut Conn, id: TemplateId) -> Result<Issued> {
    let select = sqlx::query(
        "SELECT total, issued, movements, (SELECT MAX(id) FROM coupons WHERE template_id = ?) AS newest_id \
         FROM stock WHERE id = ?",
    );
    let row = select.bind(id.0).bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?;
    Ok(Issued {
        stock: stock::from_row(&row)?,
        ever_issued: row.try_get("movements")?,
        newest_id: row.try_get_unchecked("newest_id")?,
    })
}

/// Returns the ticket and the wallet of each of a template's coupons, whatever its state.
pub async fn tickets_and_wallets(
    conn: &mut Conn,
    id: TemplateId,
) -> Result<Vec<(Option<TicketId>, Option<AccountId>)>> {
    let select = sqlx::query(
        "SELECT ticket, wallet_id FROM coupons FORCE INDEX (by_template) WHERE template_id = ?",
    );
    let mut found = Vec::new();
    for row in select.bind(id.0).fetch_all(conn).await? {
        let ticket = row.try_get::<Option<&[u8]>, _>("ticket")?.and_then(|it| it.try_into().ok());
        found.push((ticket, row.try_get::<Option<u64>, _>("wallet_id")?.map(AccountId)));
    }
    Ok(found)
}
