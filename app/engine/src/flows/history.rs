//! All that has happened in one shop to a code, or to a customer under any of their names.

use std::{cmp::Reverse, collections::HashMap};

use dibs_domain::{
    code::CouponCode,
    coupon::{Coupon, Status},
    holder::Holder,
    id::{AccountId, CouponId, RedemptionId},
    redemption::Redemption,
    refusal::Code,
    shop::Shop,
};
use jiff::Timestamp;
use sqlx::Row;

use super::{
    holders,
    orders::{self, Placed},
    publishing::{self, Held},
};
use crate::{
    Engine, ManagerAuth, Page, Paged, Result,
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
    owners::{accounts, addresses, coupons::search, redemptions},
};

/// For one page of coupons. Each could have been refunded and used again many times.
const MAX_MOMENTS: u32 = 2_000;

pub struct History {
    /// Without the uses of public codes.
    pub coupons: Paged<Held>,
    /// Of those coupons and uses, the latest first.
    pub moments: Vec<Moment>,
    /// On the first page, the customer's latest.
    pub orders: Vec<Placed>,
}

pub struct Moment {
    pub time: Timestamp,
    pub coupon: Coupon,
    pub template_name: String,
    pub what: What,
}

pub enum What {
    Issued,
    Held(Redemption),
    /// With the cashier's name, if it was at the till.
    Redeemed(Redemption, Option<String>),
    Refunded(i64),
    Revoked,
    Expired,
}

/// `typed` may be a coupon's or an order's code, an email address, a phone number, a username or a customer id.
pub async fn find(engine: &Engine, auth: &ManagerAuth, typed: &str, page: Page) -> Result<History> {
    let (shop, names) = (auth.shop(), names(engine, auth.shop(), typed).await?);
    let (code, mut conn) = (CouponCode::offered(typed).ok(), engine.db.conn().await?);
    let mut found = search::any_of(&mut conn, shop.id, &names, code.as_ref(), page).await?;
    let moments = moments(&mut conn, shop, &found.items, engine.now()).await?;
    found.items.retain(|coupon| !coupon.is_public_use());
    let (coupons, mut orders) = (publishing::with_usernames(&mut conn, found).await?, Vec::new());
    drop(conn);
    for buyer in names.iter().filter_map(Holder::account).filter(|_| page.after.is_none()) {
        orders.extend(orders::of_customer(engine, auth, buyer, page).await?.items);
    }
    if code.is_some() {
        orders.extend(orders::by_code(engine, auth, typed).await?.items);
    }
    Ok(History { coupons, moments, orders })
}

/// An account and the addresses that it has verified are one customer. But an address that the shop
/// never sent to must not tell it whose that is.
async fn names(engine: &Engine, shop: &Shop, typed: &str) -> Result<Vec<Holder>> {
    let mut names = Vec::new();
    for kind in ["email", "phone", "username", "customer"] {
        match holders::read(engine, shop, &format!("{kind}:{}", typed.trim())).await {
            Err(error) if error.code() == Some(Code::Invalid) => {}
            holder => names.push(holder?),
        }
    }
    let mut conn = engine.db.conn().await?;
    if let Some(email) = names.iter().find(|name| name.email().is_some()).cloned() {
        let sent = search::any_of(
            &mut conn,
            shop.id,
            std::slice::from_ref(&email),
            None,
            Page::new(None, Some(1))?,
        )
        .await?;
        if !sent.items.is_empty() {
            let owners = addresses::owners(&mut conn, email.email().as_slice()).await?;
            names.extend(owners.into_values().map(Holder::Account));
        }
    }
    for account in Vec::from_iter(names.iter().filter_map(Holder::account)) {
        names.extend(
            addresses::of_account(&mut conn, account).await?.into_iter().map(Holder::Email),
        );
    }
    Ok(names)
}

async fn moments(
    conn: &mut Conn,
    shop: &Shop,
    coupons: &[Coupon],
    now: Timestamp,
) -> Result<Vec<Moment>> {
    let ids = || coupons.iter().map(|coupon| coupon.id.0);
    let select = Sql::new(
        "SELECT c.id, name, revoked_at FROM coupons c JOIN templates t ON t.id = template_id WHERE c.id",
    );
    let (mut names, mut all) = (HashMap::new(), Vec::new());
    for row in select.among(ids()).fetch(conn).await? {
        let id = CouponId(row.try_get("id")?);
        names.insert(id, row.text("name")?.to_owned());
        all.extend(row.maybe_time("revoked_at")?.map(|time| (time, id, What::Revoked)));
    }
    let select = Sql::new(
        "SELECT coupon_id, amount, created_at FROM coupon_uses JOIN refunds USING (redemption_id) WHERE coupon_id",
    );
    for row in select.among(ids()).then(" LIMIT ").value(MAX_MOMENTS).fetch(conn).await? {
        all.push((
            row.time("created_at")?,
            CouponId(row.try_get("coupon_id")?),
            What::Refunded(row.try_get("amount")?),
        ));
    }
    let select = Sql::new("SELECT redemption_id FROM coupon_uses WHERE coupon_id").among(ids());
    let rows = select.then(" LIMIT ").value(MAX_MOMENTS).fetch(conn).await?;
    let mut spent_in =
        rows.iter().map(|row| Ok(RedemptionId(row.try_get(0)?))).collect::<Result<Vec<_>>>()?;
    spent_in.extend(coupons.iter().filter_map(|coupon| coupon.redemption));
    let spent_in = redemptions::by_ids(conn, shop.id, &spent_in).await?;
    let cashiers: Vec<AccountId> = spent_in.iter().filter_map(|it| it.account).collect();
    let cashiers = accounts::usernames(conn, &cashiers).await?;
    for (it, used) in
        spent_in.iter().flat_map(|it| it.uses.iter().map(move |used| (it, used.coupon)))
    {
        let cashier =
            it.account.filter(|_| it.is_at_till).and_then(|id| cashiers.get(&id).cloned());
        all.push(match it.confirmed_at {
            Some(time) => (time, used, What::Redeemed(it.clone(), cashier)),
            None => (it.created_at, used, What::Held(it.clone())),
        });
    }
    for coupon in coupons.iter().filter(|coupon| !coupon.is_public_use()) {
        all.push((coupon.issued_at, coupon.id, What::Issued));
        all.extend((coupon.status(now) == Status::Expired).then_some((
            coupon.expires_at,
            coupon.id,
            What::Expired,
        )));
    }
    all.sort_by_key(|(time, ..)| Reverse(*time));
    let moment = |(time, id, what)| {
        let coupon = coupons.iter().find(|coupon| coupon.id == id)?.clone();
        Some(Moment { time, coupon, template_name: names.get(&id)?.clone(), what })
    };
    Ok(all.into_iter().filter_map(moment).collect())
}
