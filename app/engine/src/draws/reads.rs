//! What anyone may know of a draw, and what an entrant may know of their own entry.

use anyhow::Context;
use dibs_domain::{
    coupon,
    draw::{self, RankedEntry},
    id::{AccountId, ClaimableId, CouponId, EntryId, OrderId},
    order,
    refusal::{Code, Reason},
};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage, unless_damaged};

use super::{
    context::DrawsContext,
    store::{
        entries::{self, Award},
        ranks, results,
    },
    views::{EntryStatus, ListedEntry, ListedState, OwnEntry, Prize, Progress, Summary},
};
use crate::{
    coupons::{self, drops, templates::DropView},
    draw_state::{self, State},
    goods::{
        orders,
        sales::{self, SaleView},
    },
};

/// Returns what a draw is for. It refuses with `not_found` unless the claimable is a published
/// draw.
#[boxed]
pub async fn prize(cx: &DrawsContext, claimable: ClaimableId) -> Result<Prize> {
    let (name, shop, closing, is_over) = match claimable {
        ClaimableId::Drop(id) => {
            let DropView { template, shop, .. } = drops::get(&cx.coupons, id).await?;
            let closing = template.spec.closes_at.filter(|_| template.spec.is_draw());
            (template.spec.name.clone(), shop, closing, !template.can_be_sent(cx.infra.now()))
        }
        ClaimableId::Offer(id) => {
            let SaleView { sale, shop, .. } = sales::of_offer(&cx.goods, id).await?;
            let name = sale.offer(id).ok_or(Code::NotFound)?.product.title();
            let is_over = sale.state != dibs_domain::sale::State::Published;
            (name, shop, sale.is_draw().then_some(sale.closes_at), is_over)
        }
    };
    let closes_at = closing.ok_or(Code::NotFound.because(Reason::NotDraw))?;
    Ok(Prize { claimable, name, shop, closes_at, is_over })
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
        let winners_so_far = match result {
            Some(_) => Some(results::count_winners(&mut conn, draw.id).await?),
            None => None,
        };
        Ok(Summary { progress, commitment, entries: draw.entries, result, winners_so_far })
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
    let after = page.after.unwrap_or(0).min(draw.entries.into()) as u32;
    let ids = ranks::following(&mut conn, draw.id, after, page.rows()).await?;
    let states = results::states(&mut conn, draw.id, &ids).await?;
    let line = |(id, rank)| ListedEntry {
        first: RankedEntry { id, rank, won: rank <= draw.winners },
        state: states.get(&id).copied().unwrap_or(ListedState::Waiting),
    };
    Ok(page
        .cut(ids.into_iter().zip(after + 1..).map(line).collect(), |entry| entry.first.rank.into()))
}

/// Returns the account's entry in a draw, or `None` if it has not entered.
#[boxed]
pub async fn mine(
    cx: &DrawsContext,
    account: AccountId,
    claimable: ClaimableId,
) -> Result<Option<OwnEntry>> {
    prize(cx, claimable).await?;
    let found =
        entries::of_accounts(&mut *cx.infra.db.conn().await?, claimable.into(), &[account]).await?;
    match found.first() {
        Some(entry) => of_entry(cx, claimable, entry.id).await.map(Some),
        None => Ok(None),
    }
}

/// Lists an account's entries in all shops, newest draw first. A draw that the public can no longer
/// see is left out, so a page may be short and still have another after it.
#[boxed]
pub async fn of_entrant(
    cx: &DrawsContext,
    account: AccountId,
    page: Page,
) -> Result<Paged<(Prize, OwnEntry)>> {
    let found = entries::of_account(&mut *cx.infra.db.conn().await?, account, page).await?;
    let mut items = Vec::new();
    for (claimable, id) in found.items {
        let described = match prize(cx, claimable).await {
            Ok(prize) => of_entry(cx, claimable, id).await.map(|entry| (prize, entry)),
            Err(error) if error.code() == Some(Code::NotFound) => continue,
            Err(error) => Err(error),
        };
        items.extend(unless_damaged(id.0, described)?);
    }
    Ok(Paged { items, next: found.next })
}

/// Returns an entry's rank and what has become of it.
pub async fn of_entry(cx: &DrawsContext, claimable: ClaimableId, id: EntryId) -> Result<OwnEntry> {
    let (mut conn, now) = (cx.infra.db.conn().await?, cx.infra.now());
    // The draw is read first, so an entry that has no award below was still in line at this read.
    let draw = draw_state::get(&mut conn, claimable).await?;
    let rank = match draw.outcome().filter(|_| draw.state == State::Drawn) {
        Some(outcome) => Some(ranks::of_entry(&mut conn, draw.id, &outcome, id).await?),
        None => None,
    };
    let standing = match (entries::award(&mut conn, draw.id, id).await?, claimable, rank) {
        (None, ..) if draw.state == State::Cancelled => EntryStatus::Cancelled,
        (None, _, None) => EntryStatus::Entered,
        (None, _, Some(rank)) => EntryStatus::Waiting { place: rank - draw.served },
        (Some(Award::AtLimit), ..) => EntryStatus::AtLimit,
        (Some(Award::Ineligible), ..) => EntryStatus::Ineligible,
        (Some(Award::Prize(prize)), ClaimableId::Drop(_), _) => {
            let coupon = coupons::by_ids(&mut conn, &[CouponId(prize)]).await?.pop();
            let coupon = coupon.context("a winner's coupon has vanished")?;
            if coupon.state == coupon::Status::Revoked {
                EntryStatus::Lapsed
            } else {
                EntryStatus::Coupon(coupon)
            }
        }
        (Some(Award::Prize(prize)), ClaimableId::Offer(_), _) => {
            let order = orders::by_ids(&mut conn, &[OrderId(prize)]).await?.pop();
            let order = order.context("a winner's order has vanished")?;
            match order.status(now) {
                order::Status::Unpaid | order::Status::Paid => EntryStatus::Order(order),
                _ => EntryStatus::Lapsed,
            }
        }
    };
    Ok(OwnEntry { id, rank, standing })
}
