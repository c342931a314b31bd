//! Checks one offer's discount against one cart, ranks it among the other discounts, and applies
//! it.

use std::cmp::Reverse;

use super::{
    balance::Balance,
    basket::Basket,
    kinds::{Reached, amount, buy_get, every, free_item, percent, tiers, unit_price},
};
use crate::{
    conditions::MinSpendCounts,
    discount::{BuyGet, Discount, Off},
    refusal::{Code, Reason, Refusal},
    rules::AppliesTo,
    spec::Value,
};

/// A discount and its conditions (a [`Value`]), worked out for the undiscounted cart.
pub struct Fitted<'a> {
    value: &'a Value,
    /// The lines that it discounts.
    scope: Vec<usize>,
    /// `spent` is the undiscounted amount that counts towards a minimum spend or a tier. The value
    /// fits only if that reaches `minimum`.
    spent: i64,
    minimum: i64,
    effect: Effect<'a>,
}

/// What a discount comes to in one cart, now that its tier or its sets are known.
enum Effect<'a> {
    Price(i64, Option<u32>),
    FreeItem,
    BuyGet(&'a BuyGet, buy_get::Sets),
    Percent(u16, Option<i64>),
    Amount(i64),
    Every { spend: i64, amount: i64, cap: Option<i64> },
}

impl<'a> Fitted<'a> {
    /// Works out a value's scope and effect, and whether it fits.
    pub fn new(basket: &Basket, value: &'a Value) -> (Self, Result<(), Refusal>) {
        let conditions = &value.conditions;
        let goods = basket.goods_named(&value.skus, &conditions.tags, value);
        let spent = basket.amount_of(match conditions.min_spend_counts {
            MinSpendCounts::Scope => &goods,
            MinSpendCounts::Cart | MinSpendCounts::CartAfterDiscounts => &basket.goods,
        });
        let units = basket.units_of(goods.iter().copied());
        let mut lacking = conditions.min_quantity.map_or(0, |least| i64::from(least) - units);
        let mut applies = !goods.is_empty();
        let mut minimum = value.min_spend.unwrap_or(0);
        let scope = match value.rules.applies_to {
            AppliesTo::Goods => goods,
            AppliesTo::Shipping => {
                applies = !basket.shipping.is_empty() && (applies || !value.is_limited());
                basket.shipping.clone()
            }
        };
        let effect = match value.discount {
            Discount::Amount(amount) => Effect::Amount(amount),
            Discount::Percent { basis_points, cap } => Effect::Percent(basis_points, cap),
            Discount::FreeItem => Effect::FreeItem,
            Discount::Price { unit_price, max_units } => Effect::Price(unit_price, max_units),
            Discount::Every { spend, amount, cap } => {
                minimum = minimum.max(spend);
                Effect::Every { spend, amount, cap }
            }
            Discount::Tiers(ref all) => {
                minimum = minimum.max(all.first().map_or(0, |lowest| lowest.min_spend));
                match tiers::reached(all, spent).map_or(Off::Amount(0), |tier| tier.off) {
                    Off::Amount(amount) => Effect::Amount(amount),
                    Off::Percent(basis_points) => Effect::Percent(basis_points, None),
                }
            }
            Discount::BuyGet(ref deal) => {
                let discounted = match deal.get_skus.as_slice() {
                    [] => scope.clone(),
                    skus => basket.goods_named(skus, &[], value),
                };
                applies |= !discounted.is_empty();
                let sets = buy_get::Sets::count(deal, basket.lines, scope.clone(), discounted);
                lacking = lacking.max(*sets.as_ref().err().unwrap_or(&0));
                Effect::BuyGet(deal, sets.unwrap_or_default())
            }
        };
        let fits = if conditions.first_order_only && !basket.is_first_order {
            Err(Code::NotApplicable.because(Reason::FirstOrderOnly))
        } else if !applies {
            Err(Code::NotApplicable.into())
        } else if lacking > 0 {
            Err(Code::BelowMinimum.because(Reason::BuyMore { count: lacking }))
        } else {
            basket.require_spend(spent, minimum)
        };
        (Self { value, scope, spent, minimum, effect }, fits)
    }

