//! Accounts, read through Redis.

use dibs_domain::{
    account::Shopper,
    id::{AccountId, ShopId},
};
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

/// Refuses with `forbidden` if the account is another shop's customer.
pub async fn require_reach(cx: &IdentityContext, account: AccountId, shop: ShopId) -> Result<()> {
    let kind = get(cx, account).await?.kind;
    Ok(Shopper { account, kind }.require_reach(shop)?)
}
