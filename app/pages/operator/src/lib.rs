//! The operator's pages.

// `cargo install` reads no .cargo/config.toml, so there the views keep their deeply nested types.
#![recursion_limit = "512"]

mod accounts;
mod backups;
mod certificate;
mod disks;
mod findings;
mod jobs;
mod nightly;
mod paths;
mod sending;
mod shops;
mod status;
mod switch;
mod tabs;
mod texts;
mod time;

use axum::{
    Router,
    routing::{get, post},
};
use dibs_pages_kit::{self as kit, PageResult};
use dibs_web::Site;

use crate::{
    kit::setup_steps,
    paths::{ACCOUNTS, CERTIFICATE, JOBS, MAIL, SENDING, SHOPS, STATUS, TEXTS},
    sending::{channel, overview},
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route(STATUS, get(status::show).post(status::audit))
        .route(SENDING, get(overview::show))
        .route(MAIL, get(channel::show).post(channel::run))
        .route(TEXTS, get(channel::show).post(channel::run))
        .route(setup_steps::MAIL_PATH, get(channel::show).post(channel::run))
        .route(ACCOUNTS, get(accounts::show).post(accounts::run))
        .route(SHOPS, get(shops::show).post(shops::run))
        .route(CERTIFICATE, post(certificate::retry))
        .route(JOBS, get(jobs::show).post(jobs::run))
        .route(paths::BACKUPS, get(backups::show).post(backups::run))
}
