//! Finds the cached sessions that were deleted or cut short in MySQL by hand, with no revocation.

use std::{collections::HashSet, sync::PoisonError};

use dibs_infra::{Result, batcher::MAX_BATCH, sql::Sql};
use sqlx::Row;

use super::store::{self, SessionId};
use crate::identity::IdentityContext;

/// Checks the next thousand of this node's cached sessions against MySQL, and revokes those that
/// are gone or have expired there. Returns how many it revoked.
pub async fn reconcile(cx: &IdentityContext) -> Result<u64> {
    let cache = &cx.sessions;
    let mut ids = {
        let mut unchecked = cache.unchecked.lock().unwrap_or_else(PoisonError::into_inner);
        if unchecked.is_empty() {
            unchecked.extend(cache.live(cx.infra.now()));
        }
        let rest = unchecked.len().saturating_sub(MAX_BATCH);
        unchecked.split_off(rest)
    };
    if ids.is_empty() {
        return Ok(0);
    }
    // One statement, or a session that ends in the ordinary way could be in neither table.
    let select = Sql::new(
        "SELECT id FROM sessions FORCE INDEX (PRIMARY) WHERE expires_at > UTC_TIMESTAMP(3) AND id",
    )
    .among(&ids)
    .then(" UNION ALL SELECT session_id FROM session_revocations WHERE session_id")
    .among(&ids);
    let mut conn = cx.infra.db.conn().await?;
    let rows = select.fetch(&mut conn).await?;
    let stored = rows.iter().map(|row| row.try_get(0)).collect::<Result<HashSet<&[u8]>, _>>()?;
    ids.retain(|id: &SessionId| !stored.contains(&id[..]));
    store::record_revocations(&mut conn, &ids).await?;
    cache.ended.add(&ids);
    Ok(ids.len() as u64)
}
