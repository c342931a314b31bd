//! The operator's pages.

// `cargo install` reads no .cargo/config.toml, so there the views keep their deeply nested types.
#![recursion_limit = "512"]

mod backups;
mod disks;
mod findings;
mod jobs;
mod nightly;
mod paths;
mod status;
mod texts;
mod time;

use axum::{Router, routing::get};
use dibs_pages_kit::{self as kit, PageResult};
use dibs_web::Site;

use crate::paths::{JOBS, STATUS};

pub fn routes() -> Router<Site> {
    Router::new()
        .route(STATUS, get(status::show).post(status::audit))
        .route(JOBS, get(jobs::show).post(jobs::run))
        .route(paths::BACKUPS, get(backups::show).post(backups::run))
}