    /// Returns the key that orders values for pricing. Among free items and among amounts, one that
    /// is limited to some products goes first, while those products still have a price left.
    pub fn rank(&self) -> (u8, bool, Reverse<i64>) {
        let is_broad = self.value.skus.is_empty() && self.value.conditions.tags.is_empty();
        let (kind, is_later, size) = match self.effect {
            Effect::Price(..) => (0, false, 0),
            Effect::FreeItem => (1, is_broad, 0),
            Effect::BuyGet(..) => (2, false, 0),
            Effect::Percent(basis_points, _) => (3, false, basis_points.into()),
            Effect::Amount(amount) => (4, is_broad, amount),
            Effect::Every { spend, amount, cap } => {
                (4, is_broad, every::amount(self.spent, spend, amount, cap))
            }
        };
        (kind, is_later, Reverse(size))
    }

    /// Takes the discount off `balance`, and returns it. A refusal changes nothing.
    pub fn apply(&self, basket: &Basket, balance: &mut Balance) -> Result<i64, Refusal> {
        let spent = match self.value.conditions.min_spend_counts {
            MinSpendCounts::CartAfterDiscounts => balance.left_on(&basket.goods),
            MinSpendCounts::Scope | MinSpendCounts::Cart => self.spent,
        };
        basket.require_spend(spent, self.minimum)?;
        Ok(self.take_off(spent, balance))
    }

    /// Returns the most that it takes off, whatever comes before it. Earlier discounts only leave it
    /// less, except that they can move a free item on to a dearer unit.
    pub fn ceiling(&self, basket: &Basket) -> i64 {
        let prices = self.scope.iter().map(|line| basket.lines[*line].unit_price);
        match self.effect {
            Effect::FreeItem => prices.max().unwrap_or(0),
            Effect::Amount(amount) => amount.min(basket.amount_of(&self.scope)),
            Effect::Percent(off, cap) => percent::capped(basket.amount_of(&self.scope), off, cap),
            _ => self.take_off(self.spent, &mut Balance::new(basket.lines)),
        }
    }

    fn take_off(&self, spent: i64, balance: &mut Balance) -> i64 {
        match self.effect {
            Effect::Price(price, most) => unit_price::apply(price, most, &self.scope, balance),
            Effect::FreeItem => free_item::apply(&self.scope, balance),
            Effect::BuyGet(deal, ref sets) => buy_get::apply(deal, sets, balance),
            Effect::Percent(off, cap) => percent::apply(off, cap, &self.scope, balance),
            Effect::Amount(amount) => amount::apply(amount, &self.scope, balance),
            Effect::Every { spend, amount, cap } => {
                amount::apply(every::amount(spent, spend, amount, cap), &self.scope, balance)
            }
        }
    }

    /// Returns how far the undiscounted cart goes with a discount that depends on it.
    pub fn reached(&self, basket: &Basket) -> Option<Reached> {
        match (&self.value.discount, &self.effect) {
            (Discount::Tiers(all), _) => tiers::reached(all, self.spent).map(Reached::Tier),
            (_, Effect::Every { spend, .. }) => Some(Reached::Times(self.spent / spend)),
            (_, Effect::BuyGet(deal, sets)) => {
                Some(Reached::Units(sets.count * i64::from(deal.get)))
            }
            (_, Effect::Price(price, most)) => {
                let dearer = self.scope.iter().filter(|it| basket.lines[**it].unit_price > *price);
                let units = basket.units_of(dearer.copied());
                Some(Reached::Units(units.min(most.map_or(units, i64::from))))
            }
            _ => None,
        }
    }
}
