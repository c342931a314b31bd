//! What shoppers see. These pages are made for a phone first.

mod drop;
mod home;
mod wallet;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/", get(home::show))
        .route("/drops", get(home::show))
        .route("/drops/{id}", get(drop::show).post(drop::grab))
        .route("/wallet", get(wallet::show))
        .route("/c/{code}", get(wallet::show_coupon).post(wallet::add))
}
