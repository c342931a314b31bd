//! Each table and Redis key has one owner here, which alone writes it.

pub mod accounts;
pub mod activity;
pub mod coupons;
pub mod sessions;
pub mod shops;
pub mod stock;
pub mod templates;
