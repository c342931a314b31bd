//! Admission control: it finds out what kind of caller a request has, and applies that kind's rate
//! limits and limits on concurrent requests.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::{
    body::{HttpBody, to_bytes},
    extract::{Request, State},
    http::{StatusCode, request::Parts},
    middleware::Next,
    response::Response,
};
use dibs_domain::{account::AccountKind, refusal::Code};
use dibs_engine::with_wait_budget;
use dibs_web::{Failure, RequestContext, Site};
use futures_util::FutureExt;

use super::{
    callers::{Class, KnownStaff, SIGN_IN_PATHS, shop_in},
    permits::Permits,
    rate_limits::{Limits, RateLimits},
    start_throttle::StartThrottle,
};

const TIDY_EVERY: Duration = Duration::from_secs(10);
/// A request whose body is larger than this, or of unknown length, also needs one of the few
/// permits for large bodies.
pub const SMALL_BODY_BYTES: u64 = 8 << 10;

pub struct Admission {
    site: Site,
    /// The site as everyone but known staff gets it, with only a part of the MySQL pool.
    pub public_site: Site,
    rates: RateLimits,
    known_staff: KnownStaff,
    pub permits: Permits,
    start_throttle: StartThrottle,
    sign_in_throttle: StartThrottle,
}

impl Admission {
    pub fn new(site: &Site, limits: Limits) -> Arc<Self> {
        let admission = Arc::new(Self {
            site: site.clone(),
            public_site: site.for_public(),
            rates: RateLimits::new(limits),
            known_staff: KnownStaff::new(),
            permits: Permits::new(limits.requests as usize),
            start_throttle: StartThrottle::new(),
            sign_in_throttle: StartThrottle::new(),
        });
        let weak = Arc::downgrade(&admission);
        tokio::spawn(async move {
            while weak.upgrade().inspect(|admission| admission.rates.evict_idle()).is_some() {
                tokio::time::sleep(TIDY_EVERY).await;
            }
        });
        admission
    }

    /// Applies the rate limits. It returns the kind of caller, and on a shop's routes the caller's hash.
    pub fn check_rates(
        &self,
        parts: &Parts,
        cx: &RequestContext,
    ) -> Result<(Class, Option<u64>), Code> {
        let shopper = cx.maybe_shopper().unwrap_or(None);
        let account = shopper.map(|shopper| shopper.account);
        // Guests cost nothing to make, so they share the limits of signed-out visitors. Only a full
        // account can be on a shop's staff.
        let proven = shopper.filter(|it| it.kind != AccountKind::Guest).map(|it| it.account);
        let full = shopper.filter(|it| it.kind == AccountKind::Full).map(|it| it.account);
        let caller = self.known_staff.shop_caller_hash(parts, full);
        let class = match (caller, proven) {
            (Some(caller), _) if self.known_staff.contains(caller) => Class::KnownStaff,
            (Some(_), _) => Class::UnprovenStaff,
            (None, _) if SIGN_IN_PATHS.contains(&parts.uri.path()) => Class::SigningIn,
            (None, Some(_)) => Class::Shopper,
            (None, None) => Class::Visitor,
        };
        let is_let_in = match caller.filter(|_| class == Class::KnownStaff) {
            Some(staff) => self.rates.is_within_staff_rate(staff),
            None => self.rates.is_within_rates(account, cx.address, class),
        };
        if is_let_in { Ok((class, caller)) } else { Err(Code::RateLimited) }
    }

    pub fn throttle_of(&self, class: Class) -> &StartThrottle {
        if class == Class::SigningIn { &self.sign_in_throttle } else { &self.start_throttle }
    }
}

/// Applies the rate limits and the concurrency limits, and gives the request its caller's context.
pub async fn admit(
    State(admission): State<Arc<Admission>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (mut parts, mut body) = request.into_parts();
    let (peer, meta) = (parts.extensions.get().copied(), parts.extensions.get().copied());
    let mut cx = RequestContext::of(&parts, &admission.site, peer, meta.unwrap_or_default()).await;
    let (class, caller) = admission.check_rates(&parts, &cx)?;
    let is_large = body.size_hint().upper().is_none_or(|bytes| bytes > SMALL_BODY_BYTES);
    if !is_large && !body.is_end_stream() {
        // Read a small body before taking a permit, so that a slow client holds none.
        let bytes = to_bytes(body, usize::MAX).await;
        body = bytes
            .map_err(|error| Failure::rejected(StatusCode::BAD_REQUEST, error.to_string()))?
            .into();
    }
    // Only a known caller's path is proof of whose request it is.
    let shop = shop_in(parts.uri.path()).filter(|_| class == Class::KnownStaff);
    let _permits = admission.permits.take(class, (caller, shop), is_large)?;
    match shop {
        Some(shop) if slows_bulk_work(&parts) => admission.site.engine.note_active(shop),
        Some(_) => {}
        None => cx.site = admission.public_site.clone(),
    }
    parts.extensions.insert(cx);
    let is_read = parts.method.is_safe();
    let answer = next.run(Request::from_parts(parts, body));
    // Other methods have no budget, or they would more often be `busy` after their commit.
    let answer =
        if is_read { with_wait_budget(answer).left_future() } else { answer.right_future() };
    let response = match class {
        Class::KnownStaff | Class::UnprovenStaff => answer.await,
        Class::SigningIn | Class::Shopper | Class::Visitor => {
            admission.throttle_of(class).run(pin!(answer)).await
        }
    };
    if let Some(caller) = caller {
        admission.known_staff.learn(caller, class, &response);
    }
    Ok(response)
}

/// Says whether other shops' bulk work should yield to a request. Plain reads do not count, or two
/// shops that watched their lists' progress would slow each other for nothing.
fn slows_bulk_work(parts: &Parts) -> bool {
    !parts.method.is_safe() || parts.uri.path().ends_with(".xlsx")
}
