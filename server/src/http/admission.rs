//! Admission control: rate limits, and limits on concurrent requests. The public and a shop's own
//! staff and keys have separate limits, so that a flood of shoppers cannot lock a shop out.

use std::{
    hash::{BuildHasher, RandomState},
    net::IpAddr,
    num::NonZeroU32,
    pin::pin,
    sync::Arc,
    time::Duration,
};

use axum::{
    body::{HttpBody, to_bytes},
    extract::{Request, State},
    http::{StatusCode, request::Parts},
    middleware::Next,
    response::Response,
};
use dibs_domain::{account::AccountKind, id::AccountId, refusal::Code};
use dibs_web::{Failure, RequestContext, Site};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::Semaphore;

use super::start_throttle::StartThrottle;

/// The burst that a rate limit allows: an idle caller may use this many seconds' worth at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(30).unwrap();
const TIDY_EVERY: Duration = Duration::from_secs(10);
/// A request whose body is larger than this, or of unknown length, also needs one of the few
/// permits for large bodies.
const SMALL_BODY_BYTES: u64 = 8 << 10;
const LARGE_BODIES: usize = 128;
const MAX_KNOWN_STAFF: u64 = 100_000;
const KNOWN_STAFF_IDLE: Duration = Duration::from_secs(24 * 60 * 60);
/// The paths by which staff reach their shop, before anything shows that they are staff.
const SIGN_IN_PATHS: [&str; 3] = ["/sign-in", "/api/v1/session", "/shops"];

/// The limits that one node applies to requests.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// This rate and the two below are in requests a second.
    pub account_rate: NonZeroU32,
    pub address_rate: NonZeroU32,
    /// The rate for each API key or member of staff that is known to belong to the shop.
    pub key_rate: NonZeroU32,
    /// The most concurrent requests from the public. Known staff and keys get as many again.
    pub requests: u32,
}

/// The kind of caller, which decides the limits that apply to a request.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    Visitor,
    Shopper,
    /// The caller is on one of [`SIGN_IN_PATHS`]. A crowd that is registering or grabbing uses up
    /// neither this class's rate, nor its spare permits, nor its turns to start.
    SigningIn,
    /// The caller is on a shop's routes, with a session or a key that this node has not yet seen
    /// succeed there.
    UnprovenStaff,
    /// The caller is a member of staff or an API key that has already succeeded on this shop's
    /// routes.
    KnownStaff,
}

pub struct Admission {
    site: Site,
    /// The site as everyone but known staff gets it, with only a part of the MySQL pool.
    public_site: Site,
    accounts: DefaultKeyedRateLimiter<AccountId>,
    /// Limits each address separately for each class, so that a bot that drops its cookie cannot
    /// use up the rate of signed-in people at the same address.
    addresses: DefaultKeyedRateLimiter<(IpAddr, Class)>,
    known_staff_rates: DefaultKeyedRateLimiter<u64>,
    /// Remembers, as hashes, the pairs of shop and key or account whose requests have succeeded. An
    /// entry grants only the higher limits, never access.
    known_staff: moka::sync::Cache<u64, ()>,
    hasher: RandomState,
    /// The concurrency limits for the public, for unproven callers on a shop's routes, and for
    /// known staff and keys, in that order.
    permits: [Permits; 3],
    start_throttle: StartThrottle,
    /// The permits that a sign-in may take when the public's are all in use.
    spare_for_sign_ins: Semaphore,
    sign_in_throttle: StartThrottle,
}

struct Permits {
    requests: Semaphore,
    large_bodies: Semaphore,
}

impl Admission {
    pub fn new(site: &Site, limits: Limits) -> Arc<Self> {
        let quota = |rate: NonZeroU32| {
            Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS))
        };
        let permits = |share: u32| Permits {
            requests: Semaphore::new(limits.requests.div_ceil(share) as usize),
            large_bodies: Semaphore::new(LARGE_BODIES),
        };
        let admission = Arc::new(Self {
            site: site.clone(),
            public_site: site.for_public(),
            accounts: RateLimiter::keyed(quota(limits.account_rate)),
            addresses: RateLimiter::keyed(quota(limits.address_rate)),
            known_staff_rates: RateLimiter::keyed(quota(limits.key_rate)),
            known_staff: moka::sync::Cache::builder()
                .max_capacity(MAX_KNOWN_STAFF)
                .time_to_idle(KNOWN_STAFF_IDLE)
                .build(),
            hasher: RandomState::new(),
            // Each number divides `limits.requests`, so unproven callers get a tenth as many.
            permits: [1, 10, 1].map(permits),
            start_throttle: StartThrottle::new(),
            spare_for_sign_ins: permits(10).requests,
            sign_in_throttle: StartThrottle::new(),
        });
        let weak = Arc::downgrade(&admission);
        tokio::spawn(async move {
            while weak.upgrade().inspect(|admission| admission.evict_idle()).is_some() {
                tokio::time::sleep(TIDY_EVERY).await;
            }
        });
        admission
    }

    fn evict_idle(&self) {
        self.accounts.retain_recent();
        self.addresses.retain_recent();
        self.known_staff_rates.retain_recent();
    }

    /// Checks the account's rate limit, and then the address's. An account that is over its limit
    /// uses up none of its address's, which others share.
    fn is_within_rates(
        &self,
        account: Option<AccountId>,
        address: Option<IpAddr>,
        class: Class,
    ) -> bool {
        account.is_none_or(|account| self.accounts.check_key(&account).is_ok())
            && address.is_none_or(|address| self.addresses.check_key(&(address, class)).is_ok())
    }

    fn throttle_of(&self, class: Class) -> &StartThrottle {
        if class == Class::SigningIn { &self.sign_in_throttle } else { &self.start_throttle }
    }

    /// Returns a hash of the shop in the path and the caller's key or account, if there are both.
    /// It does not check that the caller belongs to the shop.
    fn shop_caller_hash(&self, parts: &Parts, account: Option<AccountId>) -> Option<u64> {
        let shop = shop_in(parts.uri.path())?;
        match dibs_api::bearer(&parts.headers).filter(|_| parts.uri.path().starts_with("/api/")) {
            Some(key) => Some(self.hasher.hash_one((shop, key))),
            None => Some(self.hasher.hash_one((shop, account?))),
        }
    }
}

