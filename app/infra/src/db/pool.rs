//! The MySQL pool, and the limits that it puts on each connection.

use dibs_domain::refusal::Code;
use jiff::Timestamp;
use sqlx::{ConnectOptions, MySqlPool, mysql::MySqlConnectOptions};
use std::{sync::Arc, time::Duration};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout, timeout_at},
};

use super::{
    breaker::CircuitBreaker,
    columns::{Columns, Utc},
    conn::{Conn, LONG_TIMEOUT},
    pool_options::{self, ACQUIRE_TIMEOUT},
    session::{IDENTIFY, Session},
    tx::Tx,
    write_health::WriteFailure,
};
use crate::{Result, cache::SharedCache, clock::Clock, wait_budget};

const PUBLIC_CONNECTIONS: usize = 12;
/// The time limit for a statement that somebody is waiting for. It is above the wait for a lock.
pub(super) const STATEMENT_TIMEOUT: Duration = Duration::from_secs(4);
const SWEEP_ROWS: u64 = 1_000;
/// A read-only server refuses this, and so a connection finds out that its server was demoted.
const BEGIN_WRITING: &str = "SET SESSION wait_timeout = 4; START TRANSACTION READ WRITE";
const REQUIRE_PRIMARY: &str = "START TRANSACTION READ WRITE; ROLLBACK";

/// A handle to the MySQL pool. Clones share the pool, but may differ in their limits.
#[derive(Clone)]
pub struct Db {
    /// The part of the pool that requests from the public may use.
    public_permits: Arc<Semaphore>,
    is_for_public: bool,
    /// The cache whose entries a commit invalidates. Commands that run without Redis have none.
    cache: Option<Arc<SharedCache>>,
    clock: Clock,
    pub(super) pool: MySqlPool,
    pub(super) breaker: CircuitBreaker,
    statement_timeout: Duration,
}

impl Db {
    /// Makes a pool, which connects on first use.
    pub fn new(options: MySqlConnectOptions, breaker: CircuitBreaker) -> Self {
        let pool = pool_options::following(&breaker)
            // Statements hold secret values, which must stay out of the log.
            .connect_lazy_with(options.disable_statement_logging());
        Self {
            public_permits: Arc::new(Semaphore::new(PUBLIC_CONNECTIONS)),
            is_for_public: false,
            cache: None,
            clock: Clock::default(),
            pool,
            breaker,
            statement_timeout: STATEMENT_TIMEOUT,
        }
    }

    /// Makes this pool's commits invalidate entries in `cache`.
    pub(crate) fn invalidating(self, cache: &SharedCache) -> Self {
        Self { cache: Some(Arc::new(cache.clone())), ..self }
    }

    /// Makes MySQL take its time from `clock` on this pool's connections, if the clock is settable.
    pub(crate) fn with_clock(self, clock: &Clock) -> Self {
        Self { clock: clock.clone(), ..self }
    }

    /// Returns the same pool for requests from the public, which must leave a part of it free for
    /// all other work.
    pub fn for_public(&self) -> Self {
        Self { is_for_public: true, ..self.clone() }
    }

    /// Returns the same pool for jobs and reports, whose statements may be slow.
    pub fn with_long_timeout(&self) -> Self {
        self.with_timeout(LONG_TIMEOUT)
    }

    pub fn with_timeout(&self, statement_timeout: Duration) -> Self {
        Self { statement_timeout, ..self.clone() }
    }

    pub fn is_up(&self) -> bool {
        self.breaker.is_up()
    }

    /// Says why MySQL commits no writes, or `None` if it does, as far as this node knows.
    pub fn write_failure(&self) -> Option<WriteFailure> {
        self.breaker.writes.failure()
    }

    /// Takes a connection to the primary. It answers `busy` if MySQL is down, or none comes free in
    /// time. In a group it costs a round trip, so that not even one read follows a switchover.
    pub async fn conn(&self) -> Result<Box<Conn>> {
        let mut conn = self.acquire().await?;
        if self.breaker.is_in_group() {
            Box::pin(conn.send(REQUIRE_PRIMARY.into())).await?;
        }
        Ok(conn)
    }

