//! Home, which shows whether a shop's offers paid, what is running and what needs attention.

mod attention;
mod branches;
mod breakdown;
mod chart;
mod filter;
mod headline;
mod home;

use axum::{Router, routing::get};
use dibs_web::Site;

pub(super) use self::filter::of_template;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}", get(home::show))
        .route("/shops/{shop}/dashboard", get(home::redirect))
        .route("/shops/{shop}/dashboard.xlsx", get(home::download))
        .route("/shops/{shop}/dashboard/branches", get(branches::show))
}
