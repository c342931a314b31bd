//! The merchant's pages for recurring drops.

mod detail;
mod editor;
pub(super) mod plan;

use axum::{Router, routing::get};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/series/new", get(editor::show_new).post(editor::create))
        .route("/shops/{shop}/series/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/series/{id}/edit", get(editor::show_edit).post(editor::save))
}
