//! Rate-limits the guessing of codes. Only a public code is short enough to guess, so somebody who
//! has tried too many unknown codes cannot use public codes for a while. An issued coupon's own
//! code works whatever anyone has tried.

use std::collections::{HashMap, HashSet};

use dibs_domain::{
    code::CouponCode,
    holder::{Actor, Holder},
    id::ShopId,
    reference::Reference,
    refusal::{Code, Refusal},
};
use dibs_infra::{Infra, Result, rate_counters};

const MAX_MISSES_PER_PERSON: u32 = 20;
/// The limit for carts that name no client or holder, which share one count. They can use only a
/// public code that has no limit per person.
const MAX_ANONYMOUS_MISSES: u32 = 100;

/// Whom wrong codes count against, and how many are allowed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Guesser {
    /// The name of the rate counter.
    subject: String,
    limit: u32,
}

impl Guesser {
    /// Counts against the client if one is named, or else the holder, or else all of the shop's
    /// anonymous carts together.
    pub fn online(shop: ShopId, client: Option<Reference>, holder: Option<&Holder>) -> Self {
        let (who, limit) = match (client, holder) {
            (Some(client), _) => (format!("client:{}", client.as_str()), MAX_MISSES_PER_PERSON),
            (None, Some(holder)) => (holder.to_string(), MAX_MISSES_PER_PERSON),
            (None, None) => (String::new(), MAX_ANONYMOUS_MISSES),
        };
        Self { subject: format!("codes at {shop} by {who}"), limit }
    }

    /// Counts against the cashier.
    pub fn at_till(shop: ShopId, cashier: Actor) -> Self {
        Self {
            subject: format!("codes at the till of {shop} by {cashier:?}"),
            limit: MAX_MISSES_PER_PERSON,
        }
    }
}

/// The counts of wrong codes for one batch's guessers. They rise as the batch is decided, so a
/// burst gets no extra tries.
pub struct Guesses {
    counts: HashMap<String, u32>,
    /// The unknown codes that this batch has seen, each with its guesser's counter.
    misses: HashSet<(String, CouponCode)>,
}

impl Guesses {
    pub async fn load(infra: &Infra, guessers: Vec<&Guesser>) -> Self {
        let subjects: HashSet<&str> = guessers.iter().map(|guesser| &*guesser.subject).collect();
        let subjects = Vec::from_iter(subjects);
        let counts = infra.rate_counters.counts(&subjects).await;
        let counts = subjects.into_iter().map(str::to_owned).zip(counts).collect();
        Self { counts, misses: HashSet::new() }
    }

    /// Refuses a guesser who has reached the limit. Call it before revealing anything about a code
    /// that is not an issued coupon's.
    pub fn allow(&self, guesser: &Guesser) -> Result<(), Refusal> {
        let is_at_limit = self.counts.get(&guesser.subject).is_some_and(|n| *n >= guesser.limit);
        if is_at_limit { Err(rate_counters::refusal()) } else { Ok(()) }
    }

    /// Counts an unknown code against the guesser, and returns the refusal for it.
    pub fn miss(&mut self, guesser: &Guesser, code: &CouponCode) -> Refusal {
        if self.misses.insert((guesser.subject.clone(), code.clone())) {
            *self.counts.entry(guesser.subject.clone()).or_default() += 1;
        }
        Code::UnknownCode.into()
    }

    /// Adds the batch's misses to the rate counters. One typo counts once, however often its cart
    /// is quoted again.
    pub async fn save(self, infra: &Infra) {
        for (subject, code) in self.misses {
            if infra.rate_counters.add(&format!("{subject} {}", code.as_str())).await == 1 {
                infra.rate_counters.add(&subject).await;
            }
        }
    }
}
