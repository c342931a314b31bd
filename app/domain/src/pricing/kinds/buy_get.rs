//! Buy some units, and get others at a percentage off.

use std::cmp::Reverse;

use super::percent;
use crate::{
    cart::Line,
    discount::BuyGet,
    pricing::balance::{self, Balance, Units},
};

/// The whole sets that a cart holds, and the lines that they may be made of. The lists are sorted.
#[derive(Default)]
pub struct Sets {
    pub count: i64,
    bought: Vec<usize>,
    discounted: Vec<usize>,
    /// The lines of both lists.
    pub scope: Vec<usize>,
    /// The number of units on the `bought` lines that the sets can do without.
    spare: i64,
}

impl Sets {
    /// Counts the sets, or else the units that the first one lacks. Gifts, which cost nothing, play
    /// no part: they would complete a set, or waste its discount.
    pub fn count(
        deal: &BuyGet,
        lines: &[Line],
        mut bought: Vec<usize>,
        mut discounted: Vec<usize>,
    ) -> Result<Self, i64> {
        bought.retain(|line| lines[*line].unit_price > 0);
        discounted.retain(|line| lines[*line].unit_price > 0);
        let mut scope = [bought.as_slice(), &discounted].concat();
        scope.sort_unstable();
        scope.dedup();
        let units = |of: &[usize]| of.iter().map(|it| i64::from(lines[*it].quantity)).sum::<i64>();
        let (buy, get) = (i64::from(deal.buy), i64::from(deal.get));
        let (to_buy, to_get, in_all) = (units(&bought), units(&discounted), units(&scope));
        let count = (to_buy / buy).min(to_get / get).min(in_all / (buy + get));
        if count == 0 {
            return Err(((buy - to_buy).max(0) + (get - to_get).max(0)).max(buy + get - in_all));
        }
        let count = count.min(deal.max_sets.map_or(count, i64::from));
        Ok(Self { count, bought, discounted, scope, spare: to_buy - count * buy })
    }
}

/// Discounts the cheapest units, and completes their sets with the dearest. The discount is shared
/// over all of those, so that returning a paid unit does not leave another free.
pub fn apply(deal: &BuyGet, sets: &Sets, balance: &mut Balance) -> i64 {
    balance.change_units(&sets.scope, |all| {
        let is_on = |lines: &[usize], units: &Units| lines.binary_search(&units.line).is_ok();
        let (mut wanted, mut spare) = (sets.count * i64::from(deal.get), sets.spare);
        let mut in_sets = Vec::new();
        all.sort_by_key(|units| (units.each, units.line));
        for units in all.iter_mut().filter(|units| is_on(&sets.discounted, units)) {
            // A unit that could play either part is discounted only if enough stay to be bought.
            let is_shared = is_on(&sets.bought, units);
            let taken = units.take(&mut if is_shared { wanted.min(spare) } else { wanted });
            wanted -= taken.count;
            spare -= if is_shared { taken.count } else { 0 };
            in_sets.push(taken);
        }
        let discount = percent::of(amount_of(&in_sets), deal.basis_points);
        wanted = sets.count * i64::from(deal.buy);
        all.sort_by_key(|units| (Reverse(units.each), units.line));
        let bought = all.iter_mut().filter(|units| is_on(&sets.bought, units));
        in_sets.extend(bought.map(|units| units.take(&mut wanted)));
        in_sets.retain(|units| units.count > 0);
        share(discount, in_sets, all);
    })
}

/// Shares `discount` by value among the lines, and then among each line's units, which it adds to `all`.
fn share(discount: i64, mut in_sets: Vec<Units>, all: &mut Vec<Units>) {
    balance::merge(&mut in_sets);
    let lines = Vec::from_iter(in_sets.chunk_by(|a, b| a.line == b.line));
    let weights = Vec::from_iter(lines.iter().map(|line| amount_of(line)));
    for (line, of_line) in lines.into_iter().zip(balance::apportion(discount, &weights)) {
        let weights = Vec::from_iter(line.iter().map(|units| units.amount()));
        for (units, share) in line.iter().zip(balance::apportion(of_line, &weights)) {
            let (each, odd) = (units.each - share / units.count, share % units.count);
            all.push(Units { each, count: units.count - odd, ..*units });
            all.push(Units { each: each - 1, count: odd, ..*units });
        }
    }
}

fn amount_of(units: &[Units]) -> i64 {
    units.iter().map(|units| units.amount()).sum()
}
