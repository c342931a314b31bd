//! The first release's pricing, which today's must agree with on every cart that it could price.

use std::{cmp::Reverse, collections::HashSet};

use dibs_domain::{
    cart::{Line, LineKind},
    code::CouponCode,
    discount::Discount,
    refusal::Code,
    rules::AppliesTo,
};

use crate::generators::Offer;

/// Each line's discount and each code's, or the refusal with its code and its shortfall.
pub type Outcome = Result<(Vec<i64>, Vec<(CouponCode, i64)>), (Code, CouponCode, Option<i64>)>;

pub fn price(lines: &[Line], coupons: &[Offer]) -> Outcome {
    let mut coupons =
        Vec::from_iter(coupons.iter().map(|it| (it.code.clone().unwrap(), &it.value)));
    coupons.sort_by_key(|(code, value)| {
        let rank = match value.discount {
            Discount::Percent { basis_points, .. } => (1, false, Reverse(basis_points.into())),
            Discount::Amount(amount) => (2, value.skus.is_empty(), Reverse(amount)),
            _ => (0, value.skus.is_empty(), Reverse(0)),
        };
        (rank, code.clone())
    });
    if let Some((code, _)) = coupons.iter().find(|(_, value)| !value.rules.stackable)
        && coupons.len() > 1
    {
        return Err((Code::NotStackable, code.clone(), None));
    }
    let (mut left, mut codes) = (Vec::from_iter(lines.iter().map(Line::amount)), Vec::new());
    for (code, value) in coupons {
        let skus: HashSet<&str> = value.skus.iter().map(String::as_str).collect();
        let of_kind = |kind| (0..lines.len()).filter(move |index| lines[*index].kind == kind);
        let is_listed = |index: &usize| skus.is_empty() || skus.contains(&*lines[*index].sku);
        let goods: Vec<usize> = of_kind(LineKind::Goods).filter(is_listed).collect();
        let scope = match value.rules.applies_to {
            AppliesTo::Goods => goods.clone(),
            AppliesTo::Shipping => of_kind(LineKind::Shipping).collect(),
        };
        if scope.is_empty() || (goods.is_empty() && !skus.is_empty()) {
            return Err((Code::NotApplicable, code, None));
        }
        let spent: i64 = goods.iter().map(|index| lines[*index].amount()).sum();
        if let shortfall @ 1.. = value.min_spend.unwrap_or(0) - spent {
            return Err((Code::BelowMinimum, code, Some(shortfall)));
        }
        codes.push((code, apply_discount(&value.discount, lines, &scope, &mut left)));
    }
    Ok((lines.iter().zip(left).map(|(line, left)| line.amount() - left).collect(), codes))
}

fn apply_discount(discount: &Discount, lines: &[Line], scope: &[usize], left: &mut [i64]) -> i64 {
    let base: i64 = scope.iter().map(|index| left[*index]).sum();
    let amount = match *discount {
        Discount::Amount(amount) => amount.min(base),
        Discount::Percent { basis_points, cap } => {
            ((base * i64::from(basis_points) + 5_000) / 10_000).min(cap.unwrap_or(base))
        }
        _ => {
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
