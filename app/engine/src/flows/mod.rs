//! What Dibs does, as verbs. Each flow authorises, validates, and owns its transaction.

pub mod accounts;
pub mod api_keys;
pub mod audit;
pub mod branches;
pub mod checkout;
pub mod claims;
pub mod coupons;
pub mod deductions;
pub mod demo;
pub mod distributions;
pub mod drops;
mod holders;
mod issuing;
pub mod jobs;
pub mod mail;
pub mod orders;
pub mod products;
pub mod publishing;
pub mod reconciler;
pub mod sales;
pub mod shops;
pub mod staff;
pub mod status;
pub mod wallet;
pub mod warm_up;
pub mod webhooks;
