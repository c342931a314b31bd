//! Dibs over HTTP, on real MySQL and Redis. `make quick` runs these; `make test` adds `slow`.

#![allow(clippy::unwrap_used)]

mod accounts;
mod audit;
mod claims;
mod distributions;
mod hardening;
mod mail;
mod slow;
mod support;
mod templates;
mod tickets;
mod wallet;
