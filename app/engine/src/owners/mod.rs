//! Each table and Redis key has one owner here, which alone writes it.

pub mod accounts;
pub mod activity;
pub mod addresses;
pub mod api_keys;
pub mod auth;
pub mod counts;
pub mod coupons;
pub mod deductions;
pub mod distributions;
pub mod draws;
pub mod findings;
pub mod nodes;
pub mod orders;
pub mod products;
pub mod public_ids;
pub mod redemptions;
pub mod reminders;
pub mod sales;
pub mod series;
pub mod sessions;
pub mod shops;
pub mod staff;
pub mod stock;
pub mod templates;
pub mod webhooks;
