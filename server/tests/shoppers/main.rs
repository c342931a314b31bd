//! Tests of what shoppers do: accounts, grabs, draws and wallets.

#![allow(clippy::unwrap_used)]

mod account_pages;
mod account_proof;
mod accounts;
mod batches;
mod claims;
mod codes;
mod direct_calls;
mod draws;
mod embed;
mod front;
mod leaving;
mod login_codes;
mod people;
mod reminders;
mod second_factor;
mod sessions;
mod shopper_pages;
mod sold_out;
mod storefront;
mod takeover;
mod tickets;
mod wallet;
mod who;

#[path = "../support/mod.rs"]
mod support;
