//! Reads a sign-in link for its page, and uses it.

use std::{sync::Arc, time::Instant};

use dibs_domain::{
    account::{AccountKind, Shopper},
    id::AccountId,
    refusal::Code,
    shop::Shop,
};
use dibs_infra::{Result, boxed};

use super::{
    batch,
    context::SignInLinksContext,
    link::{self, Attempt, BrowserId, Link},
};
use crate::{
    identity::{accounts, sessions::SessionId},
    joining, shops,
};

/// Holds what a link's page needs. It does not say whether the link has been used.
pub struct Preview {
    pub shop: Arc<Shop>,
    pub next: String,
    pub has_expired: bool,
    /// True if the caller is already signed in as the link's customer.
    pub is_signed_in: bool,
}

/// Reads a token and spends nothing. One that this site did not make is `not_found`.
#[boxed]
pub async fn preview(
    cx: &SignInLinksContext,
    token: &str,
    caller: Option<Shopper>,
) -> Result<Preview> {
    let link: Link = cx.queue.seal.open_json(token).ok_or(Code::NotFound)?;
    let shop = shops::active(&cx.shops, link.shop).await?;
    let is_signed_in = match caller {
        Some(Shopper { account, kind }) if kind == AccountKind::Customer(link.shop) => {
            accounts::get(&cx.identity, account).await?.customer == Some(link.customer)
        }
        _ => false,
    };
    let has_expired = link.expires_at <= cx.queue.infra.now();
    Ok(Preview { shop, next: link.next, has_expired, is_signed_in })
}

/// Uses a token: opens a session for its customer, whose account it makes if need be, and ends the
/// session that it `replaces`. Only the `browser` that used a token may send it again, and gets the
/// same session while that lasts.
#[boxed]
pub async fn redeem(
    cx: &SignInLinksContext,
    token: &str,
    browser: Option<BrowserId>,
    replaces: Option<SessionId>,
) -> Result<(AccountId, SessionId)> {
    let began = Instant::now();
    let link = cx.queue.seal.open_json::<Link>(token.trim());
    let link =
        link.filter(|link| link.expires_at > cx.queue.infra.now()).ok_or_else(link::spent)?;
    shops::active(&cx.shops, link.shop).await?;
    let attempt = Attempt { link, browser, replaces };
    let (account, session) = cx.queue.waiting.submit(&cx.queue, (), attempt, batch::run).await?;
    joining::fill_wallet(&cx.joining, account, began).await;
    Ok((account, session))
}
