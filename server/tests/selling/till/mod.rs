//! Tests of the till's pages, used as a browser with no JavaScript would use them.

mod branches;
mod coupons;
mod discounts;
mod free_items;
mod steps;
