//! The limits on concurrent requests. The public and a shop's own staff and keys have separate
//! limits, so that a flood of shoppers cannot lock a shop out. The shops share the latter, so that
//! one shop cannot lock another out either.

use dibs_domain::{id::ShopId, refusal::Code};
use dibs_engine::{Place, Shares};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::callers::Class;

const LARGE_BODIES: usize = 128;

pub struct Permits {
    public_requests: Semaphore,
    public_large_bodies: Semaphore,
    /// The permits that a sign-in may take when the public's are all in use.
    spare_for_sign_ins: Semaphore,
    /// The limits for callers on a shop's routes whom this node has not yet authorised. A slow body
    /// is held for long, so each caller gets only a share of those places.
    unproven_requests: Semaphore,
    unproven_large_bodies: Shares,
    /// The limits for known staff and keys. One shop gets half of each, which is as many as the
    /// public has.
    staff_requests: Shares,
    staff_large_bodies: Shares,
}

/// A permit of either kind, which is given back when it is dropped.
#[expect(dead_code, reason = "the values are only held")]
pub enum Permit<'a> {
    Counted(SemaphorePermit<'a>),
    Shared(Place),
}

impl Permits {
    pub fn new(requests: usize) -> Self {
        Self {
            public_requests: Semaphore::new(requests),
            public_large_bodies: Semaphore::new(LARGE_BODIES),
            spare_for_sign_ins: Semaphore::new(requests.div_ceil(10)),
            unproven_requests: Semaphore::new(requests.div_ceil(10)),
            unproven_large_bodies: Shares::new(2 * LARGE_BODIES),
            staff_requests: Shares::new(2 * requests),
            staff_large_bodies: Shares::new(2 * LARGE_BODIES),
        }
    }

    /// Takes a permit for a request, and one for its body if that is large, or answers `busy`.
    /// `caller` is set on a shop's routes, and `shop` too once the caller is known to belong to it.
    pub fn take(
        &self,
        class: Class,
        (caller, shop): (Option<u64>, Option<ShopId>),
        is_large: bool,
    ) -> Result<(Permit<'_>, Option<Permit<'_>>), Code> {
        let for_body = is_large.then(|| match (shop, caller) {
            (Some(shop), _) => self.staff_large_bodies.try_take(shop.0).map(Permit::Shared),
            (None, Some(caller)) => self.unproven_large_bodies.try_take(caller).map(Permit::Shared),
            (None, None) => one_of(&self.public_large_bodies),
        });
        let for_body = for_body.transpose()?;
        let for_request = match (shop, caller) {
            (Some(shop), _) => self.staff_requests.try_take(shop.0).map(Permit::Shared),
            (None, Some(_)) => one_of(&self.unproven_requests),
            (None, None) if class == Class::SigningIn && !is_large => {
                one_of(&self.public_requests).or_else(|_| one_of(&self.spare_for_sign_ins))
            }
            (None, None) => one_of(&self.public_requests),
        };
        Ok((for_request?, for_body))
    }
}

fn one_of(permits: &Semaphore) -> Result<Permit<'_>, Code> {
    Ok(Permit::Counted(permits.try_acquire().map_err(|_| Code::Busy)?))
}
