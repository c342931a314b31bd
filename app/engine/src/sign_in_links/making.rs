//! Makes a sign-in link's token.

use dibs_domain::{
    reference,
    refusal::{At, Reason},
    text,
};
use dibs_infra::Result;

use super::{
    context::SignInLinksContext,
    link::{LIFETIME, Link, MAX_NEXT_BYTES},
};
use crate::shops::ManagerAuth;

/// Returns a token that signs in the shop's `customer` once. The engine knows no page's address, so
/// the caller must have checked that `next` is a page of that shop.
pub fn make(
    cx: &SignInLinksContext,
    auth: &ManagerAuth,
    customer: &str,
    next: &str,
) -> Result<String> {
    let customer = text::line(customer, reference::MAX_CHARS).at("customer")?;
    if next.len() > MAX_NEXT_BYTES {
        return Err(Reason::TooLong { max: MAX_NEXT_BYTES as i64 }.at("next").into());
    }
    let expires_at = cx.queue.infra.now() + LIFETIME;
    let (id, shop) = (rand::random(), auth.shop().id);
    Ok(cx.queue.seal.seal_json(&Link { id, shop, customer, next: next.to_owned(), expires_at }))
}
