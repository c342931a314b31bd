//! One node's connections and memory, and the work it does in the background.

use std::{ops::Deref, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Context;
use jiff::Timestamp;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Clock, Leases, MailOptions, Result, Secret,
    flows::{self, checkout, claims, deductions, drops, orders},
    mechanisms::{
        batcher::Batcher, cache::Cache, db::Db, files, hasher::Hasher, idempotency, ids::Ids,
        mailer::Mailer, migrate, poster::Poster, redis::Redis, side_runtime::SideRuntime,
        tally::Tally,
    },
    owners::{api_keys, sales, sessions, shops, staff, stock, templates, webhooks},
};

const SWEEP_EVERY: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Options {
    pub database: sqlx::mysql::MySqlConnectOptions,
    pub redis: redis::ConnectionInfo,
    pub redis_prefix: String,
    pub secret: Secret,
    /// Any account may open a shop, not only the operator.
    pub open_shops: bool,
    pub clock: Clock,
    pub mail: MailOptions,
    /// The private ranges that webhooks may reach after all.
    pub webhook_networks: Vec<ipnet::IpNet>,
    /// The `dibs` binary, which is run again to read a list.
    pub program: PathBuf,
}

#[derive(Clone)]
pub struct Engine(Arc<Connected>);

/// The shared parts, with one set of connections.
pub struct Connected {
    pub(crate) db: Db,
    pub(crate) redis: Redis,
    pub(crate) cache: Cache,
    /// The same engine with the batches' own connections, which nothing else can crowd out.
    for_batches: Option<Engine>,
    parts: Arc<Parts>,
}

pub struct Parts {
    pub(crate) options: Options,
    /// On the requests' runtime, each of a batch's round trips would wait behind the hundreds of
    /// answers that the batch before it had just released.
    _batches: SideRuntime,
    pub(crate) ids: Ids,
    pub(crate) hasher: Hasher,
    pub(crate) tally: Tally,
    pub(crate) mailer: Mailer,
    pub(crate) poster: Poster,
    pub(crate) api_keys: api_keys::Memory,
    pub(crate) checkout: checkout::Memory,
    pub(crate) deductions: deductions::Memory,
    pub(crate) orders: orders::Memory,
    pub(crate) sales: sales::Memory,
    pub(crate) timeline: flows::sales::Memory,
    pub(crate) sessions: sessions::Memory,
    pub(crate) shops: shops::Memory,
    pub(crate) templates: templates::Memory,
    pub(crate) stock: stock::Memory,
    pub(crate) drops: drops::Memory,
    pub(crate) claims: claims::Memory,
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
}

impl Deref for Engine {
    type Target = Connected;

    fn deref(&self) -> &Connected {
        &self.0
    }
}

impl Deref for Connected {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.parts
    }
}

impl Engine {
    /// Connects and migrates. Redis need not be up.
    pub async fn start(options: Options) -> anyhow::Result<Self> {
        migrate::run(&options.database).await?;
        let db = Db::new(options.database.clone());
        options.secret.check_fingerprint(&db).await?;
        let connect = || {
            Redis::new(options.redis.clone(), &options.redis_prefix)
                .context("the Redis URL is not usable")
        };
        let (redis, tasks, batches) =
            (connect()?, TaskTracker::new(), SideRuntime::start("batches")?);
        let (batch_db, batch_redis) = {
            let _there = batches.handle.enter();
            (Db::new(options.database.clone()), connect()?)
        };
        let cache = Cache::new(redis.clone(), options.clock);
        let parts = Arc::new(Parts {
            ids: Ids::new(db.clone(), options.clock),
            hasher: Hasher::new(),
            mailer: Mailer::new(&options.mail)?,
            poster: Poster::new(&options.webhook_networks),
            api_keys: api_keys::memory(),
            checkout: checkout::Memory::new(&tasks, &batches.handle),
            deductions: Batcher::new(&tasks, &batches.handle),
            orders: Batcher::new(&tasks, &batches.handle),
            sales: sales::Memory::default(),
            timeline: flows::sales::memory(),
            tally: Tally::new(redis.clone()),
            sessions: sessions::Memory::new(&tasks),
            shops: shops::memory(),
            templates: templates::memory(),
            stock: stock::memory(),
            drops: drops::memory(),
            claims: claims::Memory::new(&options.secret, &tasks, &batches.handle),
            stopping: CancellationToken::new(),
            _batches: batches,
            tasks,
            options,
        });
        let connected = |db, redis: Redis, for_batches| {
            let (cache, parts) = (cache.through(redis.clone()), parts.clone());
            Self(Arc::new(Connected { db, redis, cache, for_batches, parts }))
        };
        let engine = connected(db, redis, Some(connected(batch_db, batch_redis, None)));
        // No session is believed before the revocations are known.
        sessions::poll_revocations(engine.clone()).await?;
        engine.repeat(sessions::POLL_EVERY, sessions::poll_revocations);
        engine.repeat(SWEEP_EVERY, |engine| async move {
            sessions::sweep(&engine.db).await?;
            staff::sweep(&engine.db).await?;
            webhooks::deliveries::sweep(&engine.db).await?;
            files::sweep(&engine.db).await?;
            idempotency::sweep(&engine.db).await
        });
        Ok(engine)
    }

    /// Finishes the batches in flight, then disconnects.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.for_batches().db.close().await;
        self.db.close().await;
    }

    pub(crate) fn for_batches(&self) -> &Self {
        self.for_batches.as_ref().unwrap_or(self)
    }

    /// Whether claims can be taken, which needs MySQL but not Redis.
    pub async fn is_ready(&self) -> bool {
        !self.stopping.is_cancelled() && self.db.now().await.is_ok()
    }

    pub fn now(&self) -> Timestamp {
        self.options.clock.now()
    }

    pub fn leases(&self) -> Leases {
        Leases(self.redis.clone())
    }

    pub fn secret(&self) -> &Secret {
        &self.options.secret
    }

    /// Now, and again after each pause.
    pub(crate) fn repeat<F>(&self, pause: Duration, work: fn(Self) -> F)
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let engine = self.clone();
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(async move {
            loop {
                if let Err(crate::Error::Failed(error)) = work(engine.clone()).await {
                    tracing::error!("background work failed: {error:#}");
                }
                tokio::time::sleep(pause).await;
            }
        }));
    }
}
