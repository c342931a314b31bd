//! Polls the revocations, so that a session which ended on another node ends on this one too.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use dibs_infra::{Error, Result, db::Utc};
use jiff::Timestamp;

use super::{last_seen::STORE_EVERY, revocations::EndedSessions, store::SessionId};
use crate::identity::IdentityContext;

const POLL_EVERY: Duration = Duration::from_secs(1);
/// How long one poll is good for. A node that was frozen, or cut off from MySQL, for longer than
/// this trusts no cached session.
const CURRENT_FOR: Duration = Duration::from_secs(4);
/// A row becomes visible some time after it is stamped, so each poll looks this far back.
const OVERLAP: Duration = Duration::from_secs(60);

async fn poll_revocations(cx: Arc<IdentityContext>) -> Result<()> {
    let EndedSessions { polled_at_seconds, made_at, current_until_ms, .. } = &cx.sessions.ended;
    let current_until = made_at.elapsed() + CURRENT_FOR;
    let last = Timestamp::from_second(polled_at_seconds.load(Ordering::Relaxed));
    let now = cx.infra.db.now().await?;
    let select =
        sqlx::query_scalar("SELECT session_id FROM session_revocations WHERE revoked_at > ?");
    let select = select.bind(Utc(last.map_err(Error::failed)? - OVERLAP));
    let rows: Vec<Vec<u8>> = select.fetch_all(&mut *cx.infra.db.conn().await?).await?;
    let ids: Vec<SessionId> = rows.into_iter().filter_map(|id| id.try_into().ok()).collect();
    cx.sessions.ended.add(&ids);
    polled_at_seconds.store(now.as_second(), Ordering::Relaxed);
    current_until_ms.store(current_until.as_millis() as u64, Ordering::Release);
    Ok(())
}

/// Polls once, and then every second. `cx` must be on the batches' connections: a poll that fell
/// behind a crowd would send that whole crowd to MySQL for its sessions. It also starts the timer
/// that records which sessions were seen.
pub async fn start_polling(cx: &Arc<IdentityContext>) -> Result<()> {
    poll_revocations(cx.clone()).await?;
    cx.infra.background.repeat(POLL_EVERY, cx.clone(), poll_revocations);
    cx.infra.background.repeat(STORE_EVERY, cx.clone(), |cx: Arc<IdentityContext>| async move {
        cx.sessions.seen.store_batch(&cx.infra).await
    });
    Ok(())
}
