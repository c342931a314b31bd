//! Takes a draw from its closing to its prizes. Each step is one transaction that first checks that
//! nobody else has taken it, so after a crash any node goes on to the same result.

use std::time::Duration;

use anyhow::{Context, anyhow};
use dibs_domain::{
    draw::Outcome,
    id::{Campaign, ClaimableId, EntryId},
    template::Phase,
};
use dibs_infra::{
    Error, Result,
    cache::InOutage,
    jobs::{self, Next},
};

use super::{
    awarding::award,
    context::DrawsContext,
    events,
    raffle::Raffle,
    store::{entries, exclusions, ranks},
};
use crate::{
    claims::{Claimable, ClaimableDrop, ClaimableOffer, LockedClaimable},
    draw_state::{self, Draw, State, TellEntrants},
    goods::sales,
    shops,
};

const IDS_PER_QUERY: u32 = 20_000;
/// A job that waits for a closing checks again at least this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(60 * 60);

/// Advances the draw of a drop, or those of a sale's offers, as far as they can go now.
pub async fn run(cx: &DrawsContext, campaign: Campaign) -> Result<Next> {
    let sale = match campaign {
        Campaign::Drop(id) => return advance::<ClaimableDrop>(cx, ClaimableId::Drop(id)).await,
        Campaign::Sale(id) => sales::published(&cx.goods, id, InOutage::Fail).await?,
    };
    // In order, since a limit across the sale makes one offer's winners matter to the next.
    for offer in &sale.sale.offers {
        if let wait @ Next::Again(_) =
            advance::<ClaimableOffer>(cx, ClaimableId::Offer(offer.id)).await?
        {
            return Ok(wait);
        }
    }
    sales::end_if_drawn(&cx.goods, sale.sale.id).await.map(|()| Next::Done)
}

/// Takes one draw through its states, until it is done or must wait for its closing.
async fn advance<S: Claimable>(cx: &DrawsContext, id: ClaimableId) -> Result<Next> {
    let claimable = S::find(&cx.claims, id.into()).await?;
    shops::active(&cx.shops, claimable.shop()).await?;
    loop {
        let draw = draw_state::get(&mut *cx.infra.db.conn().await?, id).await?;
        let stop = match draw.state {
            _ if draw.is_swept => Some(Next::Done),
            State::Cancelled => Some(Next::Done),
            State::Open => freeze(cx, &claimable, id).await?.map(Next::Again),
            State::Frozen => rank(cx, &claimable, draw).await.map(|()| None)?,
            State::Ranked | State::Drawn => Box::pin(award(cx, &claimable, id, draw)).await?,
        };
        if let Some(next) = stop {
            return Ok(next);
        }
    }
}

/// Fixes a closed draw's entries and number of winners. If the closing is still to come, it changes
/// nothing and returns how long to wait.
async fn freeze<S: Claimable>(
    cx: &DrawsContext,
    claimable: &S,
    id: ClaimableId,
) -> Result<Option<Duration>> {
    let mut tx = cx.infra.db.begin().await?;
    let (locked, availability) = claimable.lock(&mut tx, &[]).await?;
    if locked.phase() != Phase::Closed {
        let closing = locked.closes_at().context("a draw has no closing time")?;
        return Ok(Some(closing.duration_since(locked.now()).unsigned_abs().min(LONGEST_SLEEP)));
    }
    let mut draw = draw_state::lock(&mut tx, id).await?;
    if draw.state == State::Open && locked.can_award() {
        draw.winners = availability.remaining.min(draw.entries);
        draw.state = State::Frozen;
        draw_state::save(&mut tx, &draw);
    } else if draw.state == State::Open {
        // No worker ran before the prizes would have expired, so the draw is cancelled.
        draw.state = State::Cancelled;
        draw_state::save(&mut tx, &draw);
        events::announce_end(&mut tx, (claimable.shop(), claimable.campaign()), &draw).await?;
        let lane = claimable.shop().0;
        jobs::enqueue_in_lane(&mut tx, lane, &[TellEntrants { claimable: id }], None).await?;
    }
    tx.commit().await.map(|()| None)
}

/// Ranks a frozen draw's entries in memory, stores the ranks, and marks the draw as ranked.
async fn rank<S: Claimable>(cx: &DrawsContext, claimable: &S, draw: Draw) -> Result<()> {
    let mut ids: Vec<EntryId> = Vec::with_capacity(draw.entries as usize);
    while ids.len() < draw.entries as usize {
        let after = ids.last().copied().unwrap_or(EntryId(0));
        let more =
            entries::ids(&mut *cx.infra.db.conn().await?, draw.id, after, IDS_PER_QUERY).await?;
        if more.is_empty() {
            return Err(anyhow!("the draw {} has lost entries", draw.id).into());
        }
        ids.extend(more);
    }
    let compute = move || {
        let outcome = Outcome::new(draw.seed, &ids);
        (outcome, outcome.rank(ids))
    };
    let (outcome, ranked) = tokio::task::spawn_blocking(compute).await.map_err(Error::failed)?;
    ranks::insert(&mut *cx.infra.db.conn().await?, draw.id, &outcome, &ranked).await?;
    let raffle = Raffle::find(&cx.goods, claimable.campaign(), draw.id).await?;
    exclusions::set_ranks(&mut *cx.infra.db.conn().await?, &raffle, draw.id, &ranked).await?;

    let mut tx = cx.infra.db.begin().await?;
    claimable.lock(&mut tx, &[]).await?;
    let mut draw = draw_state::lock(&mut tx, draw.id).await?;
    if draw.state == State::Frozen {
        draw.entries_hash = Some(outcome.entries_hash);
        draw.state = State::Ranked;
        draw_state::save(&mut tx, &draw);
    }
    tx.commit().await
}
