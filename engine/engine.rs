//! One node's connections and memory, and the work it does in the background.

use std::{ops::Deref, sync::Arc, time::Duration};

use anyhow::Context;
use jiff::Timestamp;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Clock, Result, Secret,
    flows::{claims, drops},
    mechanisms::{
        cache::Cache, db::Db, hasher::Hasher, idempotency, ids::Ids, migrate, redis::Redis,
        tally::Tally,
    },
    owners::{sessions, shops, stock, templates},
};

const SWEEP_EVERY: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
pub struct Options {
    pub database: sqlx::mysql::MySqlConnectOptions,
    pub redis: redis::ConnectionInfo,
    pub redis_prefix: String,
    pub secret: Secret,
    /// Any account may open a shop, not only the operator.
    pub open_shops: bool,
    pub clock: Clock,
}

#[derive(Clone)]
pub struct Engine(Arc<Parts>);

pub struct Parts {
    pub(crate) options: Options,
    pub(crate) db: Db,
    pub(crate) redis: Redis,
    pub(crate) cache: Cache,
    pub(crate) ids: Ids,
    pub(crate) hasher: Hasher,
    pub(crate) tally: Tally,
    pub(crate) sessions: sessions::Memory,
    pub(crate) shops: shops::Memory,
    pub(crate) templates: templates::Memory,
    pub(crate) stock: stock::Memory,
    pub(crate) drops: drops::Memory,
    pub(crate) claims: claims::Memory,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

impl Deref for Engine {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Engine {
    /// Connects and migrates. Redis need not be up.
    pub async fn start(options: Options) -> anyhow::Result<Self> {
        migrate::run(&options.database).await?;
        let db = Db::new(options.database.clone());
        options.secret.check_fingerprint(&db).await?;
        let redis = Redis::new(options.redis.clone(), &options.redis_prefix)
            .context("the Redis URL is not usable")?;
        let tasks = TaskTracker::new();
        let engine = Self(Arc::new(Parts {
            cache: Cache::new(redis.clone(), options.clock),
            ids: Ids::new(db.clone(), options.clock),
            hasher: Hasher::new(),
            tally: Tally::new(redis.clone()),
            sessions: sessions::Memory::new(&tasks),
            shops: shops::memory(),
            templates: templates::memory(),
            stock: stock::memory(),
            drops: drops::memory(),
            claims: claims::Memory::new(&options.secret, &tasks),
            stopping: CancellationToken::new(),
            tasks,
            options,
            db,
            redis,
        }));
        // No session is believed before the revocations are known.
        sessions::poll_revocations(engine.clone()).await?;
        engine.repeat(sessions::POLL_EVERY, sessions::poll_revocations);
        engine.repeat(SWEEP_EVERY, |engine| async move {
            sessions::sweep(&engine.db).await?;
            idempotency::sweep(&engine.db).await
        });
        Ok(engine)
    }

    /// Finishes the batches in flight, then disconnects.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.db.close().await;
    }

    /// Whether claims can be taken, which needs MySQL but not Redis.
    pub async fn is_ready(&self) -> bool {
        !self.stopping.is_cancelled() && self.db.now().await.is_ok()
    }

    pub fn now(&self) -> Timestamp {
        self.options.clock.now()
    }

    pub fn secret(&self) -> &Secret {
        &self.options.secret
    }

    fn repeat<F>(&self, pause: Duration, work: fn(Self) -> F)
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let engine = self.clone();
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(async move {
            loop {
                tokio::time::sleep(pause).await;
                if let Err(crate::Error::Failed(error)) = work(engine.clone()).await {
                    tracing::error!("background work failed: {error:#}");
                }
            }
        }));
    }
}
