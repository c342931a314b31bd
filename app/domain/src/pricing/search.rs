//! Applies several offers together, and finds which of them to leave out for the largest discount.

use std::cmp::Reverse;

use super::{balance::Balance, basket::Basket, offer::Offer};
use crate::{refusal::Refusal, rules::AppliesTo};

/// The search is exact for up to this many offers that fit, are stackable and are optional.
pub const MAX_EXACT: usize = 10;

/// An offer's part in a search.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub offer: &'a Offer<'a>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The shopper typed its code, so it is in every combination.
    Typed,
    /// A coupon with this place in the wallet, where the first expires soonest.
    Wallet(usize),
    Automatic,
}

/// Offers that were applied together, each with its discount.
#[derive(Clone)]
pub struct Combination<'a> {
    pub applied: Vec<(Choice<'a>, i64)>,
    pub balance: Balance,
}

impl<'a> Combination<'a> {
    pub fn none(basket: &Basket) -> Self {
        Self { applied: Vec::new(), balance: Balance::new(basket.lines) }
    }

    pub fn discount(&self) -> i64 {
        self.applied.iter().map(|(_, discount)| discount).sum()
    }

    /// Lists the wallet's coupons among them, by their places.
    pub fn places(&self) -> Vec<usize> {
        let place = |(choice, _): &(Choice, i64)| match choice.role {
            Role::Wallet(place) => Some(place),
            Role::Typed | Role::Automatic => None,
        };
        let mut places = Vec::from_iter(self.applied.iter().filter_map(place));
        places.sort_unstable();
        places
    }

    /// Returns whichever takes more off. Among equals that is the one with fewer coupons, then with
    /// those that expire first, then with fewer and older automatic offers.
    pub fn or_better(self, other: Self) -> Self {
        let cost = |it: &Self| {
            let templates = it.applied.iter().map(|(choice, _)| choice.offer.candidate.template);
            let places = it.places();
            Reverse((places.len(), places, it.applied.len(), Vec::from_iter(templates)))
        };
        let order = other.discount().cmp(&self.discount());
        if order.then_with(|| cost(&other).cmp(&cost(&self))).is_gt() { other } else { self }
    }

    /// Applies one more offer. Unless it was typed, one that no longer fits or takes nothing off is
    /// left out. Returns whether it is in.
    fn add(&mut self, basket: &Basket, choice: Choice<'a>) -> Result<bool, Refusal> {
        match (choice.offer.apply(basket, &mut self.balance), choice.role) {
            (Err(refusal), Role::Typed) => return Err(choice.offer.candidate.refuse(refusal)),
            (Ok(discount), Role::Typed) | (Ok(discount @ 1..), _) => {
                self.applied.push((choice, discount))
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Puts offers in the order in which they apply. Shipping comes last, so that its minimum can count
/// the goods after all their discounts.
fn sort(choices: &mut [Choice]) {
    choices.sort_by_cached_key(|Choice { offer, .. }| {
        (offer.candidate.value.rules.applies_to == AppliesTo::Shipping, offer.rank())
    });
}

/// Applies each offer that still fits when its turn comes.
pub fn all<'a>(basket: &Basket, mut choices: Vec<Choice<'a>>) -> Result<Combination<'a>, Refusal> {
    sort(&mut choices);
    let mut combination = Combination::none(basket);
    for choice in choices {
        combination.add(basket, choice)?;
    }
    Ok(combination)
}

/// Finds the best combination that has the typed codes, by branch and bound. More is not always
/// better: a small discount can take the cart below a larger one's minimum.
pub fn exact<'a>(basket: &Basket, mut choices: Vec<Choice<'a>>) -> Option<Combination<'a>> {
    sort(&mut choices);
    let bounded =
        Vec::from_iter(choices.into_iter().map(|it| (it, it.offer.fitted.ceiling(basket))));
    best_with(basket, Combination::none(basket), &bounded, 0)
}

/// Completes a combination from the `rest` of the offers, each of which has the most that it can take
/// off. Returns `None` unless the discount comes to at least `to_match`.
fn best_with<'a>(
    basket: &Basket,
    mut so_far: Combination<'a>,
    rest: &[(Choice<'a>, i64)],
    to_match: i64,
) -> Option<Combination<'a>> {
    if so_far.discount() + rest.iter().map(|(_, ceiling)| ceiling).sum::<i64>() < to_match {
        return None;
    }
    let Some(((next, _), rest)) = rest.split_first() else { return Some(so_far) };
    let without = (next.role != Role::Typed).then(|| so_far.clone());
    let is_in = so_far.add(basket, *next).ok()?;
    let with = best_with(basket, so_far, rest, to_match);
    let to_match = with.as_ref().map_or(to_match, Combination::discount);
    let without = without.filter(|_| is_in).and_then(|it| best_with(basket, it, rest, to_match));
    with.into_iter().chain(without).reduce(Combination::or_better)
}
