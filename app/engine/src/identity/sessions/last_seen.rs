//! Records roughly when each full account's session was last used, with no write in any request.
//!
//! A session in use is looked up again whenever this node's copy of it expires. That look-up notes
//! its id in memory, and a timer stores the notes.

use std::{
    collections::HashSet,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use dibs_domain::account::AccountKind;
use dibs_infra::{Infra, Result, batcher::MAX_BATCH};
use jiff::{SignedDuration, Timestamp};

use super::{
    lifetimes::LIFETIME,
    store::{self, Session, SessionId},
};

/// Each node stores at most one batch of notes in this time, so a crowd costs MySQL little.
pub const STORE_EVERY: Duration = Duration::from_secs(2);
/// A session's row is written at most this often.
const PRECISION: SignedDuration = SignedDuration::from_hours(1);
/// Any further session is left for its next look-up.
const MAX_NOTED: usize = 100_000;

/// The sessions that this node has seen, and has yet to record.
#[derive(Default)]
pub struct SeenSessions(Mutex<HashSet<SessionId>>);

impl SeenSessions {
    pub fn note(&self, id: SessionId, session: &Session, now: Timestamp) {
        if session.kind == AccountKind::Full && now > session.expires_at - LIFETIME + PRECISION {
            let mut noted = self.noted();
            if noted.len() < MAX_NOTED {
                noted.insert(id);
            }
        }
    }

    /// Stores one batch of the notes.
    pub async fn store_batch(&self, infra: &Infra) -> Result<()> {
        let ids = Vec::from_iter(self.noted().extract_if(|_| true).take(MAX_BATCH));
        if ids.is_empty() {
            return Ok(());
        }
        let now = infra.now();
        store::set_seen(&mut *infra.db.conn().await?, &ids, now - PRECISION, now).await
    }

    fn noted(&self) -> MutexGuard<'_, HashSet<SessionId>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
