//! Opens and ends sessions.

use dibs_domain::{account::AccountKind, id::AccountId, refusal::Code};
use dibs_infra::{Result, boxed, db::Tx};
use jiff::{SignedDuration, Timestamp};

use super::store::{self, Session, SessionId};
use crate::identity::{
    IdentityContext,
    accounts::{self, Grant},
};

pub const LIFETIME: SignedDuration = SignedDuration::from_hours(90 * 24);
/// A guest cannot sign in again, so its session lasts as long as browsers keep a cookie.
pub const GUEST_LIFETIME: SignedDuration = SignedDuration::from_hours(400 * 24);

/// Makes a session with a new id, which is not yet stored. The id is the time in seconds and 96
/// random bits, so that a crowd's inserts into the primary key stay close together.
pub fn draft(account: AccountId, kind: AccountKind, now: Timestamp) -> (SessionId, Session) {
    let mut id: SessionId = rand::random();
    id[..4].copy_from_slice(&(now.as_second() as u32).to_be_bytes());
    let lifetime = if kind == AccountKind::Guest { GUEST_LIFETIME } else { LIFETIME };
    (id, Session { account, kind, expires_at: now + lifetime })
}

/// Opens a session for each account, and returns their ids in order. The insert is deferred.
pub async fn open_all(
    tx: &mut Tx,
    accounts: &[(AccountId, AccountKind)],
    now: Timestamp,
) -> Result<Vec<SessionId>> {
    let opened = Vec::from_iter(accounts.iter().map(|&(account, kind)| draft(account, kind, now)));
    store::insert(tx, &opened);
    Ok(opened.into_iter().map(|(id, _)| id).collect())
}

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
    let expires_at = cx.infra.now() + LIFETIME;
    let session = Session { account: grant.account, kind: AccountKind::Full, expires_at };
    store::insert(&mut tx, &[(id, session)]);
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
    end_others(tx, account, None).await
}

/// Ends every session of an account but `keep`. Its row must be locked, as for [`end_all`].
pub async fn end_others(tx: &mut Tx, account: AccountId, keep: Option<SessionId>) -> Result<()> {
    let mut ids = store::of_account(tx, account).await?;
    ids.retain(|id| Some(*id) != keep);
    store::revoke(tx, &ids).await
}
