//! Tests of what people see of card payments: the shop's key, the buyer's pages and currencies.

mod currencies;
mod pages;
mod settings;
