//! The pages for a shop's staff and invitations.

mod form;
mod list;
mod member;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/staff", get(list::show).post(list::run))
        .route("/shops/{shop}/staff/{id}", get(member::show).post(member::run))
}
