//! What an entrant may know of their own entry.

use anyhow::Context;
use dibs_domain::{
    coupon,
    id::{AccountId, ClaimableId, CouponId, EntryId, OrderId},
    order,
    refusal::Code,
};
use dibs_infra::{Page, Paged, Result, boxed, unless_damaged};

use super::{
    context::DrawsContext,
    reads::prize,
    store::{
        entries::{self, Award},
        exclusions, ranks,
    },
    views::{EntryStatus, OwnEntry, Prize},
};
use crate::{
    coupons,
    draw_state::{self, State},
    goods::orders,
};

/// Returns the account's entry in a draw or in that of another size, or `None` if it has none.
#[boxed]
pub async fn mine(
    cx: &DrawsContext,
    account: AccountId,
    claimable: ClaimableId,
) -> Result<Option<OwnEntry>> {
    let raffle = prize(cx, claimable).await?.raffle;
    let found =
        entries::of_accounts(&mut *cx.infra.db.conn().await?, &raffle.draws, &[account]).await?;
    match found.first() {
        Some(entry) => of_entry(cx, raffle.claimable(entry.draw), entry.id).await.map(Some),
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
    let award = entries::award(&mut conn, draw.id, id).await?;
    let has_result = rank.is_some() || award.is_some();
    let is_excluded = has_result && !exclusions::among(&mut conn, &[id]).await?.is_empty();
    let standing = match (award, claimable, rank) {
        _ if is_excluded => EntryStatus::Excluded,
        (None, ..) if draw.state == State::Cancelled => EntryStatus::Cancelled,
        (None, _, None) => EntryStatus::Entered,
        (None, _, Some(rank)) => {
            let excluded = exclusions::count_ranked(&mut conn, draw.id, draw.served, rank).await?;
            EntryStatus::Waiting { place: rank - draw.served - excluded }
        }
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
    Ok(OwnEntry { id, claimable, rank, standing })
}
