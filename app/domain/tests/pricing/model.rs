//! A slow model of pricing, written from the manual: it keeps every unit by itself.

use std::cmp::Reverse;

use dibs_domain::{
    cart::{Line, LineKind},
    conditions::MinSpendCounts,
    discount::{BuyGet, Discount, Off},
    rules::AppliesTo,
    spec::Value,
};

use crate::generators::Offer;

/// A unit's line, and what is left to pay for it.
type Unit = (usize, i64);

/// Returns each line's discount with all of `offers`, or `None` if they do not all fit.
pub fn price(lines: &[Line], offers: &[&Offer]) -> Option<Vec<i64>> {
    if offers.len() > 1 && offers.iter().any(|offer| !offer.value.rules.stackable) {
        return None;
    }
    let each =
        |(index, line): (usize, &Line)| vec![(index, line.unit_price); line.quantity as usize];
    let mut units: Vec<Unit> = lines.iter().enumerate().flat_map(each).collect();
    let mut offers = offers.to_vec();
    offers.sort_by_key(|offer| {
        let value = &offer.value;
        let is_broad = value.skus.is_empty() && value.conditions.tags.is_empty();
        let (kind, is_later, size) = match simple(value, spent(lines, value)) {
            Discount::Price { .. } => (0, false, 0),
            Discount::FreeItem => (1, is_broad, 0),
            Discount::Percent { basis_points, .. } => (3, false, basis_points.into()),
            Discount::Amount(amount) => (4, is_broad, amount),
            _ => (2, false, 0),
        };
        let is_shipping = value.rules.applies_to == AppliesTo::Shipping;
        (is_shipping, kind, is_later, Reverse(size), offer.code.clone(), offer.template)
    });
    for offer in offers {
        let before = left(&units, |_| true);
        apply(lines, &offer.value, &mut units)?;
        offer.budget.is_none_or(|most| before - left(&units, |_| true) <= most).then_some(())?;
    }
    Some(
        (0..lines.len()).map(|line| lines[line].amount() - left(&units, |it| it == line)).collect(),
    )
}

fn left(units: &[Unit], counts: impl Fn(usize) -> bool) -> i64 {
    units.iter().filter(|unit| counts(unit.0)).map(|unit| unit.1).sum()
}

fn is_named(line: &Line, skus: &[String], tags: &[String], value: &Value) -> bool {
    let has = |skus: &[String], tags: &[String]| {
        skus.contains(&line.sku) || line.tags.iter().any(|tag| tags.contains(&tag.to_lowercase()))
    };
    line.kind == LineKind::Goods
        && (skus.len() + tags.len() == 0 || has(skus, tags))
        && !has(&value.conditions.except_skus, &value.conditions.except_tags)
}

fn is_covered(line: &Line, value: &Value) -> bool {
    is_named(line, &value.skus, &value.conditions.tags, value)
}

fn spent(lines: &[Line], value: &Value) -> i64 {
    let counts = |line: &&Line| match value.conditions.min_spend_counts {
        MinSpendCounts::Scope => is_covered(line, value),
        _ => line.kind == LineKind::Goods,
    };
    lines.iter().filter(counts).map(Line::amount).sum()
}

/// Turns `every` and tiers into the amount or percentage that they come to, or an amount of zero.
fn simple(value: &Value, spent: i64) -> Discount {
    match value.discount.clone() {
        Discount::Every { spend, amount, cap } => {
            Discount::Amount((spent / spend * amount).min(cap.unwrap_or(i64::MAX)))
        }
        Discount::Tiers(tiers) => {
            let reached = tiers.iter().filter(|tier| tier.min_spend <= spent);
            match reached.max_by_key(|tier| tier.min_spend).map_or(Off::Amount(0), |tier| tier.off)
            {
                Off::Amount(amount) => Discount::Amount(amount),
                Off::Percent(basis_points) => Discount::Percent { basis_points, cap: None },
            }
        }
        other => other,
    }
}

