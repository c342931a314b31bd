//! API routes for shoppers: drops, tickets, claims and the wallet.

use dibs_domain::{
    discount::DiscountInput,
    draw::Allocation,
    id::{ClaimableId, ShopId, TemplateId},
    shop::Shop,
    template::Phase,
};
use dibs_engine::{
    claims::{self, Challenge, Solution},
    coupons::{
        drops,
        templates::{DropView, Listing},
        wallet,
    },
    payloads::Coupon,
};
use dibs_web::{PathParams, RequestContext};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List, Public},
    document::Routes,
    guards::Guards,
    request::{Body, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_drops))
        .routes(routes!(get_drop))
        .routes(routes!(take_challenge))
        .routes(routes!(take_ticket))
        .routes(routes!(claim))
        .routes(routes!(list_wallet))
}

#[derive(Serialize, ToSchema)]
struct Drop {
    id: TemplateId,
    name: String,
    phase: Phase,
    opens_at: Option<Timestamp>,
    closes_at: Option<Timestamp>,
    stock: u32,
    remaining: u32,
    per_person: u32,
    discount: DiscountInput,
    min_spend: Option<i64>,
    terms: String,
    allocation: Allocation,
    #[serde(flatten)]
    guards: Guards,
    shop: Seller,
}

/// What the public sees of a shop.
#[derive(Serialize, ToSchema)]
pub struct Seller {
    id: ShopId,
    name: String,
    currency: &'static str,
    /// True if it is a test shop, whose offers are not real.
    is_test: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Ticket {
    pub ticket: String,
}

impl Seller {
    pub fn of(shop: &Shop) -> Self {
        Self {
            id: shop.id,
            name: shop.name.clone(),
            currency: shop.currency.code(),
            is_test: shop.is_test,
        }
    }
}

impl Drop {
    fn of(cx: &RequestContext, DropView { template, stock, shop }: DropView) -> Self {
        Self {
            id: template.id,
            phase: template.phase(cx.engine().now()),
            opens_at: template.opens_at(),
            closes_at: template.spec.ends_at(),
            stock: stock.total,
            remaining: stock.remaining(),
            per_person: template.spec.per_person,
            discount: (&template.spec.value.discount).into(),
            min_spend: template.spec.value.min_spend,
            allocation: template.spec.allocation,
            guards: Guards::of(template.spec.guards),
            terms: template.spec.value.terms,
            name: template.spec.name,
            shop: Seller::of(&shop),
        }
    }
}

/// Running and upcoming drops
#[utoipa::path(get, path = "/drops", responses((status = 200, body = List<Drop>)))]
async fn list_drops(cx: RequestContext, Paging(page): Paging) -> Public<List<Drop>> {
    answer::public(answer::list(
        drops::list(&cx.engine().coupons, None, Listing::All, page)
            .await?
            .map(|drop| Drop::of(&cx, drop)),
    ))
}

/// A drop
#[utoipa::path(get, path = "/drops/{id}", responses((status = 200, body = Drop)))]
async fn get_drop(cx: RequestContext, PathParams(id): PathParams<TemplateId>) -> Public<Drop> {
    answer::public(answer::ok(Drop::of(&cx, drops::get(&cx.engine().coupons, id).await?)))
}

/// Take a challenge, whose solution is good for one ticket
#[utoipa::path(post, path = "/drops/{id}/challenges", responses((status = 201, body = Challenge)))]
async fn take_challenge(
    cx: RequestContext,
    PathParams(id): PathParams<TemplateId>,
    _: Body<Nothing>,
) -> Answer<Challenge> {
    answer::created(
        claims::challenge(&cx.engine().claims, cx.shopper_here().await?, ClaimableId::Drop(id))
            .await?,
    )
}

/// Take a ticket, which wins at most one coupon
#[utoipa::path(post, path = "/drops/{id}/tickets", request_body = Option<Solution>, responses((status = 201, body = Ticket)))]
async fn take_ticket(
    cx: RequestContext,
    PathParams(id): PathParams<TemplateId>,
    Body(solution): Body<Solution>,
) -> Answer<Ticket> {
    answer::created(Ticket {
        ticket: claims::ticket(
            &cx.engine().claims,
            cx.shopper_here().await?,
            ClaimableId::Drop(id),
            &solution,
        )
        .await?,
    })
}

/// Grab a coupon
#[utoipa::path(post, path = "/drops/{id}/claims", request_body = Ticket,
    responses((status = 201, body = Coupon), (status = 200, description = "The ticket's first win", body = Coupon)))]
async fn claim(
    cx: RequestContext,
    PathParams(id): PathParams<TemplateId>,
    Body(sent): Body<Ticket>,
) -> Answer<Coupon> {
    let win =
        claims::claim(&cx.engine().claims, cx.shopper_here().await?, id, &sent.ticket).await?;
    answer::made(!win.is_repeat, answer::coupon(&cx.site, &win.prize).await?)
}

/// The caller's coupons, newest first
#[utoipa::path(get, path = "/wallet", responses((status = 200, body = List<Coupon>)))]
async fn list_wallet(cx: RequestContext, Paging(page): Paging) -> Answer<List<Coupon>> {
    let coupons = wallet::list(&cx.engine().coupons, cx.shopper_id()?, None, page).await?;
    answer::coupons(&cx.site, coupons).await
}
