//! This node's copies of sessions, and its list of those that have ended.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use dibs_infra::{Infra, batcher::Batcher, cache::jittered};
use jiff::Timestamp;

use super::{
    last_seen::SeenSessions,
    revocations::EndedSessions,
    store::{Session, SessionId, SessionKey},
};

pub const REDIS_LIFETIME: Duration = Duration::from_secs(10 * 60);
const LOCAL_LIFETIME: Duration = Duration::from_secs(10 * 60);
const MAX_IN_PROCESS: usize = 250_000;

pub struct SessionCache {
    /// The connections for look-ups. Callers share a look-up, so it runs on these, whoever asks
    /// first.
    pub(super) infra: Infra,
    /// The cached sessions, each with the time at which its copy expires. A cache that kept the
    /// times itself would take far more memory.
    pub(super) known: quick_cache::sync::Cache<SessionId, (Session, Instant)>,
    pub(super) ended: EndedSessions,
    pub(super) seen: SeenSessions,
    /// The cached sessions that the current round of reconciliation has yet to check.
    pub(super) unchecked: Mutex<Vec<SessionId>>,
    pub(super) lookups: Batcher<(), SessionId, Option<Session>>,
}

impl SessionCache {
    pub(crate) fn new(infra: &Infra) -> Self {
        let ended = EndedSessions::default();
        let ids = ended.ids.clone();
        // This node need not wait for its own next poll.
        infra.cache.on_invalidate(move |SessionKey(id)| ids.insert(*id, ()));
        Self {
            infra: infra.clone(),
            known: quick_cache::sync::Cache::new(MAX_IN_PROCESS),
            ended,
            seen: SeenSessions::default(),
            unchecked: Mutex::default(),
            lookups: Batcher::new("sessions", &infra.background),
        }
    }

    /// Returns the cached session, unless the copy has expired or this node's revocations are out
    /// of date. The caller must still check that the session has not ended.
    pub(super) fn get(&self, id: &SessionId) -> Option<Session> {
        let (session, until) = self.known.get(id)?;
        (Instant::now() < until && self.ended.is_current()).then_some(session)
    }

    pub(in crate::identity) fn insert(&self, id: SessionId, session: Session) {
        self.known.insert(id, (session, Instant::now() + jittered(LOCAL_LIFETIME)));
    }

    /// Lists the cached sessions that have not expired, and whose copies have not either.
    pub(super) fn live(&self, now: Timestamp) -> impl Iterator<Item = SessionId> {
        let moment = Instant::now();
        let known = self.known.iter();
        known
            .filter(move |(_, (session, until))| moment < *until && session.expires_at > now)
            .map(|(id, _)| id)
    }
}
