//! Redis is disposable, so a call to it has an answer or none: never an error to pass on.

use std::{
    fmt::Display,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use redis::{
    Client, Cmd, ConnectionInfo, FromRedisValue, Pipeline, RedisResult, ScriptInvocation,
    aio::{ConnectionManager, ConnectionManagerConfig},
};

const TIMEOUT: Duration = Duration::from_millis(750);
/// After a failure, one call in each such while finds out whether Redis is back.
const REST: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Redis {
    manager: ConnectionManager,
    prefix: Arc<str>,
    resting_until: Arc<Mutex<Option<Instant>>>,
}

impl Redis {
    pub fn new(info: ConnectionInfo, prefix: &str) -> RedisResult<Self> {
        let tcp = info.tcp_settings().clone().set_nodelay(true);
        let config = ConnectionManagerConfig::new()
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT))
            .set_number_of_retries(0);
        let client = Client::open(info.set_tcp_settings(tcp))?;
        let manager = ConnectionManager::new_lazy_with_config(client, config)?;
        Ok(Self { manager, prefix: prefix.into(), resting_until: Arc::default() })
    }

    pub fn key(&self, name: impl Display) -> String {
        format!("{}{name}", self.prefix)
    }

    pub async fn command<T: FromRedisValue>(&self, command: &Cmd) -> Option<T> {
        self.call(command.query_async(&mut self.manager.clone())).await
    }

    pub async fn pipeline(&self, pipeline: &Pipeline) -> Option<()> {
        self.call(pipeline.exec_async(&mut self.manager.clone())).await
    }

    pub async fn script<T: FromRedisValue>(&self, script: &ScriptInvocation<'_>) -> Option<T> {
        self.call(script.invoke_async(&mut self.manager.clone())).await
    }

    async fn call<T>(&self, call: impl Future<Output = RedisResult<T>>) -> Option<T> {
        let resting_until = || self.resting_until.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(until) = resting_until().as_mut() {
            if Instant::now() < *until {
                return None;
            }
            *until = Instant::now() + REST;
        }
        match call.await {
            Ok(answer) => {
                if resting_until().take().is_some() {
                    tracing::info!("Redis is back");
                }
                Some(answer)
            }
            Err(error) => {
                if resting_until().replace(Instant::now() + REST).is_none() {
                    tracing::warn!(%error, "Redis is unavailable; going on through MySQL");
                }
                None
            }
        }
    }
}
