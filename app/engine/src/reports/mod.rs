//! What a merchant can look back on: the dashboard, and a coupon's or a customer's history.
//!
//! It owns no table, and only reads.

mod context;
pub mod dashboard;
pub mod history;

pub(crate) use self::context::ReportsContext;
