//! The one search: a shop's codes, orders, customers and offers that match a text.

use dibs_domain::{code::CouponCode, id::TemplateId, text};
use dibs_infra::{Page, Result, boxed, db::Columns, sql::Sql};

use super::{
    context::ReportsContext,
    customers::{self, Customer},
    history,
    offers::{self, OfferFilter, OfferSummary},
};
use crate::{
    coupons::Held,
    goods::orders::{self, OrderDetails},
    shops::ManagerAuth,
};

/// The most results of each kind.
pub const MAX_RESULTS: u32 = 10;

#[derive(Default)]
pub struct Found {
    /// The coupon whose code or link it is, with its name.
    pub coupon: Option<(Held, String)>,
    pub public_codes: Vec<PublicCode>,
    pub orders: Vec<OrderDetails>,
    pub customers: Vec<Customer>,
    /// The offers, without those that are in `public_codes`.
    pub offers: Vec<OfferSummary>,
}

/// A template whose public code matches, in any spelling that a checkout takes.
pub struct PublicCode {
    pub template: TemplateId,
    pub name: String,
    pub code: String,
}

/// Searches the shop. An empty text finds nothing, and neither does one that is longer than any code.
#[boxed]
pub async fn find(cx: &ReportsContext, auth: &ManagerAuth, typed: &str) -> Result<Found> {
    let (Some(typed), Ok(code)) = (text::filled(typed), CouponCode::offered(typed)) else {
        return Ok(Found::default());
    };
    let history = history::of_code(cx, auth, typed).await?;
    let coupon = history.coupons.items.first().map(|it| (it.clone(), history.name_of(&it.coupon)));
    let public_codes = public_codes(cx, auth, &code).await?;
    let filter = OfferFilter { q: typed.to_owned(), ..OfferFilter::default() };
    let page = Page { after: None, limit: MAX_RESULTS };
    let mut offers = offers::list(cx, auth, &filter, page).await?.items;
    offers.retain(|offer| public_codes.iter().all(|it| it.template.0 != offer.id));
    let orders = orders::search(&cx.goods, auth, typed, MAX_RESULTS).await?;
    let customers = customers::matching(cx, auth, typed, MAX_RESULTS).await?;
    Ok(Found { coupon, public_codes, orders, customers, offers })
}

async fn public_codes(
    cx: &ReportsContext,
    auth: &ManagerAuth,
    code: &CouponCode,
) -> Result<Vec<PublicCode>> {
    let select = Sql::new("SELECT id, name, public_code FROM templates WHERE shop_id = ")
        .value(auth.shop().id.0)
        .then(" AND code_key = ")
        .value(code.key())
        .then(" ORDER BY id DESC LIMIT ")
        .value(MAX_RESULTS);
    let (rows, mut found) = (select.fetch(&mut *cx.infra.db.conn().await?).await?, Vec::new());
    for row in rows {
        found.push(PublicCode {
            template: TemplateId(row.number("id")?),
            name: row.text("name")?.to_owned(),
            code: row.text("public_code")?.to_owned(),
        });
    }
    Ok(found)
}
