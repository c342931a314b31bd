//! Redis is disposable, so a call to it has an answer or none: never an error to pass on.
//!
//! The first call that meets silence takes the connection away, and later ones have no answer at
//! once. Only a task in the background finds out whether Redis is back, so no request pays for that.

use std::{
    fmt::Display,
    sync::Arc,
    time::{Duration, Instant},
};

use redis::{
    AsyncConnectionConfig, Client, Cmd, ConnectionInfo, FromRedisValue, Pipeline, RedisResult,
    ScriptInvocation, aio::MultiplexedConnection,
};
use tokio::{runtime::Handle, sync::watch, time::sleep};
use tokio_util::sync::CancellationToken;

const TIMEOUT: Duration = Duration::from_millis(750);
const PROBE_EVERY: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Redis {
    live: watch::Sender<Option<Live>>,
    prefix: Arc<str>,
}

#[derive(Clone)]
struct Live {
    conn: MultiplexedConnection,
    since: Instant,
}

impl Redis {
    /// Returns after the first try to connect, whatever came of it. The connection is kept up on
    /// `runtime`, until `closed`.
    pub async fn start(
        info: ConnectionInfo,
        prefix: &str,
        runtime: &Handle,
        closed: &CancellationToken,
    ) -> RedisResult<Self> {
        let tcp = info.tcp_settings().clone().set_nodelay(true);
        let client = Client::open(info.set_tcp_settings(tcp))?;
        let redis = Self { live: watch::Sender::new(None), prefix: prefix.into() };
        let mut tried = redis.live.subscribe();
        runtime.spawn(closed.clone().run_until_cancelled_owned(redis.clone().keep_up(client)));
        _ = tried.changed().await;
        Ok(redis)
    }

    pub fn key(&self, name: impl Display) -> String {
        format!("{}{name}", self.prefix)
    }

    /// `None` while it is out. What it held before this may be from a backup.
    pub fn up_for(&self) -> Option<Duration> {
        self.live.borrow().as_ref().map(|live| live.since.elapsed())
    }

    pub async fn command<T: FromRedisValue>(&self, command: &Cmd) -> Option<T> {
        self.call(|mut conn| async move { command.query_async(&mut conn).await }).await
    }

    pub async fn pipeline(&self, pipeline: &Pipeline) -> Option<()> {
        self.call(|mut conn| async move { pipeline.exec_async(&mut conn).await }).await
    }

    pub async fn script<T: FromRedisValue>(&self, script: &ScriptInvocation<'_>) -> Option<T> {
        self.call(|mut conn| async move { script.invoke_async(&mut conn).await }).await
    }

    /// With no answer, every one is missing.
    pub async fn values<T: FromRedisValue>(&self, keys: &[String]) -> Vec<Option<T>> {
        let mut values: Vec<Option<T>> = Vec::new();
        if !keys.is_empty() {
            values = self.command(redis::cmd("MGET").arg(keys)).await.unwrap_or_default();
        }
        values.resize_with(keys.len(), || None);
        values
    }

    async fn call<T, F>(&self, call: impl FnOnce(MultiplexedConnection) -> F) -> Option<T>
    where
        F: Future<Output = RedisResult<T>>,
    {
        let Live { conn, since } = self.live.borrow().clone()?;
        let error = match call(conn).await {
            Ok(answer) => return Some(answer),
            Err(error) => error,
        };
        // The error's details can quote a cached value, and so a coupon's code.
        if !error.is_io_error() && !error.is_unrecoverable_error() {
            tracing::error!("Redis refused a call: {}", error.code().unwrap_or(error.category()));
        } else if self.live.send_if_modified(|now| now.take_if(|it| it.since == since).is_some()) {
            tracing::warn!("the connection to Redis failed: {}", error.category());
        }
        None
    }

    async fn keep_up(self, client: Client) {
        let mut was_up = true;
        loop {
            match self.connect(&client).await {
                Ok(conn) => {
                    if !std::mem::replace(&mut was_up, true) {
                        tracing::info!("Redis is back");
                    }
                    self.live.send_replace(Some(Live { conn, since: Instant::now() }));
                    while self.command::<()>(&self.probe()).await.is_some() {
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

    async fn connect(&self, client: &Client) -> RedisResult<MultiplexedConnection> {
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT));
        let mut conn = client.get_multiplexed_async_connection_with_config(&config).await?;
        self.probe().exec_async(&mut conn).await.map(|()| conn)
    }

    /// A write, since a Redis that is full, or has become a replica, still answers a ping.
    fn probe(&self) -> Cmd {
        Cmd::set_ex(self.key("probe"), 1, 10)
    }
}
