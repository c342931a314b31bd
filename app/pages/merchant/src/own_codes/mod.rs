//! The pages of an offer's own codes, which the shop's web store or till made.

mod index;
mod parts;
mod section;
mod upload_page;

use axum::{Router, routing::get};
use dibs_web::Site;

pub use self::section::section;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/templates/{id}/own-codes", get(index::show).post(index::receive))
        .route(
            "/shops/{shop}/templates/{id}/own-codes/{upload}",
            get(upload_page::show).post(upload_page::cancel),
        )
}
