//! The route to which Stripe posts a shop's events. Stripe sets its form, so it is no part of the
//! versioned API.

use axum::{
    Router,
    body::Bytes,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use dibs_domain::id::ShopId;
use dibs_engine::goods::payments::{self, WEBHOOK_PATH};
use dibs_web::{Failure, PathParams, RequestContext, Site};

pub fn routes() -> Router<Site> {
    Router::new().route(&format!("{WEBHOOK_PATH}{{shop}}"), post(receive))
}

async fn receive(
    cx: RequestContext,
    PathParams(shop): PathParams<ShopId>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<StatusCode, Failure> {
    payments::receive(&cx.engine().payments, shop, &headers, &body).await?;
    Ok(StatusCode::OK)
}
