//! API routes for draws, which are the same for a drop and for an offer.

use dibs_domain::{
    draw::RankedEntry,
    id::{ClaimableId, CouponId, EntryId, OrderId},
    refusal::Code,
};
use dibs_engine::flows::draws::{self, Mine, Progress, Standing};
use dibs_web::{AtClaimable, Visit};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    answer::{self, Answer, Id, List, Public},
    drops::Ticket,
    request::{Body, Paging},
};

pub fn routes() -> Routes {
    of_drops::routes().merge(of_offers::routes())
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
}

async fn draw(visit: &Visit, claimable: ClaimableId) -> Answer<Draw> {
    let summary = draws::summary(visit.engine(), claimable).await?;
    let (outcome, winners) = summary.result.unzip();
    answer::ok(Draw {
        state: summary.progress,
        commitment: hex::encode(summary.commitment),
        seed: outcome.map(|it| hex::encode(it.seed)),
        entries_hash: outcome.map(|it| hex::encode(it.entries_hash)),
        entries: summary.entries,
        winners,
    })
}

async fn entry(visit: &Visit, claimable: ClaimableId) -> Answer<Entry> {
    let mine = draws::mine(visit.engine(), visit.account_id()?, claimable).await?;
    let Mine { id, rank, standing } = mine.ok_or(Code::NotFound)?;
    let plain = |state| Entry { id, state, rank, place: None, coupon_id: None, order_id: None };
    answer::ok(match standing {
        Standing::Entered => plain("entered"),
        Standing::Waiting { place } => Entry { place: Some(place), ..plain("waiting") },
        Standing::Coupon(coupon) => Entry { coupon_id: Some(coupon.id), ..plain("won") },
        Standing::Order(order) => Entry { order_id: Some(order.id), ..plain("won") },
        Standing::Lapsed | Standing::AtLimit => plain("lapsed"),
        Standing::Cancelled => plain("cancelled"),
    })
}

macro_rules! draws_of {
    ($module:ident: $enter:ident $entries:literal, $own:ident $mine:literal, $get:ident $draw:literal, $list:ident $ranks:literal) => {
        mod $module {
            use super::*;

            pub fn routes() -> Routes {
                Routes::new().routes(routes!($enter)).routes(routes!($own)).routes(routes!($get)).routes(routes!($list))
            }

            /// Enter a draw
            #[utoipa::path(post, path = $entries, request_body = Ticket,
                responses((status = 201, body = Id), (status = 200, description = "The account's entry", body = Id)))]
            async fn $enter(visit: Visit, AtClaimable(claimable): AtClaimable, Body(sent): Body<Ticket>) -> Answer<Id> {
                let (account, language) = (visit.account_id()?, visit.language.0);
                let entry = draws::enter(visit.engine(), account, claimable, &sent.ticket, language).await?;
                answer::made(!entry.is_repeat, Id::of(entry.prize))
            }

            /// The caller's entry
            #[utoipa::path(get, path = $mine, responses((status = 200, body = Entry)))]
            async fn $own(visit: Visit, AtClaimable(claimable): AtClaimable) -> Answer<Entry> {
                entry(&visit, claimable).await
            }

            /// A draw's commitment, and its seed once it is drawn
            #[utoipa::path(get, path = $draw, responses((status = 200, body = Draw)))]
            async fn $get(visit: Visit, AtClaimable(claimable): AtClaimable) -> Public<Draw> {
                answer::public(draw(&visit, claimable).await)
            }

            /// Every entry by rank, once it is drawn
            #[utoipa::path(get, path = $ranks, responses((status = 200, body = List<RankedEntry>)))]
            async fn $list(visit: Visit, AtClaimable(claimable): AtClaimable, Paging(page): Paging) -> Public<List<RankedEntry>> {
                answer::public(answer::list(draws::ranking(visit.engine(), claimable, page).await?))
            }
        }
    };
}

draws_of!(of_drops: enter_drop "/drops/{id}/entries", get_drop_entry "/drops/{id}/entries/mine",
    get_drop_draw "/drops/{id}/draw", list_drop_ranks "/drops/{id}/draw/entries");
draws_of!(of_offers: enter_offer "/offers/{id}/entries", get_offer_entry "/offers/{id}/entries/mine",
    get_offer_draw "/offers/{id}/draw", list_offer_ranks "/offers/{id}/draw/entries");
