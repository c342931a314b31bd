//! API routes that issue, find and revoke a shop's coupons.

use dibs_domain::{
    id::{CouponId, TemplateId},
    list_filter::StatusFilterInput,
};
use dibs_engine::{
    claims::{self, CustomerClaim},
    coupons::{self, Gift, Search},
    payloads::Coupon,
};
use dibs_web::{Item, QueryParams, RequestContext};
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    request::{Body, Caller, IdempotencyKey, Manager, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(issue_coupon))
        .routes(routes!(claim_for_customer))
        .routes(routes!(find_coupons))
        .routes(routes!(list_template_coupons))
        .routes(routes!(revoke_coupon))
}

/// Issue one coupon, under the caller's own reference
#[utoipa::path(put, path = "/shops/{shop}/coupons/{ref}", request_body = Gift,
    responses((status = 201, body = Coupon), (status = 200, description = "A repeat", body = Coupon)))]
async fn issue_coupon(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(reference): Item<String>,
    Body(gift): Body<Gift>,
) -> Answer<Coupon> {
    let put = coupons::issue(&cx.engine().coupons, &auth, &reference, &gift).await?;
    answer::made(put.is_new, answer::coupon(&cx.site, &put.value).await?)
}

/// Grab a coupon from a drop for a customer, under the caller's own reference
#[utoipa::path(put, path = "/shops/{shop}/claims/{ref}", request_body = CustomerClaim,
    responses((status = 201, body = Coupon), (status = 200, description = "A repeat", body = Coupon)))]
async fn claim_for_customer(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(reference): Item<String>,
    Body(sent): Body<CustomerClaim>,
) -> Answer<Coupon> {
    let win = claims::claim_for_customer(&cx.engine().claims, &auth, &reference, &sent).await?;
    answer::made(!win.is_repeat, answer::coupon(&cx.site, &win.prize).await?)
}

/// Find coupons by holder, code, status or time of change
///
/// The newest come first. A filtered page can be short or empty and still have a `next`.
#[utoipa::path(get, path = "/shops/{shop}/coupons", params(Search, StatusFilterInput), responses((status = 200, body = List<Coupon>)))]
async fn find_coupons(
    cx: RequestContext,
    Caller(auth): Caller,
    QueryParams(search): QueryParams<Search>,
    QueryParams(filter): QueryParams<StatusFilterInput>,
    Paging(page): Paging,
) -> Answer<List<Coupon>> {
    let found = coupons::find(&cx.engine().coupons, &auth, &search, &filter, page).await?;
    answer::coupons(&cx.site, found.map(|held| held.coupon)).await
}

/// A template's coupons
#[utoipa::path(get, path = "/shops/{shop}/templates/{id}/coupons", params(StatusFilterInput), responses((status = 200, body = List<Coupon>)))]
async fn list_template_coupons(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    QueryParams(filter): QueryParams<StatusFilterInput>,
    Paging(page): Paging,
) -> Answer<List<Coupon>> {
    let found = coupons::find_of_template(&cx.engine().coupons, &auth, id, &filter, page).await?;
    answer::coupons(&cx.site, found.map(|held| held.coupon)).await
}

/// Revoke a coupon, giving back its stock and its holder's allowance
#[utoipa::path(post, path = "/shops/{shop}/coupons/{id}/revoke", responses((status = 200, body = Coupon)))]
async fn revoke_coupon(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<CouponId>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<Coupon> {
    let coupon = coupons::revoke(&cx.engine().coupons, &auth, id, key.as_deref()).await?;
    answer::ok(answer::coupon(&cx.site, &coupon).await?)
}
