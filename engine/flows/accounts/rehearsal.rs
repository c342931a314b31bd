//! Shoppers in bulk, for load rehearsals.

use dibs_domain::id::AccountId;

use super::sessions::LIFETIME;
use crate::{
    Engine, Result, Session, SessionId,
    owners::{accounts, sessions},
};

pub const MAX_AT_ONCE: usize = 5_000;

/// Makes up to [`MAX_AT_ONCE`] verified, signed-in accounts with no usable password.
pub async fn seed(engine: &Engine, count: usize) -> Result<Vec<SessionId>> {
    let ids = engine.ids.take(count.min(MAX_AT_ONCE)).await?;
    let ids: Vec<AccountId> = ids.into_iter().map(AccountId).collect();
    let now = engine.now();
    let session = |&account| (rand::random(), Session { account, expires_at: now + LIFETIME });
    let opened: Vec<(SessionId, Session)> = ids.iter().map(session).collect();

    let mut tx = engine.db.begin().await?;
    accounts::insert_rehearsal(&mut tx, &ids, now).await?;
    sessions::insert(&mut tx, &opened).await?;
    tx.commit().await?;
    Ok(opened.into_iter().map(|(id, _)| id).collect())
}
