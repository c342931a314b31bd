//! Signs in and joins guests, and then fills the account's wallet with what was sent to it or won
//! by its guests.

use std::time::Instant;

use dibs_domain::{account::Shopper, device::Device, id::AccountId};
use dibs_infra::{Result, boxed};

use super::{context::JoiningContext, moving};
use crate::identity::{
    joins,
    login_codes::{self, CodeAttempt, SignedIn},
    second_factor,
    sessions::SessionId,
};

/// Signs in with a code, in place of the `present` session. When this returns, the wallet has
/// what was sent to the address, and what a joined guest had won, unless MySQL is stalling.
#[boxed]
pub async fn sign_in_by_code(
    cx: &JoiningContext,
    attempt: &CodeAttempt,
    present: Option<(SessionId, Shopper)>,
    device: Device,
) -> Result<SignedIn> {
    let began = Instant::now();
    let signed_in = login_codes::redeem(&cx.identity, attempt, present, device).await?;
    // An earlier sign-in may have committed a join and then failed, so this never skips the move.
    moving::now(cx, signed_in.account, began).await;
    Ok(signed_in)
}

/// Finishes a sign-in with its token and a second factor's code, and fills the wallet as
/// [`sign_in_by_code`] does.
#[boxed]
pub async fn sign_in_by_second_factor(
    cx: &JoiningContext,
    token: &str,
    code: &str,
    present: Option<(SessionId, Shopper)>,
    device: Device,
) -> Result<SignedIn> {
    let began = Instant::now();
    let signed_in = second_factor::sign_in(&cx.identity, (token, code), present, device).await?;
    moving::now(cx, signed_in.account, began).await;
    Ok(signed_in)
}

/// Ends a guest's sessions, and gives what it has to the full account that it has signed in to. It
/// does nothing if that is no longer a live guest.
#[boxed]
pub async fn join_guest(cx: &JoiningContext, guest: AccountId, account: AccountId) -> Result<()> {
    let began = Instant::now();
    if joins::join(&cx.infra, guest, account).await? {
        moving::now(cx, account, began).await;
    }
    Ok(())
}

/// Puts into an account's wallet what was sent to its addresses, its number or its customer id.
/// `began` is when the request started on the work that proved them.
#[boxed]
pub async fn fill_wallet(cx: &JoiningContext, account: AccountId, began: Instant) {
    moving::now(cx, account, began).await;
}
