//! Finds sessions in batches, so that a crowd arriving at a cold node costs few queries.

use std::{collections::HashMap, sync::Arc};

use dibs_domain::account::AccountKind;
use dibs_infra::{Error, Infra, Result, boxed, cache::jittered};
use jiff::Timestamp;

use super::{
    cache::{REDIS_LIFETIME, SessionCache},
    store::{self, Session, SessionId},
};
use crate::identity::{IdentityContext, guests};

/// Returns a session, unless it has expired or ended. It looks in this process, then in Redis, and
/// then in MySQL.
pub async fn find(cx: &IdentityContext, id: SessionId) -> Result<Option<Session>> {
    let session = match cx.sessions.get(&id) {
        Some(session) => Some(session),
        None => find_elsewhere(&cx.sessions, id).await?,
    };
    Ok(session.filter(|it| it.expires_at > cx.infra.now() && !cx.sessions.ended.contains(&id)))
}

#[boxed]
async fn find_elsewhere(cache: &Arc<SessionCache>, id: SessionId) -> Result<Option<Session>> {
    cache.lookups.submit(cache, (), id, look_up).await
}

/// Looks up one batch of sessions, and caches those that it finds in this process.
async fn look_up(
    cache: Arc<SessionCache>,
    (): (),
    ids: Vec<SessionId>,
) -> Result<Vec<Result<Option<Session>>>> {
    let mut found = from_redis(&cache.infra, &ids).await;
    // Without a recent poll of revocations, a session in Redis may have ended. Ask MySQL.
    if !cache.ended.is_current() {
        found.clear();
    }
    let missing: Vec<SessionId> =
        ids.iter().filter(|id| !found.contains_key(*id)).copied().collect();
    if !missing.is_empty() {
        found.extend(from_mysql(&cache.infra, &missing).await?);
    }
    let now = cache.infra.now();
    for (id, session) in &found {
        cache.insert(*id, *session);
        cache.seen.note(*id, session, now);
    }
    Ok(ids.iter().map(|id| Ok(found.get(id).copied())).collect())
}

fn key(infra: &Infra, id: &SessionId) -> String {
    infra.redis.key(format_args!("session:{}", hex::encode(id)))
}

async fn from_redis(infra: &Infra, ids: &[SessionId]) -> HashMap<SessionId, Session> {
    let keys: Vec<String> = ids.iter().map(|id| key(infra, id)).collect();
    // An entry from an old backup of Redis may have outlived the record of its revocation.
    let oldest = infra.now() - REDIS_LIFETIME;
    let fresh = |(id, entry): (&SessionId, Option<Vec<u8>>)| {
        let (loaded_at, session): (Timestamp, Session) = serde_json::from_slice(&entry?).ok()?;
        (loaded_at > oldest).then_some((*id, session))
    };
    ids.iter().zip(infra.redis.values(&keys).await).filter_map(fresh).collect()
}

/// Reads sessions from MySQL, and copies them to Redis.
async fn from_mysql(infra: &Infra, ids: &[SessionId]) -> Result<Vec<(SessionId, Session)>> {
    let loaded_at = infra.now();
    let mut conn = infra.db.conn().await?;
    let mut sessions = store::among(&mut conn, ids).await?;
    let mut guest_ids = Vec::new();
    for (_, session) in &sessions {
        guest_ids.extend((session.kind == AccountKind::Guest).then_some(session.account));
    }
    if guests::mark_seen(&mut conn, &guest_ids, loaded_at).await? {
        // The sweep may have deleted one of them just before.
        sessions = store::among(&mut conn, ids).await?;
    }
    drop(conn);
    let mut fill = redis::pipe();
    for (id, session) in &sessions {
        let entry = serde_json::to_vec(&(loaded_at, session)).map_err(Error::failed)?;
        fill.set_ex(key(infra, id), entry, jittered(REDIS_LIFETIME).as_secs()).ignore();
    }
    if !sessions.is_empty() {
        // Nobody need wait for this, since a copy that comes late or never is as good as none.
        let redis = infra.redis.clone();
        infra.background.spawn(async move { _ = redis.pipeline(&fill).await });
    }
    Ok(sessions)
}
