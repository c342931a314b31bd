//! A pooled connection whose every statement has a time limit, and that is safe to abandon.

use futures_util::{
    FutureExt, StreamExt, TryFutureExt, TryStreamExt,
    future::BoxFuture,
    stream::{self, BoxStream},
};
use sqlx::{
    AssertSqlSafe, Connection, Either, Execute, Executor, MySql, MySqlConnection, SqlStr,
    mysql::{MySqlQueryResult, MySqlRow, MySqlStatement, MySqlTypeInfo},
    pool::PoolConnection,
};
use std::{io, time::Duration};
use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, timeout},
};

use super::{breaker::CircuitBreaker, session::Session};
use crate::{
    batcher,
    error::{LOCK_TIMEOUT, is_data_disk_full, is_not_primary, mysql_error_number},
};

/// About the most SQL that is sent in one round trip. It is far below any server's
/// `max_allowed_packet`.
pub(crate) const SEND_BYTES: usize = 2 << 20;
/// The time limit for a statement of a job or a report, which nobody is waiting for.
pub(super) const LONG_TIMEOUT: Duration = Duration::from_secs(60);
const RETURN_TIMEOUT: Duration = Duration::from_secs(3);
const ROLLBACK: &str = "ROLLBACK; SET SESSION wait_timeout = DEFAULT";

#[derive(Debug)]
pub struct Conn {
    /// This is `None` only while the `Conn` is being destroyed.
    pooled: Option<PoolConnection<MySql>>,
    /// Counts this connection against the public's share of the pool, if it came from that share.
    _crowd_permit: Option<OwnedSemaphorePermit>,
    breaker: CircuitBreaker,
    /// What the breaker's `up_since` was when this left the pool. No statement runs once it differs.
    up_since: Instant,
    statement_timeout: Duration,
    pub(super) is_in_transaction: bool,
    /// True if the connection can only be closed: a statement was sent and its end never seen, or
    /// its server has turned out to be no primary.
    pub(super) is_lost: bool,
    /// The statements that are held back to be sent with the next one. Only a transaction adds any,
    /// and a settable clock.
    pub(super) deferred: Vec<String>,
    /// The session to stop if the connection is lost. Without one, its statement runs to its end.
    pub(super) session: Option<Box<Session>>,
}

impl Conn {
    pub(super) fn new(
        pooled: PoolConnection<MySql>,
        crowd_permit: Option<OwnedSemaphorePermit>,
        (breaker, up_since): (CircuitBreaker, Instant),
        statement_timeout: Duration,
    ) -> Self {
        Self {
            pooled: Some(pooled),
            _crowd_permit: crowd_permit,
            breaker,
            up_since,
            statement_timeout,
            is_in_transaction: false,
            is_lost: false,
            deferred: Vec::new(),
            session: None,
        }
    }

    /// Runs a statement in one round trip with the deferred ones, or in several if they are too
    /// long for one.
    pub(crate) async fn send(&mut self, statement: String) -> sqlx::Result<Vec<MySqlRow>> {
        Ok(self.exchange(statement).await?.into_iter().filter_map(Either::right).collect())
    }

    /// Does as [`Self::send`], but after each statement's rows it also returns that statement's end.
    pub(crate) async fn exchange(
        &mut self,
        statement: String,
    ) -> sqlx::Result<Vec<Either<MySqlQueryResult, MySqlRow>>> {
        let has_deferred = !self.deferred.is_empty();
        self.deferred.push(statement);
        let mut steps = Vec::new();
        for part in batcher::split(std::mem::take(&mut self.deferred), SEND_BYTES, String::len) {
            let sql = AssertSqlSafe(part.join(";"));
            let outcome =
                self.run_with_timeout(|conn| conn.fetch_many(sql).try_collect().boxed()).await;
            self.is_lost |= has_deferred && outcome.is_err();
            steps = outcome?;
        }
        Ok(steps)
    }

    /// Sends any deferred statements in a round trip of their own, and then calls `run`.
    async fn run_after_deferred<'c, T>(
        &'c mut self,
        run: impl FnOnce(&'c mut MySqlConnection) -> BoxFuture<'c, sqlx::Result<T>>,
    ) -> sqlx::Result<T> {
        if !self.deferred.is_empty() {
            // A caller must not take another statement's duplicate key for its own.
            self.send("DO 0".into()).await.map_err(|error| match error.as_database_error() {
                Some(cause) if cause.is_unique_violation() => {
                    sqlx::Error::Protocol("a deferred insert met a duplicate".into())
                }
                _ => error,
            })?;
        }
        self.run_with_timeout(run).await
    }

