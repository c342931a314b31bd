//! Commits the small batches of many drops in one transaction, so that they don't each pay for a
//! commit.
//!
//! That transaction waits for no lock. A batch whose drop is locked elsewhere is left out, and then
//! gets a transaction of its own. So does every batch if an [`optimistic`] insert hits a duplicate.

use std::collections::hash_map::Entry;

use dibs_domain::coupon::Coupon;
use dibs_infra::{Result, batcher::MAX_BATCH};

use super::{
    claim::{Claim, Decisions},
    context::ClaimsContext,
    optimistic::{self, Batches},
};
use crate::coupons::issuing::{Issuing, Wanted};

/// Queues one drop's batch for the next shared transaction, and waits for the commit. Returns
/// `None` if the batch was left out or rolled back, and so is still undecided.
pub async fn submit(
    cx: &ClaimsContext,
    wanted: Wanted,
    claims: &[Claim],
) -> Result<Option<Decisions<Coupon>>> {
    cx.state.group_commit.submit(cx, (), (wanted, claims.to_vec()), run).await
}

/// Decides the queued batches, up to [`MAX_BATCH`] claims in all, in one transaction.
async fn run(
    cx: ClaimsContext,
    (): (),
    batches: Vec<(Wanted, Vec<Claim>)>,
) -> Result<Vec<Result<Option<Decisions<Coupon>>>>> {
    // A batch whose caller timed out may still be queued, beside the same drop's next batch. Only
    // the first batch of each drop is taken.
    let (mut count, mut taken, mut drops) = (0, Batches::new(), Vec::new());
    for (wanted, claims) in &batches {
        if count + claims.len() > MAX_BATCH {
            break;
        }
        count += claims.len();
        if let Entry::Vacant(place) = taken.entry(wanted.template) {
            place.insert(claims);
            drops.push(*wanted);
        }
    }
    let accounts = Vec::from_iter(taken.values().copied().flatten().map(|it| it.ticket.account));
    let _turn = cx.state.group_turn.take().await;
    let ids = cx.infra.ids.take(count).await?;
    let mut tx = cx.infra.db.begin().await?;
    let (locked, linked) = Issuing::lock_skip_locked(&mut tx, &drops, &accounts).await?;
    let mut outcomes =
        optimistic::decide_and_commit(&cx, tx, (locked, &linked), &taken, ids).await?;
    Ok(batches.iter().map(|(wanted, _)| Ok(outcomes.remove(&wanted.template))).collect())
}
