//! The second step of a sign-in, which checks the code and opens the session.

use dibs_domain::{
    account::{AccountKind, Shopper},
    device::Device,
    id::AccountId,
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::{Result, db::Tx};

use super::{
    factor::TypedCode,
    gate::{self, Access, Cleared},
    pending, store,
};
use crate::identity::{
    accounts, addresses,
    context::IdentityContext,
    jobs::{self, FactorEvent},
    login_codes::{self, SignedIn},
    sessions::{self, NewSession, SessionId},
};

/// Finishes the sign-in of `token` with an app's code or a recovery code. The `present` session
/// ends, and if it is a guest's, the guest joins the account.
///
/// Tries are decided under the lock on the account's row, so all nodes share their limit, and only
/// one of two racing sign-ins can use a code.
pub async fn sign_in(
    cx: &IdentityContext,
    (token, typed): (&str, &str),
    present: Option<(SessionId, Shopper)>,
    device: Device,
) -> Result<SignedIn> {
    let (secret, now) = (&cx.infra.secret, cx.infra.now());
    let grant = pending::open(&cx.infra, token)?;
    let (account, code) = (grant.account, TypedCode::parse(typed).map_err(refusal)?);
    let mut tx = cx.infra.db.begin().await?;
    let Access::NeedsFactor(_) = gate::lock_account(&mut tx, grant).await? else {
        return Err(pending::ended().into());
    };
    let mut factor = store::lock(&mut tx, account).await?.ok_or_else(pending::ended)?;
    factor.require_no_wait(&code, now).map_err(refusal)?;

    // The id follows from the token and the code, so the second post of a double tap finds the
    // session of the first, whose answer the browser may have thrown away.
    let plain = login_codes::without_fillers(typed);
    let session: SessionId = secret.key(&format!("second factor session {token} {plain}"));
    if sessions::stored(&mut tx, session).await?.is_some() {
        return Ok(SignedIn { account, session });
    }

    let verdict = factor.spend(secret, &code, now);
    store::save(&mut tx, &factor);
    let event = match (&verdict, &code) {
        (Ok(()), TypedCode::Recovery(_)) => Some(FactorEvent::RecoveryCodeUsed),
        (Err(Reason::SecondFactorLocked { .. }), _) => Some(FactorEvent::Locked),
        _ => None,
    };
    if let Some(event) = event {
        jobs::tell_of_factor(&mut tx, account, factor.language, event).await?;
    }
    if verdict.is_ok() {
        end_present(&mut tx, present, account).await?;
        sessions::make_room(&mut tx, &[account]).await?;
        let new = NewSession::full(Cleared::after_right_code(account), device, now);
        sessions::insert(&mut tx, &[new.with_id(session)]);
    }
    // A wrong try is answered only once it is counted.
    tx.commit().await?;
    verdict.map_err(refusal)?;
    Ok(SignedIn { account, session })
}

async fn end_present(
    tx: &mut Tx,
    present: Option<(SessionId, Shopper)>,
    account: AccountId,
) -> Result<()> {
    let Some((session, shopper)) = present else { return Ok(()) };
    if shopper.kind == AccountKind::Guest && accounts::retire_guest(tx, shopper.account).await? {
        addresses::join_guests(tx, &[(shopper.account, account)]).await?;
    }
    sessions::revoke(tx, &[session]);
    Ok(())
}

fn refusal(reason: Reason) -> Refusal {
    let is_locked = matches!(reason, Reason::SecondFactorLocked { .. });
    let code = if is_locked { Code::RateLimited } else { Code::Unauthenticated };
    code.because(reason).at("code")
}
