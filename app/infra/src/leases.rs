//! A lock in Redis that lapses unless it is renewed. It saves duplicate work and nothing more: a
//! flush or a pause can give it to two nodes at once, so correctness never rests on it.

use redis::Script;
use std::{sync::LazyLock, time::Duration};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::redis::Redis;

static RENEW: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../lua/lease_renew.lua")));
static RELEASE: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../lua/lease_release.lua")));

/// A lease that this node has taken.
#[derive(Clone)]
pub struct Lease {
    key: String,
    lost: CancellationToken,
    /// The leases that were held already when this one was taken.
    outer: Leases,
}

/// Takes leases, on behalf of code that may hold some already.
#[derive(Clone)]
pub struct Leases {
    redis: Redis,
    held: Vec<Lease>,
}

impl Lease {
    /// Returns the handle for code that runs under this lease, and may re-enter it.
    pub fn leases(&self) -> Leases {
        let mut leases = self.outer.clone();
        leases.held.push(self.clone());
        leases
    }

    /// Says whether the lease has lapsed or gone to another node. The work is not stopped for that.
    pub fn is_lost(&self) -> bool {
        self.lost.is_cancelled()
    }
}

impl Leases {
    pub fn new(redis: &Redis) -> Self {
        Self { redis: redis.clone(), held: Vec::new() }
    }

    /// Runs `work` under the lease, or returns `None` at once if another has it or Redis is down.
    /// If this handle holds the lease already, `work` simply runs.
    pub async fn hold<T, F>(
        &self,
        name: &str,
        lifetime: Duration,
        work: impl FnOnce(Lease) -> F,
    ) -> Option<T>
    where
        F: Future<Output = T>,
    {
        let key = self.redis.key(format_args!("lease:{name}"));

        if let Some(own) = self.held.iter().find(|lease| lease.key == key) {
            return Some(work(own.clone()).await);
        }
        let (token, asked_at) = (rand::random::<u128>().to_string(), Instant::now());
        let mut acquire = redis::cmd("SET");
        acquire.arg(&key).arg(&token).arg("NX").arg("PX").arg(lifetime.as_millis() as u64);
        self.redis.command::<Option<()>>(&acquire).await??;

        let lease = Lease { key, lost: CancellationToken::new(), outer: self.clone() };
        let watch = async {
            self.keep_renewing(&lease.key, &token, lifetime, asked_at).await;
            lease.lost.cancel();
            std::future::pending().await
        };
        let outcome = tokio::select! {
            outcome = work(lease.clone()) => outcome,
            never = watch => never,
        };
        self.redis.script::<()>(RELEASE.key(&lease.key).arg(&token)).await;
        Some(outcome)
    }

    /// Renews a lease. Returns once it is another node's, or has gone a lifetime without a renewal.
    async fn keep_renewing(
        &self,
        key: &str,
        token: &str,
        lifetime: Duration,
        mut renewed_at: Instant,
    ) {
        loop {
            let renew = async {
                sleep(lifetime / 4).await;
                let (asked_at, mut call) = (Instant::now(), RENEW.key(key));
                (
                    asked_at,
                    self.redis
                        .script::<bool>(call.arg(token).arg(lifetime.as_millis() as u64))
                        .await,
                )
            };
            tokio::select! {
                (asked_at, answer) = renew => match answer {
                    Some(true) => renewed_at = asked_at,
                    Some(false) => return,
                    None => {}
                },
                () = sleep_until(renewed_at + lifetime) => return,
            }
        }
    }
}
