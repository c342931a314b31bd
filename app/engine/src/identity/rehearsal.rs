//! Makes shoppers in bulk, for load rehearsals.

use dibs_domain::id::AccountId;
use dibs_infra::{Result, boxed};

use super::{
    accounts, addresses,
    context::IdentityContext,
    sessions::{self, LIFETIME, Session, SessionId},
};

const MAX_AT_ONCE: usize = 5_000;

/// Makes up to [`MAX_AT_ONCE`] verified, signed-in accounts with no usable password.
#[boxed]
pub async fn seed(cx: &IdentityContext, count: usize) -> Result<Vec<SessionId>> {
    let ids = cx.infra.ids.take(count.min(MAX_AT_ONCE)).await?;
    let ids: Vec<AccountId> = ids.into_iter().map(AccountId).collect();
    // No mail can ever reach this domain.
    let emails: Vec<_> =
        ids.iter().map(|id| (format!("shopper-{id}@rehearsal.invalid"), *id)).collect();
    let now = cx.infra.now();
    let session = |&account| (rand::random(), Session { account, expires_at: now + LIFETIME });
    let opened: Vec<(SessionId, Session)> = ids.iter().map(session).collect();

    let mut tx = cx.infra.db.begin().await?;
    accounts::insert_rehearsal(&mut tx, &emails, now).await?;
    addresses::insert(&mut tx, &emails).await?;
    sessions::insert(&mut tx, &opened).await?;
    tx.commit().await?;
    Ok(opened.into_iter().map(|(id, _)| id).collect())
}
