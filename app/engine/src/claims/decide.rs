//! Decides claims under their claimable's lock. Each claim wins or loses by itself.

use dibs_domain::refusal::Code;
use dibs_infra::{Result, db::Invalidation};

use super::{
    claim::{Claim, Decisions, Verdict},
    claimable::{Claimable, LockedClaimable, Prize},
    context::ClaimsContext,
};
use crate::stock::Availability;

/// Decides one claimable's claims in a transaction of its own, and commits the wins.
pub async fn in_own_transaction<S: Claimable>(
    cx: &ClaimsContext,
    claimable: &S,
    claims: &[Claim],
) -> Result<Decisions<Prize<S>>> {
    let ids = cx.infra.ids.take(claims.len()).await?;
    let _guard = claimable.lock_mutex(cx).await?;
    let mut tx = cx.infra.db.begin().await?;
    let (mut locked, availability) = claimable.lock(&mut tx, claims).await?;
    let decisions = in_memory(&mut locked, availability, claims, ids);
    locked.write(&mut tx).await?;
    Ok(Decisions { invalidation: tx.commit_and_invalidate_aside().await?, ..decisions })
}

/// Decides the claims in order, in memory. The wins are collected in `locked`, which the caller
/// then writes. Each claim uses up one of `ids`, which becomes its prize's id if it wins.
pub fn in_memory<O: LockedClaimable>(
    locked: &mut O,
    mut availability: Availability,
    claims: &[Claim],
    ids: impl IntoIterator<Item = u64>,
) -> Decisions<O::Prize> {
    let (window_check, now) = (locked.phase().require_open(), locked.now());
    // A used ticket is checked first: its winner must hear of the win, whatever has happened since.
    let verdict = |(claim, id): (&Claim, u64)| match (
        availability.used_tickets.get(&claim.ticket.id),
        window_check,
    ) {
        (Some(prize), _) => Verdict::WonBefore(*prize),
        (None, _) if locked.is_shop_suspended() => Verdict::ShopSuspended,
        (None, Err(code)) => Verdict::Refused(code),
        (None, Ok(())) if claim.ticket.is_expired(now) => Verdict::Refused(Code::BadTicket),
        (None, Ok(())) => claim
            .check(&availability)
            .and_then(|()| locked.grant(id, claim))
            .inspect(|_| claim.record_win(&mut availability, id))
            .map_or_else(Verdict::Refused, Verdict::Won),
    };
    let verdicts = claims.iter().zip(ids).map(verdict).collect();
    Decisions { verdicts, availability, invalidation: Invalidation::default() }
}
