//! Integration tests over HTTP, on real MySQL and Redis. `make quick` runs these; `make test` adds
//! `slow`.

#![allow(clippy::unwrap_used)]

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
mod floods;
mod goods;
mod hardening;
mod keys;
mod leaving;
mod list_previews;
mod list_sending;
mod mail;
mod operating;
mod release;
mod reminders;
mod series;
mod slow;
mod staff;
mod storefront;
mod support;
mod templates;
mod tickets;
mod till;
mod wallet;
mod webhooks;
