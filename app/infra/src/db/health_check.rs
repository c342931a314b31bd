//! Checks MySQL over and over, on a connection of its own, and tells the circuit breaker which
//! server is the primary. The answers keep this node's clock right.
//!
//! A group's primary that is cut off, or has been replaced while it was frozen, still says that it
//! takes writes, and answers reads from old data. But nothing commits on it. So a member of a group
//! passes only by committing a write.

use std::time::Duration;

use jiff::Timestamp;
use sqlx::{MySqlConnection, mysql::MySqlConnectOptions};
use tokio::time::{Instant, sleep, timeout};

use super::{
    breaker::{CircuitBreaker, LEASE},
    pulse::{self, Pulse},
    server::{self, Server},
};
use crate::{clock::Clock, error::is_not_primary};

const PAUSE: Duration = Duration::from_millis(500);
/// The pause while MySQL is down, or a statement has found its server to be no primary.
const SHORT_PAUSE: Duration = Duration::from_millis(100);
/// How long a lone server may take to answer. A group gets a [`LEASE`], after which its answer
/// would be too old to use.
const TIMEOUT: Duration = Duration::from_millis(2_500);
/// How long a node that starts waits for a group's primary. An election fits in it.
const START_TIMEOUT: Duration = Duration::from_secs(30);

pub struct HealthCheck {
    breaker: CircuitBreaker,
    options: MySqlConnectOptions,
    clock: Clock,
    pulse: Pulse,
    /// The connection of the last check, if that passed.
    kept: Option<MySqlConnection>,
    /// Whether the last server that answered is in a group, even if it then failed the check.
    is_in_group: bool,
}

impl HealthCheck {
    /// Makes the first check, so that the primary is known before any pool connects. On a group, it
    /// goes on until that primary may be used.
    pub async fn start(
        breaker: &CircuitBreaker,
        options: &MySqlConnectOptions,
        clock: &Clock,
    ) -> Self {
        let (breaker, options, clock) = (breaker.clone(), options.clone(), clock.clone());
        let pulse = Pulse::random();
        let mut started = Self { breaker, options, clock, pulse, kept: None, is_in_group: false };
        started.check().await;
        let deadline = Instant::now() + START_TIMEOUT;
        while started.is_in_group && !started.breaker.is_up() && Instant::now() < deadline {
            sleep(SHORT_PAUSE).await;
            started.check().await;
        }
        // A connection belongs to the runtime that opened it, and `repeat` may run on another.
        Self { kept: None, ..started }
    }

    /// Checks for ever.
    pub async fn repeat(mut self) {
        loop {
            self.check().await;
            sleep(SHORT_PAUSE).await;
            let doubt = timeout(PAUSE - SHORT_PAUSE, self.breaker.doubt.notified());
            if self.breaker.is_up() && doubt.await.is_ok() {
                // Only a new connection shows where the proxy leads now.
                self.kept = None;
            }
        }
    }

    async fn check(&mut self) {
        let (began, limit) = (Instant::now(), if self.is_in_group { LEASE } else { TIMEOUT });
        let outage = match timeout(limit, Box::pin(self.find_primary())).await {
            Ok(Ok(Some(server))) => {
                let (name, was_up) = (server.name.clone(), self.breaker.is_up());
                if self.breaker.confirm(server, began..Instant::now()) {
                    tracing::info!("MySQL is up, and its primary is {name}");
                } else if was_up && !self.breaker.is_up() {
                    tracing::info!("MySQL's primary is {name}, which is used in {LEASE:?}");
                }
                return;
            }
            Ok(Ok(None)) => "its server is read-only, and so is not the primary".to_owned(),
            // A lone server's refusal is a sign of life, and the statements that meet it report it.
            Ok(Err(error @ sqlx::Error::Database(_)))
                if !self.is_in_group && !is_not_primary(&error) =>
            {
                if self.breaker.set(true) {
                    tracing::info!("MySQL is back");
                }
                return;
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("it was silent for {limit:?}"),
        };
        if self.breaker.set(false) {
            tracing::error!("MySQL is down, so writes answer busy: {outage}");
        }
    }

    /// Returns the server that the URL leads to, or `None` if that is read-only. It asks on the kept
    /// connection. One broken connection is no outage, so if that fails, a new one is tried.
    async fn find_primary(&mut self) -> sqlx::Result<Option<Server>> {
        if let Some(conn) = self.kept.take()
            && let Ok(answer) = self.ask(conn).await
        {
            return Ok(answer);
        }
        let mut conn = pulse::connect(&self.options).await?;
        self.is_in_group = server::is_in_group(&mut conn).await?;
        self.ask(conn).await
    }

    async fn ask(&mut self, mut conn: MySqlConnection) -> sqlx::Result<Option<Server>> {
        let asked_at = Timestamp::now();
        let report = server::report(&mut conn).await?;
        if report.is_read_only {
            return Ok(None);
        }
        self.clock.follow(asked_at, report.now);
        if self.is_in_group {
            self.pulse.write(&mut conn).await?;
        }
        self.kept = Some(conn);
        Ok(Some(Server { name: report.name, is_in_group: self.is_in_group }))
    }
}
