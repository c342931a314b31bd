//! The mail that Dibs sends, and unsubscribing from a shop's.

use std::{sync::Arc, time::Duration};

use dibs_domain::{
    coupon::Shelf,
    holder::Holder,
    id::{AccountId, CouponId, ShopId},
    locale::Locale,
    refusal::{Code, Reason},
    shop::Shop,
};

use super::{
    accounts::{email, recovery},
    wallet,
};
use crate::{
    Engine, Letter, Localizer, Result, Secret,
    mechanisms::{jobs::Next, mailer::Mail, seal::Seal},
    owners::{accounts, addresses, coupons, shops},
};

/// Longer than other jobs wait, since a list may have left a million of these.
const WHILE_SUSPENDED: Duration = Duration::from_secs(3 * 60 * 60);

/// If not, mail is written to a folder and reaches nobody.
pub fn is_set_up(engine: &Engine) -> bool {
    engine.mailer.has_server()
}

/// That it was sent, or else that it will soon expire.
pub(super) async fn coupon(
    engine: &Engine,
    localizer: &dyn Localizer,
    id: CouponId,
    is_expiring: bool,
) -> Result<Next> {
    let coupon = coupons::by_ids(&mut *engine.db.conn().await?, &[id]).await?.pop();
    let Some(coupon) = coupon.filter(|coupon| coupon.shelf(engine.now()) == Shelf::Usable) else {
        return Ok(Next::Done);
    };
    let to = match (&coupon.holder, coupon.wallet) {
        (Some(Holder::Email(address)), _) => Some(address.clone()),
        (_, Some(account)) => accounts::get(engine, account).await?.verified_email(),
        _ => None,
    };
    let Some(to) = to else { return Ok(Next::Done) };
    let described = wallet::describe(engine, coupon).await?;
    let (shop, is_called_off) =
        (&described.shop, is_expiring && described.spec.expiry_notice_days.is_none());
    if is_called_off
        || addresses::is_unsubscribed(&mut *engine.db.conn().await?, shop.id, &to).await?
    {
        return Ok(Next::Done);
    }
    if shop.is_suspended {
        return Ok(Next::Again(WHILE_SUSPENDED));
    }
    let link =
        localizer.unsubscribe_link(&unsubscribe_seal(engine).await?.close_json(&(shop.id, &to)));
    let (subject, body) = localizer.letter(
        shop.language,
        Letter::Coupon { described: &described, is_expiring, unsubscribe_link: &link },
    );
    let (id, from_name) = (
        format!("{}-{id}", if is_expiring { "expiry" } else { "coupon" }),
        Some(shop.name.clone()),
    );
    engine
        .mailer
        .send(Mail { id, to, from_name, subject, body, unsubscribe_link: Some(link) })
        .await
}

pub(super) async fn verification(
    engine: &Engine,
    localizer: &dyn Localizer,
    id: AccountId,
    language: Locale,
    nonce: u32,
) -> Result<Next> {
    let account = accounts::fresh(&mut *engine.db.conn().await?, id).await?;
    let Some(to) = account.email.filter(|_| !account.is_email_verified) else {
        return Ok(Next::Done);
    };
    let letter =
        Letter::VerifyEmail { username: &account.username, token: &email::token(engine, id, &to) };
    plain(engine, format!("verify-{id}-{nonce}"), to, localizer.letter(language, letter)).await
}

/// Whether anyone has the address is found out only here, where the asker cannot time it.
pub(super) async fn reset(
    engine: &Engine,
    localizer: &dyn Localizer,
    to: &str,
    language: Locale,
    nonce: u32,
) -> Result<Next> {
    let Some(found) = accounts::credentials(&mut *engine.db.conn().await?, to).await? else {
        return Ok(Next::Done);
    };
    let username = accounts::get(engine, found.account).await?.username;
    let letter =
        Letter::ResetPassword { username: &username, token: &recovery::token(engine, &found, to) };
    plain(
        engine,
        format!("reset-{}-{nonce}", found.account),
        to.to_owned(),
        localizer.letter(language, letter),
    )
    .await
}

/// For what a shopper has asked to hear of, so a shop's unsubscribes don't apply.
pub(super) async fn from_shop(
    engine: &Engine,
    id: String,
    (shop, account): (&Shop, AccountId),
    (subject, body): (String, String),
) -> Result<Next> {
    let Some(to) = accounts::get(engine, account).await?.verified_email() else {
        return Ok(Next::Done);
    };
    let from_name = Some(shop.name.clone());
    engine.mailer.send(Mail { id, to, from_name, subject, body, unsubscribe_link: None }).await
}

pub(super) async fn plain(
    engine: &Engine,
    id: String,
    to: String,
    (subject, body): (String, String),
) -> Result<Next> {
    engine
        .mailer
        .send(Mail { id, to, from_name: None, subject, body, unsubscribe_link: None })
        .await
}

/// The shop and the address that an unsubscribe link is about. The link never expires.
pub async fn subscription(engine: &Engine, token: &str) -> Result<(Arc<Shop>, String)> {
    let opened: Option<(ShopId, String)> = unsubscribe_seal(engine).await?.open_json(token);
    let (shop, address) = opened.ok_or(Code::NotFound.because(Reason::BadLink))?;
    Ok((shops::get(engine, shop).await?, address))
}

pub async fn unsubscribe(engine: &Engine, token: &str) -> Result<()> {
    let (shop, address) = subscription(engine, token).await?;
    addresses::unsubscribe(&mut *engine.db.conn().await?, shop.id, &address).await
}

async fn unsubscribe_seal(engine: &Engine) -> Result<Seal> {
    Ok(Seal::new(&Secret::lasting(&mut *engine.db.conn().await?).await?, "unsubscribe"))
}
