//! One unit free.

use crate::pricing::balance::{Balance, Units};

/// Makes the cheapest unit free. It skips units with nothing left to pay, such as gifts, which
/// would waste the coupon.
pub fn apply(scope: &[usize], balance: &mut Balance) -> i64 {
    balance.change_units(scope, |all| {
        let unpaid = all.iter_mut().filter(|units| units.each > 0);
        let free = unpaid.min_by_key(|units| units.each).map(|cheapest| cheapest.take(&mut 1));
        all.extend(free.map(|units| Units { each: 0, ..units }));
    })
}
