//! A shopper's coupons.

use std::{cmp::Reverse, sync::Arc};

use dibs_domain::{
    code::CouponCode,
    coupon::{Coupon, Status, WalletSection},
    holder::Holder,
    id::{AccountId, TemplateId},
    refusal::{Code, Reason},
    template::Template,
};
use dibs_infra::{Infra, Page, Paged, Result, boxed, cache::InOutage};

use super::{
    context::CouponsContext,
    issuing::{ExtraLookup, Holdings, HoldingsQuery},
    store::{self, WalletKey, filling, wallets},
    templates::{self, CouponDetails, PublishedTemplate},
};
use crate::{
    identity::{
        accounts,
        people::{Folding, People},
    },
    shops,
};

/// Adds to these accounts' wallets the coupons that were sent to their verified addresses, numbers
/// or customer ids, and those of their guests. If there are none, it costs one unlocked read.
pub(crate) async fn fill(infra: &Infra, accounts: &[AccountId]) -> Result<()> {
    let moves = filling::find(&mut *infra.db.conn().await?, accounts).await?;
    let owed = Vec::from_iter(moves.into_keys().map(|(account, _)| account));
    if owed.is_empty() {
        return Ok(());
    }
    let mut tx = infra.db.begin().await?;
    filling::move_in(&mut tx, &owed).await?;
    tx.commit().await
}

/// Lists the coupons in one section of a wallet, or in all of it, newest first.
#[boxed]
pub async fn list(
    cx: &CouponsContext,
    account: AccountId,
    section: Option<WalletSection>,
    page: Page,
) -> Result<Paged<Coupon>> {
    wallets::list(&cx.infra, account, section, page).await
}

/// What an account has of one template.
pub struct Holding {
    /// How many coupons count against the limit per person, with those that its mailbox has grabbed
    /// under another account.
    pub count: u32,
    /// The newest of its own, newest first.
    pub newest: Vec<Coupon>,
}

/// Returns what an account has of one template, with up to `limit` of the coupons. It counts with
/// the statement that decides a claim, so that a page cannot disagree with a claim.
#[boxed]
pub async fn holding(
    cx: &CouponsContext,
    account: AccountId,
    id: TemplateId,
    limit: u32,
) -> Result<Holding> {
    let shop = templates::published(cx, id, InOutage::Fail).await?.template.shop;
    let (mut conn, holders) = (cx.infra.db.conn().await?, [Holder::Account(account)]);
    let query = HoldingsQuery::new(id, &holders, ExtraLookup::Tickets(&[]));
    let count = Holdings::read(&mut conn, shop, query).await?.count_against(&holders[0]);

    let mut newest = Vec::new();
    if count > 0 {
        newest = store::of_holder(&mut conn, id, &holders[0], limit).await?;
    }
    let found = newest.len() as u32;
    if found < count.min(limit) {
        let people = People::read(&mut conn, shop, &holders, Folding::Exact).await?;
        let others = wallets::under_other_names(&mut conn, (account, &people), id, limit - found);
        newest.extend(others.await?);
        newest.sort_by_key(|coupon| Reverse(coupon.id.0));
    }
    Ok(Holding { count, newest })
}

/// Finds the coupon that a private link shows. Anyone who knows the code may see it.
#[boxed]
pub async fn by_code(cx: &CouponsContext, code: &CouponCode) -> Result<Coupon> {
    store::by_code(&mut *cx.infra.db.conn().await?, code).await
}

/// Puts the coupon behind a private link into a wallet, if it is in none yet and can still be
/// spent. A shop's customer may add only that shop's.
#[boxed]
pub async fn add(cx: &CouponsContext, account: AccountId, code: &CouponCode) -> Result<()> {
    let coupon = by_code(cx, code).await?;
    let shop = template_of(cx, &coupon).await?.shop;
    accounts::require_reach(&cx.identity, account, shop).await?;
    match coupon.status(cx.infra.now()) {
        _ if coupon.wallet.is_some() => {}
        Status::Used => return Err(Code::CouponUsed.into()),
        Status::Expired => return Err(Code::CouponExpired.into()),
        Status::Revoked => return Err(Code::CouponRevoked.into()),
        Status::Unused | Status::Held => {}
    }
    let mut tx = cx.infra.db.begin().await?;
    // Another node may accept a deleted account's session for a moment.
    if !accounts::hold_unless_erased(&mut tx, account).await? {
        return Err(Code::Unauthenticated.into());
    }
    if !wallets::add(&mut tx, account, coupon.id).await? {
        return Err(Code::Conflict.because(Reason::InAnotherWallet).into());
    }
    tx.commit().await
}

/// Adds to a coupon its template's settings and its shop, for display.
#[boxed]
pub async fn describe(cx: &CouponsContext, coupon: Coupon) -> Result<CouponDetails> {
    let template = &templates::published(cx, coupon.template, InOutage::Fail).await?.template;
    Ok(CouponDetails {
        coupon,
        spec: template.spec.clone(),
        shop: shops::get(&cx.shops, template.shop).await?,
    })
}

/// Returns the template that a coupon was issued from.
#[boxed]
pub async fn template_of(cx: &CouponsContext, coupon: &Coupon) -> Result<Template> {
    Ok(templates::published(cx, coupon.template, InOutage::Fail).await?.template.clone())
}

/// Returns a coupon's template as the cache holds it. It copies nothing and reads no shop, since it
/// runs between a claim's commit and its answer.
#[boxed]
pub async fn cached_template(
    cx: &CouponsContext,
    coupon: &Coupon,
) -> Result<Arc<PublishedTemplate>> {
    templates::published(cx, coupon.template, InOutage::Fail).await
}

/// Invalidates the cached wallets of shoppers who ask again about an earlier win. The node that
/// made that win may have died between its commit and the invalidation.
pub(crate) async fn invalidate(cx: &CouponsContext, accounts: &[AccountId]) {
    cx.infra.cache.invalidate_now(accounts.iter().copied().map(WalletKey)).await;
}
