//! What anyone may know of a draw.

use dibs_domain::{
    draw::{self, RankedEntry},
    id::{ClaimableId, EntryId},
    refusal::{Code, Reason},
    sale,
};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage};

use super::{
    context::DrawsContext,
    raffle::Raffle,
    store::{exclusions, ranks, results},
    views::{ListedEntry, ListedState, Prize, Progress, Summary},
};
use crate::{
    coupons::{drops, templates::DropView},
    draw_state::{self, State},
    goods::sales::{self, SaleView},
};

/// Returns what a draw is for. It refuses with `not_found` unless the claimable is a published
/// draw.
#[boxed]
pub async fn prize(cx: &DrawsContext, claimable: ClaimableId) -> Result<Prize> {
    let not_draw = || Code::NotFound.because(Reason::NotDraw);
    Ok(match claimable {
        ClaimableId::Drop(id) => {
            let DropView { template, shop, .. } = drops::get(&cx.coupons, id).await?;
            let spec = &template.spec;
            Prize {
                claimable,
                name: spec.name.clone(),
                name_without_size: spec.name.clone(),
                raffle: Raffle::of_drop(id),
                shop,
                closes_at: spec.closes_at.filter(|_| spec.is_draw()).ok_or_else(not_draw)?,
                is_over: !template.can_be_sent(cx.infra.now()),
                is_giveaway: false,
            }
        }
        ClaimableId::Offer(id) => {
            let SaleView { sale, shop, .. } = sales::of_offer(&cx.goods, id).await?;
            let offer = sale.offer(id).ok_or(Code::NotFound)?;
            let product = &offer.product;
            Prize {
                claimable,
                name: product.title(),
                name_without_size: product.name.clone(),
                raffle: Raffle::of_offer(&sale, id),
                shop,
                closes_at: sale.is_draw().then_some(sale.closes_at).ok_or_else(not_draw)?,
                is_over: sale.state != sale::State::Published,
                is_giveaway: sale.is_giveaway(offer),
            }
        }
    })
}

/// Returns a draw's public summary, which may be up to a second old.
#[boxed]
pub async fn summary(cx: &DrawsContext, claimable: ClaimableId) -> Result<Summary> {
    let load = async {
        prize(cx, claimable).await?;
        let mut conn = cx.infra.db.conn().await?;
        let draw = draw_state::get(&mut conn, claimable).await?;
        let progress = match draw.state {
            State::Open => Progress::Open,
            State::Frozen | State::Ranked => Progress::Drawing,
            State::Drawn => Progress::Drawn,
            State::Cancelled => Progress::Cancelled,
        };
        let outcome = draw.outcome().filter(|_| progress == Progress::Drawn);
        let (commitment, result) =
            (draw::commitment(&draw.seed), outcome.map(|outcome| (outcome, draw.winners)));
        let (mut winners_so_far, mut excluded) = (None, None);
        if result.is_some() {
            winners_so_far = Some(results::count_winners(&mut conn, draw.id).await?);
            excluded = Some(exclusions::count_ranked(&mut conn, draw.id, 0, draw.entries).await?);
        }
        Ok(Summary {
            progress,
            commitment,
            entries: draw.entries,
            result,
            winners_so_far,
            excluded,
            is_swept: draw.is_swept,
        })
    };
    cx.state.summaries.get_or(InOutage::ServeStale, claimable.into(), load).await
}

/// Lists a finished draw's entries by rank. The page's cursor is a rank.
#[boxed]
pub async fn ranking(
    cx: &DrawsContext,
    claimable: ClaimableId,
    page: Page,
) -> Result<Paged<ListedEntry>> {
    prize(cx, claimable).await?;
    let mut conn = cx.infra.db.conn().await?;
    let draw = draw_state::get(&mut conn, claimable).await?;
    if draw.state != State::Drawn {
        return Err(Code::Conflict.because(Reason::NotDrawnYet).into());
    }
    if draw.is_swept {
        let days = draw::ENTRIES_KEPT_DAYS.into();
        return Err(Code::NotFound.because(Reason::EntriesDeleted { days }).into());
    }
    let after = page.after.unwrap_or(0).min(draw.entries.into()) as u32;
    let ids = ranks::following(&mut conn, draw.id, after, page.rows()).await?;
    let states = results::states(&mut conn, &[draw.id], &ids).await?;
    let excluded = exclusions::among(&mut conn, &ids).await?;
    let line = |(id, rank): (EntryId, u32)| {
        let is_excluded = excluded.contains(&id);
        ListedEntry {
            first: RankedEntry { id, rank, won: rank <= draw.winners },
            state: ListedState::of(is_excluded, states.get(&id)),
            is_excluded,
        }
    };
    Ok(page
        .cut(ids.into_iter().zip(after + 1..).map(line).collect(), |entry| entry.first.rank.into()))
}
