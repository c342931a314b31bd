//! A percentage off, up to a cap.

use super::amount;
use crate::pricing::balance::Balance;

/// Returns so many basis points of `base`, rounded half up.
pub fn of(base: i64, basis_points: u16) -> i64 {
    (base * i64::from(basis_points) + 5_000) / 10_000
}

pub fn apply(basis_points: u16, cap: Option<i64>, scope: &[usize], balance: &mut Balance) -> i64 {
    let uncapped = of(balance.left_on(scope), basis_points);
    amount::apply(uncapped.min(cap.unwrap_or(uncapped)), scope, balance)
}
