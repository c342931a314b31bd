//! Decides whether an account may have a session after a password, a code or a reset link alone.

use std::collections::HashMap;

use dibs_domain::{
    id::AccountId,
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::{
    Infra, Result, boxed,
    db::{Columns, Tx},
    sql::Sql,
};

use super::pending;
use crate::identity::{accounts::Grant, context::IdentityContext};

/// Proves that an account has no second factor, or has just passed it. No full session can be
/// opened without one.
#[derive(Clone, Copy)]
pub struct Cleared(AccountId);

impl Cleared {
    /// Clears an account that becomes a full one in this very transaction, and so has no factor.
    pub(in crate::identity) fn of_new_account(account: AccountId) -> Self {
        Self(account)
    }

    pub(super) fn after_right_code(account: AccountId) -> Self {
        Self(account)
    }

    pub fn account(self) -> AccountId {
        self.0
    }
}

/// What an account's row says about opening a session.
#[derive(Clone, Copy)]
pub enum Access {
    Cleared(Cleared),
    NeedsFactor(Grant),
    Disabled,
}

impl Access {
    /// Returns the proof that a session may be opened, or the refusal that says what is in the way.
    pub fn require(self, infra: &Infra) -> Result<Cleared, Refusal> {
        match self {
            Self::Cleared(cleared) => Ok(cleared),
            Self::NeedsFactor(grant) => Err(pending::refusal(infra, grant)),
            Self::Disabled => Err(Code::Forbidden.because(Reason::AccountDisabled)),
        }
    }
}

/// Reads the accounts under a shared lock, which keeps them from being disabled, deleted, or given
/// another address or a second factor until the transaction ends.
pub async fn hold_accounts(tx: &mut Tx, ids: &[AccountId]) -> Result<HashMap<AccountId, Access>> {
    let found = read(tx, ids, " LOCK IN SHARE MODE").await?;
    Ok(found.into_iter().map(|(grant, access)| (grant.account, access)).collect())
}

/// Locks a grant's account. It refuses if the password has changed since the grant was given.
pub async fn lock_account(tx: &mut Tx, grant: Grant) -> Result<Access> {
    match read(tx, &[grant.account], " FOR UPDATE").await?.pop() {
        Some((current, access)) if current == grant => Ok(access),
        _ => Err(pending::ended().into()),
    }
}

/// Refuses as opening a session for this grant would, for a caller that has things to do first.
#[boxed]
pub async fn check_grant(cx: &IdentityContext, grant: Grant) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let access = lock_account(&mut tx, grant).await?;
    tx.commit().await?;
    access.require(&cx.infra)?;
    Ok(())
}

async fn read(tx: &mut Tx, ids: &[AccountId], lock: &'static str) -> Result<Vec<(Grant, Access)>> {
    let select = Sql::new(
        "SELECT id, password_version, is_disabled, has_second_factor FROM accounts FORCE INDEX (PRIMARY) WHERE id",
    );
    let select = select.among(ids.iter().map(|id| id.0)).then(lock);
    let mut found = Vec::new();
    for row in select.fetch(tx).await? {
        let account = AccountId(row.number("id")?);
        let grant = Grant { account, password_version: row.number("password_version")? };
        let access = if row.number::<u32>("is_disabled")? > 0 {
            Access::Disabled
        } else if row.number::<u32>("has_second_factor")? > 0 {
            Access::NeedsFactor(grant)
        } else {
            Access::Cleared(Cleared(account))
        };
        found.push((grant, access));
    }
    Ok(found)
}
