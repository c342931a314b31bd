//! Tells what has happened in one shop to a coupon, or to a customer under any of their names.

use std::{cmp::Reverse, collections::HashMap};

use dibs_domain::{
    code::CouponCode,
    coupon::{Coupon, Status},
    holder::Holder,
    id::{AccountId, CouponId, RedemptionId},
    redemption::Redemption,
    shop::Shop,
};
use dibs_infra::{
    Page, Paged, Result, boxed,
    db::{Columns, Conn},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::Row;

use super::context::ReportsContext;
use crate::{
    checkout,
    coupons::{self, Held},
    identity::accounts,
    shops::ManagerAuth,
};

/// The most uses, and the most refunds, that are read for one page of coupons. Each coupon could
/// have been refunded and used again many times.
pub const MAX_MOMENTS: u32 = 2_000;

/// A page of coupons, and what happened to them.
pub struct History {
    /// The coupons, without the uses of public codes.
    pub coupons: Paged<Held>,
    /// What happened to those coupons and to the uses of public codes, latest first.
    pub moments: Vec<HistoryEvent>,
    /// True if `moments` is so long that some uses or refunds may be missing from it.
    pub is_cut: bool,
}

/// One event in a coupon's history.
pub struct HistoryEvent {
    pub time: Timestamp,
    pub coupon: Coupon,
    pub template_name: String,
    pub what: HistoryEventKind,
}

/// The kinds of event in a coupon's history.
pub enum HistoryEventKind {
    Issued,
    /// The coupon was held for this redemption, which has not been confirmed.
    Held(Redemption),
    /// The coupon was used in this redemption. The name is the cashier's, if it was at the till.
    Redeemed(Redemption, Option<String>),
    /// This amount of an order that used the coupon was refunded, in minor units.
    Refunded(i64),
    Revoked,
    Expired,
}

/// Returns the history of the shop's coupon with this code or link. It is empty if there is none.
#[boxed]
pub async fn of_code(cx: &ReportsContext, auth: &ManagerAuth, typed: &str) -> Result<History> {
    let (code, page) = (CouponCode::offered(typed).ok(), Page { after: None, limit: 1 });
    find(cx, auth.shop(), &[], code.as_ref(), page).await
}

/// Returns the history of the coupons that any of `holders` has, and of the one with `code`.
pub(super) async fn find(
    cx: &ReportsContext,
    shop: &Shop,
    holders: &[Holder],
    code: Option<&CouponCode>,
    page: Page,
) -> Result<History> {
    let mut conn = cx.infra.db.conn().await?;
    let mut found =
        coupons::search_by_holders_or_code(&mut conn, shop.id, holders, code, page).await?;
    let moments = moments(&mut conn, shop, &found.items, cx.infra.now()).await?;
    found.items.retain(|coupon| !coupon.is_public_use());
    let is_cut = moments.len() >= MAX_MOMENTS as usize;
    Ok(History { coupons: coupons::with_usernames(&mut conn, found).await?, moments, is_cut })
}

impl History {
    /// Returns the name of one of its coupons.
    pub fn name_of(&self, coupon: &Coupon) -> String {
        let moment = self.moments.iter().find(|moment| moment.coupon.id == coupon.id);
        moment.map(|moment| moment.template_name.clone()).unwrap_or_default()
    }
}

/// Collects the events of these coupons, latest first.
async fn moments(
    conn: &mut Conn,
    shop: &Shop,
    coupons: &[Coupon],
    now: Timestamp,
) -> Result<Vec<HistoryEvent>> {
    let ids = || coupons.iter().map(|coupon| coupon.id.0);
    let select = Sql::new(
        "SELECT c.id, name, revoked_at FROM coupons c JOIN templates t ON t.id = template_id WHERE c.id",
    );
    let (mut template_names, mut events) = (HashMap::new(), Vec::new());
    for row in select.among(ids()).fetch(conn).await? {
        let id = CouponId(row.try_get("id")?);
        template_names.insert(id, row.text("name")?.to_owned());
        events.extend(
            row.maybe_time("revoked_at")?.map(|time| (time, id, HistoryEventKind::Revoked)),
        );
    }
    let select = Sql::new(
        "SELECT coupon_id, amount, created_at FROM coupon_uses JOIN refunds USING (redemption_id) WHERE coupon_id",
    );
    for row in select.among(ids()).then(" LIMIT ").value(MAX_MOMENTS).fetch(conn).await? {
        events.push((
            row.time("created_at")?,
            CouponId(row.try_get("coupon_id")?),
            HistoryEventKind::Refunded(row.try_get("amount")?),
        ));
    }
    let select = Sql::new("SELECT redemption_id FROM coupon_uses WHERE coupon_id").among(ids());
    let rows = select.then(" LIMIT ").value(MAX_MOMENTS).fetch(conn).await?;
    let mut redemptions =
        rows.iter().map(|row| Ok(RedemptionId(row.try_get(0)?))).collect::<Result<Vec<_>>>()?;
    redemptions.extend(coupons.iter().filter_map(|coupon| coupon.redemption));
    let redemptions = checkout::redemptions_by_ids(conn, shop.id, &redemptions).await?;
    let cashiers: Vec<AccountId> =
        redemptions.iter().filter_map(|redemption| redemption.account).collect();
    let cashiers = accounts::usernames(conn, &cashiers).await?;
    for (redemption, used) in redemptions
        .iter()
        .flat_map(|redemption| redemption.uses.iter().map(move |used| (redemption, used.coupon)))
    {
        let cashier = redemption
            .account
            .filter(|_| redemption.is_at_till)
            .and_then(|id| cashiers.get(&id).cloned());
        events.push(match redemption.confirmed_at {
            Some(time) => (time, used, HistoryEventKind::Redeemed(redemption.clone(), cashier)),
            None => (redemption.created_at, used, HistoryEventKind::Held(redemption.clone())),
        });
    }
    for coupon in coupons.iter().filter(|coupon| !coupon.is_public_use()) {
        events.push((coupon.issued_at, coupon.id, HistoryEventKind::Issued));
        events.extend((coupon.status(now) == Status::Expired).then_some((
            coupon.expires_at,
            coupon.id,
            HistoryEventKind::Expired,
        )));
    }
    events.sort_by_key(|(time, ..)| Reverse(*time));
    let moment = |(time, id, what)| {
        let coupon = coupons.iter().find(|coupon| coupon.id == id)?.clone();
        Some(HistoryEvent { time, coupon, template_name: template_names.get(&id)?.clone(), what })
    };
    Ok(events.into_iter().filter_map(moment).collect())
}
