//! A transaction, with the statements and cache invalidations that wait for its commit.

use std::{
    ops::{Deref, DerefMut},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use futures_util::future::BoxFuture;

use super::{conn::Conn, invalidation::Invalidation};
use crate::{
    Result,
    cache::{CacheKey, SharedCache},
    inserted,
};

/// Commits, and undoes the short `wait_timeout` that `Db::begin` set.
const COMMIT: &str = "COMMIT; SET SESSION wait_timeout = DEFAULT";

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// A transaction, which is rolled back unless it is committed.
pub struct Tx {
    conn: Box<Conn>,
    /// Tells this transaction from every other in the process, so that a lock can be tied to it.
    pub(super) id: u64,
    cache: Option<Arc<SharedCache>>,
    /// The cache entries to invalidate after the commit.
    stale_keys: Vec<Box<dyn CacheKey>>,
}

impl Tx {
    /// Starts a transaction. The statement `begin` is sent together with its first real one.
    pub(super) fn start(mut conn: Box<Conn>, begin: &str, cache: Option<Arc<SharedCache>>) -> Self {
        conn.is_in_transaction = true;
        conn.deferred.push(begin.into());
        Self { conn, id: NEXT_ID.fetch_add(1, Ordering::Relaxed), cache, stale_keys: Vec::new() }
    }

    /// Holds back a statement that returns nothing, until the next statement or the commit. If it
    /// fails, so does that one, and the whole transaction.
    pub(crate) fn defer(&mut self, statement: String) {
        self.conn.deferred.push(statement);
    }

    /// Notes that a cached row has changed. Its entries are invalidated after the commit, and
    /// before the commit returns. A rollback leaves them alone.
    pub fn invalidate(&mut self, key: impl CacheKey) {
        assert!(self.cache.is_some(), "a cached row was changed through a pool that has no cache");
        self.stale_keys.push(Box::new(key));
    }

    /// Sends the deferred statements and commits, then invalidates the cache entries that were
    /// noted.
    pub async fn commit(mut self) -> Result<()> {
        self.send(COMMIT.into()).await?;
        if let Some(invalidation) = self.after_commit() {
            invalidation.await;
        }
        Ok(())
    }

    /// Commits, and does not wait for the caches to be invalidated. So a caller that serves many can
    /// go on to its next transaction while they wait for Redis.
    pub async fn commit_and_invalidate_aside(mut self) -> Result<Invalidation> {
        self.send(COMMIT.into()).await?;
        Ok(Invalidation::start(self.after_commit()))
    }

    /// Does as [`Self::commit_and_invalidate_aside`], or returns `None` with nothing written if a
    /// deferred insert broke a unique key.
    pub async fn commit_unless_duplicate(mut self) -> Result<Option<Invalidation>> {
        let is_committed = inserted(self.send(COMMIT.into()).await)?;
        // `send` marks the connection as lost on any error. After a duplicate key it is still
        // usable, so clear the mark, and dropping it will roll back.
        self.conn.is_lost = false;
        Ok(is_committed.then(|| Invalidation::start(self.after_commit())))
    }

    /// Returns what invalidates the caches, if there is anything to invalidate.
    fn after_commit(self) -> Option<BoxFuture<'static, ()>> {
        let Self { mut conn, cache, stale_keys, .. } = self;
        // The connection goes back to the pool first, since Redis may be slow to answer.
        conn.is_in_transaction = false;
        drop(conn);
        let cache = cache.filter(|_| !stale_keys.is_empty())?;
        Some(Box::pin(async move { cache.invalidate(stale_keys).await }))
    }
}

impl Deref for Tx {
    type Target = Conn;

    fn deref(&self) -> &Conn {
        &self.conn
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut Conn {
        &mut self.conn
    }
}
