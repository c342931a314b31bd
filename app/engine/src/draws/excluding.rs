//! Lets a shop exclude entries from a raffle, and undo that, until the closing. An excluded entry
//! keeps its place in the hash and the ranking, so no exclusion can change another entry's rank.

use dibs_domain::{
    id::{ClaimableId, EntryId, StockId},
    refusal::{At, Code},
    template::Phase,
    text,
};
use dibs_infra::{Result, batcher::MAX_BATCH, boxed, db::Tx};

use super::{context::DrawsContext, entrants, raffle, store::exclusions};
use crate::{
    claims::{Claimable, ClaimableDrop, ClaimableOffer, LockedClaimable},
    draw_state,
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
};

/// Says whether these entries, of the raffle that `draw` is in, are excluded. An entry that has
/// been withdrawn can be too, so that nobody escapes an exclusion by withdrawing and entering
/// again.
#[boxed]
pub async fn set_excluded(
    cx: &DrawsContext,
    auth: &ManagerAuth,
    draw: StockId,
    ids: &[EntryId],
    is_excluded: bool,
) -> Result<()> {
    text::at_most(ids, MAX_BATCH).at("entries")?;
    let prize = entrants::own_prize(cx, auth, draw).await?;
    let [activity_id] = cx.infra.ids.array().await?;
    let (mut tx, window) = match prize.claimable {
        ClaimableId::Drop(_) => lock::<ClaimableDrop>(cx, draw).await?,
        ClaimableId::Offer(_) => lock::<ClaimableOffer>(cx, draw).await?,
    };
    let draws = draw_state::lock_many(&mut tx, &prize.raffle.draws).await?;
    let known = exclusions::excludable(&mut tx, &prize.raffle, ids).await?;
    if !ids.iter().all(|id| known.contains(id)) {
        return Err(Code::NotFound.into());
    }
    let excluded = exclusions::among(&mut tx, ids).await?;
    let changed =
        Vec::from_iter(known.into_iter().filter(|id| excluded.contains(id) != is_excluded));
    if changed.is_empty() {
        return Ok(());
    }
    raffle::require_not_closed(raffle::phase(window, &draws))?;

    let (name, count) = (prize.name_without_size, changed.len() as u32);
    let event = if is_excluded {
        exclusions::add(&mut tx, &draws[0], &prize.raffle, &changed);
        Event::EntriesExcluded { name, count }
    } else {
        exclusions::remove(&mut tx, &draws[0], &changed);
        Event::ExclusionsUndone { name, count }
    };
    activity::record(&mut tx, activity_id, auth, None, event)?;
    tx.commit().await
}

/// Begins a transaction that holds the lock of a draw's drop or sale, and returns it with the phase.
async fn lock<S: Claimable>(cx: &DrawsContext, draw: StockId) -> Result<(Tx, Phase)> {
    let claimable = S::find(&cx.claims, draw).await?;
    let mut tx = cx.infra.db.begin().await?;
    let phase = claimable.lock(&mut tx, &[]).await?.0.phase();
    Ok((tx, phase))
}
