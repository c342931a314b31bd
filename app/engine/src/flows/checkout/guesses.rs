//! Slows down guessing. Only a public code is short enough to guess, so somebody who has missed
//! too often loses those for a while. An issued coupon's own code works whatever anyone has tried.

use std::collections::{HashMap, HashSet};

use dibs_domain::{
    code::CouponCode,
    holder::{Actor, Holder},
    id::ShopId,
    reference::Reference,
    refusal::{Code, Refusal},
};

use crate::{Engine, mechanisms::tally};

const MISSES_A_PERSON: u32 = 20;
/// Carts that name nobody share one count. They can use no public code anyway.
const MISSES_OF_NOBODY: u32 = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Guesser {
    subject: String,
    limit: u32,
}

impl Guesser {
    pub fn online(shop: ShopId, client: Option<Reference>, holder: Option<&Holder>) -> Self {
        let (who, limit) = match (client, holder) {
            (Some(client), _) => (format!("client:{}", client.as_str()), MISSES_A_PERSON),
            (None, Some(holder)) => (holder.to_string(), MISSES_A_PERSON),
            (None, None) => (String::new(), MISSES_OF_NOBODY),
        };
        Self { subject: format!("codes at {shop} by {who}"), limit }
    }

    pub fn at_till(shop: ShopId, cashier: Actor) -> Self {
        Self {
            subject: format!("codes at the till of {shop} by {cashier:?}"),
            limit: MISSES_A_PERSON,
        }
    }
}

/// The counts of one batch's guessers. They move within it, so a burst gets no extra tries.
pub struct Guesses {
    counts: HashMap<String, u32>,
    misses: HashSet<(String, CouponCode)>,
}

impl Guesses {
    pub async fn load(engine: &Engine, guessers: Vec<&Guesser>) -> Self {
        let subjects: HashSet<&str> = guessers.iter().map(|guesser| &*guesser.subject).collect();
        let subjects = Vec::from_iter(subjects);
        let counts = engine.tally.counts(&subjects).await;
        let counts = subjects.into_iter().map(str::to_owned).zip(counts).collect();
        Self { counts, misses: HashSet::new() }
    }

    /// Asked before anything is said of a code that is no issued coupon's.
    pub fn allow(&self, guesser: &Guesser) -> Result<(), Refusal> {
        let is_spent = self.counts.get(&guesser.subject).is_some_and(|n| *n >= guesser.limit);
        if is_spent { Err(tally::refusal()) } else { Ok(()) }
    }

    pub fn miss(&mut self, guesser: &Guesser, code: &CouponCode) -> Refusal {
        if self.misses.insert((guesser.subject.clone(), code.clone())) {
            *self.counts.entry(guesser.subject.clone()).or_default() += 1;
        }
        Code::UnknownCode.into()
    }

    /// One typo counts once, however often its cart is quoted again.
    pub async fn save(self, engine: &Engine) {
        for (subject, code) in self.misses {
            if engine.tally.add(&format!("{subject} {}", code.as_str())).await == 1 {
                engine.tally.add(&subject).await;
            }
        }
    }
}
