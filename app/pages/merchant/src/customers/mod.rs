//! The Customers section: who they are and what they hold, the one search, and giving a coupon.

mod coupon;
mod give;
mod history;
mod list;
mod look_up;
mod profile;
mod search;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/customers", get(list::show))
        .route("/shops/{shop}/customer", get(profile::show))
        .route("/shops/{shop}/coupons", get(look_up::show).post(look_up::revoke))
        .route("/shops/{shop}/coupons/{code}", get(coupon::show))
        .route("/shops/{shop}/give", get(give::show).post(give::send))
        .route("/shops/{shop}/search", get(search::show))
}
