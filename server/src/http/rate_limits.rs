//! The rate limits that admission applies to accounts, to addresses and to a shop's known staff.

use std::{net::IpAddr, num::NonZeroU32};

use dibs_domain::id::AccountId;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::callers::Class;

/// The burst that a rate limit allows: an idle caller may use this many seconds' worth at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(30).unwrap();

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

pub struct RateLimits {
    accounts: DefaultKeyedRateLimiter<AccountId>,
    /// Limits each address separately for each class, so that a bot that drops its cookie cannot
    /// use up the rate of signed-in people at the same address.
    addresses: DefaultKeyedRateLimiter<(IpAddr, Class)>,
    known_staff_rates: DefaultKeyedRateLimiter<u64>,
}

impl RateLimits {
    pub fn new(limits: Limits) -> Self {
        let quota = |rate: NonZeroU32| {
            Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS))
        };
        Self {
            accounts: RateLimiter::keyed(quota(limits.account_rate)),
            addresses: RateLimiter::keyed(quota(limits.address_rate)),
            known_staff_rates: RateLimiter::keyed(quota(limits.key_rate)),
        }
    }

    pub fn evict_idle(&self) {
        self.accounts.retain_recent();
        self.addresses.retain_recent();
        self.known_staff_rates.retain_recent();
    }

    /// Checks the account's rate limit, and then the address's. An account that is over its limit
    /// uses up none of its address's, which others share.
    pub fn is_within_rates(
        &self,
        account: Option<AccountId>,
        address: Option<IpAddr>,
        class: Class,
    ) -> bool {
        account.is_none_or(|account| self.accounts.check_key(&account).is_ok())
            && address.is_none_or(|address| self.addresses.check_key(&(address, class)).is_ok())
    }

    /// Checks the rate limit of a known member of staff or API key, named by its hash.
    pub fn is_within_staff_rate(&self, caller: u64) -> bool {
        self.known_staff_rates.check_key(&caller).is_ok()
    }
}
