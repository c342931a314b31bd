//! Tests of spending and buying: checkout, the till, goods and orders.

#![allow(clippy::unwrap_used)]

mod card_faults;
mod cards;
mod checkout;
mod goods;
mod keys;
mod order_lists;
mod shipping;
mod till;
mod validity;
mod webhooks;

#[path = "../support/mod.rs"]
mod support;
