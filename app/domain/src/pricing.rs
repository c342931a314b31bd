//! Pricing: how much coupons take off a cart, line by line.

use std::{cmp::Reverse, collections::HashSet};

use serde::{Deserialize, Serialize};

use crate::{
    cart::{Line, LineKind},
    code::CouponCode,
    discount::Discount,
    money::Currency,
    refusal::{Code, Reason, Refusal},
    rules::AppliesTo,
    spec::Value,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Price {
    pub lines: Vec<PricedLine>,
    /// The codes are in the order in which they were applied.
    pub codes: Vec<PricedCode>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PricedLine {
    #[serde(flatten)]
    pub line: Line,
    /// This line's share of the discounts of all the coupons.
    pub discount: i64,
    /// The number of units that have been refunded.
    pub returned: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PricedCode {
    pub code: CouponCode,
    pub discount: i64,
}

impl PricedLine {
    pub fn paid(&self) -> i64 {
        self.line.amount() - self.discount
    }

    /// Returns the amount refunded so far. Rounding the running total, and not each refund, makes
    /// the last refund come out exact.
    pub fn refunded(&self) -> i64 {
        (i128::from(self.paid()) * i128::from(self.returned) / i128::from(self.line.quantity))
            as i64
    }
}

impl Price {
    pub fn subtotal(&self) -> i64 {
        self.lines.iter().map(|priced| priced.line.amount()).sum()
    }

    pub fn discount(&self) -> i64 {
        self.codes.iter().map(|priced| priced.discount).sum()
    }

    pub fn total(&self) -> i64 {
        self.subtotal() - self.discount()
    }

    pub fn refunded(&self) -> i64 {
        self.lines.iter().map(PricedLine::refunded).sum()
    }
}

/// Prices a cart. Each coupon applies to what earlier ones left to pay: free items go first, then
/// percentages, then amounts.
pub fn price(
    lines: &[Line],
    coupons: &[(&CouponCode, &Value)],
    currency: Currency,
) -> Result<Price, Refusal> {
    let mut coupons = coupons.to_vec();
    coupons.sort_by_key(|(code, value)| (rank(value), *code));
    if let Some((code, _)) = coupons.iter().find(|(_, value)| !value.rules.stackable)
        && coupons.len() > 1
    {
        return Err(Refusal::from(Code::NotStackable).about(code));
    }
    let mut left: Vec<i64> = lines.iter().map(Line::amount).collect();
    let mut codes = Vec::new();
    for (code, value) in coupons {
        let scope = scope(lines, value, currency).map_err(|refusal| refusal.about(code))?;
        let discount = apply_discount(value.discount, lines, &scope, &mut left);
        codes.push(PricedCode { code: code.clone(), discount });
    }
    let priced = |(line, left): (&Line, i64)| PricedLine {
        discount: line.amount() - left,
        line: line.clone(),
        returned: 0,
    };
    Ok(Price { lines: lines.iter().zip(left).map(priced).collect(), codes })
}

/// Returns the key that orders coupons for pricing. An amount that is limited to some products goes
/// before other amounts, while those products still have a price left.
fn rank(value: &Value) -> (u8, bool, Reverse<i64>) {
    let is_broad = value.skus.is_empty();
    match value.discount {
        Discount::FreeItem => (0, is_broad, Reverse(0)),
        Discount::Percent { basis_points, .. } => (1, false, Reverse(basis_points.into())),
        Discount::Amount(amount) => (2, is_broad, Reverse(amount)),
    }
}

/// Returns the indexes of the lines that a coupon discounts, or refuses if the cart does not
/// qualify.
fn scope(lines: &[Line], value: &Value, currency: Currency) -> Result<Vec<usize>, Refusal> {
    let skus: HashSet<&str> = value.skus.iter().map(String::as_str).collect();
    let of_kind = |kind| (0..lines.len()).filter(move |index| lines[*index].kind == kind);
    let is_listed = |index: &usize| skus.is_empty() || skus.contains(&*lines[*index].sku);
    let goods: Vec<usize> = of_kind(LineKind::Goods).filter(is_listed).collect();
    let scope = match value.rules.applies_to {
        AppliesTo::Goods => goods.clone(),
        AppliesTo::Shipping => of_kind(LineKind::Shipping).collect(),
    };
    if scope.is_empty() || (goods.is_empty() && !skus.is_empty()) {
        return Err(Code::NotApplicable.into());
    }
    let spent: i64 = goods.iter().map(|index| lines[*index].amount()).sum();
    match value.min_spend.unwrap_or(0) - spent {
        ..=0 => Ok(scope),
        shortfall => {
            let reason = Reason::SpendMore { amount: currency.show(shortfall) };
            Err(Refusal { shortfall: Some(shortfall), ..Code::BelowMinimum.because(reason) })
        }
    }
}

/// Subtracts a discount from what is `left` to pay on the lines in `scope`, and returns its amount.
fn apply_discount(discount: Discount, lines: &[Line], scope: &[usize], left: &mut [i64]) -> i64 {
    let base: i64 = scope.iter().map(|index| left[*index]).sum();
    let amount = match discount {
        Discount::Amount(amount) => amount.min(base),
        Discount::Percent { basis_points, cap } => {
            ((base * i64::from(basis_points) + 5_000) / 10_000).min(cap.unwrap_or(base))
        }
        Discount::FreeItem => {
            // Skip lines with nothing left to pay, such as gifts, which would waste the coupon.
            let unpaid = scope.iter().copied().filter(|index| left[*index] > 0);
            let Some(cheapest) = unpaid.min_by_key(|index| lines[*index].unit_price) else {
                return 0;
            };
            left[cheapest] -= lines[cheapest].unit_price;
            return lines[cheapest].unit_price;
        }
    };
    let weights: Vec<i64> = scope.iter().map(|index| left[*index]).collect();
    for (index, share) in scope.iter().zip(apportion(amount, &weights)) {
        left[*index] -= share;
    }
    amount
}

/// Splits `amount` in proportion to `weights`, by the largest remainder method. Ties go to the
/// earlier line.
fn apportion(amount: i64, weights: &[i64]) -> Vec<i64> {
    let whole = i128::from(weights.iter().sum::<i64>().max(1));
    let exact = |index: usize| i128::from(amount) * i128::from(weights[index]);
    let mut shares: Vec<i64> = (0..weights.len()).map(|i| (exact(i) / whole) as i64).collect();
    let mut by_remainder: Vec<usize> = (0..weights.len()).collect();
    by_remainder.sort_by_key(|index| Reverse(exact(*index) % whole));
    let odd_units = amount - shares.iter().sum::<i64>();
    by_remainder.into_iter().take(odd_units as usize).for_each(|index| shares[index] += 1);
    shares
}