    async fn acquire(&self) -> Result<Box<Conn>> {
        let since = self.breaker.up_since().ok_or(Code::Busy)?;
        let acquire = async {
            let deadline = Instant::now() + ACQUIRE_TIMEOUT;
            let crowd_permit = match self.is_for_public {
                true => Some(self.public_permit().await?),
                false => None,
            };
            let pooled = async {
                self.breaker.wait_for_lease().await;
                self.pool.acquire().await
            };
            Some((timeout_at(deadline, pooled).await.ok()?, crowd_permit))
        };
        // Unboxed, it would add its many kilobytes to the future of every caller.
        let acquired = self.breaker.while_up(since, Box::pin(acquire)).await.ok_or(Code::Busy)?;
        let (pooled, crowd_permit) = acquired.ok_or(sqlx::Error::PoolTimedOut)?;
        let breaker = (self.breaker.clone(), since);
        let mut conn = Conn::new(pooled?, crowd_permit, breaker, self.statement_timeout);
        conn.deferred.extend(self.clock.session_setting());
        Ok(Box::new(conn))
    }

    /// Takes a free permit, even for a request that has spent its wait budget, or else queues.
    async fn public_permit(&self) -> Option<OwnedSemaphorePermit> {
        if let Ok(permit) = self.public_permits.clone().try_acquire_owned() {
            return Some(permit);
        }
        // This timer starts after the budget's, so that a wait in vain leaves no budget.
        let queueing =
            async { timeout(ACQUIRE_TIMEOUT, self.public_permits.clone().acquire_owned()).await };
        wait_budget::spend(queueing).await?.ok()?.ok()
    }

    /// Takes a connection for a report. If the caller's future is dropped in a statement, or the
    /// time limit passes, MySQL is told to stop that statement. It costs one more round trip, and
    /// is only for reads.
    pub async fn stoppable_conn(&self) -> Result<Box<Conn>> {
        let mut conn = self.conn().await?;
        let rows = conn.send(IDENTIFY.into()).await?;
        if let Some(row) = rows.first() {
            let (id, server) = (row.number("id")?, row.text("server")?.to_owned());
            conn.session =
                Some(Box::new(Session { options: self.pool.connect_options(), id, server }));
        }
        Ok(conn)
    }

    /// Begins a READ COMMITTED transaction. If this node falls silent in it, MySQL hangs up after
    /// `wait_timeout`, and so frees its locks. `innodb_lock_wait_timeout` (2 s, which MySQL may
    /// overrun by 1 s) must stay below those 4 s. Otherwise another transaction of the frozen node
    /// could get the lock and hold it 4 s more.
    ///
    /// While commits stall, it answers `busy` at once. They would otherwise fill the pool, and stop
    /// reads too.
    pub async fn begin(&self) -> Result<Tx> {
        if self.breaker.writes.is_stalled() {
            return Err(Code::Busy.into());
        }
        Ok(Tx::start(self.acquire().await?, BEGIN_WRITING, self.cache.clone()))
    }

    /// Begins a read-only transaction that sees one moment throughout and locks nothing.
    pub async fn snapshot(&self) -> Result<Tx> {
        let start = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; \
                     START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";
        Ok(Tx::start(self.conn().await?, start, None))
    }

    pub async fn now(&self) -> Result<Timestamp> {
        now(&mut *self.conn().await?).await
    }

    /// Repeats a `DELETE … LIMIT ?` until it finds no more rows, so that it never holds many locks.
    pub async fn sweep(&self, delete: &'static str) -> Result<()> {
        let mut conn = self.with_long_timeout().conn().await?;
        while sqlx::query(delete).bind(SWEEP_ROWS).execute(&mut *conn).await?.rows_affected() > 0 {}
        Ok(())
    }

    /// Sweeps the rows of one id, with a `DELETE … WHERE column = ? LIMIT ?`.
    pub async fn sweep_of(&self, delete: &'static str, id: u64) -> Result<()> {
        let mut conn = self.with_long_timeout().conn().await?;
        let batch = || sqlx::query(delete).bind(id).bind(SWEEP_ROWS);
        while batch().execute(&mut *conn).await?.rows_affected() > 0 {}
        Ok(())
    }

    pub async fn close(&self) {
        _ = timeout(STATEMENT_TIMEOUT, self.pool.close()).await;
    }
}

/// Reads MySQL's clock, which is the one that decides every deadline.
pub async fn now(conn: &mut Conn) -> Result<Timestamp> {
    Ok(sqlx::query_scalar::<_, Utc>("SELECT UTC_TIMESTAMP(3)").fetch_one(conn).await?.0)
}
