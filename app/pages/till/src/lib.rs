//! The till, made for a cashier's phone: scan, see what to charge, redeem. Each step has an address
//! of its own, so Back and the language switch keep the sale.

// `cargo install` reads no .cargo/config.toml, so there the views keep their deeply nested types.
#![recursion_limit = "512"]

mod automatic;
mod charge;
mod coupon;
mod customer;
mod form;
mod no_access;
mod order;
mod questions;
mod receipt;
mod scanning;
mod station;
mod steps;

use axum::{Router, routing::get};
use dibs_pages_kit::{self as kit, PageResult};
use dibs_web::Site;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/till", get(steps::show).post(steps::submit))
        .route("/shops/{shop}/till/branch", get(scanning::show_branch).post(scanning::set_branch))
        .route("/shops/{shop}/till/{id}", get(receipt::show).post(receipt::undo))
        .route("/shops/{shop}/till/orders/{id}", get(order::show).post(order::hand_over))
}
