//! The ways in which an account comes by what it did not win itself.

use dibs_domain::{account::Shopper, contact::Contact, id::AccountId};
use dibs_infra::{Result, boxed};

use super::{context::JoiningContext, moving};
use crate::identity::{
    joins,
    login_codes::{self, CodeAttempt, SignedIn},
    sessions::SessionId,
};

/// Signs in with a code, in place of the `present` session. If that verifies the address or joins a
/// guest, the wallet has their coupons when this returns.
#[boxed]
pub async fn sign_in_by_code(
    cx: &JoiningContext,
    attempt: &CodeAttempt,
    present: Option<(SessionId, Shopper)>,
) -> Result<SignedIn> {
    let signed_in = login_codes::redeem(&cx.identity, attempt, present).await?;
    if signed_in.newly_verified.is_some() || signed_in.joined_guest.is_some() {
        moving::now(cx, signed_in.account).await;
    }
    Ok(signed_in)
}

/// Ends a guest's sessions, and gives what it has to the full account that it has signed in to. It
/// does nothing if that is no longer a live guest.
#[boxed]
pub async fn join_guest(cx: &JoiningContext, guest: AccountId, account: AccountId) -> Result<()> {
    if joins::join(&cx.infra, guest, account).await? {
        moving::now(cx, account).await;
    }
    Ok(())
}

/// Puts into an account's wallet what was sent to an address or a number that it has just verified.
#[boxed]
pub async fn fill_wallet(
    cx: &JoiningContext,
    account: AccountId,
    _contact: &Contact,
) -> Result<()> {
    moving::now(cx, account).await;
    Ok(())
}

/// Puts into the wallet of a shop's customer what that shop gave to their id before they first
/// signed in. If that fails, their next sign-in does it.
#[boxed]
pub async fn fill_customer_wallet(cx: &JoiningContext, account: AccountId) -> Result<()> {
    moving::now(cx, account).await;
    Ok(())
}
