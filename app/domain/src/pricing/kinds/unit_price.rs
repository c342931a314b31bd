//! A special price for each unit.

use std::cmp::Reverse;

use crate::pricing::balance::{Balance, Units};

/// Brings up to `max_units` units down to `price`, the dearest first.
pub fn apply(price: i64, max_units: Option<u32>, scope: &[usize], balance: &mut Balance) -> i64 {
    balance.change_units(scope, |all| {
        let mut wanted = max_units.map_or(i64::MAX, i64::from);
        all.sort_by_key(|units| Reverse(units.each));
        let dearer = all.iter_mut().filter(|units| units.each > price);
        let repriced =
            Vec::from_iter(dearer.map(|it| Units { each: price, ..it.take(&mut wanted) }));
        all.extend(repriced);
    })
}
