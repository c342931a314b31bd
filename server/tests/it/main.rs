//! Integration tests over HTTP, on real MySQL and Redis. `make quick` runs these; `make test` adds
//! `slow`.

#![allow(clippy::unwrap_used)]

mod account_proof;
mod accounts;
mod audit;
mod authorization;
mod batches;
mod checkout;
mod claims;
mod coupons;
mod dashboard;
mod distributions;
mod documents;
mod draws;
mod edit_conflicts;
mod environment;
mod floods;
mod goods;
mod hardening;
mod home;
mod keys;
mod last_minute;
mod leaving;
mod limits;
mod list_previews;
mod list_sending;
mod long_lists;
mod mail;
mod operating;
mod recalls;
mod release;
mod reminders;
mod series;
mod slow;
mod staff;
mod storefront;
mod support;
mod suspension;
mod templates;
mod tickets;
mod till;
mod validity;
mod wallet;
mod webhooks;
