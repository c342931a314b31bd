//! A shopper's routes.

use axum::{
    Router,
    routing::{get, post},
};
use dibs_domain::id::TemplateId;
use dibs_engine::flows::{claims, drops, wallet};
use dibs_web::{Route, Site, Visit};
use serde::Deserialize;
use serde_json::json;

use super::{
    Outcome,
    request::{Body, Nothing, Paging},
    shapes,
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/drops", get(list))
        .route("/drops/{id}", get(show))
        .route("/drops/{id}/tickets", post(ticket))
        .route("/drops/{id}/claims", post(claim))
        .route("/wallet", get(coupons))
}

async fn list(visit: Visit, Paging(page): Paging) -> Outcome {
    shapes::list(drops::list(visit.engine(), page).await?, |drop| shapes::drop(&visit.site, drop))
}

async fn show(visit: Visit, Route(id): Route<TemplateId>) -> Outcome {
    shapes::ok(shapes::drop(&visit.site, &drops::get(visit.engine(), id).await?))
}

async fn ticket(visit: Visit, Route(id): Route<TemplateId>, _: Body<Nothing>) -> Outcome {
    let ticket = claims::ticket(visit.engine(), visit.account_id().await?, id).await?;
    shapes::created(json!({ "ticket": ticket }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Claim {
    ticket: String,
}

async fn claim(visit: Visit, Route(id): Route<TemplateId>, Body(claim): Body<Claim>) -> Outcome {
    let win = claims::claim(visit.engine(), visit.account_id().await?, id, &claim.ticket).await?;
    let coupon = shapes::coupon(&visit.site, &win.coupon);
    if win.is_repeat { shapes::ok(coupon) } else { shapes::created(coupon) }
}

async fn coupons(visit: Visit, Paging(page): Paging) -> Outcome {
    let coupons = wallet::list(visit.engine(), visit.account_id().await?, None, page).await?;
    shapes::list(coupons, |coupon| shapes::coupon(&visit.site, coupon))
}
