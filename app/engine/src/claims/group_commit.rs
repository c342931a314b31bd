//! Commits the small batches of many drops in one transaction, so that they don't each pay for a
//! commit.
//!
//! That transaction waits for no lock. A batch whose drop is locked elsewhere is left out, and then
//! gets a transaction of its own. So does every batch if an [`optimistic`] insert hits a duplicate.

use dibs_domain::{coupon::Coupon, id::TemplateId};
use dibs_infra::{Result, batcher::MAX_BATCH};

use super::{
    claim::{Claim, Decisions, SharedOutcome},
    context::ClaimsContext,
    optimistic::{self, Batches},
};
use crate::coupons::issuing::Issuing;

/// The largest batch that shares a transaction. A larger one is worth a commit of its own.
pub const MAX_CLAIMS_TO_SHARE: usize = 16;

/// Queues one drop's batch for the next shared transaction, and waits for the commit. Returns
/// `None` if the batch was left out or rolled back, and so is still undecided.
pub async fn submit(
    cx: &ClaimsContext,
    id: TemplateId,
    claims: &[Claim],
) -> Result<Option<Decisions<Coupon>>> {
    let queued = cx.state.group_commit.submit(cx, (), (id, claims.to_vec()), run);
    let (decisions, invalidation) = queued.await?;
    // Each drop waits for Redis here, so that a slow Redis cannot hold up the one shared queue.
    invalidation.done().await;
    Ok(decisions)
}

/// Decides the queued batches, up to [`MAX_BATCH`] claims in all, in one transaction.
async fn run(
    cx: ClaimsContext,
    (): (),
    batches: Vec<(TemplateId, Vec<Claim>)>,
) -> Result<Vec<Result<SharedOutcome>>> {
    // A batch whose caller timed out may still be queued, beside the same drop's next batch. Only
    // the first batch of each drop is taken.
    let (mut count, mut taken) = (0, Batches::new());
    for (id, claims) in &batches {
        if count + claims.len() > MAX_BATCH {
            break;
        }
        count += claims.len();
        taken.entry(*id).or_insert(claims);
    }
    let drops = Vec::from_iter(taken.keys().copied());
    let accounts = Vec::from_iter(taken.values().copied().flatten().map(|it| it.ticket.account));
    let ids = cx.infra.ids.take(count).await?;
    let mut tx = cx.infra.db.begin().await?;
    let (locked, linked) = Issuing::lock_skip_locked(&mut tx, &drops, &accounts).await?;
    let (mut outcomes, invalidation) =
        optimistic::decide_and_commit(tx, locked, &linked, &taken, ids).await?;
    Ok(batches.iter().map(|(id, _)| Ok((outcomes.remove(id), invalidation.clone()))).collect())
}
