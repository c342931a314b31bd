//! API routes for draws, which are the same for a drop and for an offer.

use axum::http::StatusCode;
use dibs_domain::{
    id::{ClaimableId, CouponId, EntryId, OfferId, OrderId, TemplateId},
    refusal::Code,
};
use dibs_engine::draws::{self, EntryStatus, ListedEntry, ListedState, OwnEntry, Prize, Progress};
use dibs_web::{AtClaimable, RequestContext};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, Id, List, NoContent, Public},
    document::Routes,
    drops::Ticket,
    request::{Body, Paging},
};

pub fn routes() -> Routes {
    of_drops::routes().merge(of_offers::routes()).routes(routes!(list_own_entries))
}

#[derive(Serialize, ToSchema)]
struct Draw {
    state: Progress,
    /// SHA-256 of the 32 seed bytes, in hex.
    commitment: String,
    /// In hex; null until drawn.
    seed: Option<String>,
    /// SHA-256 of the decimal entry ids in ascending order, each followed by a newline; null until drawn.
    entries_hash: Option<String>,
    entries: u32,
    /// How many ranks won at closing; null until drawn.
    winners: Option<u32>,
    /// How many entries have been given a prize, at closing or since; null until drawn.
    winners_so_far: Option<u32>,
    /// How many entries the shop excluded; null until drawn.
    excluded: Option<u32>,
    /// True once its entries have been deleted, 400 days after its last prize. It can then no longer be checked.
    entries_deleted: bool,
}

/// One line of the public list.
#[derive(Serialize, ToSchema)]
struct RankedEntry {
    id: EntryId,
    rank: u32,
    /// The first result: its rank is among the winning ones, whatever has happened since.
    won: bool,
    /// How it stands now.
    state: ListedState,
    /// The shop excluded it before the closing, so it is `passed_over` whatever its rank.
    excluded: bool,
}

impl RankedEntry {
    fn of(ListedEntry { first, state, is_excluded }: ListedEntry) -> Self {
        Self { id: first.id, rank: first.rank, won: first.won, state, excluded: is_excluded }
    }
}

#[derive(Serialize, ToSchema)]
struct Entry {
    id: EntryId,
    /// `entered`, `waiting`, `won` or `lapsed`; `cancelled` if the draw was called off.
    state: &'static str,
    rank: Option<u32>,
    /// While `waiting`. The first in line has 1.
    place: Option<u32>,
    coupon_id: Option<CouponId>,
    order_id: Option<OrderId>,
    /// The offer of the size that it is for; null in a drop.
    offer_id: Option<OfferId>,
    /// Once it is drawn, true if the shop excluded it. It is then `lapsed`.
    excluded: bool,
}

impl Entry {
    fn of(OwnEntry { id, claimable, rank, standing }: OwnEntry) -> Self {
        let offer_id = match claimable {
            ClaimableId::Drop(_) => None,
            ClaimableId::Offer(id) => Some(id),
        };
        let plain = |state| Self {
            id,
            state,
            rank,
            place: None,
            coupon_id: None,
            order_id: None,
            offer_id,
            excluded: false,
        };
        match standing {
            EntryStatus::Entered => plain("entered"),
            EntryStatus::Waiting { place } => Self { place: Some(place), ..plain("waiting") },
            EntryStatus::Coupon(coupon) => Self { coupon_id: Some(coupon.id), ..plain("won") },
            EntryStatus::Order(order) => Self { order_id: Some(order.id), ..plain("won") },
            EntryStatus::Lapsed | EntryStatus::AtLimit | EntryStatus::Ineligible => plain("lapsed"),
            EntryStatus::Excluded => Self { excluded: true, ..plain("lapsed") },
            EntryStatus::Cancelled => plain("cancelled"),
        }
    }
}

/// One of the caller's entries, with the draw that it is in.
#[derive(Serialize, ToSchema)]
struct WalletEntry {
    /// Null if the draw is for an offer.
    drop_id: Option<TemplateId>,
    /// Null if the draw is for a drop.
    offer_id: Option<OfferId>,
    /// The name of the coupon or the product.
    name: String,
    shop_name: String,
    closes_at: Timestamp,
    /// True once no freed prize can pass to those who are `waiting`.
    is_over: bool,
    entry: Entry,
}

impl WalletEntry {
    fn of((prize, entry): (Prize, OwnEntry)) -> Self {
        let Prize { claimable, name, shop, closes_at, is_over, .. } = prize;
        let (drop_id, offer_id) = match claimable {
            ClaimableId::Drop(id) => (Some(id), None),
            ClaimableId::Offer(id) => (None, Some(id)),
        };
        let (shop_name, entry) = (shop.name.clone(), Entry::of(entry));
        Self { drop_id, offer_id, name, shop_name, closes_at, is_over, entry }
    }
}

