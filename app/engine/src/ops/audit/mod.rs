//! The audit, which checks stored counts, totals and states against the rows behind them.

mod accounts;
mod budgets;
mod changes;
mod codes;
mod coupons;
mod dashboard;
mod draws;
mod goods;
mod guards;
mod login_codes;
mod mailings;
mod members;
mod own_codes;
mod payments;
mod people;
mod redemptions;
mod run;
mod second_factors;
mod shipping;
mod shops;
mod sizes;
mod staff;
mod test_shops;
mod texts;

pub(super) use self::run::job;
pub use self::run::{Report, ask, run};
