//! Makes a guest of a stranger who presses Grab.
//!
//! The request that makes a guest never claims. So whoever wins has sent the guest's cookie back,
//! and no win can be left with a guest whose cookie was lost, replaced or refused.

use dibs_domain::{
    account::{AccountKind, Shopper},
    guards::Guards,
    id::ClaimableId,
};
use dibs_engine::{Result, claims};
use dibs_web::{RequestContext, server_functions};
use http::HeaderValue;

/// True if a stranger may take part without proving anything.
fn admits_guests(guards: Guards) -> bool {
    guards.needs(AccountKind::Guest, false, false).is_none()
}

/// Returns the caller. A stranger to the shop first becomes a guest, if the claimable admits guests
/// and is open. The second value is then the `Set-Cookie` value that signs them in.
pub async fn shopper_or_guest(
    cx: &RequestContext,
    claimable: ClaimableId,
) -> Result<(Shopper, Option<HeaderValue>)> {
    let caller = cx.maybe_shopper()?;
    if caller.is_none_or(|caller| matches!(caller.kind, AccountKind::Customer(_))) {
        let status = claims::status(&cx.engine().claims, claimable).await?;
        if admits_guests(status.guards) && !caller.is_some_and(|it| it.may_reach(status.shop)) {
            status.phase.require_open()?;
            let (guest, cookie) = Box::pin(cx.with_new_guest()).await?;
            return Ok((guest.shopper()?, Some(cookie)));
        }
    }
    Ok((cx.shopper()?, None))
}

/// Does the same in a server function, whose answer then carries a new guest's cookie.
pub async fn caller_or_guest(cx: &RequestContext, claimable: ClaimableId) -> Result<Shopper> {
    let (shopper, cookie) = shopper_or_guest(cx, claimable).await?;
    if let Some(cookie) = cookie {
        server_functions::set_cookie(cookie);
    }
    Ok(shopper)
}
