//! Opens and ends sessions.

use dibs_domain::{id::AccountId, refusal::Code};
use dibs_infra::{Result, boxed, db::Tx};
use jiff::SignedDuration;

use super::store::{self, Session, SessionId};
use crate::identity::{
    IdentityContext,
    accounts::{self, Grant},
};

pub const LIFETIME: SignedDuration = SignedDuration::from_hours(90 * 24);

/// Opens a session for a grant. It refuses if the password has changed or the account was disabled
/// since, so a sign-in that raced with either gets no session.
#[boxed]
pub async fn open(cx: &IdentityContext, id: SessionId, grant: Grant) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    if accounts::hold_password_version(&mut tx, grant.account).await?
        != Some(grant.password_version)
    {
        return Err(Code::Unauthenticated.into());
    }
    let session = Session { account: grant.account, expires_at: cx.infra.now() + LIFETIME };
    store::insert(&mut tx, &[(id, session)]).await?;
    tx.commit().await
}

#[boxed]
pub async fn end(cx: &IdentityContext, id: SessionId) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    store::revoke(&mut tx, &[id]).await?;
    tx.commit().await
}

/// Ends every session of an account. Its row must be locked, so that no sign-in slips past.
pub async fn end_all(tx: &mut Tx, account: AccountId) -> Result<()> {
    let ids = store::of_account(tx, account).await?;
    store::revoke(tx, &ids).await
}
