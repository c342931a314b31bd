//! Ends sessions.

use dibs_domain::id::AccountId;
use dibs_infra::{Result, boxed, db::Tx};

use super::store::{self, SessionId};
use crate::identity::IdentityContext;

#[boxed]
pub async fn end(cx: &IdentityContext, id: SessionId) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    store::revoke(&mut tx, &[id]);
    tx.commit().await
}

/// Ends every session of these accounts. Their rows must be locked, so that no sign-in slips past.
pub async fn end_all(tx: &mut Tx, accounts: &[AccountId]) -> Result<()> {
    let ids = store::of_accounts(tx, accounts).await?;
    store::revoke(tx, &ids);
    Ok(())
}

/// Ends every session of an account but `keep`. Its row must be locked, as for [`end_all`].
pub async fn end_others(tx: &mut Tx, account: AccountId, keep: Option<SessionId>) -> Result<()> {
    let mut ids = store::of_accounts(tx, &[account]).await?;
    ids.retain(|id| Some(*id) != keep);
    store::revoke(tx, &ids);
    Ok(())
}