/// Applies the rate limits and the concurrency limits, and gives the request its caller's context.
pub async fn admit(
    State(admission): State<Arc<Admission>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (mut parts, mut body) = request.into_parts();
    let mut cx = RequestContext::of(&parts, &admission.site).await;
    let shopper = cx.maybe_shopper().unwrap_or(None);
    let account = shopper.map(|shopper| shopper.account);
    // Guests cost nothing to make, so they share the limits of signed-out visitors. Only a full
    // account can be on a shop's staff.
    let proven = shopper.filter(|it| it.kind != AccountKind::Guest).map(|it| it.account);
    let full = shopper.filter(|it| it.kind == AccountKind::Full).map(|it| it.account);
    let (caller, [crowd, unproven_staff, known_staff]) =
        (admission.shop_caller_hash(&parts, full), &admission.permits);
    let (class, permits) = match (caller, proven) {
        (Some(caller), _) if admission.known_staff.get(&caller).is_some() => {
            (Class::KnownStaff, known_staff)
        }
        (Some(_), _) => (Class::UnprovenStaff, unproven_staff),
        (None, _) if SIGN_IN_PATHS.contains(&parts.uri.path()) => (Class::SigningIn, crowd),
        (None, Some(_)) => (Class::Shopper, crowd),
        (None, None) => (Class::Visitor, crowd),
    };
    let is_let_in = match caller.filter(|_| class == Class::KnownStaff) {
        Some(staff) => admission.known_staff_rates.check_key(&staff).is_ok(),
        None => admission.is_within_rates(account, cx.address, class),
    };
    if !is_let_in {
        return Err(Code::RateLimited.into());
    }
    let is_large = body.size_hint().upper().is_none_or(|bytes| bytes > SMALL_BODY_BYTES);
    if !is_large && !body.is_end_stream() {
        // Read a small body before taking a permit, so that a slow client holds none.
        let bytes = to_bytes(body, usize::MAX).await;
        body = bytes
            .map_err(|error| Failure::rejected(StatusCode::BAD_REQUEST, error.to_string()))?
            .into();
    }
    let _large =
        is_large.then(|| permits.large_bodies.try_acquire()).transpose().map_err(|_| Code::Busy)?;
    let spare = (class == Class::SigningIn && !is_large).then_some(&admission.spare_for_sign_ins);
    let permit = permits.requests.try_acquire().ok().or_else(|| spare?.try_acquire().ok());
    let _permit = permit.ok_or(Code::Busy)?;

    if class != Class::KnownStaff {
        cx.site = admission.public_site.clone();
    }
    parts.extensions.insert(cx);
    let answer = next.run(Request::from_parts(parts, body));
    let response = match class {
        Class::KnownStaff | Class::UnprovenStaff => answer.await,
        Class::SigningIn | Class::Shopper | Class::Visitor => {
            admission.throttle_of(class).run(pin!(answer)).await
        }
    };
    let code = response.extensions().get().and_then(|Failure(error)| error.code());
    match caller {
        Some(caller) if code == Some(Code::Unauthenticated) => {
            admission.known_staff.invalidate(&caller)
        }
        Some(caller) if class == Class::UnprovenStaff && response.status().is_success() => {
            admission.known_staff.insert(caller, ())
        }
        _ => {}
    }
    Ok(response)
}

/// Returns the shop's id from a path under `/shops/`. Only that shop's staff and keys can succeed
/// on such a path.
fn shop_in(path: &str) -> Option<u64> {
    path.trim_start_matches("/api/v1").strip_prefix("/shops/")?.split('/').next()?.parse().ok()
}
