//! What a merchant can look back on: the dashboard, a coupon's or a customer's history, and what
//! became of the shop's mail.
//!
//! It owns no table, and only reads.

mod context;
pub mod customers;
pub mod dashboard;
pub mod history;
pub mod mailings;
pub mod offers;
pub mod search;

pub(crate) use self::context::ReportsContext;
