//! Asks for the second factor again before it is replaced or removed. Otherwise a borrowed browser
//! with a saved password, or with the mailbox open, would be enough to take the account for good.

use dibs_domain::{
    refusal::{Code, Reason, Refusal},
    text,
};
use dibs_infra::{Result, db::Tx};

use super::{
    factor::TypedCode,
    store::{self, LockedFactor},
};
use crate::identity::{
    confirmation,
    context::IdentityContext,
    jobs::{self, FactorEvent},
    sessions::{self, SessionId},
};

const FIELD: &str = "second_factor_code";

/// What a caller brings to show that they have the account's present factor.
#[derive(Clone, Copy)]
pub struct Recheck<'a> {
    /// The caller's session. One that has only just begun has passed the factor, and needs no code,
    /// so someone who signs in with their last recovery code can still set up a new app.
    pub session: Option<SessionId>,
    /// The app's code or a recovery code, as typed. It may be empty.
    pub code: &'a str,
}

/// Hands `tx` back if the caller has the factor, with any code used up. A wrong code is counted as
/// at a sign-in, so that commits `tx`, which must have changed nothing yet.
pub async fn pass(
    cx: &IdentityContext,
    mut tx: Tx,
    factor: &mut LockedFactor,
    given: &Recheck<'_>,
) -> Result<Tx> {
    let now = cx.infra.now();
    // No cached copy will do, since adding the factor may have ended this session a moment ago.
    if let Some(id) = given.session
        && let Some(session) = sessions::stored(&mut tx, id).await?
        && confirmation::is_recent(&session, now)
    {
        return Ok(tx);
    }
    let typed = text::filled(given.code).ok_or(Reason::NotSecondFactorCode);
    let code = typed.and_then(TypedCode::parse).map_err(refusal)?;
    factor.require_no_wait(&code, now).map_err(refusal)?;
    let verdict = factor.spend(&cx.infra.secret, &code, now);
    store::save(&mut tx, factor);
    let Err(reason) = verdict else { return Ok(tx) };
    if matches!(reason, Reason::SecondFactorLocked { .. }) {
        jobs::tell_of_factor(&mut tx, factor.account, factor.language, FactorEvent::Locked).await?;
    }
    tx.commit().await?;
    Err(refusal(reason).into())
}

fn refusal(reason: Reason) -> Refusal {
    let is_locked = matches!(reason, Reason::SecondFactorLocked { .. });
    let code = if is_locked { Code::RateLimited } else { Code::Invalid };
    code.because(reason).at(FIELD)
}
