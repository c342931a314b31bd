//! Tests of the back office: offers, lists, customers, staff and figures.

#![allow(clippy::unwrap_used)]

mod coupons;
mod dashboard;
mod distributions;
mod edit_conflicts;
mod last_minute;
mod list_previews;
mod list_sending;
mod long_lists;
mod recalls;
mod series;
mod staff;
mod templates;

#[path = "../support/mod.rs"]
mod support;
