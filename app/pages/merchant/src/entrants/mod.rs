//! The entrants of a draw, in all its sizes, and the buttons that exclude them.

mod page;
mod rows;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new().route("/shops/{shop}/draws/{id}/entrants", get(page::show).post(page::run))
}
