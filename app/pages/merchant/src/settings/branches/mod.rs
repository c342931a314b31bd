//! The pages that list, add, import, rename and close branches.

mod edit;
mod import;
mod list;

use axum::{Router, routing::get};
use dibs_web::Site;

pub(super) use self::edit::{Posted, run_command};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/branches", get(list::show).post(list::add))
        .route("/shops/{shop}/branches/import", get(import::show).post(import::receive))
        .route("/shops/{shop}/branches/{id}", get(edit::show).post(edit::run))
}
