//! Opens sessions. Only a [`NewSession`] can be stored, and a full account's takes a [`Cleared`],
//! so no way of signing in can skip a second factor.

use std::collections::HashMap;

use dibs_domain::{
    account::AccountKind,
    device::Device,
    id::{AccountId, ShopId},
};
use dibs_infra::{Result, boxed, db::Tx};
use jiff::Timestamp;

use super::{
    lifetimes,
    store::{self, Session, SessionId},
};
use crate::identity::{
    IdentityContext,
    accounts::Grant,
    second_factor::{self, Cleared},
};

/// The most sessions that one account has. One more sign-in ends the oldest.
pub const MAX_PER_ACCOUNT: u32 = 100;

/// A session that is not yet stored.
#[derive(Clone, Copy)]
pub struct NewSession {
    id: SessionId,
    session: Session,
    device: Device,
}

impl NewSession {
    pub fn full(cleared: Cleared, device: Device, now: Timestamp) -> Self {
        Self { device, ..Self::of(cleared.account(), AccountKind::Full, now) }
    }

    pub fn guest(account: AccountId, now: Timestamp) -> Self {
        Self::of(account, AccountKind::Guest, now)
    }

    pub fn customer(account: AccountId, shop: ShopId, now: Timestamp) -> Self {
        Self::of(account, AccountKind::Customer(shop), now)
    }

    /// The id is the time in seconds and 96 random bits, so that a crowd's inserts into the primary
    /// key stay close together.
    fn of(account: AccountId, kind: AccountKind, now: Timestamp) -> Self {
        let mut id: SessionId = rand::random();
        id[..4].copy_from_slice(&(now.as_second() as u32).to_be_bytes());
        let session = Session { account, kind, expires_at: now + lifetimes::of(kind) };
        Self { id, session, device: Device::default() }
    }

    pub fn with_id(self, id: SessionId) -> Self {
        Self { id, ..self }
    }

    pub fn id(&self) -> SessionId {
        self.id
    }

    pub fn session(&self) -> Session {
        self.session
    }
}

/// Stores sessions, deferred. For accounts that may have others, call [`make_room`] first.
pub fn insert(tx: &mut Tx, sessions: &[NewSession]) {
    store::insert_rows(tx, sessions.iter().map(|new| (new.id, new.session, new.device)));
}

/// Ends the oldest sessions of those accounts that would pass [`MAX_PER_ACCOUNT`]. An account is
/// named once for each session that it is about to get.
pub async fn make_room(tx: &mut Tx, opening: &[AccountId]) -> Result<()> {
    if opening.is_empty() {
        return Ok(());
    }
    let mut counts: HashMap<AccountId, u32> = store::counts(tx, opening).await?;
    for account in opening {
        *counts.entry(*account).or_default() += 1;
    }
    counts.retain(|_, count| *count > MAX_PER_ACCOUNT);
    let excess =
        Vec::from_iter(counts.into_iter().map(|(id, count)| (id, count - MAX_PER_ACCOUNT)));
    let oldest = store::oldest(tx, &excess).await?;
    if !oldest.is_empty() {
        store::revoke(tx, &oldest);
    }
    Ok(())
}

/// Opens a session for a grant. It refuses if the account has a second factor, and if the password
/// has changed or the account was disabled since, so a sign-in that raced with any of those gets no
/// session.
#[boxed]
pub async fn open(cx: &IdentityContext, id: SessionId, grant: Grant, device: Device) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let cleared = second_factor::lock_account(&mut tx, grant).await?.require(&cx.infra)?;
    make_room(&mut tx, &[grant.account]).await?;
    insert(&mut tx, &[NewSession::full(cleared, device, cx.infra.now()).with_id(id)]);
    tx.commit().await
}
