//! The operator's pages.

// `cargo install` reads no .cargo/config.toml, so there the views keep their deeply nested types.
#![recursion_limit = "512"]

mod certificate;
mod findings;
mod jobs;
mod paths;
mod status;
mod texts;
mod time;

use axum::{
    Router,
    routing::{get, post},
};
use dibs_pages_kit::{self as kit, PageResult};
use dibs_web::Site;

use crate::paths::{CERTIFICATE, JOBS, STATUS};

pub fn routes() -> Router<Site> {
    Router::new()
        .route(STATUS, get(status::show).post(status::audit))
        .route(CERTIFICATE, post(certificate::retry))
        .route(JOBS, get(jobs::show).post(jobs::run))
}
