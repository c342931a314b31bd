//! A lock in Redis that lapses unless it is renewed. It saves duplicate work and nothing more: a
//! flush or a pause can give it to two nodes at once, so correctness never rests on it.

use std::{sync::LazyLock, time::Duration};

use redis::Script;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::redis::Redis;

static RENEW: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/lease_renew.lua")));
static RELEASE: LazyLock<Script> =
    LazyLock::new(|| Script::new(include_str!("../../../../lua/lease_release.lua")));

tokio::task_local! {
    /// The leases that the running code is inside of.
    static HELD: Vec<Lease>;
}

#[derive(Clone)]
pub struct Lease {
    key: String,
    lost: CancellationToken,
}

#[derive(Clone)]
pub struct Leases(pub(crate) Redis);

impl Lease {
    pub fn is_lost(&self) -> bool {
        self.lost.is_cancelled()
    }
}

impl Leases {
    /// Runs `work` under the lease, or returns `None` at once if another has it or Redis is down.
    /// Code that is already inside it just goes on.
    pub async fn hold<T, F>(
        &self,
        name: &str,
        lifetime: Duration,
        work: impl FnOnce(Lease) -> F,
    ) -> Option<T>
    where
        F: Future<Output = T>,
    {
        let key = self.0.key(format_args!("lease:{name}"));
        let mut held = HELD.try_with(Clone::clone).unwrap_or_default();
        if let Some(own) = held.iter().find(|lease| lease.key == key) {
            return Some(work(own.clone()).await);
        }
        let (token, asked_at) = (rand::random::<u128>().to_string(), Instant::now());
        let mut acquire = redis::cmd("SET");
        acquire.arg(&key).arg(&token).arg("NX").arg("PX").arg(lifetime.as_millis() as u64);
        self.0.command::<Option<()>>(&acquire).await??;

        let lease = Lease { key, lost: CancellationToken::new() };
        held.push(lease.clone());
        let watch = async {
            self.keep(&lease.key, &token, lifetime, asked_at).await;
            lease.lost.cancel();
            std::future::pending().await
        };
        let outcome = tokio::select! {
            outcome = HELD.scope(held, async { work(lease.clone()).await }) => outcome,
            never = watch => never,
        };
        self.0.script::<()>(RELEASE.key(&lease.key).arg(&token)).await;
        Some(outcome)
    }

    /// Returns once the lease is another's, or has gone a lifetime without a renewal.
    async fn keep(&self, key: &str, token: &str, lifetime: Duration, mut renewed_at: Instant) {
        loop {
            let renew = async {
                sleep(lifetime / 4).await;
                let (asked_at, mut call) = (Instant::now(), RENEW.key(key));
                (
                    asked_at,
                    self.0.script::<bool>(call.arg(token).arg(lifetime.as_millis() as u64)).await,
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
