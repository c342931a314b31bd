//! The developer pages, for API keys and webhooks.

mod header;
mod keys;
mod webhooks;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/developers", get(keys::show).post(keys::run))
        .route("/shops/{shop}/webhooks", get(webhooks::list).post(webhooks::add))
        .route("/shops/{shop}/webhooks/{id}", get(webhooks::show).post(webhooks::run))
}
