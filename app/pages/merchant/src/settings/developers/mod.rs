//! The developer pages, for API keys and webhooks.

mod delivery;
mod header;
mod keys;
mod webhook;
mod webhooks;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/developers", get(keys::show).post(keys::run))
        .route("/shops/{shop}/webhooks", get(webhooks::list).post(webhooks::add))
        .route("/shops/{shop}/webhooks/{id}", get(webhook::show).post(webhook::run))
        .route("/shops/{shop}/webhooks/{id}/deliveries/{delivery}", get(delivery::show))
}
