//! Accounts, read through Redis.

use dibs_domain::id::AccountId;
use dibs_infra::{Result, boxed};

use super::store::{self, Account, AccountKey};
use crate::identity::context::IdentityContext;

/// Returns an account from Redis, or else from MySQL.
#[boxed]
pub async fn get(cx: &IdentityContext, id: AccountId) -> Result<Account> {
    cx.infra
        .cache
        .get(AccountKey(id), async { store::fresh(&mut *cx.infra.db.conn().await?, id).await })
        .await
}
