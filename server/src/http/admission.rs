//! Who gets in, and how fast. The crowd and a shop's own staff and keys have separate rates and
//! separate places, so that no flood of the first can keep out the second.

use std::{
    hash::{BuildHasher, RandomState},
    net::IpAddr,
    num::NonZeroU32,
    sync::Arc,
    time::Duration,
};

use axum::{
    body::HttpBody,
    extract::{Request, State},
    http::header::AUTHORIZATION,
    middleware::Next,
    response::Response,
};
use dibs_domain::{id::AccountId, refusal::Code};
use dibs_web::{Failure, Site, Visit};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::Semaphore;

/// A caller who has been quiet may use this many seconds' worth at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(30).unwrap();
const TIDY_EVERY: Duration = Duration::from_secs(10);
/// A larger body, or one of unknown length, also takes one of a few places of its own.
const SMALL_BODY_BYTES: u64 = 8 << 10;
const LARGE_BODIES: usize = 128;
const MAX_INSIDERS: u64 = 100_000;
const INSIDER_FOR: Duration = Duration::from_secs(24 * 60 * 60);

/// For each node.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Requests a second.
    pub account_rate: NonZeroU32,
    pub address_rate: NonZeroU32,
    pub key_rate: NonZeroU32,
    /// Requests in progress: of the crowd, and as many again of insiders.
    pub requests: u32,
}

pub struct Admission {
    site: Site,
    accounts: DefaultKeyedRateLimiter<AccountId>,
    addresses: DefaultKeyedRateLimiter<IpAddr>,
    keys: DefaultKeyedRateLimiter<u64>,
    /// Hashes of a key or an account together with a shop that has let it in. Being here grants
    /// nothing but the higher rate.
    insiders: moka::sync::Cache<u64, ()>,
    hasher: RandomState,
    /// For the crowd, and for insiders.
    places: [Places; 2],
}

struct Places {
    requests: Semaphore,
    large_bodies: Semaphore,
}

impl Admission {
    pub fn new(site: &Site, limits: Limits) -> Arc<Self> {
        let quota = |rate: NonZeroU32| {
            Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS))
        };
        let places = || Places {
            requests: Semaphore::new(limits.requests as usize),
            large_bodies: Semaphore::new(LARGE_BODIES),
        };
        let admission = Arc::new(Self {
            site: site.clone(),
            accounts: RateLimiter::keyed(quota(limits.account_rate)),
            addresses: RateLimiter::keyed(quota(limits.address_rate)),
            keys: RateLimiter::keyed(quota(limits.key_rate)),
            insiders: moka::sync::Cache::builder()
                .max_capacity(MAX_INSIDERS)
                .time_to_idle(INSIDER_FOR)
                .build(),
            hasher: RandomState::new(),
            places: [places(), places()],
        });
        let weak = Arc::downgrade(&admission);
        tokio::spawn(async move {
            while weak.upgrade().inspect(|it| it.forget_the_quiet()).is_some() {
                tokio::time::sleep(TIDY_EVERY).await;
            }
        });
        admission
    }

    fn forget_the_quiet(&self) {
        self.accounts.retain_recent();
        self.addresses.retain_recent();
        self.keys.retain_recent();
    }

    /// An account that is over its rate uses up none of its address's, which others share.
    fn lets_in_from_the_crowd(&self, account: Option<AccountId>, address: Option<IpAddr>) -> bool {
        account.is_none_or(|account| self.accounts.check_key(&account).is_ok())
            && address.is_none_or(|address| self.addresses.check_key(&address).is_ok())
    }
}

pub async fn admit(
    State(it): State<Arc<Admission>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (parts, body) = request.into_parts();
    let visit = Visit::of(&parts, &it.site)?;
    // If the sessions are out, the handler decides what that means.
    let account = visit.maybe_account_id().await.unwrap_or(None);
    let credentials = (account, parts.headers.get(AUTHORIZATION));
    let caller = shop_in(parts.uri.path()).map(|shop| it.hasher.hash_one((shop, credentials)));
    let insider = caller.filter(|caller| it.insiders.get(caller).is_some());
    let is_let_in = match insider {
        Some(insider) => it.keys.check_key(&insider).is_ok(),
        None => it.lets_in_from_the_crowd(account, visit.address),
    };
    if !is_let_in {
        return Err(Code::RateLimited.into());
    }
    let places = &it.places[usize::from(insider.is_some())];
    let is_large = body.size_hint().upper().is_none_or(|bytes| bytes > SMALL_BODY_BYTES);
    let _large =
        is_large.then(|| places.large_bodies.try_acquire()).transpose().map_err(|_| Code::Busy)?;
    let _place = places.requests.try_acquire().map_err(|_| Code::Busy)?;

    let response = next.run(Request::from_parts(parts, body)).await;
    if let Some(caller) = caller.filter(|_| insider.is_none() && response.status().is_success()) {
        it.insiders.insert(caller, ());
    }
    Ok(response)
}

/// Only its staff and its keys succeed on a path under a shop.
fn shop_in(path: &str) -> Option<u64> {
    path.trim_start_matches("/api/v1").strip_prefix("/shops/")?.split('/').next()?.parse().ok()
}
