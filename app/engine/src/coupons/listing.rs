//! Finds a shop's coupons, for its staff and its API.

use dibs_domain::{
    code::CouponCode,
    coupon::Coupon,
    id::{AccountId, TemplateId},
    refusal::At,
    staff::Permission,
    text,
};
use dibs_infra::{Page, Paged, Result, boxed, db::Conn};
use serde::Deserialize;

use super::{
    context::CouponsContext,
    store::{self, search},
    templates::{self, TemplateWithStock},
};
use crate::{
    identity::{accounts, holders},
    shops::{ManagerAuth, StaffAuth},
};

#[derive(Default, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    pub holder: Option<String>,
    pub code: Option<String>,
}

/// Lists a shop's coupons, newest first. The checkout permission is enough to search by holder or
/// by code. Listing them all takes a manager.
#[boxed]
pub async fn find(
    cx: &CouponsContext,
    auth: &StaffAuth,
    search: &Search,
    page: Page,
) -> Result<Paged<Held>> {
    auth.require(Permission::Checkout)?;
    // In a query string, a phone number's plus arrives as a space unless it was encoded.
    let holder = search.holder.as_ref().map(|named| named.replace("phone: ", "phone:+"));
    let holder = holders::maybe(&cx.infra, auth.shop(), holder.as_deref()).await?;
    let code = search.code.as_deref().and_then(text::filled).map(CouponCode::offered);
    let (shop, mut conn) = (auth.shop().id, cx.infra.db.conn().await?);
    let found = match (holder.as_ref(), code.transpose().at("code")?.as_ref()) {
        (None, None) => {
            auth.require(Permission::Manage)?;
            search::all(&mut conn, shop, page).await?
        }
        filters => search::matching(&mut conn, shop, filters, page).await?,
    };
    with_usernames(&mut conn, found).await
}

/// A coupon with its holder's username, for a shop's lists.
#[derive(Clone, Debug)]
pub struct Held {
    pub coupon: Coupon,
    /// The holder's username, if the holder is an account.
    pub username: Option<String>,
}

/// Lists a template's coupons, newest first. It may read from a replica.
#[boxed]
pub async fn of_template(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    id: TemplateId,
    page: Page,
) -> Result<Paged<Held>> {
    let TemplateWithStock { template, .. } = templates::get(cx, auth, id).await?;
    if template.spec.audience.counts_uses() {
        // Its uses are redemptions, with no coupon that anyone could be shown.
        return Ok(Paged { items: Vec::new(), next: None });
    }
    cx.infra
        .read_from_replica(|mut conn| async move {
            let coupons = store::of_template(&mut conn, id, page).await?;
            with_usernames(&mut conn, coupons).await
        })
        .await
}

/// Adds the holders' usernames to a page of coupons.
pub async fn with_usernames(conn: &mut Conn, coupons: Paged<Coupon>) -> Result<Paged<Held>> {
    let account = |coupon: &Coupon| coupon.holder.as_ref()?.account();
    let ids: Vec<AccountId> = coupons.items.iter().filter_map(account).collect();
    let usernames = accounts::usernames(conn, &ids).await?;
    Ok(coupons.map(|coupon| {
        let username = account(&coupon).and_then(|id| usernames.get(&id).cloned());
        Held { coupon, username }
    }))
}
