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
const TIMEOUT: Duration = Duration::from_millis(2_500);

pub struct HealthCheck {
    breaker: CircuitBreaker,
    options: MySqlConnectOptions,
    clock: Clock,
    pulse: Pulse,
    /// The connection of the last check, if that passed, and whether its server is in a group.
    kept: Option<(MySqlConnection, bool)>,
}

impl HealthCheck {
    /// Makes the first check, so that the primary is known before any pool connects.
    pub async fn start(
        breaker: &CircuitBreaker,
        options: &MySqlConnectOptions,
        clock: &Clock,
    ) -> Self {
        let (breaker, options, clock) = (breaker.clone(), options.clone(), clock.clone());
        let mut started = Self { breaker, options, clock, pulse: Pulse::random(), kept: None };
        started.check().await;
        if started.breaker.is_in_group() {
            // For all that this node knows, the primary is new, and others still read from the old one.
            sleep(LEASE).await;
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
        let began = Instant::now();
        let outage = match timeout(TIMEOUT, Box::pin(self.find_primary())).await {
            Ok(Ok(Some(server))) => {
                let name = server.name.clone();
                if self.breaker.confirm(server, began) {
                    tracing::info!("MySQL is back, and its primary is {name}");
                }
                return;
            }
            Ok(Ok(None)) => "its server is read-only, and so is not the primary".to_owned(),
            // A lone server's refusal is a sign of life, and the statements that meet it report it.
            Ok(Err(error @ sqlx::Error::Database(_)))
                if !self.breaker.is_in_group() && !is_not_primary(&error) =>
            {
                if self.breaker.set(true) {
                    tracing::info!("MySQL is back");
                }
                return;
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("it was silent for {TIMEOUT:?}"),
        };
        if self.breaker.set(false) {
            tracing::error!("MySQL is down, so writes answer busy: {outage}");
        }
    }

    /// Returns the server that the URL leads to, or `None` if that is read-only. It asks on the kept
    /// connection. One broken connection is no outage, so if that fails, a new one is tried.
    async fn find_primary(&mut self) -> sqlx::Result<Option<Server>> {
        if let Some((conn, is_in_group)) = self.kept.take()
            && let Ok(answer) = self.ask(conn, is_in_group).await
        {
            return Ok(answer);
        }
        let mut conn = pulse::connect(&self.options).await?;
        let is_in_group = server::is_in_group(&mut conn).await?;
        self.ask(conn, is_in_group).await
    }

    async fn ask(
        &mut self,
        mut conn: MySqlConnection,
        is_in_group: bool,
    ) -> sqlx::Result<Option<Server>> {
        let asked_at = Timestamp::now();
        let report = server::report(&mut conn).await?;
        if report.is_read_only {
            return Ok(None);
        }
        self.clock.follow(asked_at, report.now);
        if is_in_group {
            self.pulse.write(&mut conn).await?;
        }
        self.kept = Some((conn, is_in_group));
        Ok(Some(Server { name: report.name, is_in_group }))
    }
}
