//! A percentage off, up to a cap.

use super::amount;
use crate::pricing::balance::Balance;

/// Returns so many basis points of `base`, rounded half up.
pub fn of(base: i64, basis_points: u16) -> i64 {
    (base * i64::from(basis_points) + 5_000) / 10_000
}

pub fn capped(base: i64, basis_points: u16, cap: Option<i64>) -> i64 {
    of(base, basis_points).min(cap.unwrap_or(base))
}

pub fn apply(basis_points: u16, cap: Option<i64>, scope: &[usize], balance: &mut Balance) -> i64 {
    amount::apply(capped(balance.left_on(scope), basis_points, cap), scope, balance)
}
