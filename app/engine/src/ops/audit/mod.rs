//! The audit, which checks stored counts, totals and states against the rows behind them.

mod coupons;
mod dashboard;
mod draws;
mod goods;
mod mailings;
mod members;
mod redemptions;
mod run;
mod shops;
mod staff;

pub(super) use self::run::job;
pub use self::run::{Report, ask, run};
