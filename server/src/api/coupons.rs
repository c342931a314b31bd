//! API routes that issue, find and revoke a shop's coupons.

use dibs_domain::id::{CouponId, TemplateId};
use dibs_engine::{
    flows::{
        coupons::{self, Gift, Search},
        publishing,
    },
    shapes::Coupon,
};
use dibs_web::{Item, Params, Visit};
use utoipa_axum::routes;

use super::{
    Routes,
    answer::{self, Answer, List},
    request::{Body, Caller, IdempotencyKey, Manager, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(issue_coupon))
        .routes(routes!(find_coupons))
        .routes(routes!(list_template_coupons))
        .routes(routes!(revoke_coupon))
}

/// Issue one coupon, under the caller's own reference
#[utoipa::path(put, path = "/shops/{shop}/coupons/{ref}", request_body = Gift,
    responses((status = 201, body = Coupon), (status = 200, description = "A repeat", body = Coupon)))]
async fn issue_coupon(
    visit: Visit,
    Manager(auth): Manager,
    Item(reference): Item<String>,
    Body(gift): Body<Gift>,
) -> Answer<Coupon> {
    let put = coupons::issue(visit.engine(), &auth, &reference, &gift).await?;
    answer::made(put.is_new, answer::coupon(&visit.site, &put.it))
}

/// Find coupons by holder or code
#[utoipa::path(get, path = "/shops/{shop}/coupons", params(Search), responses((status = 200, body = List<Coupon>)))]
async fn find_coupons(
    visit: Visit,
    Caller(auth): Caller,
    Params(search): Params<Search>,
    Paging(page): Paging,
) -> Answer<List<Coupon>> {
    let found = coupons::find(visit.engine(), &auth, &search, page).await?;
    answer::list(found.map(|held| answer::coupon(&visit.site, &held.coupon)))
}

/// A template's coupons
#[utoipa::path(get, path = "/shops/{shop}/templates/{id}/coupons", responses((status = 200, body = List<Coupon>)))]
async fn list_template_coupons(
    visit: Visit,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
    Paging(page): Paging,
) -> Answer<List<Coupon>> {
    let found = publishing::coupons(visit.engine(), &auth, id, page).await?;
    answer::list(found.map(|held| answer::coupon(&visit.site, &held.coupon)))
}

/// Revoke a coupon, giving back its stock and its holder's allowance
#[utoipa::path(post, path = "/shops/{shop}/coupons/{id}/revoke", responses((status = 200, body = Coupon)))]
async fn revoke_coupon(
    visit: Visit,
    Manager(auth): Manager,
    Item(id): Item<CouponId>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<Coupon> {
    let coupon = coupons::revoke(visit.engine(), &auth, id, key.as_deref()).await?;
    answer::ok(answer::coupon(&visit.site, &coupon))
}