    /// Calls `run` under the time limit and the circuit breaker. The connection counts as lost
    /// until MySQL has answered, so it is safe to cancel this future.
    async fn run_with_timeout<'c, T>(
        &'c mut self,
        run: impl FnOnce(&'c mut MySqlConnection) -> BoxFuture<'c, sqlx::Result<T>>,
    ) -> sqlx::Result<T> {
        let lost = || io::Error::from(io::ErrorKind::NotConnected);
        let pooled = self.pooled.as_mut().filter(|_| !self.is_lost).ok_or_else(lost)?;
        self.is_lost = true;
        let running = timeout(self.statement_timeout, run(pooled));
        let outcome = self.breaker.while_up(self.up_since, running).await;
        let outcome =
            outcome.ok_or_else(lost)?.unwrap_or_else(|late| Err(io::Error::from(late).into()));
        self.is_lost = matches!(outcome, Err(sqlx::Error::Io(_) | sqlx::Error::Protocol(_)));
        if outcome.as_ref().is_err_and(is_not_primary) {
            self.is_lost = true;
            self.breaker.doubt.notify_one();
        }
        outcome.map_err(|error| diagnose(&self.breaker, error))
    }
}

/// Notes a full disk. While commits are known to stall, it turns a time-out into the error of an
/// outage, so that the log does not blame locks for what it has already explained.
fn diagnose(breaker: &CircuitBreaker, error: sqlx::Error) -> sqlx::Error {
    if is_data_disk_full(&error) {
        breaker.writes.note_full();
    }
    let is_timeout = mysql_error_number(&error) == Some(LOCK_TIMEOUT)
        || matches!(&error, sqlx::Error::Io(cause) if cause.kind() == io::ErrorKind::TimedOut);
    if is_timeout && breaker.writes.is_stalled() {
        return io::Error::from(io::ErrorKind::NotConnected).into();
    }
    error
}

impl<'c> Executor<'c> for &'c mut Conn {
    type Database = MySql;

    /// Runs a query, and reads its whole answer before giving out any of it.
    fn fetch_many<'e, 'q: 'e, E>(
        self,
        query: E,
    ) -> BoxStream<'e, sqlx::Result<Either<MySqlQueryResult, MySqlRow>>>
    where
        'c: 'e,
        E: 'q + Execute<'q, MySql>,
    {
        self.run_after_deferred(|conn| conn.fetch_many(query).try_collect::<Vec<_>>().boxed())
            .map_ok(|steps| stream::iter(steps).map(Ok))
            .try_flatten_stream()
            .boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E>(
        self,
        query: E,
    ) -> BoxFuture<'e, sqlx::Result<Option<MySqlRow>>>
    where
        'c: 'e,
        E: 'q + Execute<'q, MySql>,
    {
        self.run_after_deferred(|conn| conn.fetch_optional(query)).boxed()
    }

    fn prepare_with<'e>(
        self,
        sql: SqlStr,
        parameters: &'e [MySqlTypeInfo],
    ) -> BoxFuture<'e, sqlx::Result<MySqlStatement>>
    where
        'c: 'e,
    {
        self.run_after_deferred(|conn| conn.prepare_with(sql, parameters)).boxed()
    }
}

/// A connection never returns to the pool inside a transaction or a statement.
impl Drop for Conn {
    fn drop(&mut self) {
        let Some(mut pooled) = self.pooled.take() else { return };
        if self.is_lost {
            // MySQL may still be at work on it. Keeping its place in the pool meanwhile stops a
            // slow server from being given ever more to do.
            let (breaker, since, session) =
                (self.breaker.clone(), self.up_since, self.session.take());
            tokio::spawn(async move {
                let stop = async {
                    if let Some(session) = session {
                        session.stop().await;
                    }
                    std::future::pending::<()>().await;
                };
                // The ping is answered, or fails, once the statement is over.
                tokio::select! {
                    _ = breaker.while_up(since, timeout(LONG_TIMEOUT, pooled.ping())) => {}
                    () = stop => {}
                }
                drop(pooled.detach());
            });
            return;
        }
        let must_roll_back = self.is_in_transaction;
        tokio::spawn(async move {
            if must_roll_back
                && !matches!(timeout(RETURN_TIMEOUT, pooled.execute(ROLLBACK)).await, Ok(Ok(_)))
            {
                return drop(pooled.detach());
            }
            // Left to itself, the pool would wait for ever for a last ping's answer.
            _ = timeout(RETURN_TIMEOUT, pooled.return_to_pool()).await;
        });
    }
}
