//! Checks that each `sold_out` and `limit_reached` could have been true when it was answered.
//!
//! Only stock that is never given back is checked. A refusal is wrong if the request would still
//! have fitted after counting every win that may have committed before the refusal arrived.

use std::collections::HashMap;

use tokio::time::Instant;

use super::{
    Run,
    client::Answer,
    history::{Kind, Operation},
};

struct Win<'a> {
    cookie: &'a str,
    units: u64,
    /// The win cannot have committed before this time.
    not_before: Instant,
}

/// Returns a description of each wrong refusal. Every operation's outcome must be known by now.
pub fn check(run: &Run<'_>) -> Vec<String> {
    let (fixtures, operations) = (run.fixtures.borrow(), run.history.all());
    let claimables = fixtures
        .iter()
        .flat_map(|fixture| &fixture.claimables)
        .filter(|claimable| !claimable.has_cancellations);
    let products = fixtures.iter().flat_map(|fixture| &fixture.products);
    let products = products.map(|(sku, stock)| (&**sku, (*stock, u64::MAX)));
    let limits: HashMap<&str, (u64, u64)> = claimables
        .map(|claimable| (&*claimable.id, (claimable.stock, claimable.per_person)))
        .chain(products)
        .collect();
    let requests =
        || operations.iter().filter_map(|operation| Some((operation, stock_requested(operation)?)));

    let mut wins = HashMap::<&str, Vec<Win>>::new();
    for (operation, (stock_id, units)) in
        requests().filter(|(operation, _)| operation.success().is_some())
    {
        let attempts = operation.attempts.borrow();
        let first =
            attempts.iter().find(|attempt| matches!(attempt.answer, Answer::Success(201, _)));
        let not_before = first
            .or(attempts.iter().min_by_key(|attempt| attempt.sent))
            .map(|attempt| attempt.sent);
        let win =
            not_before.map(|not_before| Win { cookie: &operation.call.cookie, units, not_before });
        wins.entry(stock_id).or_default().extend(win);
    }
    let mut violations = Vec::new();
    for (operation, (stock_id, units)) in requests() {
        let Some((stock, per_person)) = limits.get(stock_id) else { continue };
        for attempt in operation.attempts.borrow().iter() {
            let so_far = wins
                .get(stock_id)
                .into_iter()
                .flatten()
                .filter(|win| win.not_before <= attempt.ended);
            let (taken, limit): (u64, u64) = match &attempt.answer {
                Answer::Refused(code) if code == "sold_out" => {
                    (so_far.map(|win| win.units).sum(), *stock)
                }
                Answer::Refused(code) if code == "limit_reached" => (
                    so_far
                        .filter(|win| win.cookie == operation.call.cookie)
                        .map(|win| win.units)
                        .sum(),
                    *per_person,
                ),
                _ => continue,
            };
            if taken + units <= limit {
                violations.push(format!(
                    "{units} of {stock_id}: {:?}, with at most {taken} of {limit} gone",
                    attempt.answer
                ));
            }
        }
    }
    violations
}

/// Returns what an operation takes stock from (a drop's or an offer's id, or a SKU), and how many
/// units.
fn stock_requested(operation: &Operation) -> Option<(&str, u64)> {
    match &operation.kind {
        Kind::Claim { claimable, quantity, .. } => Some((claimable, *quantity)),
        Kind::Deduct { sku, .. } => Some((sku, 1)),
        _ => None,
    }
}
