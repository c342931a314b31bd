//! Checks that each `sold_out` and `limit_reached` was true when it was said. Where nothing is ever
//! given back, it can only have been true if what was surely won later still leaves too little.

use std::collections::HashMap;

use tokio::time::Instant;

use super::{
    Run,
    client::Answer,
    history::{Intent, Kind},
};

struct Win<'a> {
    cookie: &'a str,
    units: u64,
    not_before: Instant,
}

/// Every outcome must be known by now.
pub fn check(run: &Run<'_>) -> Vec<String> {
    let (stages, intents) = (run.stages.borrow(), run.history.all());
    let claimables =
        stages.iter().flat_map(|stage| &stage.claimables).filter(|it| !it.has_cancellations);
    let products = stages.iter().flat_map(|stage| &stage.products);
    let products = products.map(|(sku, stock)| (&**sku, (*stock, u64::MAX)));
    let limits: HashMap<&str, (u64, u64)> =
        claimables.map(|it| (&*it.id, (it.stock, it.per_person))).chain(products).collect();
    let asks = || intents.iter().filter_map(|it| Some((it, wanted(it)?)));

    let mut wins = HashMap::<&str, Vec<Win>>::new();
    for (intent, (thing, units)) in asks().filter(|(it, _)| it.success().is_some()) {
        let attempts = intent.attempts.borrow();
        let first = attempts.iter().find(|it| matches!(it.answer, Answer::Success(201, _)));
        let not_before = first.or(attempts.iter().min_by_key(|it| it.sent)).map(|it| it.sent);
        let win =
            not_before.map(|not_before| Win { cookie: &intent.call.cookie, units, not_before });
        wins.entry(thing).or_default().extend(win);
    }
    let mut broken = Vec::new();
    for (intent, (thing, units)) in asks() {
        let Some((stock, per_person)) = limits.get(thing) else { continue };
        for attempt in intent.attempts.borrow().iter() {
            let so_far =
                wins.get(thing).into_iter().flatten().filter(|it| it.not_before <= attempt.ended);
            let (gone, limit): (u64, u64) = match &attempt.answer {
                Answer::Refused(code) if code == "sold_out" => {
                    (so_far.map(|it| it.units).sum(), *stock)
                }
                Answer::Refused(code) if code == "limit_reached" => (
                    so_far.filter(|it| it.cookie == intent.call.cookie).map(|it| it.units).sum(),
                    *per_person,
                ),
                _ => continue,
            };
            if gone + units <= limit {
                broken.push(format!(
                    "{units} of {thing}: {:?}, with at most {gone} of {limit} gone",
                    attempt.answer
                ));
            }
        }
    }
    broken
}

fn wanted(intent: &Intent) -> Option<(&str, u64)> {
    match &intent.kind {
        Kind::Grab { claimable, quantity, .. } => Some((claimable, *quantity)),
        Kind::Deduct { sku, .. } => Some((sku, 1)),
        _ => None,
    }
}
