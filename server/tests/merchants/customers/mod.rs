//! Tests of the list of customers, their pages, the search, and giving a coupon.

mod giving;
mod listing;
mod searching;