fn apply(lines: &[Line], value: &Value, units: &mut [Unit]) -> Option<()> {
    let spent = match value.conditions.min_spend_counts {
        MinSpendCounts::CartAfterDiscounts => left(units, |it| lines[it].kind == LineKind::Goods),
        _ => spent(lines, value),
    };
    let such = |test: &dyn Fn(&Line) -> bool| {
        Vec::from_iter((0..units.len()).filter(|unit| test(&lines[units[*unit].0])))
    };
    let covered = such(&|line| is_covered(line, value));
    let mut scope = match value.rules.applies_to {
        AppliesTo::Goods => covered.clone(),
        AppliesTo::Shipping => such(&|line| line.kind == LineKind::Shipping),
    };
    let fits = spent >= value.min_spend.unwrap_or(0)
        && covered.len() as u32 >= value.conditions.min_quantity.unwrap_or(0)
        && !covered.is_empty();
    fits.then_some(())?;
    let base: i64 = scope.iter().map(|unit| units[*unit].1).sum();
    match simple(value, spent) {
        Discount::Amount(0) => return None,
        Discount::Amount(amount) => share(amount.min(base), &scope, units),
        Discount::Percent { basis_points, cap } => {
            share(percent(base, basis_points).min(cap.unwrap_or(base)), &scope, units)
        }
        Discount::FreeItem => {
            let unpaid = scope.into_iter().filter(|unit| units[*unit].1 > 0);
            unpaid.min_by_key(|unit| units[*unit].1).into_iter().for_each(|unit| units[unit].1 = 0);
        }
        Discount::Price { unit_price, max_units } => {
            scope.sort_by_key(|unit| Reverse(units[*unit].1));
            for unit in scope.into_iter().take(max_units.unwrap_or(u32::MAX) as usize) {
                units[unit].1 = units[unit].1.min(unit_price);
            }
        }
        Discount::BuyGet(deal) => {
            let bought = such(&|line| is_covered(line, value) && line.unit_price > 0);
            let named = such(&|it| is_named(it, &deal.get_skus, &[], value) && it.unit_price > 0);
            let discounted = if deal.get_skus.is_empty() { bought.clone() } else { named };
            buy_get(&deal, bought, discounted, units)?;
        }
        other => unreachable!("{other:?}"),
    }
    Some(())
}

fn percent(base: i64, basis_points: u16) -> i64 {
    (2 * base * i64::from(basis_points) + 10_000) / 20_000
}

/// Tries ever fewer sets, until the units can fill them.
fn buy_get(
    deal: &BuyGet,
    mut bought: Vec<usize>,
    mut cheap: Vec<usize>,
    units: &mut [Unit],
) -> Option<()> {
    cheap.sort_by_key(|unit| units[*unit].1);
    bought.sort_by_key(|unit| Reverse(units[*unit].1));
    let (got, paid) = (1..=deal.max_sets.unwrap_or(40) as usize).rev().find_map(|sets| {
        let (buy, get) = (sets * deal.buy as usize, sets * deal.get as usize);
        let (mut got, mut paid) = (Vec::new(), bought.clone());
        for unit in &cheap {
            if got.len() < get && (!paid.contains(unit) || paid.len() > buy) {
                paid.retain(|other| other != unit);
                got.push(*unit);
            }
        }
        paid.truncate(buy);
        (got.len() == get && paid.len() == buy).then_some((got, paid))
    })?;
    let discount = percent(got.iter().map(|unit| units[*unit].1).sum(), deal.basis_points);
    share(discount, &[got, paid].concat(), units);
    Some(())
}

/// Shares an amount by value: among lines, then among a line's units of one price, then evenly.
fn share(amount: i64, among: &[usize], units: &mut [Unit]) {
    let before = units.to_vec();
    let mut among = among.to_vec();
    among.sort_by_key(|unit| (before[*unit].0, Reverse(before[*unit].1)));
    let split = |amount: i64, groups: &[&[usize]]| {
        let weight = |group: &&[usize]| group.iter().map(|unit| before[*unit].1).sum();
        largest_remainders(amount, &Vec::from_iter(groups.iter().map(weight)))
    };
    let lines = Vec::from_iter(among.chunk_by(|a, b| before[*a].0 == before[*b].0));
    for (line, amount) in lines.iter().zip(split(amount, &lines)) {
        let prices = Vec::from_iter(line.chunk_by(|a, b| before[*a] == before[*b]));
        for (alike, amount) in prices.iter().zip(split(amount, &prices)) {
            let shares = largest_remainders(amount, &vec![1; alike.len()]);
            alike.iter().zip(shares).for_each(|(unit, share)| units[*unit].1 -= share);
        }
    }
}

/// Rounds each share down, and hands out what is over one at a time, to whoever is owed the most.
fn largest_remainders(amount: i64, weights: &[i64]) -> Vec<i64> {
    let whole = i128::from(weights.iter().sum::<i64>()).max(1);
    let exact = Vec::from_iter(weights.iter().map(|it| i128::from(*it) * i128::from(amount)));
    let mut shares = Vec::from_iter(exact.iter().map(|exact| (exact / whole) as i64));
    while shares.iter().sum::<i64>() < amount {
        let owed = |index: &usize| Reverse(exact[*index] - i128::from(shares[*index]) * whole);
        let next = (0..weights.len()).min_by_key(owed).unwrap();
        shares[next] += 1;
    }
    shares
}
