//! A shopper's coupons.

use std::cmp::Reverse;

use dibs_domain::{
    code::CouponCode,
    coupon::{Coupon, Status, WalletSection},
    holder::Holder,
    id::{AccountId, TemplateId},
    refusal::{Code, Reason},
    template::Template,
};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage};

use super::{
    context::CouponsContext,
    issuing::{ExtraLookup, Holdings, HoldingsQuery},
    store::{self, WalletKey, wallets},
    templates::{self, CouponDetails},
};
use crate::{identity::accounts, shops};

/// Adds the coupons that were sent to an address to the wallet of the account that has verified it.
/// If that account has been deleted since, they stay free for whoever verifies the address next.
pub(super) async fn fill_wallet(
    cx: &CouponsContext,
    account: AccountId,
    email: &str,
) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    if accounts::hold_unless_erased(&mut tx, account).await? {
        wallets::add_addressed(&mut tx, account, email).await?;
    }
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
    /// How many coupons count against the limit per person.
    pub count: u32,
    /// The newest of them, newest first.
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
    let (mut conn, holders) = (cx.infra.db.conn().await?, [Holder::Account(account)]);
    let queries = [HoldingsQuery { template: id, holders: &holders, extra: ExtraLookup::Nothing }];
    let holdings = Holdings::read(&mut conn, &queries).await?;
    let count = holdings.get(&id).map_or(0, |holdings| holdings.counts_of(&holders[0]).held);

    let mut newest = Vec::new();
    if count > 0 {
        newest = store::of_holder(&mut conn, id, &holders[0], limit).await?;
    }
    let found = newest.len() as u32;
    if found < count.min(limit) {
        newest.extend(wallets::addressed(&mut conn, account, id, limit - found).await?);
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
/// spent.
#[boxed]
pub async fn add(cx: &CouponsContext, account: AccountId, code: &CouponCode) -> Result<()> {
    let coupon = by_code(cx, code).await?;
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

/// Invalidates the cached wallets of shoppers who ask again about an earlier win. The node that
/// made that win may have died between its commit and the invalidation.
pub(crate) async fn invalidate(cx: &CouponsContext, accounts: &[AccountId]) {
    cx.infra.cache.invalidate_now(accounts.iter().copied().map(WalletKey)).await;
}
