//! Connects a node to MySQL and Redis, and disconnects it.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use sqlx::mysql::MySqlConnectOptions;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use crate::{
    Infra,
    background::Background,
    bulk_throttle::BulkThrottle,
    cache::SharedCache,
    clock::Clock,
    db::{
        CircuitBreaker, Db,
        health_check::HealthCheck,
        readiness::Readiness,
        replica::{self, Replica},
        write_check,
    },
    disks::Disks,
    files,
    http_client::use_ring_for_tls,
    idempotency,
    ids::Ids,
    jobs::Wakers,
    migrate,
    rate_counters::RateCounters,
    redis::{Redis, RedisConfig},
    secret::Secret,
    shares::Resources,
    side_runtime::SideRuntime,
};

const SWEEP_EVERY: Duration = Duration::from_secs(600);

pub struct ConnectionOptions<'a> {
    pub database: &'a MySqlConnectOptions,
    pub replica: Option<&'a MySqlConnectOptions>,
    pub redis: &'a RedisConfig,
    pub redis_prefix: &'a str,
    pub secret: &'a Secret,
    pub clock: &'a Clock,
    pub disks: &'a Disks,
}

/// A node's two sets of connections.
pub struct Connections {
    /// The connections for requests and jobs, on the runtime that opened them.
    pub requests: Infra,
    /// The connections for batches, on a thread of their own. On the requests' runtime, each of a
    /// batch's round trips would wait behind the hundreds of answers that the batch before it had
    /// just released.
    pub batches: Infra,
    readiness: Readiness,
    /// Ends the health checks of MySQL and Redis, which must outlast all other work.
    closed: CancellationToken,
    _batch_thread: SideRuntime,
}

impl Connections {
    /// Migrates the database and connects. Redis need not be up.
    pub async fn open(options: ConnectionOptions<'_>) -> anyhow::Result<Self> {
        let ConnectionOptions { database, replica, redis, redis_prefix, secret, clock, disks } =
            options;
        migrate::run(database).await?;
        let (batch_thread, breaker) = (SideRuntime::start("batches")?, CircuitBreaker::default());
        let health_check = Box::pin(HealthCheck::start(&breaker, database, clock)).await;
        let (main_runtime, batch_runtime) = (&Handle::current(), &batch_thread.handle);
        let [db, batch_db] = [main_runtime, batch_runtime].map(|runtime| {
            let _entered = runtime.enter();
            Db::new(database.clone(), breaker.clone()).with_clock(clock)
        });
        let closed = CancellationToken::new();
        // It runs on the batch thread, where a crowd of requests cannot make MySQL seem silent.
        batch_runtime.spawn(closed.clone().run_until_cancelled_owned(health_check.repeat()));
        secret.check_fingerprint(&db).await?;
        clock.follow(Timestamp::now(), db.now().await?);
        let writes = write_check::watch(breaker.clone(), database.clone(), disks.clone());
        batch_runtime.spawn(closed.clone().run_until_cancelled_owned(writes));
        let readiness = Readiness::new(Db::new(database.clone(), breaker.clone()));

        use_ring_for_tls();
        let (redis, batch_redis) = tokio::join!(
            Redis::start(redis.clone(), redis_prefix, main_runtime, &closed),
            Redis::start(redis.clone(), redis_prefix, batch_runtime, &closed),
        );
        let cache = SharedCache::new(redis.clone(), clock.clone());
        let batch_cache = cache.through(batch_redis.clone());
        let requests = Infra {
            db: db.invalidating(&cache),
            cache,
            background: Background::new(),
            clock: clock.clone(),
            secret: secret.clone(),
            // Ids have a pool of their own, which requests cannot fill.
            ids: Arc::new(Ids::new(Db::new(database.clone(), breaker), clock.clone())),
            rate_counters: Arc::new(RateCounters::new(redis.clone())),
            bulk_throttle: BulkThrottle::default(),
            shares: Arc::new(Resources::new()),
            wakers: Wakers::default(),
            disks: Arc::new(disks.clone()),
            public_ids: Arc::default(),
            replica: replica.map(|options| Arc::new(Replica::new(options.clone()))),
            redis,
        };
        let batches = Infra {
            db: batch_db.invalidating(&batch_cache),
            redis: batch_redis,
            cache: batch_cache,
            background: requests.background.on(batch_runtime),
            ..requests.clone()
        };
        Ok(Self { requests, batches, readiness, closed, _batch_thread: batch_thread })
    }

    /// Says whether a write could commit now.
    pub async fn is_writable(&self) -> bool {
        self.readiness.check().await
    }

    /// Starts checking the replica's lag, and deleting old rows: this crate's own, and those that
    /// `sweeps` name. Each of those is a statement for [`Db::sweep`].
    pub fn start_upkeep(&self, sweeps: Vec<&'static str>) {
        let Infra { db, background, replica, .. } = &self.requests;
        if let Some(replica) = replica {
            let check = |(replica, db): (Arc<Replica>, Db)| async move { replica.check(&db).await };
            background.repeat(replica::CHECK_EVERY, (replica.clone(), db.clone()), check);
        }
        let sweep = |(db, sweeps): (Db, Vec<&'static str>)| async move {
            for statement in sweeps {
                db.sweep(statement).await?;
            }
            files::sweep(&db).await?;
            db.sweep(idempotency::SWEEP).await
        };
        background.repeat(SWEEP_EVERY, (db.with_long_timeout(), sweeps), sweep);
    }

    /// Finishes the batches and jobs in flight, then disconnects.
    pub async fn close(&self) {
        self.requests.background.stop().await;
        self.closed.cancel();
        self.readiness.close().await;
        self.batches.db.close().await;
        self.requests.db.close().await;
        if let Some(replica) = &self.requests.replica {
            replica.close().await;
        }
    }
}
