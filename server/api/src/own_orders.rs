//! API routes by which a shopper places, reads and cancels their own flash-sale orders.

use dibs_domain::id::{ClaimableId, OfferId, OrderId};
use dibs_engine::{
    claims::{self, Challenge, Solution},
    goods::orders::{self, OrderDetails},
    payloads::Order,
};
use dibs_web::{PathParams, RequestContext};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    drops::Ticket,
    orders::shape,
    request::{Body, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(take_offer_challenge))
        .routes(routes!(take_offer_ticket))
        .routes(routes!(place_order))
        .routes(routes!(list_own_orders))
        .routes(routes!(get_own_order))
        .routes(routes!(cancel_own_order))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Purchase {
    ticket: String,
    /// By default, 1.
    quantity: Option<i64>,
}

/// Take a challenge, whose solution is good for one ticket
#[utoipa::path(post, path = "/offers/{id}/challenges", responses((status = 201, body = Challenge)))]
async fn take_offer_challenge(
    cx: RequestContext,
    PathParams(id): PathParams<OfferId>,
    _: Body<Nothing>,
) -> Answer<Challenge> {
    answer::created(
        claims::challenge(&cx.engine().claims, cx.shopper_here().await?, ClaimableId::Offer(id))
            .await?,
    )
}

/// Take a ticket, which places at most one order
#[utoipa::path(post, path = "/offers/{id}/tickets", request_body = Option<Solution>, responses((status = 201, body = Ticket)))]
async fn take_offer_ticket(
    cx: RequestContext,
    PathParams(id): PathParams<OfferId>,
    Body(solution): Body<Solution>,
) -> Answer<Ticket> {
    answer::created(Ticket {
        ticket: claims::ticket(
            &cx.engine().claims,
            cx.shopper_here().await?,
            ClaimableId::Offer(id),
            &solution,
        )
        .await?,
    })
}

/// Buy from an offer
#[utoipa::path(post, path = "/offers/{id}/orders", request_body = Purchase,
    responses((status = 201, body = Order), (status = 200, description = "The ticket's first order", body = Order)))]
async fn place_order(
    cx: RequestContext,
    PathParams(id): PathParams<OfferId>,
    Body(sent): Body<Purchase>,
) -> Answer<Order> {
    let win = claims::place_order(
        &cx.engine().claims,
        cx.shopper_here().await?,
        id,
        &sent.ticket,
        sent.quantity.unwrap_or(1),
    )
    .await?;
    answer::made(!win.is_repeat, shape(&cx, OrderDetails::of(&cx.engine().goods, win.prize).await?))
}

/// The caller's orders, newest first
#[utoipa::path(get, path = "/orders", responses((status = 200, body = List<Order>)))]
async fn list_own_orders(cx: RequestContext, Paging(page): Paging) -> Answer<List<Order>> {
    answer::list(
        orders::of_buyer(&cx.engine().goods, cx.shopper_id()?, page)
            .await?
            .map(|it| shape(&cx, it)),
    )
}

/// One of the caller's orders
#[utoipa::path(get, path = "/orders/{id}", responses((status = 200, body = Order)))]
async fn get_own_order(cx: RequestContext, PathParams(id): PathParams<OrderId>) -> Answer<Order> {
    answer::ok(shape(&cx, orders::own(&cx.engine().goods, cx.shopper_id()?, id).await?))
}

/// Cancel one of the caller's unpaid orders
#[utoipa::path(post, path = "/orders/{id}/cancel", responses((status = 200, body = Order)))]
async fn cancel_own_order(
    cx: RequestContext,
    PathParams(id): PathParams<OrderId>,
    _: Body<Nothing>,
) -> Answer<Order> {
    answer::ok(shape(&cx, orders::cancel_own(&cx.engine().goods, cx.shopper_id()?, id).await?))
}
