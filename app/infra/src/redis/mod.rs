//! Redis is disposable, so a call to it has an answer or none: never an error to pass on.
//!
//! The first call that meets silence takes the connection away. Those in flight and later ones then
//! have no answer at once, so waits do not add up. Only a task in the background finds out whether
//! Redis is back, so no request pays for that.

mod config;
mod connection;

use std::{
    fmt::Display,
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use redis::{
    Cmd, ErrorKind, FromRedisValue, Pipeline, RedisResult, RetryMethod, ScriptInvocation,
    ServerErrorKind,
};
use tokio::{
    runtime::Handle,
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

pub use self::config::RedisConfig;
use self::connection::RedisConnection;

const TIMEOUT: Duration = Duration::from_millis(750);
/// The time limit for connecting. It is long, since several Sentinels or nodes may have to be
/// tried.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const PROBE_EVERY: Duration = Duration::from_millis(250);

/// A handle to Redis that reconnects by itself. Its calls return `None` while Redis is down.
#[derive(Clone)]
pub struct Redis {
    live: watch::Sender<Option<Live>>,
    prefix: Arc<str>,
}

/// The current connection.
#[derive(Clone)]
struct Live {
    conn: RedisConnection,
    since: Instant,
    /// This is cancelled when the connection fails, which ends the calls in flight.
    lost: CancellationToken,
}

impl Redis {
    /// Starts connecting, and returns after the first try, whatever came of it. A task on `runtime`
    /// keeps the connection up until `closed` is cancelled.
    pub async fn start(
        config: RedisConfig,
        prefix: &str,
        runtime: &Handle,
        closed: &CancellationToken,
    ) -> Self {
        let redis = Self { live: watch::Sender::new(None), prefix: prefix.into() };
        let mut tried = redis.live.subscribe();
        runtime.spawn(closed.clone().run_until_cancelled_owned(redis.clone().keep_up(config)));
        _ = tried.changed().await;
        redis
    }

    /// Puts this installation's prefix before a key's name.
    pub fn key(&self, name: impl Display) -> String {
        format!("{}{name}", self.prefix)
    }

    /// Returns the age of the connection, or `None` while Redis is down. Anything older than that
    /// in Redis may be from a backup.
    pub fn up_for(&self) -> Option<Duration> {
        self.live.borrow().as_ref().map(|live| live.since.elapsed())
    }

    pub async fn command<T: FromRedisValue>(&self, command: &Cmd) -> Option<T> {
        self.call(|mut conn| async move { command.query_async(&mut conn).await }).await
    }

    pub async fn pipeline(&self, pipeline: &Pipeline) -> Option<()> {
        self.call(|conn| conn.run(pipeline)).await
    }

    pub async fn script<T: FromRedisValue>(&self, script: &ScriptInvocation<'_>) -> Option<T> {
        self.call(|mut conn| async move { script.invoke_async(&mut conn).await }).await
    }

    /// Reads several keys with `MGET`. If Redis does not answer, every value is `None`.
    pub async fn values<T: FromRedisValue>(&self, keys: &[String]) -> Vec<Option<T>> {
        let mut values: Vec<Option<T>> = Vec::new();
        if !keys.is_empty() {
            values = self.command(redis::cmd("MGET").arg(keys)).await.unwrap_or_default();
        }
        values.resize_with(keys.len(), || None);
        values
    }

    /// Makes one call under the time limit. An error that means an outage ends the connection.
    async fn call<T, F>(&self, call: impl FnOnce(RedisConnection) -> F) -> Option<T>
    where
        F: Future<Output = RedisResult<T>>,
    {
        let Live { conn, since, lost } = self.live.borrow().clone()?;
        let error = match lost.run_until_cancelled(within(TIMEOUT, Box::pin(call(conn)))).await? {
            Ok(answer) => return Some(answer),
            Err(error) => error,
        };
        // The error's details can quote a cached secret, so they are not logged.
        // A Cluster's client reports a master that it cannot reach as an error of its own, and a
        // Cluster that is down aborts a transaction.
        let outages = [ErrorKind::Client, ErrorKind::Server(ServerErrorKind::ExecAbort)];
        let is_about_the_call = !error.is_io_error() && !outages.contains(&error.kind());
        if is_about_the_call && matches!(error.retry_method(), RetryMethod::NoRetry) {
            tracing::error!("Redis refused a call: {}", error.code().unwrap_or(error.category()));
        } else if self
            .live
            .send_if_modified(|now| now.take_if(|live| live.since == since).is_some())
        {
            lost.cancel();
            tracing::warn!("the connection to Redis failed: {}", error.category());
        }
        None
    }

    /// Connects, probes until the connection fails, and connects again, for ever.
    async fn keep_up(self, config: RedisConfig) {
        let mut was_up = true;
        loop {
            match within(CONNECT_TIMEOUT, self.connect(&config)).await {
                Ok(conn) => {
                    if !std::mem::replace(&mut was_up, true) {
                        tracing::info!("Redis is back");
                    }
                    let (since, lost) = (Instant::now(), CancellationToken::new());
                    self.live.send_replace(Some(Live { conn, since, lost }));
                    while self.pipeline(&self.probe()).await.is_some() {
                        sleep(PROBE_EVERY).await;
                    }
                    self.live.send_replace(None);
                }
                Err(error) => {
                    if std::mem::replace(&mut was_up, false) {
                        tracing::error!("Redis is down, so Dibs goes on through MySQL: {error}");
                    }
                    self.live.send_replace(None);
                    sleep(PROBE_EVERY).await;
                }
            }
        }
    }

    async fn connect(&self, config: &RedisConfig) -> RedisResult<RedisConnection> {
        let conn = config.connect(TIMEOUT).await?;
        within(TIMEOUT, conn.clone().run(&self.probe())).await.map(|()| conn)
    }

    /// Builds the health check: a write and a ping. A Redis that is full, or has become a replica,
    /// still answers a ping, but not a write. In a Cluster, the ping goes to every master.
    fn probe(&self) -> Pipeline {
        redis::pipe().set_ex(self.key("probe"), 1, 10).ping().clone()
    }
}

async fn within<T>(limit: Duration, call: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
    timeout(limit, call).await.map_err(io::Error::from)?
}