async fn draw(cx: &RequestContext, claimable: ClaimableId) -> Answer<Draw> {
    let summary = draws::summary(&cx.engine().draws, claimable).await?;
    let (outcome, winners) = summary.result.unzip();
    answer::ok(Draw {
        state: summary.progress,
        commitment: hex::encode(summary.commitment),
        seed: outcome.map(|it| hex::encode(it.seed)),
        entries_hash: outcome.map(|it| hex::encode(it.entries_hash)),
        entries: summary.entries,
        winners,
        winners_so_far: summary.winners_so_far,
        excluded: summary.excluded,
        entries_deleted: summary.is_swept,
    })
}

async fn entry(cx: &RequestContext, claimable: ClaimableId) -> Answer<Entry> {
    let mine = draws::mine(&cx.engine().draws, cx.shopper_here().await?.account, claimable).await?;
    answer::ok(Entry::of(mine.ok_or(Code::NotFound)?))
}

/// The caller's entries in all draws, newest draw first
#[utoipa::path(get, path = "/wallet/entries", responses((status = 200, body = List<WalletEntry>)))]
async fn list_own_entries(cx: RequestContext, Paging(page): Paging) -> Answer<List<WalletEntry>> {
    let entries = draws::of_entrant(&cx.engine().draws, cx.shopper_id()?, page).await?;
    answer::list(entries.map(WalletEntry::of))
}

macro_rules! draws_of {
    ($module:ident: $enter:ident $entries:literal, $own:ident $withdraw:ident $mine:literal, $get:ident $draw:literal, $list:ident $ranks:literal) => {
        mod $module {
            use super::*;

            pub fn routes() -> Routes {
                Routes::new().routes(routes!($enter)).routes(routes!($own, $withdraw)).routes(routes!($get)).routes(routes!($list))
            }

            /// Enter a draw, or move the caller's entry to this size
            #[utoipa::path(post, path = $entries, request_body = Ticket,
                responses((status = 201, body = Id), (status = 200, description = "The account's entry", body = Id)))]
            async fn $enter(cx: RequestContext, AtClaimable(claimable): AtClaimable, Body(sent): Body<Ticket>) -> Answer<Id> {
                let (shopper, language) = (cx.shopper_here().await?, cx.language.0);
                let entry = draws::enter(&cx.engine().draws, shopper, claimable, &sent.ticket, language, cx.address).await?;
                answer::made(!entry.is_repeat, Id::of(entry.prize))
            }

            /// The caller's entry, in whichever size it is
            #[utoipa::path(get, path = $mine, responses((status = 200, body = Entry)))]
            async fn $own(cx: RequestContext, AtClaimable(claimable): AtClaimable) -> Answer<Entry> {
                entry(&cx, claimable).await
            }

            /// Withdraw the caller's entry, until the closing
            #[utoipa::path(delete, path = $mine, responses((status = 204)))]
            async fn $withdraw(cx: RequestContext, AtClaimable(claimable): AtClaimable) -> NoContent {
                let shopper = cx.shopper_here().await?;
                draws::withdraw(&cx.engine().draws, shopper, claimable).await?;
                Ok(StatusCode::NO_CONTENT)
            }

            /// A draw's commitment, and its seed once it is drawn
            #[utoipa::path(get, path = $draw, responses((status = 200, body = Draw)))]
            async fn $get(cx: RequestContext, AtClaimable(claimable): AtClaimable) -> Public<Draw> {
                answer::public(draw(&cx, claimable).await)
            }

            /// Every entry by rank, once it is drawn
            #[utoipa::path(get, path = $ranks, responses((status = 200, body = List<RankedEntry>)))]
            async fn $list(cx: RequestContext, AtClaimable(claimable): AtClaimable, Paging(page): Paging) -> Public<List<RankedEntry>> {
                answer::public(answer::list(draws::ranking(&cx.engine().draws, claimable, page).await?.map(RankedEntry::of)))
            }
        }
    };
}

draws_of!(of_drops: enter_drop "/drops/{id}/entries", get_drop_entry withdraw_drop_entry "/drops/{id}/entries/mine",
    get_drop_draw "/drops/{id}/draw", list_drop_ranks "/drops/{id}/draw/entries");
draws_of!(of_offers: enter_offer "/offers/{id}/entries", get_offer_entry withdraw_offer_entry "/offers/{id}/entries/mine",
    get_offer_draw "/offers/{id}/draw", list_offer_ranks "/offers/{id}/draw/entries");
