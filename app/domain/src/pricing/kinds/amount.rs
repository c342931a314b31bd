//! A fixed amount off.

use crate::pricing::balance::Balance;

pub fn apply(amount: i64, scope: &[usize], balance: &mut Balance) -> i64 {
    let amount = amount.min(balance.left_on(scope));
    balance.spread(amount, scope);
    amount
}
