//! Reports which of the first steps a new shop has taken.

use dibs_infra::{Result, boxed};
use sqlx::Row;

use crate::{reports::ReportsContext, shops::ManagerAuth};

/// The first steps of a new shop, each true once it is done.
pub struct Checklist {
    /// Whether the shop has set a colour or a logo.
    pub has_look: bool,
    /// Whether the shop has published a template or a sale.
    pub has_published: bool,
    pub has_issued: bool,
    /// Whether a coupon has been redeemed, or an order paid.
    pub has_redeemed: bool,
}

#[boxed]
pub async fn checklist(cx: &ReportsContext, auth: &ManagerAuth) -> Result<Checklist> {
    let shop = auth.shop();
    let select = sqlx::query(
        "SELECT EXISTS (SELECT 1 FROM templates WHERE shop_id = s.id AND state <> 'draft') \
         OR EXISTS (SELECT 1 FROM flash_sales WHERE shop_id = s.id AND was_published), \
         EXISTS (SELECT 1 FROM issue_counts WHERE shop_id = s.id), \
         EXISTS (SELECT 1 FROM use_totals WHERE shop_id = s.id) \
         OR EXISTS (SELECT 1 FROM order_counts WHERE shop_id = s.id) FROM shops s WHERE id = ?",
    );
    let row = select.bind(shop.id.0).fetch_one(&mut *cx.infra.db.stoppable_conn().await?).await?;
    Ok(Checklist {
        has_look: shop.colour.is_some() || shop.logo.is_some(),
        has_published: row.try_get(0)?,
        has_issued: row.try_get(1)?,
        has_redeemed: row.try_get(2)?,
    })
}
