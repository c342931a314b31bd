//! Runs a shop's queue of deductions, returns and look-ups. Look-ups wait in the same queue, so
//! each finds everything that was sent before it.

use std::sync::Arc;

use dibs_domain::{id::ShopId, reference::Reference, refusal::Code};
use dibs_infra::{Infra, Result, batcher, idempotency::Put};

use super::{
    batch,
    request::{Operation, Outcome},
    store,
};

/// The most lines in one gate call and one transaction. Redis does nothing else while a script
/// runs, and restocks and sales wait for the same rows.
const MAX_LINES: usize = 5_000;

/// Runs the changes, at most [`MAX_LINES`] lines at a time, and then the look-ups. The outcomes are
/// in the order of the operations.
pub async fn run(
    infra: Arc<Infra>,
    shop: ShopId,
    operations: Vec<Operation>,
) -> Result<Vec<Result<Outcome>>> {
    let (mut requests, mut look_ups) = (Vec::new(), Vec::new());
    for operation in operations {
        look_ups.push(match operation {
            Operation::LookUp(reference) => Some(reference),
            Operation::Change(request) => {
                requests.push(request);
                None
            }
        });
    }
    let mut changed = Vec::new();
    for part in batcher::split(requests, MAX_LINES, |request| request.requested.iter().len()) {
        let count = part.len();
        changed.extend(spread_error(batch::run(infra.clone(), shop, part).await, count));
    }
    let refs: Vec<&Reference> = look_ups.iter().flatten().collect();
    let mut found = spread_error(look_up(&infra, shop, &refs).await, refs.len()).into_iter();
    let mut changed = changed.into_iter();
    Ok(look_ups
        .iter()
        .filter_map(|reference| if reference.is_some() { found.next() } else { changed.next() })
        .collect())
}

/// Reads deductions under the shop's lock, so that it also waits for a batch that another node is
/// committing.
async fn look_up(infra: &Infra, shop: ShopId, refs: &[&Reference]) -> Result<Vec<Result<Outcome>>> {
    if refs.is_empty() {
        return Ok(Vec::new());
    }
    let mut tx = infra.db.begin().await?;
    store::lock(&mut tx, shop);
    let known = store::by_refs(&mut tx, shop, refs).await?;
    tx.commit().await?;
    let answer = |reference: &&Reference| {
        let deduction = known
            .iter()
            .find(|deduction| deduction.reference == **reference)
            .ok_or(Code::NotFound)?;
        Ok(Put { value: deduction.clone(), is_new: false })
    };
    Ok(refs.iter().map(answer).collect())
}

/// Turns a failed transaction into an error for each of its `count` requests, so that the others in
/// the queue are not affected.
fn spread_error(outcomes: Result<Vec<Result<Outcome>>>, count: usize) -> Vec<Result<Outcome>> {
    outcomes.unwrap_or_else(|error| (0..count).map(|_| Err(error.clone())).collect())
}
