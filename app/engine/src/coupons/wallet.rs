//! A shopper's coupons.

use dibs_domain::{
    code::CouponCode,
    coupon::{Coupon, WalletSection},
    holder::Holder,
    id::{AccountId, TemplateId},
    refusal::{Code, Reason},
};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage};

use super::{
    context::CouponsContext,
    store::{self, WalletKey, wallets},
    templates::{self, CouponDetails},
};
use crate::{
    identity::{accounts, email},
    shops,
};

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

/// Returns up to `limit` of the coupons that an account holds of one template, newest first.
#[boxed]
pub async fn wins(
    cx: &CouponsContext,
    account: AccountId,
    id: TemplateId,
    limit: u32,
) -> Result<Vec<Coupon>> {
    store::of_holder(&mut *cx.infra.db.conn().await?, id, &Holder::Account(account), limit).await
}

/// Finds the coupon that a private link shows. Anyone who knows the code may see it.
#[boxed]
pub async fn by_code(cx: &CouponsContext, code: &CouponCode) -> Result<Coupon> {
    store::by_code(&mut *cx.infra.db.conn().await?, code).await
}

/// Puts the coupon behind a private link into a wallet, if it is in none yet.
#[boxed]
pub async fn add(cx: &CouponsContext, account: AccountId, code: &CouponCode) -> Result<()> {
    let coupon = by_code(cx, code).await?;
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

/// Verifies the address behind a link, and adds the coupons that were sent to it.
#[boxed]
pub async fn verify_email(cx: &CouponsContext, account: AccountId, token: &str) -> Result<()> {
    let address = email::verify(&cx.identity, account, token).await?;
    fill_wallet(cx, account, &address).await
}

/// Invalidates the cached wallets of shoppers who ask again about an earlier win. The node that
/// made that win may have died between its commit and the invalidation.
pub(crate) async fn invalidate(cx: &CouponsContext, accounts: &[AccountId]) {
    cx.infra.cache.invalidate_now(accounts.iter().copied().map(WalletKey)).await;
}
